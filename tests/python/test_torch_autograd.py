"""Gradients in PyTorch's eager mode."""

import gc
import subprocess
import sys
import weakref

import cohort
import pytest
import torch
from calls import WITH_GRADIENTS, arguments, as_tuple
from cohort._gradients import transposes
from torch.autograd import forward_ad

NOT_LINEAR = ("reduce", "neighbour_max", "fixed_size")


def tensors(rows, segments, device="cpu", dtype=torch.float32):
    x, w, offsets, ids = (torch.tensor(each, device=device) for each in arguments(rows, segments))
    return x.to(dtype).requires_grad_(), w.to(dtype).requires_grad_(), offsets, ids


@pytest.mark.parametrize("name", WITH_GRADIENTS)
def test_gradcheck(name, torch_device):
    given = tensors(12, 4, torch_device, torch.float64)
    assert torch.autograd.gradcheck(WITH_GRADIENTS[name], given, fast_mode=True)
    if name in NOT_LINEAR:
        with pytest.raises(NotImplementedError, match="only 'sum' and 'mean' have second derivatives"):
            torch.autograd.gradgradcheck(WITH_GRADIENTS[name], given, fast_mode=True)
    else:
        assert torch.autograd.gradgradcheck(WITH_GRADIENTS[name], given, fast_mode=True)


@pytest.mark.parametrize("name", WITH_GRADIENTS)
def test_gradients_have_the_same_bits_on_every_run(gpu, name):
    def gradients():
        x, w, *others = tensors(300_000, 1000, "cuda")
        loss = sum(each.sin().sum() for each in as_tuple(WITH_GRADIENTS[name](x, w, *others)) if each.requires_grad)
        return torch.autograd.grad(loss, (x, w), materialize_grads=True)

    torch.testing.assert_close(gradients(), gradients(), rtol=0, atol=0)


def test_a_complex_mean():
    values = torch.randn(5, 2, dtype=torch.complex128, requires_grad=True)
    assert torch.autograd.gradcheck(lambda x: cohort.segmented_reduce(x, [0, 2, 5], "mean"), values)


