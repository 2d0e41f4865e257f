import cohort
import numpy as np
import pytest


@pytest.mark.parametrize("dtype", ["?", "u1", "i4", "f2", "f8", "c8"])
@pytest.mark.parametrize("shape", [(0,), (1,), (5003,), (700, 3, 2)])
def test_it_is_numpys_diff_after_the_first_row(dtype, shape):
    numbers = np.random.default_rng(1).integers(0, 9, (2, *shape))
    values = (numbers[0] + 1j * numbers[1] if dtype == "c8" else numbers[0]).astype(dtype)
    found = cohort.adjacent_difference(values)
    np.testing.assert_array_equal(found, np.concatenate([values[:1], np.diff(values, axis=0)]), strict=True)


def test_it_takes_an_operator_and_a_direction():
    values = np.int32([5, 1, 2, 7])
    assert cohort.adjacent_difference(values, reverse=True).tolist() == [4, -1, -5, 7]
    np.testing.assert_array_equal(cohort.adjacent_difference(values, "sum"), np.int32([5, 6, 3, 9]), strict=True)
    digits = cohort.Operator("__device__ int digits(int a, int b) { return 10 * a + b; }", "digits")
    assert cohort.adjacent_difference(values, digits).tolist() == [5, 15, 21, 72]


def test_out_and_dtype_widen_the_work():
    values = np.uint8([200, 10])
    assert cohort.adjacent_difference(values, dtype="i2").tolist() == [200, -190]
    assert cohort.adjacent_difference(values, out=np.zeros(2, "f4")).tolist() == [200, -190]


def test_it_has_a_policy_of_its_own():
    values = np.arange(1000) ** 2
    found = cohort.adjacent_difference(values, tune=cohort.Policy(block_threads=32, items_per_thread=3))
    np.testing.assert_array_equal(found, np.diff(values, prepend=0))
    with pytest.raises(ValueError, match="adjacent_difference_policy has no most_passes"):
        cohort.adjacent_difference(values, tune=cohort.Policy(most_passes=2))


def test_bad_input_is_refused():
    values = np.arange(4)
    with pytest.raises(ValueError, match="overlaps"):
        cohort.adjacent_difference(values, out=values)
    with pytest.raises(ValueError, match="shape"):
        cohort.adjacent_difference(values, out=np.zeros(3, int))
    with pytest.raises(ValueError, match="mean"):
        cohort.adjacent_difference(values, "mean")
    with pytest.raises(TypeError, match="records"):
        cohort.adjacent_difference(np.zeros(3, "i4,i4"))
    assert values.tolist() == [0, 1, 2, 3]
