"""Temporary memory and CUDA graphs. All of these need a GPU."""

import ctypes
import os

import cohort
import pytest

ITEMS = 2**22
ALLOCATION_NODES = {10, 11}  # CU_GRAPH_NODE_TYPE_MEM_ALLOC and MEM_FREE


def node_types(graph):
    driver, nodes, count = ctypes.CDLL("libcuda.so.1"), (ctypes.c_void_p * 64)(), ctypes.c_size_t(64)
    assert driver.cuGraphGetNodes(ctypes.c_void_p(graph), nodes, ctypes.byref(count)) == 0
    assert count.value > 0
    for node in nodes[: count.value]:
        kind = ctypes.c_int()
        assert driver.cuGraphNodeGetType(ctypes.c_void_p(node), ctypes.byref(kind)) == 0
        yield kind.value


@pytest.fixture
def torch(gpu):
    return pytest.importorskip("torch")


def ones_in_segments(torch):
    return torch.ones(ITEMS, device="cuda"), torch.tensor([0, 5, ITEMS], device="cuda"), torch.zeros(2, device="cuda")


def test_only_a_call_that_needs_memory_asks_torch(torch):
    values, offsets, out = ones_in_segments(torch)

    def allocations(*arguments, **options):
        before = torch.cuda.memory_stats()
        cohort.segmented_reduce(*arguments, out=out, **options)
        after = torch.cuda.memory_stats()
        assert after["allocation.all.current"] <= before["allocation.all.current"]
        return after["allocation.all.allocated"] - before["allocation.all.allocated"]

    assert allocations(values[:10], cohort.fixed_size(5)) == 0
    assert allocations(values, offsets, check=False) == allocations(values, offsets) == 1
    assert out.tolist() == [5, ITEMS - 5]


def test_torchs_cache_may_hold_all_memory(torch):
    if int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1")) > 1:
        pytest.skip("it takes the whole GPU, so it runs only without other workers")
    values = torch.ones(2**25, device="cuda")
    # 8 bytes for each segment are more than libcohort's own pool keeps.
    segments = cohort.bounds(torch.arange(2**24, device="cuda") * 2, torch.arange(2**24, device="cuda") * 2 + 2)
    assert cohort.segmented_reduce(values, segments).eq(2).all()
    torch.cuda.synchronize()
    try:
        held = torch.empty(torch.cuda.mem_get_info()[0] - 2**25, dtype=torch.uint8, device="cuda")
        del held
        assert cohort.segmented_reduce(values, segments).eq(2).all()
    finally:
        torch.cuda.empty_cache()


def test_a_graph_of_torch_with_the_default_check(torch):
    values, offsets, out = ones_in_segments(torch)
    cohort.segmented_reduce(values, offsets, out=out)
    graph = torch.cuda.CUDAGraph(keep_graph=True)
    with torch.cuda.graph(graph, capture_error_mode="thread_local"):
        with pytest.raises(ValueError, match="check=True"):
            cohort.segmented_reduce(values, offsets, out=out, check=True)
        cohort.segmented_reduce(values, offsets, out=out)
    assert not ALLOCATION_NODES & set(node_types(graph.raw_cuda_graph()))
    for value in (2, 3):
        values.fill_(value)
        graph.replay()
        assert out.tolist() == [5 * value, (ITEMS - 5) * value]


def test_a_graph_of_cupy_keeps_its_workspace(gpu):
    cupy = pytest.importorskip("cupy")
    pool = cupy.cuda.MemoryPool()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        values, offsets, out = cupy.ones(ITEMS, "float32"), cupy.array([0, 5, ITEMS]), cupy.zeros(2, "float32")
        with cupy.cuda.using_allocator(pool.malloc):
            cohort.segmented_reduce(values, offsets, out=out)
            assert pool.used_bytes() == 0 < pool.total_bytes()
            stream.begin_capture()
            cohort.segmented_reduce(values, offsets, out=out)
            graph = stream.end_capture()
            assert pool.used_bytes() > 0
        assert not ALLOCATION_NODES & set(node_types(graph.graph))
        values.fill(2)
        graph.launch(stream)
        assert out.tolist() == [10, 2 * (ITEMS - 5)]


def test_jax_lends_memory(gpu):
    jax = pytest.importorskip("jax")
    values = jax.device_put(jax.numpy.ones(ITEMS), jax.devices("gpu")[0])
    assert cohort.segmented_reduce(values, [0, 5, ITEMS]).tolist() == [5, ITEMS - 5]
