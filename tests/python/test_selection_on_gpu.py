"""What only a GPU shows of selection, runs and groups: NVRTC's code for large inputs, graphs, and memory."""

import cohort
import numpy as np
import pytest
from orders import assert_same_bits, groups_of, keys_of, points, unique_of

pytestmark = pytest.mark.usefixtures("gpu")

MANY = 1_200_003


@pytest.mark.parametrize("dtype", ["?", "i1", "u4", "i8", "f2", "bfloat16", "f4", "c16"])
def test_millions_of_keys(dtype):
    random = np.random.default_rng(1)
    keys, mask = keys_of(random, MANY, dtype, "skewed"), random.random(MANY) < 0.5
    assert_same_bits(cohort.select(keys, mask), keys[mask])
    assert_same_bits(cohort.flatnonzero(keys), np.flatnonzero(keys != 0))
    expected = unique_of(keys)
    found = cohort.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    for pair in zip(found, expected, strict=True):
        assert_same_bits(*pair)
    assert_same_bits(cohort.unique(keys, return_inverse=True, size=9)[1], expected[2])


@pytest.mark.parametrize("count", [3, 4096, 2**20])
def test_millions_of_ids(count):
    ids = np.random.default_rng(1).integers(-1, count + 1, MANY)
    groups, (offsets, order) = cohort.group_by(ids, count), groups_of(ids, count)
    assert_same_bits(groups.offsets, offsets)
    assert_same_bits(groups.order, order)


@pytest.mark.parametrize(("library", "dtype"), [("torch", "i4"), ("torch", "i8"), ("cupy", "i8")])
def test_millions_of_small_integers(library, dtype):
    module = pytest.importorskip(library)
    keys = (np.random.default_rng(1).integers(0, 100_000, 2**22 + 3) * 7).astype(dtype)
    on_gpu = module.asarray(keys, device="cuda") if library == "torch" else module.asarray(keys)
    found = cohort.unique(on_gpu, return_inverse=True, return_counts=True)
    for one, expected in zip(found, np.unique(keys, return_inverse=True, return_counts=True), strict=True):
        assert_same_bits(one.cpu().numpy() if library == "torch" else one.get(), expected)


CALLS = {
    "select": lambda ids, rows: cohort.select(rows, ids, size=399_000),
    "partition": lambda ids, rows: cohort.partition(rows, ids),
    "flatnonzero": lambda ids, rows: cohort.flatnonzero(ids, size=400_000),
    "unique": lambda ids, rows: cohort.unique(
        ids, return_index=True, return_inverse=True, return_counts=True, size=300
    ),
    "run_length_encode": lambda ids, rows: cohort.run_length_encode(ids, size=400_000),
    "reduce_by_key": lambda ids, rows: cohort.reduce_by_key(ids, rows, "mean", size=400_000),
    "scan": lambda ids, rows: [cohort.segmented_inclusive_scan(rows, cohort.runs(ids))],
    "group_by": lambda ids, rows: list(vars(cohort.group_by(ids, 500)).values()),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_graph_takes_whatever_its_input_then_holds(name):
    torch = pytest.importorskip("torch")
    ids, rows = torch.zeros(400_000, dtype=torch.int64, device="cuda"), torch.randn(400_000, 3, device="cuda")
    graph = torch.cuda.CUDAGraph()
    # In the default mode, the threads that JAX leaves from other tests can break the capture.
    with torch.cuda.graph(graph, capture_error_mode="thread_local"):
        found = CALLS[name](ids, rows)
    for limit in (1000, 3):
        ids.random_(limit)
        graph.replay()
        for one, expected in zip(found, CALLS[name](ids.cpu().numpy(), rows.cpu().numpy()), strict=True):
            assert_same_bits(one.cpu().numpy(), expected)


def test_a_call_without_a_size_is_refused_in_a_graph_that_survives():
    torch = pytest.importorskip("torch")
    mask = torch.ones(9, dtype=torch.bool, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, capture_error_mode="thread_local"):
        with pytest.raises(ValueError, match="cannot be captured"):
            cohort.flatnonzero(mask)
        _, count = cohort.flatnonzero(mask, size=2)
    graph.replay()
    assert count == 9


def test_small_results_hold_little_memory():
    torch = pytest.importorskip("torch")
    keys = torch.arange(MANY, device="cuda") // 400_000
    results = [
        cohort.select(keys, keys == 3),
        *cohort.unique(keys, return_counts=True),
        *cohort.reduce_by_key(keys, keys),
    ]
    assert all(each.untyped_storage().nbytes() == each.nbytes for each in results)


def test_cupys_records():
    cupy = pytest.importorskip("cupy")
    values = points(np.random.default_rng(1), 30_000)
    mask = values["y"] > 0
    assert_same_bits(cohort.select(cupy.asarray(values), cupy.asarray(mask)).get(), values[mask])
