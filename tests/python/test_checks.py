"""The default check of offsets runs once for an array that cannot have changed."""

import cohort
import pytest
from cohort import _checks


@pytest.fixture
def torch(gpu):
    return pytest.importorskip("torch")


@pytest.fixture
def passed(torch):
    values, offsets = torch.ones(10, device="cuda"), torch.tensor([0, 4, 10], device="cuda")
    assert cohort.segmented_reduce(values, offsets).tolist() == [4, 6]
    return values, offsets


def test_unchanged_offsets_are_checked_again_only_on_request(passed):
    values, offsets = passed
    offsets.data[1] = 11  # PyTorch does not count this write.
    cohort.segmented_reduce(values, offsets)
    with pytest.raises(ValueError, match=r"offsets\[1\]"):
        cohort.segmented_reduce(values, offsets, check=True)


def test_a_write_through_a_view_is_seen(passed):
    values, offsets = passed
    offsets[1:][0] = 11
    for _ in range(2):
        with pytest.raises(ValueError, match=r"offsets\[1\]"):
            cohort.segmented_reduce(values, offsets)


def test_a_write_by_cohort_is_seen(passed):
    values, offsets = passed
    cohort.inclusive_scan(offsets, out=offsets)
    with pytest.raises(ValueError, match=r"offsets\[2\]"):
        cohort.segmented_reduce(values, offsets)


def test_fewer_rows_need_a_new_check(passed):
    values, offsets = passed
    with pytest.raises(ValueError, match=r"offsets\[2\]"):
        cohort.segmented_reduce(values[:9], offsets)
    with pytest.raises(ValueError, match=r"offsets\[1\]"):
        cohort.segmented_reduce(values.expand(2, 10).contiguous(), offsets, axis=0)


def test_an_array_that_dies_is_forgotten():
    class Array:
        pass

    array = Array()
    state = ("offsets", id(array))
    _checks.note_passed(state, [array])
    assert _checks.has_passed(state)
    del array
    assert not _checks.has_passed(state)
