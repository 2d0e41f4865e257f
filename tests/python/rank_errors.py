"""Errors of cohort.distributed, which must reach every rank. They take the plans of rank_results."""

import os
import signal
from functools import partial
from unittest import mock

import cohort
import numpy as np
import pytest
import torch
import torch.distributed as dist
from cohort import distributed
from worlds import THEN, THOROUGH


def expect_errors(world, usual, odd, error, cause):
    """The last rank makes the odd call. The next call works."""
    is_odd = world.rank == world.size - 1
    with pytest.raises(error if is_odd else ValueError, match=cause):
        odd() if is_odd else usual()
    world.expect(distributed.reduce(world.put([1]), group=world.group), np.int64(world.size))


def disagreements(world):
    words, floats, keys = world.put([3, 5]), world.put(np.float32([1, 2])), world.put(np.int32([1, 2]))
    samples, table = world.put([0.5]), world.put(np.ones((2, 6), np.int32))
    reduce, scan = partial(distributed.reduce, words), distributed.exclusive_scan
    segments = partial(distributed.segmented_reduce, words, op=THEN, init=3)
    scatter = partial(distributed.scatter_reduce, samples, [0], weights=samples)
    pairs = {
        "the dtype of values: rank 0 has int64, and rank . has float32": (
            reduce,
            partial(distributed.reduce, floats, reproducible=True),
        ),
        "the call: rank 0 has sharded_reduce, and rank . has sharded_argmax": (
            reduce,
            partial(distributed.argmax, floats),
        ),
        "the call: rank 0 has sharded_sort,": (partial(distributed.sort, floats, descending=True), reduce),
        r"the trailing shape of values: rank 0 has \(2, 3\), and rank . has \(3, 2\)": (
            partial(scan, table.view(2, 2, 3), init=7),
            partial(scan, table.view(2, 3, 2), init=7),
        ),
        r"the trailing shape of values: rank 0 has \(\),": (
            reduce,
            partial(distributed.reduce, words[:, None][:, :0]),
        ),
        "init: rank 0 has 7, and rank . has -8": (partial(scan, table, init=7), partial(scan, table, init=-8)),
        "k: rank 0 has 1": (partial(distributed.top_k, keys, 1), partial(distributed.top_k, keys, 2)),
        "high: rank 0 has 1.5": (
            partial(distributed.histogram, samples, 2, (0.0, 1.5)),
            partial(distributed.histogram, samples, 2, (0.0, 2.0)),
        ),
        "the number of bins": (
            partial(distributed.histogram, samples, 2, (0.0, 1.0)),
            partial(distributed.histogram, samples, 3, (0.0, 1.0)),
        ),
        "the size of offsets": (partial(segments, [0, 1]), partial(segments, [0, 1, 2])),
        "the size of out": (partial(scatter, 2), partial(scatter, 3)),
    }
    if words.is_cuda and dist.get_backend() == "gloo":
        pairs["the device"] = (reduce, partial(distributed.reduce, words.cpu()))
    for cause, (usual, odd) in pairs.items():
        expect_errors(world, usual, odd, ValueError, f"the ranks disagree on {cause}")


def failures(world):
    words, floats, keys = world.put([3, 5]), world.put(np.float32([1, 2])), world.put(np.int32([1, 2]))
    reduce = partial(distributed.reduce, words)
    segments = partial(distributed.segmented_reduce, words, op=THEN, init=3)
    watched = floats.clone().requires_grad_()
    calls = [
        (partial(reduce, "median"), ValueError, "there is no operator 'median'"),
        (partial(reduce, axis=1), TypeError, "unexpected keyword argument 'axis'"),
        (distributed.reduce, TypeError, "missing a required argument"),
        (partial(distributed.reduce, "words"), TypeError, "must be a PyTorch"),
        (partial(reduce, where=[True]), ValueError, "there are 2 rows"),
        (partial(reduce, out=words[0]), ValueError, "overlaps"),
        (partial(reduce, tune="no such file.json"), FileNotFoundError, "no such file"),
        (partial(distributed.reduce, watched), ValueError, "values requires grad"),
        (partial(reduce, init=watched[0]), ValueError, "init requires grad"),
        (partial(distributed.sort, floats[None]), ValueError, "keys must have one axis"),
        (partial(distributed.sort, floats, check=False), TypeError, "unexpected keyword argument 'check'"),
        (partial(segments, cohort.fixed_size(1)), TypeError, "offsets must be an array or a list"),
        # No address space holds this result, however much a system overcommits.
        (partial(distributed.scatter_reduce, keys.new_empty(0, 2**20), keys[:0], 2**30), RuntimeError, "allocate"),
    ]
    if world.size == 2 or THOROUGH:
        broken = cohort.Operator("#error unfinished", "unfinished")
        calls.append((partial(reduce, broken, init=0), cohort.CompileError, "cannot compile"))
    if dist.get_backend() == "nccl":
        calls.append((partial(distributed.reduce, words.cpu()), ValueError, "the group has no backend"))
    for odd, error, cause in calls:
        expect_errors(world, reduce, odd, error, cause)
    expect_errors(
        world, partial(segments, [0, 1]), partial(segments, [1, 0]), ValueError, r"offsets\[1\] is descending"
    )
    beyond = partial(segments, [0, 2 * world.size + 1])
    expect_errors(world, beyond, beyond, ValueError, f"the values end at {2 * world.size}")

    if words.is_cuda:

        def without_workspace():
            with mock.patch.object(torch.Tensor, "new_empty", side_effect=torch.OutOfMemoryError("it is full")):
                reduce(out=words.new_zeros(()))

        expect_errors(world, reduce, without_workspace, torch.OutOfMemoryError, "it is full|the allocator has no")

    with torch.no_grad():
        world.expect(distributed.reduce(watched, reproducible=True), np.float32(3 * world.size))
    with pytest.raises(TypeError, match="group must be a ProcessGroup"):
        reduce(group="all")


def death(world):
    """The last rank dies within a sort in place."""
    keys = np.float32([1, 5, 3]) + world.rank
    shard = world.put(keys)
    # That is how torchrun ends the others.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    dist.barrier()
    if world.rank == world.size - 1:
        dist.all_to_all_single = lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL)
    with pytest.raises(RuntimeError) as caught:
        distributed.sort(shard, descending=True, out=shard)
    assert "gloo" in str(caught.value).lower(), caught.value
    world.expect(shard, keys)
