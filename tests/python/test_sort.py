"""The sorts, against NumPy's stable one. Each new set of types costs a compilation, so tests share them."""

import cohort
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import as_strided
from orders import BY_Y, POINT, assert_same_bits, keys_of, order_of, points, spreads
from samples import generators, segments, sizes

shapes = st.lists(st.integers(0, 12), min_size=2, max_size=4).map(tuple) | st.sampled_from([(3, 5000), (3000, 2)])
directions = st.booleans()


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", "i4", "u8", "f2", "bfloat16", "f4", "f8", "c8"])
@given(generators, sizes, spreads, directions)
def test_every_type(dtype, random, size, spread, descending):
    keys = keys_of(random, size, dtype, spread)
    assert_same_bits(cohort.sort(keys, descending=descending), keys[order_of(keys, descending=descending)])


@pytest.mark.parametrize("dtype", ["i8", "f4"])
@given(generators, sizes, spreads, directions)
def test_argsort_is_stable(dtype, random, size, spread, descending):
    keys = keys_of(random, size, dtype, spread)
    assert_same_bits(cohort.argsort(keys, descending=descending), order_of(keys, descending=descending))


@given(generators, shapes, spreads, directions)
def test_any_axis(random, shape, spread, descending):
    keys = keys_of(random, shape, "f4", spread)
    axis = random.integers(-len(shape), len(shape))
    order = order_of(keys, axis, descending)
    assert_same_bits(cohort.argsort(keys, axis=axis, descending=descending), order)
    found = cohort.sort(keys, axis=axis, descending=descending)
    assert_same_bits(found, np.take_along_axis(keys, order, axis))
    assert found.flags.c_contiguous
    assert_same_bits(cohort.argsort(keys, axis=None), order_of(keys.ravel()))


def payload(random, shape, dtype):
    dtype = np.dtype(dtype)
    return random.integers(0, 256, int(np.prod(shape)) * dtype.itemsize, "uint8").view(dtype).reshape(shape)


@pytest.mark.parametrize(
    ("dtype", "row"),
    [("u1", ()), ("f4", ()), ("f4", (1,)), ("f4", (0,)), ("f4", (3, 5)), ("c16", ()), ("u1,u2", ()), ("200i4,i4", ())],
)
@given(generators, st.integers(0, 40) | st.integers(0, 9000), spreads, directions)
def test_values_of_any_size(dtype, row, random, size, spread, descending):
    keys, values = keys_of(random, size, "i4", spread), payload(random, (size, *row), dtype)
    order = order_of(keys, descending=descending)
    for out in (None, (keys.copy(), values.copy())):
        found = cohort.sort_by_key(*(out or (keys, values)), descending=descending, out=out)
        assert_same_bits(found[0], keys[order])
        assert_same_bits(found[1], values[order])


@pytest.mark.parametrize("axis", [0, -1])
def test_rows_of_values_follow_an_axis(axis):
    random = np.random.default_rng(1)
    keys, values = keys_of(random, (70, 33), "i4", "few"), payload(random, (70, 33, 3), "f4")
    _, found = cohort.sort_by_key(keys, values, axis=axis)
    assert_same_bits(found, np.take_along_axis(values, order_of(keys, axis)[..., None], axis % 2))


@pytest.mark.parametrize("kind", ["int32", "fixed_size", "bounds"])
@given(generators, sizes, spreads, directions)
def test_segments(kind, random, size, spread, descending):
    keys = keys_of(random, size, "f4", spread)
    offsets, parts = segments(random, size, kind)
    order = np.arange(size)
    for part in parts:
        order[part] = part.start + order_of(keys[part], descending=descending)
    assert_same_bits(cohort.segmented_argsort(keys, offsets, descending=descending), order)
    assert_same_bits(cohort.segmented_sort(keys, offsets, descending=descending), keys[order])


@pytest.mark.parametrize("row", [(), (3,)])
@given(generators, sizes)
def test_segments_with_values(row, random, size):
    keys, values = keys_of(random, size, "i4", "few"), payload(random, (size, *row), "f4")
    offsets, parts = segments(random, size, "int32")
    order = np.arange(size)
    for part in parts:
        order[part] = part.start + order_of(keys[part])
    found = cohort.segmented_sort_by_key(keys, values, offsets)
    assert_same_bits(found[0], keys[order])
    assert_same_bits(found[1], values[order])


@given(generators, st.integers(0, 9000), directions)
def test_records_with_a_comparator(random, size, descending):
    keys = points(random, size)
    order = order_of(keys["y"], descending=descending)
    assert_same_bits(cohort.sort(keys, less=BY_Y, descending=descending), keys[order])
    offsets, parts = segments(random, size, "int32")
    order = np.arange(size)
    for part in parts:
        order[part] = part.start + order_of(keys["y"][part])
    assert_same_bits(cohort.segmented_argsort(keys, offsets, less=BY_Y), order)


