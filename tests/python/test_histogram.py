import cohort
import numpy as np
import pytest
from hypothesis import given, reject, settings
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


def test_the_type_of_the_range_counts(arrays):
    sample = arrays.put(np.float32([0.7]))
    for ends, expected in (((0, 1.0), 7), (np.array([0, 1.0]), 6), (np.array([0, 1]), 6)):
        assert arrays.get(cohort.histogram(sample, 10, ends)).argmax() == expected
    ends = np.float32([0.1, 0.9])
    samples = np.linspace(*ends, 101)
    assert arrays.get(cohort.histogram(arrays.put(samples), 100, arrays.put(ends))).tolist() == [1] * 99 + [2]


@pytest.mark.parametrize("end_type", [float, np.float16, np.float32, np.float64])
@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int8"])
@settings(max_examples=60)
@given(random=generators)
def test_float_edges_are_numpys(dtype, end_type, random):
    bins, low = int(2 ** random.uniform(0, 11)), end_type(random.normal() * 10)
    coarsest = min(np.dtype(end_type), np.result_type(dtype, np.float16), key=lambda each: each.itemsize)
    # From bins of about one number each to wide ones.
    ends = low, end_type(low + min(bins * float(np.spacing(coarsest.type(abs(low)))) * 2 ** random.uniform(-1, 9), 99))
    if ends[0] == ends[1]:
        reject()
    try:
        edges = np.histogram_bin_edges(np.empty(0, dtype), bins, ends)
    except ValueError:
        reject()
    near = edges.astype(np.result_type(dtype, np.float16))
    samples = np.concatenate([near, np.nextafter(near, -np.inf), np.nextafter(near, np.inf)]).astype(dtype)
    assert_same(cohort.histogram(samples, bins, ends), np.histogram(samples, edges)[0])


def test_more_bins_than_numpy_takes():
    assert cohort.histogram(np.float16([0.75]), 8192, (0, 1.0)).argmax() == 6144


def test_bins_narrower_than_the_samples_spacing():
    assert cohort.histogram(np.float32([0, 0, 1]), 2, (1e-60, 2e-60)).tolist() == [0, 0]
    assert cohort.histogram(np.float16([0, 0, 1]), 2, (1e-60, 2e-60)).tolist() == [0, 0]
    assert cohort.histogram(np.float32([0, 0, 1]), 2, np.array([1e-60, 2e-60])).tolist() == [0, 0]
