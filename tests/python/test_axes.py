"""Reductions and scans along any axis, of contiguous and of transposed arrays."""

import tracemalloc

import cohort
import numpy as np
import pytest
from hypothesis import given, settings
from samples import assert_same, generators, numbers, segments


def any_layout(random, dtype="int32"):
    """An array of one to four axes in any order in memory, and one of its axes."""
    shape, room = [], 60_000
    for _ in range(random.integers(1, 5)):
        shape.append(int((room + 1) ** random.random()) if random.random() > 0.03 else 0)
        room //= max(shape[-1], 1)
    values = numbers(random, random.permutation(shape), dtype)
    if random.random() < 0.5:
        values = values.transpose(random.permutation(values.ndim))
    return values, int(random.integers(-values.ndim, values.ndim))


def part_of(values, part, axis):
    return np.moveaxis(np.moveaxis(values, axis, 0)[part], 0, axis)


def first_greatest(values, axis):
    return values.argmax(axis) if values.shape[axis] else np.full_like(values.sum(axis), -1, "int64")


@settings(max_examples=120)
@given(random=generators)
def test_folds_along_an_axis(random):
    values, axis = any_layout(random)
    assert_same(cohort.reduce(values, axis=axis), values.sum(axis))
    assert_same(cohort.argmax(values // 2**28, axis=axis), first_greatest(values // 2**28, axis))
    assert_same(cohort.inclusive_scan(values, axis=axis), values.cumsum(axis))


@pytest.mark.parametrize("kind", ["int64", "fixed_size", "bounds"])
@settings(max_examples=60)
@given(random=generators)
def test_segments_along_an_axis(kind, random):
    values, axis = any_layout(random, "float32")
    offsets, parts = segments(random, values.shape[axis], kind)

    def for_each(f, dtype):
        shape = [*values.shape]
        shape[axis] = 0
        return np.concatenate(
            [np.empty(shape, dtype), *(np.expand_dims(f(part), axis) for part in parts)], axis, dtype=dtype
        )

    def mean(part):
        with np.errstate(invalid="ignore"):
            return part_of(values, part, axis).sum(axis) / np.float32(part.stop - part.start)

    def position(part):
        return first_greatest(part_of(values, part, axis), axis) + (part.start if part.stop > part.start else 0)

    assert_same(cohort.segmented_reduce(values, offsets, "mean", axis=axis), for_each(mean, "float32"))
    assert_same(cohort.segmented_argmax(values, offsets, axis=axis), for_each(position, "int64"))
    expected = np.zeros_like(values)
    for part in parts:
        rows = np.flip(part_of(values, part, axis), axis)
        part_of(expected, part, axis)[...] = np.flip(rows.cumsum(axis) - rows, axis)
    assert_same(cohort.segmented_exclusive_scan(values, offsets, axis=axis, reverse=True), expected)


@settings(max_examples=60)
@given(random=generators)
def test_runs_along_an_axis(random):
    values, axis = any_layout(random)
    keys = (random.random(values.shape[axis]) < random.random() ** 4).cumsum()
    expected = np.empty(values.shape, "int64")
    for key in np.unique(keys)[:300]:
        part = slice(*np.searchsorted(keys, [key, key + 1]))
        part_of(expected, part, axis)[...] = part_of(values, part, axis).cumsum(axis)
    checked = slice(0, np.searchsorted(keys, np.unique(keys)[:300].max(initial=0), "right"))
    found = cohort.segmented_inclusive_scan(values, cohort.runs(keys), axis=axis)
    assert_same(part_of(found, checked, axis), part_of(expected, checked, axis))


def test_no_axis_stands_for_all_items():
    values = np.array([[1, 9], [9, 2], [3, 4]], "int32").T
    assert cohort.reduce(values, axis=None) == 28
    assert cohort.argmax(values, axis=None) == 1
    assert cohort.inclusive_scan(values, axis=None).tolist() == values.cumsum().tolist()


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0)])
@pytest.mark.parametrize("axis", range(3))
def test_neither_the_values_nor_out_are_copied(order, axis):
    values = np.ones((60, 70, 80), "int32").transpose(order)
    out = np.empty_like(values, "int64")

    def calls():
        return cohort.reduce(values, axis=axis), cohort.inclusive_scan(values, axis=axis, out=out)

    calls()
    tracemalloc.start()
    total, running = calls()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < values.nbytes / 4
    assert running is out
    assert_same(total, values.sum(axis))
    assert_same(running, values.cumsum(axis))


def test_a_result_lies_as_the_values_do_only_if_an_axis_is_named():
    values = np.ones((3, 4), "int32").T
    assert cohort.inclusive_scan(values, axis=0).flags.f_contiguous
    assert cohort.inclusive_scan(values).flags.c_contiguous


def test_out_may_lie_in_transposed_values_if_no_axis_is_named():
    values = np.arange(9).reshape(3, 3)
    assert cohort.reduce(values.T, out=values[0]).tolist() == [3, 12, 21]


def test_every_library_takes_transposed_arrays(arrays):
    values = np.arange(24, dtype="int32").reshape(4, 6)
    for axis in (0, 1):
        assert arrays.get(cohort.reduce(arrays.put(values).T, axis=axis)).tolist() == values.T.sum(axis).tolist()
        found = cohort.inclusive_scan(arrays.put(values).T, axis=axis)
        assert arrays.get(found).tolist() == values.T.cumsum(axis).tolist()


def test_a_bad_axis_or_out_is_named():
    values = np.ones((3, 4), "int32").T
    with pytest.raises(np.exceptions.AxisError, match="axis 2 is out of bounds"):
        cohort.reduce(values, axis=2)
    with pytest.raises(TypeError, match="axis must be an integer, not tuple"):
        cohort.reduce(values, axis=(0, 1))
    with pytest.raises(ValueError, match=r"out has the shape \(3, 4\), but the result has \(4, 3\)"):
        cohort.inclusive_scan(values, axis=1, out=np.empty((3, 4), "int64"))
    with pytest.raises(ValueError, match=r"offsets\[1\] is too large: the values end at 3"):
        cohort.segmented_reduce(values.copy(), [0, 4], axis=1)
    with pytest.raises(ValueError, match="fixed_size is 2, which does not divide 3"):
        cohort.segmented_reduce(values.copy(), cohort.fixed_size(2), axis=1)
