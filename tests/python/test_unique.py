"""unique, against NumPy's."""

from itertools import compress, product

import cohort
import numpy as np
import pytest
from hypothesis import given
from orders import assert_same_bits, keys_of, spreads, unique_of
from samples import fitted, generators, sizes

FLAGS = ("return_index", "return_inverse", "return_counts")


@pytest.mark.parametrize("dtype", ["?", "i1", "u4", "i8", "f2", "bfloat16", "f4", "c8"])
@given(generators, sizes, spreads)
def test_all_results(dtype, random, items, spread):
    keys = keys_of(random, items, dtype, spread)
    expected = unique_of(keys)
    for found, wanted in zip(cohort.unique(keys, **dict.fromkeys(FLAGS, True)), expected, strict=True):
        assert_same_bits(found, wanted)

    size = int(random.integers(0, 2 * len(expected[0]) + 2))
    *results, count = cohort.unique(keys, size=size, **dict.fromkeys(FLAGS, True))
    for place, (found, wanted) in enumerate(zip(results, expected, strict=True)):
        assert_same_bits(found, wanted if place == 2 else fitted(wanted, size))
    assert count == len(expected[0])


@pytest.mark.parametrize("shape", [(), (0, 3), (7, 5, 2)])
def test_each_choice_of_results_and_any_shape(shape):
    keys = np.array(np.random.default_rng(1).integers(-4, 4, shape)).T
    for flags in product([False, True], repeat=3):
        found = cohort.unique(keys, **dict(zip(FLAGS, flags, strict=True)))
        expected = compress(unique_of(keys), (True, *flags))
        for one, wanted in zip(found if any(flags) else [found], expected, strict=True):
            assert_same_bits(one, wanted)


def test_nans_are_one_key_and_the_last():
    assert_same_bits(cohort.unique(np.float16([4, np.nan, 2, np.nan])), np.float16([2, 4, np.nan]))


def test_each_librarys_arrays(arrays):
    keys = arrays.put(np.int32([[5, -1, 5], [5, -1, 5]]))
    inverse = [[1, 0, 1], [1, 0, 1]]
    for size, expected in ((None, [[-1, 5], [1, 0], inverse, [2, 4]]), (1, [[-1], [1], inverse, [2], 2])):
        found = cohort.unique(keys, size=size, **dict.fromkeys(FLAGS, True))
        assert [arrays.get(each).tolist() for each in found] == expected


def test_lists_are_taken_and_records_refused():
    assert cohort.unique([3, 1, 3]).tolist() == [1, 3]
    with pytest.raises(TypeError, match="unique takes numbers"):
        cohort.unique(np.zeros(2, "i4,i4"))


@pytest.mark.parametrize("dtype", ["i4", "i8"])
@pytest.mark.parametrize("last", [0, 999, 2**22 - 1, 2**22, -1])
def test_many_small_integers_are_counted_unless_one_is_not_small(monkeypatch, dtype, last):
    monkeypatch.setattr("cohort._ops.small_ids._FEWEST_KEYS", 5000)
    keys = np.append(np.random.default_rng(1).integers(0, 300, 10_000) * 3, last).astype(dtype)[::2]
    expected = np.unique(keys, return_inverse=True, return_counts=True)
    for pair in zip(cohort.unique(keys, return_inverse=True, return_counts=True), expected, strict=True):
        assert_same_bits(*pair)
    assert_same_bits(cohort.unique(keys), expected[0])
