"""Reductions with indices, weights, where and empty, in every form of segments, and scatter_reduce."""

import cohort
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ml_dtypes import bfloat16
from samples import assert_same, generators, numbers, rows_in


def reduced(values, segments, kind, op, **options):
    if kind == "whole":
        return np.expand_dims(cohort.reduce(values, op, **options), options["axis"])
    if kind == "ids":
        return cohort.scatter_reduce(values, *segments, op, **options)
    return cohort.segmented_reduce(values, segments, op, **options)


def log_sum(x, axis):
    return np.log(np.exp(x).sum(axis))


SERIAL = {"sum": np.sum, "mean": np.mean, "max": np.max, "var": np.var, "std": np.std, "logsumexp": log_sum}


@pytest.mark.parametrize(
    ("op", "kind", "dtype", "before", "after", "uses"),
    [
        ("sum", "int32", "float32", (), (), "indices weights"),
        ("sum", "groups", "int8", (), (2, 6), "indices weights where"),
        ("mean", "bounds", "bfloat16", (), (16,), "indices where"),
        ("mean", "whole", "float64", (3,), (), "weights"),
        ("max", "fixed_size", "float32", (2,), (5,), "indices where"),
        ("var", "int64", "int16", (), (3,), ""),
        ("std", "ids", "float32", (), (), "where"),
        ("logsumexp", "whole", "float32", (), (), "indices"),
        ("sum", "ids", "float32", (2,), (2, 2), "indices weights"),
    ],
)
@given(random=generators, rows=st.integers(1, 40) | st.integers(1, 3000))
def test_a_reduction_matches_numpy(op, kind, dtype, before, after, uses, random, rows):
    axis, options = len(before), {}
    values = numbers(
        random, (*before, 50 if "indices" in uses else rows, *after), bfloat16 if dtype == "bfloat16" else dtype
    )
    sequence = np.moveaxis(values.astype("float64"), axis, 0)
    present, weights = np.ones(rows, bool), None
    if "indices" in uses:
        options["indices"] = random.integers(0, 50, rows)
        sequence = sequence[options["indices"]]
    if "where" in uses:
        options["where"] = present = random.random(rows) < random.random()
    if "weights" in uses:
        options["weights"] = random.integers(1, 4, (rows, *after[:-1])).astype(values.dtype)
        weights = options["weights"].reshape(rows, *[1] * axis, *after[:-1], *[1] * len(after[-1:])) + 0 * sequence
    segments, members = rows_in(random, rows, kind)

    def serial(own):
        own = own[present[own]]
        if not len(own):
            return np.full((*before, *after), 7.0)
        if weights is None:
            return SERIAL[op](sequence[own], axis=0)
        return (sequence[own] * weights[own]).sum(0) / (weights[own].sum(0) if op == "mean" else 1)

    found = reduced(values, segments, kind, op, axis=axis, empty=7, **options)
    expected = np.stack([serial(own) for own in members], axis)
    assert found.shape == expected.shape
    np.testing.assert_allclose(found.astype("float64"), expected, rtol=1e-2 if dtype == "bfloat16" else 1e-5, atol=1e-6)


@given(random=generators, rows=st.integers(1, 3000))
def test_argmax_over_groups_names_the_callers_rows(random, rows):
    values, present = numbers(random, (rows, 3), "float32"), random.random(rows) < 0.5
    groups, members = rows_in(random, rows, "groups")
    kept = [own[present[own]] for own in members]
    expected = [own[values[own].argmax(0)] if len(own) else [-1] * 3 for own in kept]
    assert_same(cohort.segmented_argmax(values, groups, where=present), np.array(expected, "int64"))


def test_a_graph_layer_is_two_calls(arrays):
    x = arrays.put(np.float32([[1, 10], [2, 20], [4, 40]]))
    source, target = arrays.put(np.int32([0, 2, 1, 2])), arrays.put(np.int32([1, 0, 1, 7]))
    found = cohort.segmented_reduce(x, cohort.group_by(target, 3), "mean", indices=source, empty=0)
    assert arrays.get(found).tolist() == [[4, 40], [1.5, 15], [0, 0]]


def test_hard_cases():
    assert cohort.reduce(np.float32([1, 2, 3]) + 1e6, "var") == pytest.approx(2 / 3, 1e-6)
    assert cohort.reduce(np.float32([1, 2, 3]) + 1e6, "var", ddof=1) == 1
    assert cohort.reduce(np.float32([-np.inf] * 2), "logsumexp") == -np.inf
    ones = np.ones(10**5, bfloat16)
    assert cohort.scatter_reduce(ones, np.zeros(10**5, "int32"), 1).tolist() == [99_840]
    assert cohort.histogram([0, 0], 1, weights=np.int8([100, 100])).tolist() == [200]
    assert cohort.histogram([0.5, 1.5], 2, (0, 2), weights=[1e20, 1]).tolist() == [1e20, 1]
    assert cohort.reduce_by_key([1, 1, 2], [1.0, 3.0, 5.0], "var", ddof=0.5)[1].tolist() == [4 / 3, 0]