def test_a_comparator_gets_narrow_floats_as_floats():
    nearer = cohort.Operator("template <class T> __device__ bool nearer(T a, T b) { return a * a < b * b; }", "nearer")
    keys, values = cohort.sort_by_key(np.array([-300, 2, 290, -2], "f2"), np.arange(4, dtype="u1"), less=nearer)
    assert (keys.tolist(), values.tolist()) == ([2, -2, 290, -300], [1, 3, 2, 0])


def by_last_digit(a, b):
    return a % 10 < b % 10


def test_a_comparator_in_python(gpu):
    pytest.importorskip("numba.cuda")
    keys = np.random.default_rng(1).integers(0, 1000, 50_000)
    assert_same_bits(cohort.sort(keys, less=by_last_digit), keys[order_of(keys % 10)])


@pytest.mark.parametrize("copies", [1, 7000])
def test_key_bits(copies):
    keys = np.tile(np.uint16([3, 1, 2]), copies)
    assert_same_bits(cohort.sort(keys, key_bits=(0, 0)), keys)
    keys = np.tile(np.uint16([0x21, 0x1F, 0x20]), copies)
    assert cohort.sort(keys, key_bits=(4, 8)).tolist() == [0x1F] * copies + [0x21, 0x20] * copies


def test_in_place_and_outside_every_segment():
    keys = np.float32([4, 1, 3])
    assert cohort.sort(keys, out=keys) is keys
    assert keys.tolist() == [1, 3, 4]
    keys, offsets, out = np.float32([9, 5, 4, 1]), np.int32([1, 3]), np.full(4, 7, "f4")
    assert cohort.segmented_sort(keys, offsets, out=out).tolist() == [7, 4, 5, 7]
    assert cohort.segmented_sort(keys, offsets, out=keys).tolist() == [9, 4, 5, 1]
    keys = np.float32([[4, 0], [1, 9], [3, 5]])
    assert cohort.sort(keys, axis=0, out=keys).tolist() == [[1, 0], [3, 5], [4, 9]]


def test_any_byte_but_zero_is_true():
    assert cohort.sort(np.uint8([2, 0, 255, 0]).view(bool)).view("u1").tolist() == [0, 0, 1, 1]


def test_indices_of_a_narrow_type_count_along_their_axis():
    keys = keys_of(np.random.default_rng(1), (9, 200), "f4", "few")
    assert_same_bits(cohort.argsort(keys, dtype="u1"), order_of(keys).astype("u1"))
    with pytest.raises(ValueError, match="as large as 299"):
        cohort.argsort(keys.reshape(6, 300), dtype="u1")


def test_each_librarys_arrays(arrays):
    random = np.random.default_rng(1)
    keys = random.integers(0, 50, (40, 7, 3)).astype("f4")
    for axis in (0, -1):
        assert_same_bits(arrays.get(cohort.sort(arrays.put(keys), axis=axis)), np.sort(keys, axis))
        assert arrays.get(cohort.argsort(arrays.put(keys), axis=axis)).tolist() == order_of(keys, axis).tolist()
    for shape in ((3, 0, 2), (3, 1)):
        assert cohort.sort(arrays.put(np.ones(shape, "f4")), axis=0).shape == shape
    narrow = keys[:9].astype("bfloat16")
    assert_same_bits(arrays.get(cohort.sort(arrays.put(narrow), axis=1)), np.sort(keys[:9], 1).astype("bfloat16"))
    few, offsets = arrays.put(np.float32([9, 5, 4, 1])), arrays.put(np.int32([1, 3]))
    assert arrays.get(cohort.segmented_sort(few, offsets)).tolist() == [9, 4, 5, 1]
    assert arrays.get(cohort.segmented_argsort(few, offsets)).tolist() == [0, 2, 1, 3]
    assert arrays.get(few).tolist() == [9, 5, 4, 1]
    _, rows = cohort.sort_by_key(arrays.put(keys[:, 0, 0].astype("i4")), arrays.put(keys))
    assert_same_bits(arrays.get(rows), keys[order_of(keys[:, 0, 0])])
    if arrays.module.__name__ != "jax":
        whole = arrays.put(keys)
        cohort.sort(whole[::2], axis=0, out=whole[::2])
        keys[::2].sort(0)
        assert_same_bits(arrays.get(whole), keys)


