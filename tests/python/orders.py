"""Keys that show a wrong order, and NumPy's stable order of them."""

import cohort
import numpy as np
from hypothesis import strategies as st
from samples import numbers

spreads = st.sampled_from(["whole range", "few", "skewed", "outlier", "ascending", "constant"])

POINT = np.dtype([("x", "f4"), ("tag", "i2"), ("y", "i2")])
BY_Y = cohort.Operator(
    """struct point { float x; short tag, y; };
    __device__ bool by_y(const point& a, const point& b) { return a.y < b.y; }""",
    "by_y",
)


def keys_of(random, shape, dtype, spread):
    """All but constant floats hold both zeros, both infinities and NaNs of both signs."""
    dtype, size = np.dtype(dtype), int(np.prod(shape))
    if dtype.kind == "c":
        parts = keys_of(random, 2 * size, f"f{dtype.itemsize // 2}", spread)
        return parts.view(dtype).reshape(shape)
    if dtype.kind == "b":
        return (random.random(size) < random.random()).reshape(shape)
    is_float = dtype.kind not in "iu"
    keys = (100 * random.normal(size=size)).astype(dtype) if is_float else numbers(random, size, dtype)
    if spread == "constant":
        return keys[:1].repeat(size).reshape(shape)
    if spread == "few":
        keys = keys[random.integers(0, 5, size) % max(size, 1)]
    elif spread == "skewed":
        keys = keys[random.zipf(1.3, size) % max(size, 1)]
    elif spread == "outlier":
        keys = np.where(random.random(size) < 2 / max(size, 1), keys, random.integers(0, 100, size).astype(dtype))
    if is_float and size:
        odd = np.array([0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan]).astype(dtype)
        keys[random.integers(0, size, size // 8)] = random.choice(odd, size // 8)
    return (keys[order_of(keys)] if spread == "ascending" else keys).reshape(shape)


def points(random, size):
    """Their tags tell equal ones apart."""
    made = np.zeros(size, POINT)
    made["x"], made["tag"], made["y"] = random.normal(size=size), np.arange(size), random.integers(-9, 9, size)
    return made


def order_of(keys, axis=-1, descending=False):
    """Of equal keys the earlier comes first, in either direction."""
    keys = keys.astype("float32") if keys.dtype.name == "bfloat16" else keys
    if not descending:
        return np.argsort(keys, axis, kind="stable")
    return np.flip(keys.shape[axis] - 1 - np.argsort(np.flip(keys, axis), axis, kind="stable"), axis)


def unique_of(keys):
    """All four results of NumPy's unique."""
    wide = keys.astype("float32") if keys.dtype.name == "bfloat16" else keys
    _, index, inverse, counts = np.unique(wide, return_index=True, return_inverse=True, return_counts=True)
    return keys.reshape(-1)[index], index, inverse, counts


def groups_of(ids, count):
    """The offsets and the order of group_by."""
    ids = ids.astype("int64")
    inside = np.flatnonzero((ids >= 0) & (ids < count))
    order = np.r_[inside[order_of(ids[inside])], np.full(len(ids) - len(inside), -1)]
    return np.r_[0, np.bincount(ids[inside], minlength=count).cumsum()], order


def assert_same_bits(found, expected):
    """It tells -0 from 0, and one NaN from another."""
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    np.testing.assert_array_equal(*(np.frombuffer(each.tobytes(), "uint8") for each in (found, expected)))
