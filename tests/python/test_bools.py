"""Any byte but 0 is true."""

import cohort
import numpy as np
import pytest
from hypothesis import given
from samples import assert_same, generators, segments, sizes


def masks(random, shape):
    """A mask of odd bytes at an odd address, and the same one of 0 and 1."""
    stored = random.choice(np.uint8([0, 1, 2, 128, 255]), np.prod(shape) + 1, p=random.dirichlet([0.3] * 5))
    stored = stored[1:] if random.random() < 0.5 else stored[:-1]
    return stored.view(bool).reshape(shape), stored.reshape(shape) != 0


CALLS = {
    "sum": (cohort.reduce, np.sum),
    "bit_and": (lambda x: cohort.reduce(x, "bit_and"), np.all),
    "bit_xor": (lambda x: cohort.reduce(x, "bit_xor"), np.logical_xor.reduce),
    "min": (lambda x: cohort.reduce(x, "min"), np.min),
    "mean": (lambda x: cohort.reduce(x, "mean"), np.mean),
    "argmax": (cohort.argmax, np.argmax),
    "argmin": (cohort.argmin, np.argmin),
    "cumsum": (cohort.inclusive_scan, np.cumsum),
    "cummax": (lambda x: cohort.inclusive_scan(x, "max"), np.maximum.accumulate),
    "bincount": (lambda x: cohort.histogram(x, 2), lambda x: np.bincount(x, minlength=2)),
    "range": (lambda x: cohort.histogram(x, 2, (0, 2)), lambda x: np.bincount(x, minlength=2)),
}


@pytest.mark.parametrize("name", CALLS)
@given(random=generators, size=sizes)
def test_whole_arrays(name, random, size):
    stored, clean = masks(random, size + 1)
    ours, numpys = CALLS[name]
    found, expected = ours(stored), np.asarray(numpys(clean))
    assert (found.dtype, found.tobytes()) == (expected.dtype, expected.tobytes())


@pytest.mark.parametrize(("kind", "row"), [("int32", (3,)), ("int32", (9,)), ("bounds", ())])
@given(random=generators, size=sizes)
def test_segments_and_columns(kind, row, random, size):
    stored, clean = masks(random, (size // 4, *row))
    offsets, parts = segments(random, len(clean), kind)
    assert_same(cohort.segmented_reduce(stored, offsets), np.array([clean[part].sum(0) for part in parts]))
    running = np.zeros(clean.shape, "int64")
    for part in parts:
        running[part] = clean[part].cumsum(0)
    assert_same(cohort.segmented_inclusive_scan(stored, offsets), running)


def test_edges():
    edges = np.uint8([0, 255, 2]).view(bool)
    assert cohort.histogram(np.array([0.5, 1.0, 1.5]), edges).tolist() == [1, 1]
