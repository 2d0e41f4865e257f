"""select, flatnonzero and partition, against NumPy's masks."""

import cohort
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from orders import assert_same_bits, keys_of, points
from samples import fitted, generators, sizes

shares = st.sampled_from([0, 0.01, 0.5, 0.99, 1])


@pytest.mark.parametrize("dtype", ["?", "bfloat16", "f4", "c16"])
@given(generators, sizes, shares, st.sampled_from([(), (), (3,), (2, 4), (0,)]))
def test_rows(dtype, random, rows, share, row):
    values, mask = keys_of(random, (rows, *row), dtype, "whole range"), random.random(rows) < share
    assert_same_bits(cohort.select(values, mask), values[mask])
    size = int(random.integers(0, rows + 9))
    found, count = cohort.select(values, mask, size=size)
    assert_same_bits(found, fitted(values[mask], size))
    assert_same_bits(count, np.array(mask.sum()))


@given(generators, sizes, shares, st.sampled_from([(), (3,), (0,)]))
def test_a_partition_keeps_the_order_of_both_sides(random, rows, share, row):
    values, mask = random.normal(size=(rows, *row)), random.random(rows) < share
    found, count = cohort.partition(values, mask)
    assert_same_bits(found, np.concatenate([values[mask], values[~mask]]))
    assert count == mask.sum()


@pytest.mark.parametrize("axes", range(4))
def test_a_mask_has_any_of_the_first_axes(axes):
    values = np.arange(60, dtype="f4").reshape(5, 4, 3).T
    mask = np.array(np.random.default_rng(0).random(values.shape[:axes]) < 0.7)
    assert_same_bits(cohort.select(values, mask), values[mask])


def test_records_and_long_rows():
    random = np.random.default_rng(1)
    mask = np.array([0, 255, 0, 2], "u1").view(bool)
    wide = random.integers(0, 99, (4, 70), "i2").view([("numbers", "i2", 70)])[:, 0]
    for values in (points(random, 4), wide, random.normal(size=(4, 50_001))):
        assert_same_bits(cohort.select(values, mask), values[[1, 3]])


@pytest.mark.parametrize("dtype", ["?", "i8", "f2", "bfloat16", "f8", "c8"])
@given(generators, sizes, shares)
def test_positions(dtype, random, rows, share):
    mask = keys_of(random, (rows, 2), dtype, "few")
    mask[random.random(mask.shape) >= share] = 0
    expected = np.flatnonzero(mask != 0)
    assert_same_bits(cohort.flatnonzero(mask), expected)
    found, count = cohort.flatnonzero(mask, size=rows)
    assert_same_bits(found, fitted(expected, rows))
    assert count == len(expected)


def test_each_librarys_arrays(arrays):
    values = arrays.put(np.arange(8, dtype="f4").reshape(4, 2))
    mask = arrays.put(np.array([0, 1, 0, 1], "int32"))
    assert arrays.get(cohort.select(values, mask)).tolist() == [[2, 3], [6, 7]]
    assert arrays.get(cohort.select(values, [False] * 4)).size == 0
    assert [arrays.get(each).tolist() for each in cohort.flatnonzero(mask, size=3)] == [[1, 3, 0], 2]


def test_large_inputs_are_counted_first(monkeypatch):
    monkeypatch.setattr("cohort._ops.select._MOST_SPARE_BYTES", 100)
    values = np.arange(600).reshape(200, 3)
    mask = values[:, 0] % 7 != 0
    for found, expected in (
        (cohort.select(values, mask), values[mask]),
        (cohort.flatnonzero(mask), np.flatnonzero(mask)),
    ):
        assert_same_bits(found, expected)
        assert found.base is None or found.base.nbytes <= found.nbytes + 256


def test_a_new_size_needs_no_new_preparation(monkeypatch):
    cohort.flatnonzero(np.ones(3, bool))
    monkeypatch.setattr("cohort._execute._prepare", None)
    assert len(cohort.flatnonzero(np.ones(77, bool))) == 77


@pytest.mark.parametrize(
    ("error", "cause", "mask", "size"),
    [
        (ValueError, "does not start with that of mask", [True, False], None),
        (ValueError, "does not start with that of mask", np.ones((3, 1), bool), 3),
        (TypeError, "not records", np.zeros(3, "i4,i4"), None),
        (TypeError, "mask must be a PyTorch", None, None),
        (ValueError, "size is -1", [True] * 3, -1),
        (TypeError, "size must be an integer", [True] * 3, 2.0),
    ],
)
def test_refusals(error, cause, mask, size):
    with pytest.raises(error, match=cause):
        cohort.select(np.arange(3), mask, size=size)