def test_a_call_that_is_not_differentiated_skips_the_dispatcher():
    program = """
import sys, cohort
assert "torch" not in sys.modules
sys.modules["torch"] = object()  # as one that is too old
assert cohort.reduce([1, 2]) == 3
del sys.modules["torch"]
import torch
weights = torch.nn.Parameter(torch.ones(3))
with torch.no_grad(), torch.device("cpu"):
    assert cohort.reduce(weights) == 3
    assert cohort.inclusive_scan(weights, out=weights).tolist() == [1, 2, 3]
with torch.inference_mode():
    assert cohort.reduce(weights) == 6
assert "cohort._torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.fixture
def made(monkeypatch):
    """A weak reference for each transpose that is made."""
    found, transpose = [], transposes.transpose

    def noted(*given):
        results = transpose(*given)
        found.append(weakref.ref(results[0]))
        return results

    monkeypatch.setattr(transposes, "transpose", noted)
    return found


@pytest.mark.parametrize("is_compiled", [False, True])
def test_a_fixed_graph_is_transposed_once(made, is_compiled, torch_device):
    def layers(x, offsets, edges):
        sources = edges[1]
        return cohort.segmented_reduce(x, offsets, indices=sources) + cohort.segmented_reduce(
            x, offsets, indices=sources
        )

    layers = torch.compile(layers, fullgraph=True, backend="aot_eager") if is_compiled else layers
    x, _, offsets, ids = tensors(40, 8, torch_device)
    edges = torch.stack([ids, ids])
    for changes, expected in (False, 1), (False, 1), (True, 2), (False, 2):
        if changes:
            edges[1, :5] = 39
        (found,) = torch.autograd.grad(layers(x, offsets, edges).sum(), x)
        assert torch.equal(found[:, 0], 2.0 * edges[1].bincount(minlength=40))
        assert len(made) == expected
    del edges
    gc.collect()
    assert [each() for each in made] == [None, None]


def test_fixed_indices_need_no_further_transpose(made):
    x, w, offsets, ids = tensors(40, 8)
    fixed = cohort.fixed_indices(ids, offsets, 40)
    cohort.segmented_reduce(x, offsets, indices=fixed, weights=w).sum().backward()
    assert len(made) == 1
    with pytest.raises(ValueError, match="had the count 40, but there are 30 rows"):
        cohort.segmented_reduce(x[:30], offsets, indices=fixed).sum().backward()
    cohort.segmented_reduce(x, offsets.clone(), indices=fixed)
    with pytest.raises(ValueError, match="for other offsets"):
        cohort.segmented_reduce(x, offsets // 2, indices=fixed)
    with pytest.raises(ValueError, match="for another form of segments"):
        cohort.scatter_reduce(x, ids, 8, indices=fixed)
    with pytest.raises(TypeError, match="NumPy has no gradients"):
        cohort.fixed_indices(ids.numpy(), offsets.numpy(), 40)


TAKE_FIXED_INDICES = {
    "reduce": lambda x, segments, indices: cohort.segmented_reduce(x, segments, indices=indices),
    "argmax": lambda x, segments, indices: cohort.segmented_argmax(x, segments, indices=indices),
    "softmax": lambda x, segments, indices: cohort.segmented_softmax(x, segments, indices=indices),
    "dot": lambda x, segments, indices: cohort.segmented_dot(x[:3], x, segments, indices=indices),
}


@pytest.mark.parametrize("call", TAKE_FIXED_INDICES.values(), ids=TAKE_FIXED_INDICES)
def test_fixed_indices_serve_only_their_own_segments(call):
    x, indices, pairs = tensors(40, 8)[0], torch.tensor([5, 0, 5, 9, 1, 0]), cohort.fixed_size(2)
    offsets = torch.tensor([0, 2, 4, 6])
    groups, reversed_groups = (cohort.Groups(offsets, order) for order in (torch.arange(6), torch.arange(5, -1, -1)))
    for own, other, cause in [
        (pairs, cohort.fixed_size(3), r"fixed_size\(2\) and not 3"),
        (pairs, offsets, "another form"),
        (offsets, pairs, "another form"),
        (offsets, groups, "another form"),
        (groups, offsets, "another form"),
        (groups, reversed_groups, "other Groups"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call(x, other, cohort.fixed_indices(indices, own, 40))
    fixed = cohort.fixed_indices(indices, pairs, 40)
    assert torch.equal(call(x, pairs, fixed), call(x, pairs, indices))
    with pytest.raises(ValueError, match="another form"):
        cohort.reduce(x, indices=fixed)


def test_a_transpose_from_inference_mode_serves_a_second_derivative():
    x, _, offsets, ids = tensors(40, 8)
    loss = cohort.segmented_reduce(x, offsets, indices=ids).square().sum()
    with torch.inference_mode():
        (expected,) = torch.autograd.grad(loss, x, retain_graph=True)
    assert torch.equal(torch.autograd.grad(loss, x, create_graph=True)[0], expected)


def test_a_sum_keeps_neither_its_input_nor_its_result():
    x, _, offsets, _ = tensors(40, 8)
    doubled = 2 * x
    sums = cohort.segmented_reduce(doubled, offsets)
    doubled += 1
    sums.mul_(3).sum().backward()
    assert (x.grad == 6).all()


def test_a_change_to_what_the_gradient_reads_is_noticed():
    x, _, offsets, ids = tensors(40, 8)
    sums = cohort.segmented_reduce(x, offsets, indices=ids)
    ids[0] = 1
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        sums.sum().backward()


def test_autocast_keeps_the_types_of_the_arguments(torch_device):
    x, w, offsets, ids = tensors(40, 8, torch_device)
    matrix = torch.eye(6, device=torch_device)
    expected = torch.autograd.grad(cohort.segmented_reduce(x, offsets, indices=ids, weights=w).sum(), (x, w))
    with torch.autocast(torch_device, torch.bfloat16):
        assert cohort.segmented_reduce(x @ matrix, offsets, indices=ids).dtype == torch.bfloat16
        weighed = cohort.segmented_reduce(x @ matrix, offsets, indices=ids, weights=w)
    assert weighed.dtype == torch.float32
    torch.testing.assert_close(torch.autograd.grad(weighed.sum(), (x, w)), expected, rtol=0.02, atol=0.05)


def test_the_transforms_of_torch_func():
    x, w, offsets, ids = (each.detach() for each in tensors(12, 4))

    def loss(x):
        return WITH_GRADIENTS["neighbour_max"](x, w, offsets, ids).square().sum()

    batch = torch.stack([x, -x]).requires_grad_()
    (expected,) = torch.autograd.grad(sum(map(loss, batch)), batch)
    torch.testing.assert_close(torch.func.grad(loss)(x), expected[0])
    torch.testing.assert_close(torch.vmap(torch.func.grad(loss))(batch), expected)
    found = torch.vmap(cohort.segmented_reduce, (None, 0))(x, torch.stack([offsets, offsets // 2]))
    assert torch.equal(found[1], cohort.segmented_reduce(x, offsets // 2))
    assert torch.vmap(cohort.segmented_reduce, (None, 0))(x, offsets[None][:0]).shape == (0, 4, 6)


def test_results_of_integers_need_no_gradient():
    x = torch.tensor([1.0, 3, 2], requires_grad=True)
    assert cohort.argmax(x) == 1
    assert not cohort.argsort(x).requires_grad


def test_refusals_name_their_cause():
    x = torch.ones(3, requires_grad=True)
    with pytest.raises(ValueError, match="values requires gradients, but a call with out= has none"):
        cohort.inclusive_scan(x, out=torch.empty(3))
    with pytest.raises(ValueError, match="out requires gradients"):
        cohort.inclusive_scan(x.detach(), out=x)
    with pytest.warns(UserWarning, match="have no gradient"):
        assert cohort.reduce(x.detach(), init=x[0]) == 4
    with (
        pytest.warns(UserWarning, match="no gradient"),
        pytest.raises(NotImplementedError, match="init has no gradient"),
    ):
        cohort.reduce(x, init=x[0])
    with pytest.raises(NotImplementedError, match=r"use torch\.vmap"):
        torch.autograd.functional.jacobian(cohort.inclusive_scan, x, vectorize=True)
    with forward_ad.dual_level(), pytest.raises(NotImplementedError, match="none in forward mode"):
        cohort.reduce(forward_ad.make_dual(torch.ones(3), torch.ones(3)))


def test_the_public_way_to_the_stream(gpu, monkeypatch):
    from cohort._arrays.torch import PyTorch

    monkeypatch.delattr(torch._C, "_cuda_getCurrentRawStream")
    with torch.cuda.stream(stream := torch.cuda.Stream()):
        assert PyTorch().stream(0) == stream.cuda_stream
