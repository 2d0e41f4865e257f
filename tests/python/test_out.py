"""The type of `out` does not narrow the work."""

import cohort
import numpy as np
import pytest


@pytest.mark.parametrize(
    ("values", "op", "init", "out", "expected"),
    [
        (np.full(4, 0.5), "sum", None, "int64", 2),
        (np.full(4, 0.5, "bfloat16"), "sum", None, "int8", 2),
        (np.array([1e8, 1, -1e8]), "sum", None, "float32", 1),
        (np.array([1e8, 1, -1e8], "complex128"), "sum", None, "complex64", 1),
        (np.array([2**30, 1, -(2**30)], "int32"), "sum", None, "float32", 1),
        (np.array([-1e8]), "sum", 1e8 + 1, "float32", 1),
        (np.array([1, -1]), "sum", None, "bool", False),
        (np.array([2**63 + 1, 2], "uint64"), "sum", None, "int64", 3 - 2**63),
        (np.array([0.5, 6]), "prod", None, "int32", 3),
        (np.array([2**40, 3, -(2**40)]), "mean", None, "float32", 1),
        (np.array([257, 5]), "max", None, "uint8", 1),
        (np.array([2**62 + 1, -1]), "max", None, "uint64", 2**62 + 1),
        (np.array([7, 5]), "min", 2**64 - 1, "uint64", 5),
        (np.array([2**32, 5], "uint64"), "max", -1, "int32", 0),
        (np.array([1, 2]), "bit_and", None, "bool", False),
    ],
)
def test_a_reduction_converts_at_the_end(values, op, init, out, expected):
    assert cohort.reduce(values, op, init=init, out=np.empty((), out)).item() == expected


def test_a_scan_converts_each_result():
    values = np.full(30_000, 0.25)
    found = cohort.inclusive_scan(values, out=np.empty(len(values), "int32"))
    assert found.tolist() == np.cumsum(values, out=np.empty_like(found)).tolist()


def test_an_operator_works_on_the_values_type():
    add = cohort.Operator("template <class T> __device__ T add(T a, T b) { return a + b; }", "add")
    assert cohort.reduce(np.full(4, 0.5), add, init=0, out=np.empty((), "int64")) == 2


@pytest.mark.parametrize(
    ("op", "dtype", "out", "identity"),
    [
        ("max", "int64", "int32", -(2**31)),
        ("min", "int64", "int32", 2**31 - 1),
        ("min", "uint32", "int32", 2**31 - 1),
        ("max", "int16", "uint32", 0),
        ("max", "int8", "int32", -128),
        ("max", "int32", "bool", False),
        ("min", "float32", "int64", 2**63 - 1),
        ("max", "float64", "int16", -(2**15)),
        ("max", "float64", "float16", -np.inf),
        ("bit_and", "int64", "uint8", 255),
    ],
)
def test_an_identity_is_not_cut(op, dtype, out, identity):
    values, offsets = np.ones(20_000, dtype), [0, 0, 1, 15_000, 15_000, 20_000]
    found = cohort.segmented_reduce(values, offsets, op, dtype=dtype, out=np.empty(5, out))
    assert found.tolist() == [identity, 1, 1, identity, 1]
    found = cohort.exclusive_scan(values, op, dtype=dtype, out=np.empty(len(values), out))
    assert found.tolist() == [identity] + [1] * (len(values) - 1)


@pytest.mark.parametrize("row", [(), (2,), (9,)])
def test_nor_in_any_other_kernel(row):
    values, least = np.ones((9000, *row), "int64"), np.full(row, -(2**31)).tolist()
    assert cohort.reduce(values[:0], "max", out=np.empty(row, "int32")).tolist() == least
    found = cohort.segmented_reduce(values, cohort.bounds([0, 7], [9000, 7]), "max", out=np.empty((2, *row), "int32"))
    assert found.tolist() == [values[0].tolist(), least]