def test_a_policy_shrinks_the_tiles():
    keys = keys_of(np.random.default_rng(1), 30_000, "i4", "skewed")
    assert_same_bits(cohort.sort(keys, tune=cohort.Policy(block_threads=256, items_per_thread=2)), np.sort(keys))
    policy = cohort.Policy(block_threads=64, items_per_thread=3, levels_per_pass=2, few_tiles=1)
    keys = points(np.random.default_rng(1), 9000)
    assert_same_bits(cohort.sort(keys, less=BY_Y, tune=policy), keys[order_of(keys["y"])])
    with pytest.raises(ValueError, match="a sort_policy has no"):
        cohort.sort(keys["y"], tune=policy)


KEYS = np.float32([4, 1, 3, 2])
SQUARE = KEYS.reshape(2, 2)
OTHER_FIELDS = cohort.Operator("struct p { int x; short tag, y; }; __device__ bool f(p, p) { return false; }", "f")


@pytest.mark.parametrize(
    ("error", "cause", "call"),
    [
        (ValueError, "no axis", lambda keys: cohort.sort(keys[:1].reshape(()))),
        (np.exceptions.AxisError, "axis 1 is out of bounds", lambda keys: cohort.sort(keys, axis=1)),
        (TypeError, "axis must be an integer", lambda keys: cohort.sort(keys, axis=0.0)),
        (ValueError, "out has the shape", lambda keys: cohort.sort(keys, out=keys[:3])),
        (TypeError, "out has the type int32", lambda keys: cohort.sort(keys, out=keys.view("i4"))),
        (ValueError, "overlaps", lambda keys: cohort.sort(keys[:3], out=keys[1:])),
        (ValueError, "overlaps", lambda keys: cohort.sort_by_key(keys.view("i4"), KEYS, out=(keys.view("i4"), keys))),
        (ValueError, "overlaps", lambda keys: cohort.sort_by_key(KEYS[:2], KEYS[2:], out=[keys[::2]] * 2)),
        (ValueError, "overlaps", lambda keys: cohort.sort_by_key(KEYS[:2], KEYS[2:], out=(keys[::2], keys[2::-2]))),
        (ValueError, "overlaps", lambda keys: cohort.sort_by_key(SQUARE, SQUARE, axis=0, out=[keys.reshape(2, 2)] * 2)),
        (ValueError, "stride of 0", lambda keys: cohort.sort(KEYS, out=as_strided(keys, strides=(0,)))),
        (TypeError, "must be an integer", lambda keys: cohort.argsort(keys, out=keys)),
        (ValueError, "does not start with that of keys", lambda keys: cohort.sort_by_key(keys, keys[:3])),
        (TypeError, r"tuple \(keys_out, values_out\)", lambda keys: cohort.sort_by_key(keys, keys, out=keys)),
        (ValueError, "no range of the bits", lambda keys: cohort.sort(keys, key_bits=(0, 33))),
        (ValueError, "no range of the bits", lambda keys: cohort.sort(keys, key_bits=(5, 4))),
        (TypeError, "must be a pair", lambda keys: cohort.sort(keys, key_bits=4)),
        (TypeError, "no comparator", lambda keys: cohort.sort(keys, key_bits=(0, 4), less=BY_Y)),
        (TypeError, "less must be", lambda keys: cohort.sort(keys, less="greater")),
        (TypeError, "holds records", lambda keys: cohort.sort(keys.view(POINT))),
        (cohort.CompileError, "other fields", lambda keys: cohort.sort(keys.view(POINT), less=OTHER_FIELDS)),
        (ValueError, "one axis", lambda keys: cohort.segmented_sort(keys.reshape(2, 2), [0, 2])),
        (ValueError, r"offsets\[2\]", lambda keys: cohort.segmented_sort(keys, np.int32([0, 3, 2]), out=keys)),
        (ValueError, "does not divide", lambda keys: cohort.segmented_sort(keys, cohort.fixed_size(3), out=keys)),
    ],
)
def test_bad_input_leaves_the_arrays_alone(error, cause, call):
    keys = KEYS.copy()
    with pytest.raises(error, match=cause):
        call(keys)
    assert_same_bits(keys, KEYS)


def test_outputs_may_interleave():
    both = np.zeros(8, "f4")
    cohort.sort_by_key(KEYS, -KEYS, out=(both[::2], both[1::2]))
    assert both.tolist() == [1, -1, 2, -2, 3, -3, 4, -4]


@given(generators, st.integers(1, 20_000))
def test_unchecked_offsets_stay_within_the_arrays(random, size):
    memory = np.full(size + 200, -1, "f4")
    keys = memory[100:-100]
    keys[:] = random.random(size)
    cohort.segmented_sort(keys, random.integers(-50, size + 50, 9, "i4"), out=keys, check=False)
    assert (memory[:100] == -1).all()
    assert (memory[-100:] == -1).all()
