"""The example of a PyTorch extension, against PyTorch's own operator."""

import math
import runpy

import pytest
from consumers import ROOT, needs_nvcc

torch = pytest.importorskip("torch", minversion="2.11", reason="PyTorch is not installed")

pytestmark = [needs_nvcc, pytest.mark.skipif(torch.version.cuda is None, reason="this PyTorch has no CUDA")]
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="the extension was built, but there is no GPU")


@pytest.fixture(scope="module")
def logcumsumexp(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TORCH_EXTENSIONS_DIR", str(tmp_path_factory.mktemp("extensions")))
        if not torch.cuda.is_available():
            patch.setenv("TORCH_CUDA_ARCH_LIST", "9.0")
        runpy.run_path(ROOT / "examples/torch_extension/logcumsumexp.py")["load"]()
    torch.manual_seed(1)
    return torch.ops.cohort_example.logcumsumexp


def assert_agrees(result, values):
    expected = values.cpu().double().logcumsumexp(-1).to(values.dtype)
    torch.testing.assert_close(result.cpu(), expected, equal_nan=True)


def test_it_builds_and_loads(logcumsumexp):
    with pytest.raises(NotImplementedError, match=r"cohort_example::logcumsumexp.*'CPU' backend"):
        logcumsumexp(torch.ones(3))


@needs_gpu
@pytest.mark.parametrize("dtype", [torch.float32, torch.float16], ids=str)
@pytest.mark.parametrize("shape", [(1,), (7, 512), (2, 3, 513), (3, 5001), (0, 4), (4, 0)], ids=str)
def test_shapes(logcumsumexp, shape, dtype):
    values = 3 * torch.randn(shape, dtype=dtype, device="cuda")
    assert_agrees(logcumsumexp(values), values)


@needs_gpu
def test_a_transposed_view(logcumsumexp):
    values = torch.randn(700, 5, device="cuda").T
    assert_agrees(logcumsumexp(values), values)


@needs_gpu
def test_infinities_and_nan(logcumsumexp):
    values = torch.tensor(
        [[-math.inf, -math.inf, 1, 1], [1, math.inf, math.inf, 2], [1, math.nan, 2, 3]], device="cuda"
    )
    assert_agrees(logcumsumexp(values), values)


@needs_gpu
def test_it_runs_on_the_current_stream(logcumsumexp):
    """A graph holds only the work of the stream that it captures."""
    values = torch.zeros(3, 700, device="cuda")
    logcumsumexp(values)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = logcumsumexp(values)
    values.normal_()
    graph.replay()
    assert_agrees(result, values)


@needs_gpu
def test_refusals(logcumsumexp):
    with pytest.raises(RuntimeError, match="values must be float32 or float16"):
        logcumsumexp(torch.ones(3, dtype=torch.int32, device="cuda"))
    with pytest.raises(RuntimeError, match="values must have an axis"):
        logcumsumexp(torch.tensor(1.0, device="cuda"))
