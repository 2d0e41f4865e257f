"""The functions under JAX's jit, vmap and grad."""

import subprocess
import sys

import cohort
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from calls import WAITING, WITH_GRADIENTS, WITHOUT_GRADIENTS, arguments, as_tuple
from cohort._gradients import transposes
from jax.test_util import check_grads

CALLS = WITH_GRADIENTS | WITHOUT_GRADIENTS


@pytest.fixture(params=["cpu", "gpu"], autouse=True)
def _device(request):
    if request.param == "gpu":
        request.getfixturevalue("gpu")
    # PyTorch's tests have compiled the plans with 64-bit results.
    with jax.default_device(jax.devices(request.param)[0]), jax.enable_x64():
        yield


def arrays(seed=1, rows=40):
    return [jnp.asarray(each) for each in arguments(rows, 8, seed)]


def assert_close(found, expected):
    for one, other in zip(jax.tree.leaves(found), jax.tree.leaves(expected), strict=True):
        np.testing.assert_allclose(one, other, 1e-4, 1e-4, strict=True)


def loss_of(function):
    return lambda *given: sum(jnp.sin(each).sum() for each in as_tuple(function(*given)) if each.dtype.kind == "f")


@pytest.mark.parametrize("name", CALLS)
def test_jit_and_a_batch_of_everything(name):
    one, other = arrays(1), arrays(2)
    assert_close(jax.jit(CALLS[name])(*one), CALLS[name](*one))
    stacked = jax.tree.map(lambda *each: jnp.stack(each), CALLS[name](*one), CALLS[name](*other))
    assert_close(jax.vmap(CALLS[name])(*map(jnp.stack, zip(one, other, strict=True))), stacked)


@pytest.mark.parametrize("name", WITH_GRADIENTS)
def test_gradients_for_a_batch_of_values(name):
    x, *others = arrays()
    gradient, batch = jax.value_and_grad(loss_of(CALLS[name]), (0, 1)), jnp.stack([x, 1 - x], 1)
    stacked = jax.tree.map(lambda *each: jnp.stack(each), gradient(x, *others), gradient(1 - x, *others))
    assert_close(jax.jit(jax.vmap(gradient, (1, None, None, None)))(batch, *others), stacked)


@pytest.mark.parametrize("name", ["neighbour_mean", "softmax", "recurrence", "top_k"])
def test_second_derivatives(name):
    x, w, *others = arrays(rows=12)
    floats = x.astype("float64"), w.astype("float64")
    check_grads(jax.jit(lambda x, w: loss_of(CALLS[name])(x, w, *others)), floats, 2, ["rev"], eps=1e-6)


def test_a_batch_of_values_is_one_call():
    x, _, offsets, ids = arrays()
    batched = jax.vmap(lambda x: cohort.segmented_reduce(x, offsets, indices=ids))
    text = jax.jit(batched).lower(jnp.stack([x, x])).as_text()
    assert (text.count("custom_call @cohort"), text.count("while")) == (1, 0)


def test_a_known_graph_is_transposed_once(monkeypatch):
    made, transpose = [], transposes.transpose
    monkeypatch.setattr(transposes, "transpose", lambda *given: made.append(1) or transpose(*given))
    x, _, offsets, ids = arrays()
    gradient = jax.grad(lambda x: cohort.segmented_reduce(x, offsets, indices=ids).sum())
    for each in (gradient, gradient, jax.jit(gradient)):
        assert_close(each(x)[:, 0], np.bincount(ids, minlength=40).astype("float32"))
    assert len(made) == 1
    fixed = cohort.fixed_indices(ids, offsets, 40)
    passed = jax.jit(jax.grad(lambda x, offsets, fixed: cohort.segmented_reduce(x, offsets, indices=fixed).sum()))
    assert_close(passed(x, offsets, fixed), gradient(x))
    assert len(made) == 2


def test_traced_fixed_indices_keep_their_fixed_size():
    x, indices = arrays()[0], jnp.array([5, 0, 5, 9, 1, 0])
    fixed = cohort.fixed_indices(indices, cohort.fixed_size(2), 40)

    def gradient(size):
        return jax.jit(jax.grad(lambda x, i: cohort.segmented_reduce(x, cohort.fixed_size(size), indices=i).sum()))

    assert_close(gradient(2)(x, fixed)[:, 0], np.bincount(indices, minlength=40).astype("float32"))
    with pytest.raises(ValueError, match=r"fixed_size\(2\) and not 3"):
        gradient(3)(x, fixed)


