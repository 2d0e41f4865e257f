import cohort
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import assert_same, generators, numbers, sizes

bin_counts = st.integers(1, 300) | st.integers(1, 300_000)


@given(random=generators, size=sizes, bins=bin_counts)
def test_indices(random, size, bins):
    samples = random.integers(-3, bins + 3, size, "int32")
    assert_same(cohort.histogram(samples, bins), np.bincount(samples[samples >= 0], minlength=bins)[:bins])


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@given(random=generators, size=sizes, bins=st.integers(1, 3000))
def test_a_range_of_floats(dtype, random, size, bins):
    samples = np.append(random.normal(size=size), [np.nan, np.inf, -1, 2]).astype(dtype)
    assert_same(cohort.histogram(samples, bins, (-1.0, 2.0)), np.histogram(samples, bins, (-1.0, 2.0))[0])


@pytest.mark.parametrize(("dtype", "low", "high"), [("int64", -(2**62), 2**63 - 1), ("uint64", 5, 2**64 - 1)])
@given(random=generators, bins=bin_counts)
def test_a_range_of_integers_is_exact(dtype, low, high, random, bins):
    samples = numbers(random, 500, dtype)
    places = [min((sample - low) * bins // (high - low), bins - 1) for sample in samples.tolist() if sample >= low]
    found = cohort.histogram(samples, bins, (low, high), dtype="uint32")
    assert_same(found, np.bincount(places, minlength=bins).astype("uint32"))


@given(random=generators, size=sizes, bins=st.integers(1, 3000))
def test_edges(random, size, bins):
    samples, edges = random.integers(-99, 99, (size, 2), "int8"), np.sort(random.integers(-200, 200, bins + 1) / 2)
    assert_same(cohort.histogram(samples, edges), np.histogram(samples, edges)[0])


def test_an_empty_list_has_no_samples():
    assert cohort.histogram([], 4).tolist() == [0] * 4
