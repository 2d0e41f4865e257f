import cohort
import numpy as np
import pytest
from hypothesis import given
from samples import assert_same, generators, numbers, segments, sizes


@pytest.mark.parametrize(("name", "dtype", "row"), [("argmin", "float16", ()), ("argmax", "uint8", (7,))])
@given(random=generators, size=sizes)
def test_the_first_best_value(name, dtype, row, random, size):
    values = numbers(random, (size // 4 + 1, *row), dtype)
    assert_same(getattr(cohort, name)(values), getattr(values, name)(0))


@pytest.mark.parametrize(("name", "kind"), [("argmin", "int32"), ("argmax", "bounds")])
@given(random=generators, size=sizes)
def test_segments_with_nan(name, kind, random, size):
    values = np.where(random.random(size) < 0.001, np.nan, random.integers(0, 50, size))
    offsets, parts = segments(random, size, kind)
    expected = [part.start + getattr(values[part], name)() if part.start < part.stop else -1 for part in parts]
    assert_same(getattr(cohort, f"segmented_{name}")(values, offsets, dtype="int32"), np.array(expected, "int32"))


def test_an_index_must_fit_its_type():
    assert cohort.argmax(np.arange(100.0), dtype="int8") == 99
    with pytest.raises(ValueError, match="argmax"):
        cohort.argmax(np.arange(300.0), dtype="int8")


def test_no_index_is_the_largest_unsigned_value():
    assert cohort.argmax(np.empty(0), dtype="uint32") == 2**32 - 1
    assert cohort.segmented_argmin(-np.arange(255.0), [0, 0, 255], dtype="uint8").tolist() == [255, 254]
    with pytest.raises(ValueError, match="at most 254"):
        cohort.segmented_argmin(-np.arange(256.0), [0, 0, 256], dtype="uint8")
