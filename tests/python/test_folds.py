import math
import os
import subprocess
import sys

import cohort
import numpy as np
import pytest
from hypothesis import given
from samples import assert_same, generators, numbers, segments, sizes

TYPES = "bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 bfloat16 float32 float64 complex64 complex128"
UFUNCS = {
    "sum": np.add,
    "prod": np.multiply,
    "min": np.minimum,
    "max": np.maximum,
    "bit_and": np.bitwise_and,
    "bit_or": np.bitwise_or,
    "bit_xor": np.bitwise_xor,
}


@pytest.mark.parametrize("dtype", TYPES.split())
@given(random=generators, size=sizes)
def test_sums_of_every_type(dtype, random, size):
    values = numbers(random, size, dtype)
    is_narrow = dtype in ("float16", "bfloat16")
    expected = values.astype("float32").sum().astype(dtype) if is_narrow else values.sum()
    assert_same(cohort.reduce(values), expected)


@pytest.mark.parametrize("op", UFUNCS)
@given(random=generators, size=sizes)
def test_every_operator(op, random, size):
    values = numbers(random, size, "int32") | 1
    offsets, parts = segments(random, size, "int32")
    expected = np.array([UFUNCS[op].reduce(values[part], initial=77) for part in parts])
    assert_same(cohort.segmented_reduce(values, offsets, op, init=77), expected)


