"""run_length_encode, reduce_by_key and scans over runs, against offsets that NumPy finds."""

import cohort
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from orders import POINT, assert_same_bits, keys_of, points
from samples import assert_same, fitted, generators, numbers, sizes

SAME_Y = cohort.Operator(
    """struct point { float x; short tag, y; };
    __device__ bool same_y(const point& a, const point& b) { return a.y == b.y; }""",
    "same_y",
)


def runs_of(random, size, dtype):
    """Keys, and the offsets of their runs."""
    lengths = random.geometric(random.choice([1, 0.1, 0.0001]), size)
    keys = keys_of(random, size, dtype, "few")[np.searchsorted(lengths.cumsum(), np.arange(size), "right")]
    return keys, np.flatnonzero(np.r_[True, keys[1:] != keys[:-1], True][: size + 1])


@pytest.mark.parametrize("dtype", ["?", "i1", "i8", "f2", "bfloat16", "f4", "c8"])
@given(generators, sizes)
def test_lengths(dtype, random, items):
    keys, offsets = runs_of(random, items, dtype)
    expected, size = (keys[offsets[:-1]], np.diff(offsets)), int(random.integers(0, items + 9))
    *padded, count = cohort.run_length_encode(keys, size=size)
    for whole, cut, wanted in zip(cohort.run_length_encode(keys), padded, expected, strict=True):
        assert_same_bits(whole, wanted)
        assert_same_bits(cut, fitted(wanted, size))
    assert count == len(offsets) - 1


@pytest.mark.parametrize(
    ("dtype", "row", "options"),
    [
        ("i1", (), {}),
        ("?", (), {"op": "bit_xor"}),
        ("f2", (), {"op": "max", "init": 0}),
        ("c8", (), {}),
        ("f4", (), {"reproducible": True}),
        ("i2", (), {"op": "mean"}),
        ("bfloat16", (3,), {"op": "mean"}),
        ("i4", (2, 4), {"dtype": "i4", "init": 5}),
        ("f4", (0,), {"init": 1}),
    ],
)
@given(generators, sizes)
def test_folds_are_those_of_the_same_segments(dtype, row, options, random, items):
    (keys, offsets), values = runs_of(random, items, "i4"), numbers(random, (items, *row), dtype)
    expected = keys[offsets[:-1]], cohort.segmented_reduce(values, offsets, **options)
    size = int(random.integers(0, len(offsets) + 9))
    *padded, count = cohort.reduce_by_key(keys, values, size=size, **options)
    for whole, cut, wanted in zip(cohort.reduce_by_key(keys, values, **options), padded, expected, strict=True):
        assert_same(whole, wanted)
        assert_same(cut, fitted(wanted, size))
    assert count == len(offsets) - 1


@given(generators, sizes, st.sampled_from([(), (2,), (0,)]))
def test_scans_restart_at_each_run(random, items, row):
    (keys, offsets), values = runs_of(random, items, "f4"), numbers(random, (items, *row), "i4")
    for scan, reverse in ((cohort.segmented_inclusive_scan, False), (cohort.segmented_exclusive_scan, True)):
        assert_same(scan(values, cohort.runs(keys), reverse=reverse), scan(values, offsets, reverse=reverse))


def test_the_callers_own_equality_and_operator():
    keys = points(np.random.default_rng(1), 20_000)
    heads = np.flatnonzero(np.r_[True, np.diff(keys["y"]) != 0])
    found, lengths = cohort.run_length_encode(keys, equal=SAME_Y)
    assert_same_bits(found, keys[heads])
    places = cohort.segmented_inclusive_scan(np.ones(len(keys), int), cohort.runs(keys, equal=SAME_Y))
    assert_same(places[heads + lengths - 1], lengths)
    digits = cohort.Operator("__device__ long append(long a, long b) { return 10 * a + b; }", "append")
    assert cohort.reduce_by_key([7, 7, 3], [1, 2, 3], digits)[1].tolist() == [12, 3]


def test_few_runs_do_not_hold_the_memory_of_many():
    assert all(each.base is None for each in cohort.run_length_encode(np.zeros(1000, "i8")))


def test_each_librarys_arrays(arrays):
    keys, values = arrays.put(np.int32([4, 4, 4, 4, 1])), arrays.put(np.float32([1, 2, 3, 4, 5]))
    assert [arrays.get(each).tolist() for each in cohort.reduce_by_key(keys, values)] == [[4, 1], [10, 5]]
    assert [arrays.get(each).tolist() for each in cohort.run_length_encode(keys, size=1)] == [[4], [4], 2]
    assert arrays.get(cohort.segmented_inclusive_scan(values, cohort.runs(keys))).tolist() == [1, 3, 6, 10, 5]


@pytest.mark.parametrize(
    ("error", "cause", "call"),
    [
        (ValueError, "keys must have one axis", lambda: cohort.run_length_encode(np.ones((2, 2)))),
        (TypeError, "cohort.Operator as equal", lambda: cohort.run_length_encode(np.zeros(2, POINT))),
        (TypeError, "equal must be", lambda: cohort.run_length_encode([1], equal="==")),
        (ValueError, "does not start with that of keys", lambda: cohort.reduce_by_key([1, 1], [1, 2, 3])),
        (ValueError, "there is no operator", lambda: cohort.reduce_by_key([1], [1], "median")),
        (ValueError, "but values has 2 rows", lambda: cohort.segmented_inclusive_scan([1, 2], cohort.runs([1]))),
        (TypeError, "call reduce_by_key", lambda: cohort.segmented_reduce([1], cohort.runs([1]))),
    ],
)
def test_refusals(error, cause, call):
    with pytest.raises(error, match=cause):
        call()
