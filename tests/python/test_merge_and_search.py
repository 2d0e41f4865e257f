"""merge against a stable sort of both arrays, and searchsorted against NumPy's or exact arithmetic."""

import bisect

import cohort
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from orders import BY_Y, POINT, assert_same_bits, keys_of, order_of, points, spreads
from samples import generators, sizes

sides = st.sampled_from(["left", "right"])


def sorted_pair(random, keys, descending=False, field=...):
    parts = np.split(keys, [random.integers(0, len(keys) + 1)])
    return [part[order_of(part[field], descending=descending)] for part in parts]


@pytest.mark.parametrize(("dtype", "descending"), [("?", False), ("i8", False), ("bfloat16", True), ("f4", False)])
@given(generators, sizes, spreads)
def test_merge(dtype, descending, random, size, spread):
    both = np.concatenate(pair := sorted_pair(random, keys_of(random, size, dtype, spread), descending))
    assert_same_bits(cohort.merge(*pair, descending=descending), both[order_of(both, descending=descending)])


@pytest.mark.parametrize("row", [(), (0,), (3, 2)])
@given(generators, sizes)
def test_merge_by_key_takes_from_a_first(row, random, size):
    a, b = sorted_pair(random, keys_of(random, size, "f4", "few"))
    values, order = random.random((size, *row), "f4"), order_of(np.concatenate([a, b]))
    keys, found = cohort.merge_by_key(a, values[: len(a)], b, values[len(a) :])
    assert_same_bits(keys, np.concatenate([a, b])[order])
    assert_same_bits(found, values[order])


def test_records_of_any_size_go_with_their_keys():
    rows = np.arange(4 * 300, dtype="i2").view([("words", "i2", 300)])
    _, found = cohort.merge_by_key(np.float32([1, 3]), rows[:2], np.float32([1, 2]), rows[2:])
    assert_same_bits(found, rows[[0, 2, 3, 1]])


def test_keys_of_two_types_merge_exactly_into_their_common_one():
    a, b = np.uint64([0, 2**60 + 1]), np.int64([-1, 2**60])
    keys, sources = cohort.merge_by_key(a, np.uint8([0, 1]), b, np.uint8([2, 3]))
    assert_same_bits(keys, np.float64([-1, 0, 2**60, 2**60]))
    assert sources.tolist() == [2, 0, 3, 1]


def test_key_bits_order_a_merge_and_a_search():
    a = np.uint8([0x1F, 0x21])
    assert cohort.merge(a, [0x10, 0x20], key_bits=(4, 8)).tolist() == [0x1F, 0x10, 0x21, 0x20]
    assert cohort.searchsorted(a[::-1], [0x10, 0x2F], key_bits=(4, 8), descending=True).tolist() == [1, 0]


def test_many_needles_take_a_tree():
    random, policy = np.random.default_rng(1), cohort.Policy(block_threads=64, few_needles=100, table_bits=4)
    haystack = np.sort(keys_of(random, 30_000, "f4", "whole range"))
    for needles in (keys_of(random, 20_000, "f4", "whole range"), haystack[::2]):
        assert_same_bits(cohort.searchsorted(haystack, needles, tune=policy), haystack.searchsorted(needles))


def test_a_list_takes_the_other_operands_type():
    assert_same_bits(cohort.merge(np.float32([1, 4]), [2, 3]), np.float32([1, 2, 3, 4]))
    assert_same_bits(cohort.merge([], [1, 2]), np.int64([1, 2]))
    with pytest.raises(ValueError, match=r"b holds 0\.5, which does not fit int64"):
        cohort.merge(np.arange(3), [0.5])


def test_listed_integers_past_int64_are_not_rounded():
    keys = np.uint64([2**63, 2**63 + 1, 2**63 + 2])
    assert cohort.searchsorted(keys, [5, 2**63 + 2]).tolist() == [0, 2]
    assert cohort.searchsorted([5, 2**63 + 1], keys).tolist() == [1, 1, 2]
    assert cohort.merge(keys[:1], [5, 2**63 + 1]).tolist() == [5, 2**63, 2**63 + 1]
    assert cohort.merge([2**63 + 1], [1]).tolist() == [1, 2**63 + 1]
    assert cohort.merge(np.uint64([5]), [np.int64(1), np.uint64(2**60 + 1)]).tolist() == [1, 5, 2**60 + 1]


def test_numbers_take_the_type_of_complex_keys():
    keys = np.complex64([1, 2, 2 + 3j])
    assert cohort.searchsorted(keys, [2 + 1j, 0]).tolist() == [2, 0]
    assert cohort.searchsorted(keys, 2).tolist() == 1


def test_tuples_take_the_type_of_records():
    keys = np.array([(0, 0, 1), (0, 1, 5)], POINT)
    assert cohort.merge(keys, [(0.5, 2, 3)], less=BY_Y).tolist() == [(0, 0, 1), (0.5, 2, 3), (0, 1, 5)]
    assert cohort.searchsorted(keys, [(0, 0, 9), (0, 0, 2)], less=BY_Y).tolist() == [2, 1]
    with pytest.raises(ValueError, match=r"an item of b is \(1, 2\), which does not fit"):
        cohort.merge(keys, [(1, 2)], less=BY_Y)


@pytest.mark.parametrize("dtype", ["?", "i8", "f2", "f4", "c8"])
@given(generators, sizes, sizes, spreads, sides)
def test_searchsorted(dtype, random, size, needles, spread, side):
    keys = keys_of(random, size + needles, dtype, spread)
    haystack = np.sort(keys[:size])
    assert_same_bits(cohort.searchsorted(haystack, keys[size:], side=side), haystack.searchsorted(keys[size:], side))


