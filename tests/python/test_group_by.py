"""group_by, against NumPy's stable sort."""

import cohort
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from orders import assert_same_bits, groups_of
from samples import generators, numbers, sizes


@pytest.mark.parametrize("dtype", ["i1", "u2", "i4", "i8"])
@given(generators, sizes, st.sampled_from([0, 1, 64, 255, 256, 5000, 70_000]))
def test_other_ids_are_dropped(dtype, random, items, count):
    near = random.integers(-1, count + 1, items).astype(dtype)
    ids = np.where(random.random(items) < random.choice([0, 0.2]), numbers(random, items, dtype), near)
    groups, (offsets, order) = cohort.group_by(ids, count), groups_of(ids, count)
    assert_same_bits(groups.offsets, offsets)
    assert_same_bits(groups.order, order)


def test_each_librarys_arrays(arrays):
    groups = cohort.group_by(arrays.put(np.int32([2, 0, 9, 2])), 3)
    assert (arrays.get(groups.offsets).tolist(), arrays.get(groups.order).tolist()) == ([0, 1, 1, 3], [1, 0, 3, -1])


def test_no_ids():
    assert cohort.group_by([], 2).offsets.tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    ("error", "cause", "call"),
    [
        (TypeError, "ids must be integers", lambda: cohort.group_by([0.5], 1)),
        (ValueError, "ids must have one axis", lambda: cohort.group_by([[0]], 1)),
        (ValueError, "count is -1", lambda: cohort.group_by([0], -1)),
        (TypeError, r"\.order, and pass its \.offsets", lambda: cohort.segmented_sort([1], cohort.group_by([0], 1))),
        (TypeError, "cannot be a Groups", lambda: cohort.segmented_inclusive_scan([1], cohort.group_by([0], 1))),
    ],
)
def test_refusals(error, cause, call):
    with pytest.raises(error, match=cause):
        call()