@pytest.mark.parametrize("row", [(), (3,), (5, 7)])
@pytest.mark.parametrize("kind", ["int64", "fixed_size", "bounds"])
@given(random=generators, size=sizes)
def test_sums_and_means_of_segments(kind, row, random, size):
    values = numbers(random, (size // math.prod(row), *row), "float32")
    offsets, parts = segments(random, len(values), kind)
    sums = np.array([values[part].sum(0) for part in parts], "float32").reshape(-1, *row)
    assert_same(cohort.segmented_reduce(values, offsets), sums)
    lengths = np.array([len(values[part]) for part in parts], "float32").reshape(-1, *(1 for _ in row))
    with np.errstate(invalid="ignore"):
        assert_same(cohort.segmented_reduce(values, offsets, "mean"), sums / lengths)


def scanned(values, ufunc, init, exclusive, reverse):
    values = values[::-1] if reverse else values
    running = ufunc.accumulate(np.concatenate([np.full((1, *values.shape[1:]), init, values.dtype), values]))
    running = running[:-1] if exclusive else running[1:]
    return running[::-1] if reverse else running


@pytest.mark.parametrize(("exclusive", "reverse", "op"), [(0, 0, "sum"), (0, 1, "max"), (1, 0, "min"), (1, 1, "sum")])
@given(random=generators, size=sizes)
def test_scans(exclusive, reverse, op, random, size):
    values = numbers(random, size, "int16")
    scan = cohort.exclusive_scan if exclusive else cohort.inclusive_scan
    assert_same(scan(values, op, init=3, reverse=reverse), scanned(values, UFUNCS[op], 3, exclusive, reverse))


@pytest.mark.parametrize(
    ("kind", "row", "exclusive", "reverse"),
    [("uint32", (), 0, 0), ("int64", (3,), 1, 1), ("fixed_size", (9,), 1, 0), ("bounds", (), 0, 1)],
)
@given(random=generators, size=sizes)
def test_scans_of_segments(kind, row, exclusive, reverse, random, size):
    values = numbers(random, (size // math.prod(row), *row), "float64")
    offsets, parts = segments(random, len(values), kind)
    scan = cohort.segmented_exclusive_scan if exclusive else cohort.segmented_inclusive_scan
    fresh, in_place = np.zeros_like(values), values.copy()
    for part in parts:
        fresh[part] = in_place[part] = scanned(values[part], np.add, 0, exclusive, reverse)
    assert_same(scan(values, offsets, reverse=reverse), fresh)
    assert scan(values, offsets, reverse=reverse, out=values) is values
    assert_same(values, in_place)


@given(random=generators, size=sizes)
def test_an_operator_on_records_keeps_their_order(random, size):
    then = cohort.Operator(
        """struct affine { unsigned scale, shift; };
        __device__ affine then(affine f, affine g) { return {f.scale * g.scale, f.shift * g.scale + g.shift}; }""",
        "then",
    )
    values = (numbers(random, 2 * size, "uint32") | 1).view([("scale", "u4"), ("shift", "u4")])
    scale, shift = 1, 5
    for factor, term in values.tolist():
        scale, shift = scale * factor % 2**32, (shift * factor + term) % 2**32
    assert cohort.reduce(values, then, init=(1, 5)).item() == (scale, shift)


@given(random=generators, size=sizes)
def test_reproducible_sums_ignore_the_order(random, size):
    values = random.normal(size=size) * 10.0 ** random.integers(-8, 8, size)
    total = cohort.reduce(values, reproducible=True)
    assert total == cohort.reduce(random.permutation(values), reproducible=True)
    assert abs(total - math.fsum(values)) <= 2**-52 * np.abs(values).sum()


def test_dtype_is_where_the_work_is_done():
    values = np.array([200, 100], "uint8")
    assert_same(cohort.reduce(values, dtype="uint8"), np.array(44, "uint8"))
    assert_same(cohort.reduce(values, dtype="uint8", out=np.empty((), "float32")), np.array(44, "float32"))
    assert_same(cohort.reduce(values, out=np.empty((), "float32")), np.array(300, "float32"))
    assert_same(cohort.reduce(values, "mean"), np.array(150.0))
    assert_same(cohort.reduce(np.array([0.75, 1.75]), dtype="int32"), np.array(1, "int32"))


def test_nan_wins_a_maximum_and_nothing_gives_the_identity():
    assert np.isnan(cohort.reduce(np.array([1, np.nan, 2]), "max"))
    assert cohort.reduce(np.empty(0), "max") == -np.inf
    assert cohort.reduce(np.empty((4, 0))).shape == (0,)


def test_tuning_keeps_the_result(request):
    values, offsets = np.arange(60_000).astype("uint8"), np.array([0, 7, 60_000], "int32")
    for tune in (cohort.Policy(block_threads=64, evicts_input=False), request.path.parent / "../tuning/version_1.json"):
        found = cohort.segmented_reduce(values, offsets, dtype="uint32", tune=tune)
        assert found.tolist() == [21, values[7:].sum()]


def test_a_complex_product_starts_from_one():
    values = np.array([1j, 2, 3j])
    assert cohort.segmented_reduce(values, [0, 0, 3], "prod").tolist() == [1, -6]
    assert cohort.exclusive_scan(values, "multiplies").tolist() == [1, 1j, 2j]


def test_a_list_of_bounds_takes_the_type_of_the_other():
    values, array = np.ones(4, "float32"), np.array([1], "int32")
    assert cohort.segmented_reduce(values, cohort.bounds([0], array)).tolist() == [1]
    assert cohort.segmented_reduce(values, cohort.bounds(array, [4])).tolist() == [3]


@pytest.mark.parametrize(
    ("dtype", "source"),
    [
        ("int32", "__device__ long f(const long& a, long b) noexcept { return a + b; }"),
        ("float16", "__device__ __half f(__half a, __half b) { return a + b; }"),
        ("bfloat16", "__device__ __nv_bfloat16 f(__nv_bfloat16 a, __nv_bfloat16 b) { return a + b; }"),
        ("float64", "template <class T> __device__ T f(T a, T b) { return a + b; }"),
    ],
)
def test_an_operator_that_holds_the_values_may_have_another_type(dtype, source):
    assert cohort.reduce(np.array([1, 2], dtype), cohort.Operator(source, "f"), init=0) == 3


def test_an_operator_sees_its_header_as_it_is_now(tmp_path):
    header, cache = tmp_path / "f.h", tmp_path / "cache"
    op = cohort.Operator(f'#include "{header}"', "f")
    script = f"from cohort import *; print(reduce([2, 5], {op!r}, init=1))"
    variables = os.environ | {"COHORT_CACHE_DIR": str(cache)}
    for sign, expected in (("+", 8), ("*", 10)):
        header.write_text(f"__device__ long f(long a, long b) {{ return a {sign} b; }}")
        assert int(subprocess.check_output([sys.executable, "-c", script], env=variables)) == expected