def edges_of(dtype):
    """The numbers of this type next to those at which some type runs out of range or of digits."""
    wanted = [
        sign * 2**bits + step
        for sign in (-1, 1)
        for bits in (0, 7, 11, 24, 31, 53, 60, 63, 64)
        for step in range(-2, 3)
    ]
    if np.dtype(dtype).kind in "iu":
        return np.unique(np.array([n for n in wanted if np.iinfo(dtype).min <= n <= np.iinfo(dtype).max], dtype))
    with np.errstate(over="ignore"):
        return np.unique(np.array([*map(float, wanted), 0.5, -0.5, 0.1, np.inf, -np.inf]).astype(dtype))


@pytest.mark.parametrize(
    ("dtype", "needle_type", "side"),
    [("u8", "i8", "left"), ("i8", "f8", "right"), ("f4", "u8", "left"), ("f2", "i4", "right"), ("f4", "f8", "left")],
)
def test_mixed_types_are_compared_exactly(dtype, needle_type, side):
    haystack, needles = edges_of(dtype), edges_of(needle_type)
    search = bisect.bisect_left if side == "left" else bisect.bisect_right
    expected = [search(haystack.tolist(), needle) for needle in needles.tolist()]
    assert cohort.searchsorted(haystack, needles, side=side).tolist() == expected


def test_needles_of_any_shape():
    assert cohort.searchsorted(np.uint64([2**60, 2**60 + 1, 2**60 + 2]), 2**60 + 2) == 2
    assert cohort.searchsorted(np.float32([1, 2]), np.nan) == 2
    assert cohort.searchsorted(np.float32([1, 2]), np.float32(2)).shape == ()
    assert cohort.searchsorted([1, 3, 5], [[0, 3], [4, 9]]).tolist() == [[0, 1], [2, 3]]
    assert cohort.searchsorted([1, 3, 5], []).shape == (0,)
    assert cohort.searchsorted([5, 3, 3, 1], [3, 9, 0], descending=True, side="right").tolist() == [3, 0, 4]


@given(generators, st.integers(0, 9000))
def test_records_with_a_comparator(random, size):
    a, b = sorted_pair(random, points(random, size), field="y")
    both = np.concatenate([a, b])
    assert_same_bits(cohort.merge(a, b, less=BY_Y), both[order_of(both["y"])])
    assert_same_bits(cohort.searchsorted(a, b, less=BY_Y), a["y"].searchsorted(b["y"]))


def test_each_librarys_arrays(arrays):
    a, b = arrays.put(np.float32([1, 3, 3])), arrays.put(np.float32([0, 3]))
    assert arrays.get(cohort.merge(a, b)).tolist() == [0, 1, 3, 3, 3]
    assert arrays.get(cohort.merge([2], a)).tolist() == [1, 2, 3, 3]
    assert arrays.get(cohort.searchsorted(a, b, side="right")).tolist() == [0, 3]
    assert arrays.get(cohort.searchsorted([0.5, 2.5], b)).tolist() == [0, 2]
    assert arrays.get(cohort.searchsorted(a, 2.5)).tolist() == 1


def test_a_list_beside_each_librarys_bfloat16(arrays):
    merged = cohort.merge(arrays.put(np.array([1, 3], "bfloat16")), [2])
    assert arrays.get(merged).astype("f4").tolist() == [1, 2, 3]


def test_keys_do_not_wrap_to_suit_jax():
    jax = pytest.importorskip("jax")
    a, b = jax.numpy.int32([-1, 5]), jax.numpy.uint32([3, 4_000_000_000])
    with pytest.raises(TypeError, match="no int64 unless jax_enable_x64"):
        cohort.merge(a, b)
    with jax.enable_x64():
        assert cohort.merge(a, b).tolist() == [-1, 3, 5, 4_000_000_000]


A = np.float32([1, 2, 3])


@pytest.mark.parametrize(
    ("error", "cause", "call"),
    [
        (TypeError, "a has the type float32, but b has int64", lambda: cohort.merge(A, np.arange(3), less=BY_Y)),
        (TypeError, "but the result has float64", lambda: cohort.merge(A, np.arange(3), out=np.zeros(6, "f4"))),
        (ValueError, "b must have one axis", lambda: cohort.merge(A, A[None])),
        (ValueError, "out has the shape", lambda: cohort.merge(A, A, out=A.copy())),
        (ValueError, "overlaps", lambda: cohort.merge(A[:1], A[1:], out=A)),
        (ValueError, "b_values has the shape", lambda: cohort.merge_by_key(A, A, A, A[:2])),
        (ValueError, "rows of the shape", lambda: cohort.merge_by_key(A, A, A, A[:, None])),
        (ValueError, "side is 'middle'", lambda: cohort.searchsorted(A, A, side="middle")),
        (ValueError, "sorted must have one axis", lambda: cohort.searchsorted(A[None], A)),
        (TypeError, "but needles has complex64", lambda: cohort.searchsorted(A, A.astype("c8"))),
        (TypeError, "needles has the type object", lambda: cohort.searchsorted(A, 2**70)),
        (ValueError, "does not fit float64", lambda: cohort.searchsorted(A, [2**60 + 1, np.inf])),
        (ValueError, "field y of an item", lambda: cohort.merge(np.zeros(1, POINT), [(0, 0, 2.5)], less=BY_Y)),
        (ValueError, "fit no one integer type", lambda: cohort.searchsorted(A, [-1, 2**63 + 1])),
    ],
)
def test_bad_input_is_refused(error, cause, call):
    with pytest.raises(error, match=cause):
        call()