def test_known_segments_are_compared_while_a_function_is_traced():
    x, indices, offsets = arrays()[0], jnp.array([5, 0, 5, 9, 1, 0]), np.int32([0, 2, 6])
    groups = cohort.Groups(offsets, np.arange(6, dtype="int32"))
    fixed = cohort.fixed_indices(indices, groups, 40)
    found = jax.jit(lambda x: cohort.segmented_reduce(x, groups, indices=fixed))(x)
    assert_close(found, cohort.segmented_reduce(x, jnp.asarray(offsets), indices=indices))
    with pytest.raises(ValueError, match="other Groups"):
        jax.jit(lambda x: cohort.segmented_reduce(x, cohort.Groups(offsets, 5 - groups.order), indices=fixed))(x)


def test_without_64_bit_types():
    expected = jax.grad(loss_of(CALLS["neighbour_mean"]))(*arrays())
    with jax.enable_x64(False):
        assert_close(jax.jit(jax.grad(loss_of(CALLS["neighbour_mean"])))(*arrays()), expected)
        assert jax.jit(lambda x: cohort.segmented_reduce(x, [0, 2]))(jnp.arange(3)).tolist() == [1]
        with pytest.raises(TypeError, match="jax_enable_x64"):
            jax.jit(lambda x: cohort.reduce(x, dtype="float64"))(jnp.ones(3))


def test_within_scan_and_checkpoint():
    x, _, offsets, _ = arrays()

    def layer(h, _):
        return cohort.segmented_softmax(h, offsets) + h, None

    looped = jax.grad(lambda x: jnp.sin(jax.lax.scan(jax.checkpoint(layer), x, length=2)[0]).sum())
    assert_close(looped(x), jax.grad(lambda x: jnp.sin(layer(*layer(x, None))[0]).sum())(x))


def test_a_gradient_over_shards():
    """The weights are the same on both, so theirs is a sum over the mesh."""
    program = """
import cohort, jax, jax.numpy as jnp
from jax.sharding import NamedSharding, PartitionSpec as P
jax.config.update("jax_platforms", "cpu")
jax.config.update("jax_num_cpu_devices", 2)
mesh = jax.make_mesh((2,), ("d",))
sums = jax.shard_map(
    lambda x, w: cohort.segmented_reduce(x, [0, 1, 3], weights=w), mesh=mesh, in_specs=(P("d"), P()), out_specs=P("d")
)
with jax.set_mesh(mesh):
    x = jax.device_put(jnp.arange(6.0), NamedSharding(mesh, P("d")))
    found = jax.jit(jax.grad(lambda x, w: sums(x, w).sum(), (0, 1)))(x, jnp.array([1.0, 2, 4]))
assert [each.tolist() for each in found] == [[1, 2, 4, 1, 2, 4], [3, 5, 7]], found
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("name", WAITING)
def test_a_size_that_the_data_decides_is_asked_for(name):
    with pytest.raises(TypeError, match="give it size="):
        jax.jit(WAITING[name])(*arrays())


def test_bad_input_is_named():
    sums = jax.jit(cohort.segmented_reduce, static_argnames="check")
    with pytest.raises(Exception, match=r"offsets\[1\]"):
        sums(jnp.ones(4), jnp.array([0, 9])).block_until_ready()
    assert sums(jnp.ones(4), jnp.array([0, 9]), check=False).shape == (1,)
    with pytest.raises(TypeError, match="offsets must be integers"):
        sums(jnp.ones(4), jnp.ones(2))
    with pytest.raises(TypeError, match="not traced, and have no gradient"):
        jax.grad(lambda init: cohort.reduce(jnp.ones(4), init=init))(1.0)
    over_bounds = jax.grad(lambda x, ends: cohort.segmented_reduce(x, cohort.bounds(ends - 1, ends)).sum())
    with pytest.raises(TypeError, match="the gradient over bounds waits for its size"):
        jax.jit(over_bounds)(jnp.ones(4), jnp.array([1, 3]))
