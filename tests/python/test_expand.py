"""The functions that have a result for each row of a segment."""

import cohort
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import assert_same, fitted, generators, numbers, rows_in

some_rows = st.integers(1, 40) | st.integers(1, 10_000)


@pytest.mark.parametrize(
    ("kind", "dtype", "after"),
    [
        ("int32", "float32", (2, 4)),
        ("groups", "bool", ()),
        ("bounds", "complex64", (3,)),
        ("fixed_size", "int16", (9,)),
    ],
)
@given(random=generators, rows=some_rows)
def test_expand_pads_and_cuts(kind, dtype, after, random, rows):
    segments, members = rows_in(random, rows, kind)
    values = numbers(random, (len(members), *after), dtype)
    expected, ids = np.zeros((rows, *after), dtype), np.zeros(rows, "int64")
    for segment, own in enumerate(members):
        expected[own], ids[own] = values[segment], segment
    end = segments[-1] if kind == "int32" else segments.ends.max() if kind == "bounds" else rows
    assert_same(cohort.expand(values, segments), expected[:end])
    size = rows if kind == "groups" else random.integers(0, 2 * rows)
    assert_same(cohort.expand(values, segments, size=size), fitted(expected, size))
    if kind != "fixed_size":
        assert_same(cohort.segment_ids(segments, size=size), fitted(ids, size))


def test_they_take_each_librarys_arrays(arrays):
    offsets, x = arrays.put(np.int32([0, 2, 2, 3])), arrays.put(np.float32([[1, 2], [3, 4], [5, 6]]))
    assert arrays.get(cohort.expand(x, offsets)).tolist() == [[1, 2], [1, 2], [5, 6]]
    assert arrays.get(cohort.segment_ids(offsets)).tolist() == [0, 0, 2]
    assert arrays.get(cohort.segmented_dot(x, x, offsets)).tolist() == [5, 11, 61]
    assert arrays.get(cohort.linear_recurrence(0.5, x)).tolist() == [[1, 2], [3.5, 5], [6.75, 8.5]]
    assert arrays.get(cohort.segmented_softmax(x, offsets))[2].tolist() == [1, 1]


def test_gaps_beside_overlapping_bounds_are_zeros():
    assert cohort.segment_ids(cohort.bounds(np.int64([0, 0]), np.int64([2, 2])), size=4)[2:].tolist() == [0, 0]


def test_rows_of_out_in_no_segment_are_left_alone():
    out = np.full(4, 9)
    assert cohort.segment_ids([1, 2, 3], out=out) is out
    assert out.tolist() == [9, 0, 1, 9]


@pytest.mark.parametrize(("kind", "after"), [("int64", ()), ("groups", (8,)), ("bounds", (3,))])
@given(random=generators, rows=some_rows)
def test_softmax_matches_its_formula(kind, after, random, rows):
    segments, members = rows_in(random, rows, kind)
    values, present = random.normal(500, 5, (rows, *after)).astype("float32"), random.random(rows) < 0.8
    expected = np.zeros(values.shape)
    for own in members:
        powers = np.exp(values[own[present[own]]].astype("float64") - 500)
        expected[own[present[own]]] = powers / powers.sum(0)
    np.testing.assert_allclose(cohort.segmented_softmax(values, segments, where=present), expected, rtol=2e-5)


def test_softmax_ignores_a_masked_giant():
    found = cohort.segmented_softmax(np.float32([0, 0, 1000]), np.int64([0, 3]), where=[True, True, False])
    assert found.tolist() == [0.5, 0.5, 0]


@pytest.mark.parametrize(("kind", "after"), [("int32", (3, 20)), ("groups", (7,))])
@given(random=generators, rows=some_rows)
def test_dots_match_numpy(kind, after, random, rows):
    segments, members = rows_in(random, rows, kind)
    a, b = numbers(random, (len(members), *after), "float32"), numbers(random, (30, *after), "float32")
    indices, expected = random.integers(0, 30, rows), np.zeros((rows, *after[:-1]), "float32")
    for segment, own in enumerate(members):
        expected[own] = (a[segment] * b[indices[own]]).sum(-1)
    assert_same(cohort.segmented_dot(a, b, segments, indices), expected)


def test_one_integer_factor_keeps_integers_exact():
    first = 2**60 + 1
    assert cohort.linear_recurrence(31, np.uint64([first, 3])).tolist() == [first, (31 * first + 3) % 2**64]


def test_offsets_may_be_closed_over_in_jit():
    jax = pytest.importorskip("jax")
    offsets = jax.numpy.array([1, 3, 3, 5])
    assert jax.jit(lambda zero: zero + cohort.segment_ids(offsets))(0).tolist() == [0, 0, 0, 2, 2]


def test_a_dot_of_nothing_is_zero():
    assert cohort.segmented_dot(np.ones((1, 0)), np.ones((2, 0)), [0, 2]).tolist() == [0, 0]


@pytest.mark.parametrize(
    ("kind", "before", "after", "reverse"),
    [("whole", (), (), False), ("whole", (3,), (), True), ("int32", (2,), (3,), False), ("bounds", (), (), True)],
)
@given(random=generators, rows=st.integers(1, 3000))
def test_a_recurrence_matches_a_loop(kind, before, after, reverse, random, rows):
    segments, members = rows_in(random, rows, kind)
    a, b = random.uniform(-1, 1, (2, *before, rows, *after))
    expected = np.zeros(b.shape)
    for own in members:
        h = 3
        for row in own[::-1] if reverse else own:
            at = (*[slice(None)] * len(before), row)
            h = expected[at] = a[at] * h + b[at]
    found = cohort.linear_recurrence(a, b, init=3, reverse=reverse, axis=len(before), offsets=segments)
    np.testing.assert_allclose(found, expected, atol=1e-12)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: cohort.expand([1, 2, 3], [0, 1, 2]), ValueError, "values has 3 rows, but there are 2 segments"),
        (lambda: cohort.expand([1, 2], [0, 3, 2]), ValueError, r"offsets\[2\] is descending"),
        (lambda: cohort.expand([1], [0, -2]), ValueError, "the end of offsets is -2"),
        (lambda: cohort.expand([1], [0.0, 2.0]), TypeError, "offsets must be integers"),
        (lambda: cohort.segment_ids([]), ValueError, "offsets is empty"),
        (lambda: cohort.segment_ids(np.arange(300), dtype="int8"), ValueError, "out may have to hold 298"),
        (lambda: cohort.segmented_softmax([1.0], [0, 1], dtype="int32"), TypeError, "must be a float"),
        (
            lambda: cohort.segmented_dot(np.ones((1, 3)), np.ones((2, 4)), [0, 2]),
            ValueError,
            r"a has the shape \(1, 3\)",
        ),
        (
            lambda: cohort.segmented_dot(np.ones((1, 3)), np.ones((2, 3)), [0, 1], [2]),
            ValueError,
            r"indices\[0\] is too large",
        ),
        (lambda: cohort.segmented_dot(np.ones((1, 0)), np.ones((2, 0)), [0, 9]), ValueError, "is too large"),
        (lambda: cohort.linear_recurrence(0.5, np.ones((4, 0)), offsets=[0, 9]), ValueError, "is too large"),
        (lambda: cohort.inclusive_scan([1.0], "var"), ValueError, "a mean is a reduce"),
        (lambda: cohort.linear_recurrence(np.ones(2), np.ones(3)), ValueError, r"a has the shape \(2,\)"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()
