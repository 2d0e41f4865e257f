"""The functions as PyTorch operators: compiled, exported, and held to torch.library.opcheck."""

import subprocess
import sys

import cohort
import numpy as np
import pytest
import torch
from calls import WAITING, WITH_GRADIENTS, WITHOUT_GRADIENTS, arguments, as_tuple
from gradients import sample
from torch.fx.experimental.proxy_tensor import make_fx
from torch.utils._python_dispatch import TorchDispatchMode

CALLS = WITH_GRADIENTS | WITHOUT_GRADIENTS


@pytest.fixture(autouse=True)
def _forget_compiled_code():
    torch.compiler.reset()


def tensors(rows, segments, device="cpu", trains=False):
    found = [torch.tensor(each, device=device) for each in arguments(rows, segments)]
    return [each.requires_grad_(trains and each.is_floating_point()) for each in found]


def both_passes(function, given):
    results = as_tuple(function(*given))
    loss = sum(each.sin().sum() for each in results if each.requires_grad)
    leaves = [each for each in given if each.requires_grad]
    return results, torch.autograd.grad(loss, leaves, materialize_grads=True) if leaves else ()


@pytest.mark.parametrize("backend", sample(["aot_eager"], ["inductor"]))
@pytest.mark.parametrize("name", CALLS)
def test_one_graph_serves_all_sizes(name, backend, torch_device):
    compiled = torch.compile(CALLS[name], fullgraph=True, dynamic=True, backend=backend)
    for stance, size in ("default", (40, 8)), ("fail_on_recompile", (300, 23)):
        given = tensors(*size, torch_device, name in WITH_GRADIENTS)
        with torch.compiler.set_stance(stance):
            found = both_passes(compiled, given)
        torch.testing.assert_close(found, both_passes(CALLS[name], given))


@pytest.mark.parametrize("name", WAITING)
def test_sizes_that_the_data_decides(name, torch_device):
    given = tensors(40, 8, torch_device, name == "expand")
    for is_whole in (True, False):
        torch.compiler.reset()
        compiled = torch.compile(WAITING[name], fullgraph=is_whole, dynamic=True, backend="aot_eager")
        with torch._dynamo.config.patch(capture_scalar_outputs=is_whole):
            torch.testing.assert_close(both_passes(compiled, given), both_passes(WAITING[name], given))


def test_a_gradient_over_bounds(torch_device):
    def sums(x, w, o, i):
        return cohort.segmented_reduce(x, cohort.bounds(o[:-2], o[2:]), weights=w)

    given = tensors(40, 8, torch_device, True)
    for is_whole in (True, False):
        torch.compiler.reset()
        compiled = torch.compile(sums, fullgraph=is_whole, dynamic=True, backend="aot_eager")
        torch.testing.assert_close(both_passes(compiled, given), both_passes(sums, given))


