"""top_k, against the start of NumPy's stable sort."""

import batch_sampling
import cohort
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from orders import BY_Y, assert_same_bits, keys_of, order_of, points, spreads
from samples import generators, segments, sizes

ks = st.integers(0, 60) | st.integers(0, 6000)
shapes = st.lists(st.integers(0, 12), min_size=2, max_size=4).map(tuple) | st.sampled_from([(3, 9000), (3000, 2)])


def best_of(keys, k, axis=-1, descending=True, ranked=None):
    order = order_of(keys if ranked is None else ranked, axis, descending).take(range(min(k, keys.shape[axis])), axis)
    shape = list(keys.shape)
    shape[axis] = k
    best, indices, filled = np.zeros(shape, keys.dtype), np.full(shape, -1), tuple(map(slice, order.shape))
    best[filled], indices[filled] = np.take_along_axis(keys, order, axis), order
    return best, indices


def assert_pair(found, expected):
    assert_same_bits(found[1], expected[1])
    assert_same_bits(found[0], expected[0])


@pytest.mark.parametrize("dtype", ["?", "i8", "bfloat16", "f4"])
@given(generators, sizes, spreads, ks)
def test_every_type(dtype, random, size, spread, k):
    keys = keys_of(random, size, dtype, spread)
    assert_pair(cohort.top_k(keys, k), best_of(keys, k))


@given(generators, shapes, spreads, st.integers(0, 15), st.booleans())
def test_any_axis_and_direction(random, shape, spread, k, descending):
    keys = keys_of(random, shape, "f4", spread)
    axis = random.integers(-len(shape), len(shape))
    assert_pair(cohort.top_k(keys, k, axis=axis, descending=descending), best_of(keys, k, axis, descending))
    assert_pair(cohort.top_k(keys, k, axis=None), best_of(keys.ravel(), k))


@pytest.mark.parametrize("kind", ["int32", "fixed_size", "bounds"])
@given(generators, sizes, spreads, st.integers(0, 60))
def test_segments(kind, random, size, spread, k):
    keys = keys_of(random, size, "f4", spread)
    offsets, parts = segments(random, size, kind)
    best, indices = np.zeros((len(parts), k), "f4"), np.zeros((len(parts), k), "i8")
    for row, part in enumerate(parts):
        best[row], local = best_of(keys[part], k)
        indices[row] = np.where(local < 0, -1, part.start + local)
    assert_pair(cohort.segmented_top_k(keys, offsets, k), (best, indices))


@given(generators, st.integers(0, 9000), ks)
def test_records_with_a_comparator(random, size, k):
    keys = points(random, size)
    assert_pair(cohort.top_k(keys, k, less=BY_Y), best_of(keys, k, ranked=keys["y"]))


def test_a_large_k_sorts_what_it_keeps():
    random = np.random.default_rng(1)
    keys, records = keys_of(random, (2, 30_000), "f4", "skewed"), points(random, 30_000)
    assert_pair(cohort.top_k(keys, 9000), best_of(keys, 9000))
    assert_pair(cohort.top_k(records, 9000, less=BY_Y), best_of(records, 9000, ranked=records["y"]))


def test_too_few_keys():
    keys = np.float32([1, 5])
    assert [each.shape for each in cohort.top_k(keys, 0)] == [(0,), (0,)]
    assert [each.tolist() for each in cohort.top_k(keys, 3)] == [[5, 1, 0], [1, 0, -1]]
    for fill in (-np.inf, 7.5):
        assert cohort.top_k(keys, 3, fill=fill)[0].tolist() == [5, 1, fill]
    out = np.full(3, 9, "f4")
    assert cohort.top_k(keys, 3, out=(out, None))[0] is out
    assert out.tolist() == [5, 1, 9]
    assert cohort.top_k(np.zeros((2, 0), "f4"), 2)[1].tolist() == [[-1, -1], [-1, -1]]


def test_the_sign_of_a_nan_does_not_count():
    assert cohort.top_k(np.float32([1, -np.nan, 5, np.nan]), 2)[1].tolist() == [1, 3]


def test_a_crowded_threshold():
    size, k = 10**6, 2048
    masked = np.full(size, -np.inf, "f4")
    masked[::1000] = 1
    for keys in (np.ones(size, "f4"), np.arange(size, dtype="f4"), masked):
        assert_pair(cohort.top_k(keys, k), best_of(keys, k))


def test_each_librarys_arrays(arrays):
    keys = np.random.default_rng(1).integers(0, 50, (40, 7, 3)).astype("f4")
    for axis in (0, -1):
        found = cohort.top_k(arrays.put(keys), 5, axis=axis)
        assert [arrays.get(each).tolist() for each in found] == [each.tolist() for each in best_of(keys, 5, axis)]


@pytest.mark.parametrize(
    ("error", "cause", "arguments"),
    [
        (ValueError, "k is -1", {"k": -1}),
        (TypeError, "k must be an integer", {"k": 2.0}),
        (ValueError, "indices_out has the shape", {"out": (None, np.zeros(3, "i8"))}),
        (TypeError, "keys_out has the type float64", {"out": (np.zeros(2), None)}),
        (TypeError, "must be an integer", {"dtype": "f4"}),
        (ValueError, "fill is 1e", {"fill": 1e300}),
    ],
)
def test_bad_input_is_refused(error, cause, arguments):
    with pytest.raises(error, match=cause):
        cohort.top_k(np.float32([4, 1, 3]), **{"k": 2} | arguments)


def test_an_output_may_not_overlap_the_keys():
    keys = np.float32([4, 1, 3])
    with pytest.raises(ValueError, match="overlaps"):
        cohort.top_k(keys, 3, out=(keys, None))


def test_sampling_follows_the_weights():
    random = np.random.default_rng(1)
    logits, draws = random.normal(size=(20, 3000)).astype("f4"), random.random(20, "f4")
    for row, draw, token in zip(logits, draws, batch_sampling.sample(np, logits, 50, draws), strict=True):
        best = order_of(row, descending=True)[:50]
        through = np.exp(row[best].astype("f8")).cumsum()
        assert token == best[np.searchsorted(through, draw * through[-1], "right")]


def test_sampling_never_picks_a_token_of_no_weight():
    tokens, unmasked = np.arange(700), np.arange(1, 50)[:, None]
    logits = np.where(tokens < unmasked, -tokens / 8, -np.inf).astype("f4")
    for draw in (np.nextafter(np.float32(1), np.float32(0)), 1):
        assert batch_sampling.sample(np, logits, 50, np.full(49, draw, "f4")).tolist() == list(range(49))
