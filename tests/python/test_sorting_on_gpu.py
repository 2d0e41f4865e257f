"""What only a GPU shows: NVRTC's code for large inputs, graphs, and each library's own memory."""

import cohort
import numpy as np
import pytest
from orders import BY_Y, assert_same_bits, keys_of, order_of, points

pytestmark = pytest.mark.usefixtures("gpu")


@pytest.mark.parametrize("dtype", ["?", "i1", "i2", "u4", "i8", "f2", "bfloat16", "f4", "f8", "c16"])
def test_millions_of_keys(dtype):
    random = np.random.default_rng(1)
    for spread, descending in (("whole range", False), ("skewed", True)):
        keys = keys_of(random, 1_200_003, dtype, spread)
        order = order_of(keys, descending=descending)
        assert_same_bits(cohort.argsort(keys, descending=descending), order)
        assert_same_bits(cohort.top_k(keys, 70, descending=descending)[1], order[:70])
        wide = keys.astype("f4") if dtype == "bfloat16" else keys
        ranks = np.sort(wide).searchsorted(wide, "right" if descending else "left")
        found = cohort.searchsorted(keys[order], keys, descending=descending)
        assert_same_bits(found, len(keys) - ranks if descending else ranks)


@pytest.mark.parametrize("name", ["sort", "argsort", "top_k", "searchsorted"])
def test_a_graph_sorts_whatever_its_input_then_holds(name):
    torch = pytest.importorskip("torch")
    keys, offsets = torch.zeros(3, 400_000, device="cuda"), torch.tensor([0, 9, 1_200_000], device="cuda")
    flat, steps = keys.view(-1), torch.linspace(-3, 3, 100_000, device="cuda")
    ours, theirs = {
        "sort": (lambda: cohort.sort(keys, axis=0), lambda: keys.sort(0).values),
        "argsort": (
            lambda: cohort.segmented_argsort(flat, offsets),
            lambda: torch.cat([flat[:9].argsort(stable=True), 9 + flat[9:].argsort(stable=True)]),
        ),
        "top_k": (lambda: cohort.top_k(keys, 9000)[0], lambda: keys.topk(9000).values),
        "searchsorted": (lambda: cohort.searchsorted(steps, keys), lambda: torch.searchsorted(steps, keys)),
    }[name]
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, capture_error_mode="thread_local"):
        found = ours()
    for _ in range(2):
        keys.normal_()
        graph.replay()
        assert torch.equal(found, theirs())


def test_cupys_records():
    cupy = pytest.importorskip("cupy")
    keys = points(np.random.default_rng(1), 30_000)
    found = cohort.segmented_sort(cupy.asarray(keys), [5, len(keys)], less=BY_Y)
    assert_same_bits(found.get(), np.concatenate([keys[:5], keys[5:][order_of(keys["y"][5:])]]))