def test_scatter_reduce_keeps_the_order_for_an_operator():
    last = cohort.Operator("__device__ long long last(long long, long long later) { return later; }", "last")
    ids = np.random.default_rng(1).integers(0, 15_000, 20_000)
    for count in (10, 15_000):
        expected = np.full(15_000, -1)
        expected[ids] = np.arange(len(ids))
        assert_same(cohort.scatter_reduce(np.arange(len(ids)), ids, count, last, empty=-1), expected[:count])


def test_many_groups_of_words_keep_their_order():
    last = cohort.Operator("__device__ int last(int, int later) { return later; }", "last")
    ids, values = np.random.default_rng(1).integers(-1, 40_000, 50_000), np.arange(50_000, dtype="int32")
    expected = np.full(40_001, -1, "int32")
    expected[ids] = values
    assert_same(cohort.scatter_reduce(values, ids, 40_000, last, empty=-1), expected[:-1])


def test_each_call_gets_its_own_init_and_empty():
    for init, empty in ((10, -1), (20, -2)):
        found = cohort.segmented_reduce(np.int8([2, 4]), [0, 0, 2], init=init, empty=empty, dtype="int8")
        assert found.tolist() == [empty, init + 6]


def test_all_items_may_have_flags_and_weights():
    values = np.arange(6.0).reshape(2, 3).T
    assert cohort.reduce(values, "mean", axis=None, where=values < 3, weights=values) == 5 / 3


def test_indices_that_no_result_needs_may_be_any():
    values, indices = [2.0, 4.0, 50.0], [0, 9, 1, -1]
    assert cohort.segmented_reduce(
        values, [0, 3], "mean", indices=indices, where=[True, False, True, True]
    ).tolist() == [3]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"indices": [0, 3, 1]}, ValueError, r"indices\[1\] is too large: there are 3 rows"),
        ({"indices": [0, 1, -1]}, ValueError, r"indices\[2\] is negative"),
        ({"indices": [0.0, 1.0, 2.0]}, TypeError, "indices must be integers"),
        ({"where": [True, False]}, ValueError, r"where has the shape \(2,\), but there are 3 rows"),
        ({"where": [1, 0, 1]}, TypeError, "where must be bools"),
        ({"weights": np.ones(4)}, ValueError, r"weights has the shape \(4,\), but there are 3 rows"),
        ({"weights": np.ones((3, 3))}, ValueError, "does not divide rows of the shape"),
        ({"weights": np.ones((3, 1, 4))}, ValueError, "does not divide rows of the shape"),
        ({"weights": np.ones(3), "op": "max"}, ValueError, "weights are for 'sum' and 'mean'"),
        ({"ddof": 1}, ValueError, "ddof is for 'var' and 'std'"),
        ({"ddof": np.nan, "op": "var"}, ValueError, "ddof is nan"),
        ({"init": 1, "op": "var"}, ValueError, "no initial value"),
        ({"empty": "none"}, TypeError, "empty must be a number"),
    ],
)
def test_bad_input_is_named_before_anything_is_written(options, error, message):
    out = np.full((1, 2, 4), 77.0)
    with pytest.raises(error, match=message):
        cohort.segmented_reduce(np.ones((3, 2, 4)), [0, 3], out=out, **options)
    assert (out == 77).all()


def test_ids_and_groups_must_fit_the_rows():
    with pytest.raises(ValueError, match=r"ids has the shape \(2,\), but there are 3 rows"):
        cohort.scatter_reduce(np.ones(3), [0, 1], 2)
    with pytest.raises(ValueError, match="the Groups are of 2 ids, but there are 3 rows"):
        cohort.segmented_reduce(np.ones(3), cohort.group_by([0, 1], 2))
    with pytest.raises(ValueError, match="no rows to pick"):
        cohort.reduce(np.ones(0), indices=[0])


def test_nothing_is_no_special_case():
    assert cohort.scatter_reduce(np.ones((0, 2)), [], 2).tolist() == [[0, 0], [0, 0]]
    assert cohort.scatter_reduce(np.ones((2, 2)), [0, 1], 0).shape == (0, 2)
    assert cohort.scatter_reduce(np.ones((2, 0)), [0, 1], 3, weights=[1, 2]).shape == (3, 0)
