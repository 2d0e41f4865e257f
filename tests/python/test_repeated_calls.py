"""What is kept from one call must not leak into a call that only looks the same."""

import cohort
import numpy as np
import pytest
from cohort import _execute


def test_the_sign_of_a_zero():
    found = [cohort.reduce(np.empty(0), "max", init=zero) for zero in (0.0, -0.0, 0, np.float64(-0.0))]
    assert np.signbit(found).tolist() == [False, True, False, True]


def test_equal_numbers_of_other_types():
    samples = np.array([2**60 - 1])
    assert cohort.histogram(samples, 2, (0, 2**61)).tolist() == [1, 0]
    assert cohort.histogram(samples, 2, (0, 2.0**61)).tolist() == [0, 1]
    assert cohort.histogram(samples, 1).tolist() == [0]
    with pytest.raises(TypeError, match="bins must be an integer"):
        cohort.histogram(samples, True)


def test_an_init_or_a_range_that_changes_in_place(arrays):
    if arrays.module.__name__ == "jax":
        pytest.skip("JAX's arrays do not change")
    values, ends = arrays.put(np.array([3, 3])), arrays.put(np.array([0, 4]))
    init = ends[1:].reshape(())
    for total, counts in ((10, [0, 2]), (14, [2, 0])):
        assert arrays.get(cohort.reduce(values, init=init)) == total
        assert arrays.get(cohort.histogram(values, 2, ends)).tolist() == counts
        ends *= 2


def test_a_tuning_file_that_changes(request, tmp_path):
    file = tmp_path / "tuning.json"
    file.write_bytes((request.path.parent / "../tuning/version_1.json").read_bytes())
    values, offsets = np.ones(5, "uint8"), np.array([0, 5], "int32")
    assert cohort.segmented_reduce(values, offsets, dtype="uint32", tune=file) == 5
    file.write_text("{}")
    with pytest.raises(ValueError, match="the tuning file"):
        cohort.segmented_reduce(values, offsets, dtype="uint32", tune=file)


def test_jax_with_and_without_64_bits():
    jax = pytest.importorskip("jax")
    values = jax.device_put(np.ones(3, "int32"), jax.devices("cpu")[0])
    for is_wide in (False, True, False):
        with jax.enable_x64(is_wide):
            assert cohort.reduce(values).dtype == ("int64" if is_wide else "int32")


def test_records_keep_their_class():
    first = cohort.Operator("struct item { int a; }; __device__ item first(item a, item) { return a; }", "first")
    values = np.ones(2, [("a", "i4")])
    assert type(cohort.inclusive_scan(values, first)[1]) is np.void
    assert cohort.inclusive_scan(values.view(np.recarray), first)[1].a == 1


def test_each_call_looks_at_its_own_arrays():
    out = np.zeros((), "int64")
    assert cohort.reduce(np.arange(3), out=out) == 3
    assert cohort.reduce(np.arange(6)[::2], out=out) == 6
    out.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        cohort.reduce(np.arange(3), out=out)


def test_other_numbers_of_rows_are_checked_and_not_traced_again(monkeypatch):
    def sums(segments, results):
        return cohort.segmented_reduce(np.ones(9, "int64"), np.arange(segments + 1), out=np.zeros(results, "int64"))

    assert sums(2, 2).tolist() == [1, 1]
    with pytest.raises(ValueError, match=r"out has the shape \(2,\), but the result has \(3,\)"):
        sums(3, 2)
    with pytest.raises(ValueError, match="offsets is empty"):
        sums(-1, 0)
    monkeypatch.delattr(_execute, "trace")
    assert [sums(count, count).tolist() for count in range(9)] == [[1] * count for count in range(9)]


def test_many_calls_take_bounded_memory(monkeypatch):
    monkeypatch.setattr(_execute, "_MOST_PREPARED", 4)
    for bins in range(100, 120):
        assert cohort.histogram([1], bins).shape == (bins,)
    assert len(_execute._prepared) <= 4


def test_a_new_init_or_range_is_not_traced_again(monkeypatch):
    samples = np.float32([0.1, 0.7, 1.4, 2.1, 2.8])

    def check(value):
        assert cohort.segmented_reduce([1, 2], cohort.fixed_size(1), init=value).tolist() == [value + 1, value + 2]
        for ends in ((0, value * 0.7), np.array([0, value * 0.7])):
            assert cohort.histogram(samples, 10, ends).tolist() == np.histogram(samples, 10, ends)[0].tolist()

    check(1)
    monkeypatch.delattr(_execute, "trace")
    for value in range(2, 9):
        check(value)
    with pytest.raises(ValueError, match="does not fit int64"):
        check(2**63)


def test_a_value_that_needs_other_types():
    out = np.zeros((), "uint64")
    for init in (1, 2**63 + 1, 2):
        assert cohort.reduce(np.array([0]), "max", init=init, out=out) == init
    for high, counts in ((4, [0, 1]), (2**63 + 2, [1, 0]), (4, [0, 1])):
        assert cohort.histogram(np.array([3]), 2, (0, high)).tolist() == counts