class Recorder(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.calls = []

    def __torch_dispatch__(self, operator, types, given=(), keywords=None):
        if operator.namespace == "cohort":
            self.calls.append((operator, given))
        return operator(*given, **keywords or {})


@pytest.mark.parametrize("name", CALLS)
def test_opcheck(name, torch_device):
    given = tensors(40, 8, torch_device, name in WITH_GRADIENTS)
    graph = make_fx(lambda *given: both_passes(CALLS[name], given))(*given)
    with Recorder() as recorder, torch.no_grad():
        found = graph(*given)
    torch.testing.assert_close(found, both_passes(CALLS[name], given))
    assert recorder.calls
    for place, (operator, (arrays, sizes, call)) in enumerate(recorder.calls):
        trains = place == 0 and name in WITH_GRADIENTS
        arrays = [each.detach().requires_grad_(trains and each.is_floating_point()) for each in arrays]
        torch.library.opcheck(operator, (arrays, sizes, call))


class Layer(torch.nn.Module):
    def forward(self, x, w, o, i):
        return WITH_GRADIENTS["neighbour_mean"](cohort.segmented_softmax(x, o), w, o, i) + cohort.scatter_reduce(
            x, i, o.shape[0] - 1
        )


def exported(is_strict):
    rows, ends = torch.export.Dim.DYNAMIC, torch.export.Dim.DYNAMIC
    shapes = ({0: rows}, {0: rows}, {0: ends}, {0: rows})
    return torch.export.export(Layer(), tuple(tensors(40, 8)), dynamic_shapes=shapes, strict=is_strict)


@pytest.mark.parametrize("is_strict", [False, True])
def test_an_exported_program_runs_and_trains(is_strict):
    given = tensors(300, 23, trains=True)
    torch.testing.assert_close(both_passes(exported(is_strict).module(), given), both_passes(Layer(), given))


def test_a_saved_program_loads_in_another_process(tmp_path):
    torch.export.save(exported(False), tmp_path / "layer.pt2")
    torch.save((tensors(50, 9), Layer()(*tensors(50, 9))), tmp_path / "case.pt")
    program = """
import cohort.torch_ops, torch
given, expected = torch.load("case.pt")
assert torch.equal(torch.export.load("layer.pt2").module()(*given), expected)
"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)


# As exported programs of version 1 hold them.
STORED = [
    (
        "reduce",
        '{"version": 1, "arrays": ["values"], "options": {"op": {"operator": ["__device__ float add(float a, float b) '
        '{ return a + b; }", "add"]}, "init": {"number": [2, null]}, "dtype": {"type": "float32"}, "segment_size": '
        '{"size": 0}}, "check": null, "tune": {"policy": [["block_threads", 64]]}}',
        [3, 7],
    ),
    (
        "inclusive_scan",
        '{"version": 1, "arrays": ["values"], "options": {"op": "sum"}, "check": false, "tune": null}',
        [0, 1, 3, 6],
    ),
]


@pytest.mark.parametrize(("name", "call", "expected"), STORED)
def test_stored_calls_keep_their_meaning(name, call, expected):
    import cohort.torch_ops  # noqa: F401

    operator = getattr(torch.ops.cohort, name)
    assert operator([torch.arange(4.0)], [2], call)[0].tolist() == expected
    with pytest.raises(ValueError, match="need a newer Cohort"):
        operator([torch.arange(4.0)], [2], call.replace('"version": 1', '"version": 2'))


def test_out_is_filled_and_keeps_its_gaps():
    def scan(w, out):
        return cohort.segmented_inclusive_scan(w, [1, 3], out=out) + 1

    out = torch.full((4,), 9.0)
    assert torch.compile(scan, fullgraph=True, backend="aot_eager")(torch.ones(4), out).tolist() == [10, 2, 3, 10]
    assert out.tolist() == [9, 1, 2, 9]


def test_groups_and_numbers_as_arguments():
    def layer(x, groups, indices, empty, axis):
        return cohort.segmented_reduce(x, groups, "max", indices=indices, empty=empty, axis=axis)

    x, _, _, ids = tensors(40, 8)
    groups, compiled = cohort.group_by(ids, 9), torch.compile(layer, fullgraph=True, dynamic=True, backend="aot_eager")
    for empty in (0.5, 7.0, 3):
        given = x, groups, cohort.fixed_indices(ids, groups, 40), empty, 0
        assert torch.equal(compiled(*given), layer(*given))


def test_fixed_indices_with_a_fixed_size():
    def layer(x, indices):
        return cohort.segmented_reduce(x, cohort.fixed_size(2), indices=indices)

    def whole(x, indices):
        return layer(x, cohort.fixed_indices(indices, cohort.fixed_size(2), x.shape[0]))

    x, indices = tensors(40, 8)[0], torch.tensor([5, 0, 5, 9, 1, 0])
    for function, given in (whole, indices), (layer, cohort.fixed_indices(indices, cohort.fixed_size(2), 40)):
        compiled = torch.compile(function, fullgraph=True, dynamic=True, backend="aot_eager")
        assert torch.equal(compiled(x, given), layer(x, indices))


def test_numpy_arrays_stay_outside_the_graph():
    def shifted(x):
        return x + int(cohort.reduce(np.arange(4)))

    assert torch.compile(shifted, backend="eager")(torch.zeros(2)).tolist() == [6, 6]


def test_numbers_that_the_function_computes():
    def sums(x, ids):
        return cohort.reduce(x, init=x.min()), cohort.scatter_reduce(x, ids, np.arange(3).max())

    total, groups = torch.compile(sums, backend="eager")(torch.tensor([2.0, 3, 4]), torch.tensor([0, 1, 1]))
    assert (total.item(), groups.tolist()) == (11, [2, 7])


def test_a_result_lies_in_memory_as_it_does_eagerly():
    def scan(x):
        return cohort.inclusive_scan(x.permute(2, 0, 1), axis=1).permute(1, 2, 0).view(-1)

    x = torch.rand(3, 4, 6)
    assert torch.equal(torch.compile(scan, fullgraph=True, dynamic=True, backend="aot_eager")(x), scan(x))


def test_bad_input_is_named():
    compiled = torch.compile(lambda x, o: cohort.segmented_reduce(x, o), fullgraph=True, backend="aot_eager")
    with pytest.raises(ValueError, match=r"offsets\[1\]"):
        compiled(torch.ones(4), torch.tensor([0, 9]))
    with pytest.raises(Exception, match="offsets must be integers"):
        compiled(torch.ones(4), torch.ones(2))


def test_graphs_that_inductor_computes_keep_their_own_transposes(torch_device):
    """It may put both sets of indices in one buffer."""

    def layers(x, w, o, i):
        return sum(cohort.segmented_reduce(x * shift, o, indices=i + shift) for shift in (1, 2, 3))

    given, compiled = tensors(40, 8, torch_device, True), torch.compile(layers, fullgraph=True, dynamic=True)
    for _ in range(2):
        torch.testing.assert_close(both_passes(compiled, given), both_passes(layers, given))


def test_the_compilers_cuda_graphs(gpu):
    compiled = torch.compile(Layer(), fullgraph=True, mode="reduce-overhead")
    given = tensors(300, 23, "cuda", True)
    for step in range(6):
        if step == 4:
            given[3].copy_(given[3].flip(0))
        torch.compiler.cudagraph_mark_step_begin()
        torch.testing.assert_close(both_passes(compiled, given), both_passes(Layer(), given))


@pytest.mark.parametrize("name", WITH_GRADIENTS)
def test_both_passes_in_a_cuda_graph(gpu, name):
    with torch.cuda.stream(torch.cuda.Stream()):
        given, graph = tensors(300, 23, "cuda", True), torch.cuda.CUDAGraph()
        both_passes(CALLS[name], given)
        capture = torch.cuda.graph(graph, stream=torch.cuda.current_stream(), capture_error_mode="thread_local")
        # That mode watches only this thread, so the backward pass must run on it.
        with capture, torch.autograd.set_multithreading_enabled(False):
            found = both_passes(CALLS[name], given)
        for old, new in zip(given, arguments(300, 23, seed=2), strict=True):
            old.data.copy_(torch.tensor(new))
        graph.replay()
        fresh = [each.detach().clone().requires_grad_(each.requires_grad) for each in given]
        torch.testing.assert_close(found, both_passes(CALLS[name], fresh), rtol=0, atol=0)


def test_the_compiler_does_not_read_the_table_of_modules():
    """PyTorch 2.11 walks through the table, and fails if an import changes it meanwhile."""
    traced = torch._dynamo.explain(lambda x: cohort.reduce(x))(torch.ones(4))
    assert traced.graph_count == 1
    assert [guard.name for guard in traced.out_guards if ".modules" in guard.name] == []
