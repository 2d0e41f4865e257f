"""A user's program. installs.py runs it in a fresh environment, and names the extras that it has."""

import sys
from pathlib import Path

import cohort
import numpy as np

OFFSETS, SOURCE = [0, 2, 3], [0, 1, 0]
# The means are 3 and 2, so the loss is 3^2 + 2^2.
START, LOSS, RATE, AFTER_A_STEP = [2.0, 4.0], 13, 0.25, [0.25, 3.25]


def loss_of(weights, source):
    return (cohort.segmented_reduce(weights, OFFSETS, "mean", indices=source) ** 2).sum()


def train_with_jax():
    import jax

    weights = jax.numpy.array(START)
    loss, gradient = jax.jit(jax.value_and_grad(loss_of))(weights, jax.numpy.array(SOURCE))
    assert (loss, (weights - RATE * gradient).tolist()) == (LOSS, AFTER_A_STEP)


def train_with_torch():
    import torch

    weights = torch.tensor(START, requires_grad=True)
    loss = loss_of(weights, torch.tensor(SOURCE))
    loss.backward()
    torch.optim.SGD([weights], RATE).step()
    assert (loss.item(), weights.tolist()) == (LOSS, AFTER_A_STEP)


def compile_with_the_environments_nvrtc():
    cohort.fill_cache(arch=90)
    (library,) = {
        line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines() if "libnvrtc.so" in line
    }
    assert Path(library).is_relative_to(sys.prefix)


assert Path(cohort.get_include(), "cohort/coop.hpp").is_relative_to(sys.prefix)
assert Path(cohort.get_include(), "cohort/coop.hpp").is_file()
assert cohort.segmented_reduce([5, 1, 2, 7], [0, 1, 1, 4]).tolist() == [5, 0, 10]
if "cu13" in sys.argv:
    compile_with_the_environments_nvrtc()
assert cohort.sort(np.int32([5, 1, 7, 2])).tolist() == [1, 2, 5, 7]
if "jax" in sys.argv:
    train_with_jax()
if "torch" in sys.argv:
    train_with_torch()
