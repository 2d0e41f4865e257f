"""Hypothesis chooses sizes and a seed, so that examples can span many tiles."""

import cohort
import numpy as np
from hypothesis import strategies as st

generators = st.integers(0, 2**32).map(np.random.default_rng)
sizes = st.integers(0, 40) | st.integers(0, 40_000)


def numbers(random, shape, dtype):
    """Integers take their whole range. Floats are small and whole, so that their sums are exact in any order."""
    dtype = np.dtype(dtype)
    if dtype.kind in "iu":
        return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)
    small = random.integers(-1, 2, (2, *np.atleast_1d(shape)))
    return (small[0] + 1j * small[1] if dtype.kind == "c" else small[0]).astype(dtype)


def segments(random, rows, kind):
    """The argument for a call, and its segments as slices."""
    if kind == "fixed_size":
        size = random.choice([size for size in range(1, rows + 2) if rows % size == 0 and rows // size <= 300])
        return cohort.fixed_size(size), [slice(first, first + size) for first in range(0, rows, size)]
    cuts = np.sort(random.integers(0, rows + 1, 2 * random.integers(1, 100)))
    if kind == "bounds":
        begins, ends = random.permutation(cuts.reshape(-1, 2)).T
        return cohort.bounds(begins, ends), list(map(slice, begins, ends))
    return cuts.astype(kind), list(map(slice, cuts[:-1], cuts[1:]))


def fitted(rows, size):
    """Cut, or padded with zeros."""
    return np.concatenate([rows, np.zeros((size, *rows.shape[1:]), rows.dtype)])[:size]


def assert_same(found, expected):
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    wide = np.float32 if found.dtype.name == "bfloat16" else found.dtype
    np.testing.assert_array_equal(found.astype(wide), expected.astype(wide))


def rows_in(random, rows, kind):
    """As `segments`, with arrays of rows in place of slices. The kind may also be "whole", "groups" or "ids"."""
    if kind == "whole":
        return None, [np.arange(rows)]
    if kind in ("groups", "ids"):
        count = random.integers(1, 100)
        ids = random.integers(-1, count + 1, rows)
        members = [np.flatnonzero(ids == group) for group in range(count)]
        return (ids, count) if kind == "ids" else cohort.group_by(ids, count), members
    argument, slices = segments(random, rows, kind)
    return argument, [np.arange(rows)[each] for each in slices]
