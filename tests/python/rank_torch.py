"""cohort.distributed with the rest of PyTorch: subgroups, DTensors and graphs. It takes the plans of rank_results."""

from functools import partial

import numpy as np
import pytest
import torch
import torch.distributed as dist
from cohort import distributed
from cohort.distributed._exchanges import Exchanges
from rank_errors import expect_errors
from rank_results import segments, stable_sorts
from torch.distributed.device_mesh import DeviceMesh, init_device_mesh
from torch.distributed.tensor import DTensor, Partial, Replicate, Shard, distribute_tensor
from worlds import THEN, World


def mesh_of(world):
    """Beside a GPU, init_device_mesh would add NCCL to a group, and that refuses ranks that share one."""
    return DeviceMesh.from_group(dist.group.WORLD, world.device.type)


def manual(device, mesh):
    # [first]
    import cohort
    import torch
    import torch.distributed as dist

    rank, ranks = dist.get_rank(), dist.get_world_size()
    shard = torch.tensor([10 * rank + 1, 10 * rank + 2], device=device)

    total = cohort.distributed.reduce(shard)  # on every rank
    assert total == 10 * ranks * (ranks - 1) + 3 * ranks

    keys = cohort.distributed.sort(shard.float(), descending=True)  # this rank's part
    assert keys.tolist() == [10 * (ranks - 1 - rank) + 2, 10 * (ranks - 1 - rank) + 1]
    # [first]

    # [dtensor]
    whole = torch.tensor([3, 9, 4, 9, 1], dtype=torch.int32)
    scores = distribute_tensor(whole, mesh, [Shard(0)], src_data_rank=None)
    best, places = cohort.distributed.top_k(scores, 3)
    assert best.placements == (Replicate(),)
    assert places.to_local().tolist() == [1, 3, 2]
    # [dtensor]


def subgroups(world):
    members = list(range(world.size))[1::2] if world.size > 3 else [0, world.size - 1]
    group = dist.new_group(members)
    if world.rank not in members:
        with pytest.raises(ValueError, match="not in the group"):
            distributed.reduce(world.put([1]), group=group)
        return
    for case in (segments, stable_sorts):
        case(World(group, world.device))


def dtensors(world):
    meshes = [mesh_of(world)]
    if world.size >= 4 and world.size % 2 == 0:
        meshes.append(init_device_mesh(world.device.type, (2, world.size // 2)))
    for mesh in meshes:
        whole = (Replicate(),) * mesh.ndim
        by_rows = (*whole[1:], Shard(0))

        def spread(array, placements=by_rows, mesh=mesh):
            return distribute_tensor(world.put(array), mesh, placements, src_data_rank=None)

        def expect(found, wanted, placements):
            assert (found.placements, found.shape) == (placements, np.shape(wanted))
            world.expect(found.to_local(), spread(np.atleast_1d(wanted), placements).to_local().cpu().numpy())

        # Some shards of the shorter are empty.
        for rows in (2, 41):
            table = np.random.default_rng(rows).integers(0, 9, (rows, 3), np.int32)
            keys, words = table[:, 0], np.arange(rows) * 2 + 1
            total = distributed.reduce(spread(words))
            assert (total.placements, total.shape, total.to_local().item()) == (whole, (), words.sum())
            expect(distributed.exclusive_scan(spread(table), init=0), table.cumsum(0) - table, by_rows)
            ones = distributed.segmented_reduce(spread(words), spread(np.arange(rows + 1), whole), THEN, init=1)
            expect(ones, words, whole)
            out = spread(words)
            found = distributed.sort_by_key(spread(keys), out, out=(None, out))
            expect(found[0], np.sort(keys), by_rows)
            assert found[1] is out
            expect(out, words[np.argsort(keys, kind="stable")], by_rows)


def wrong_dtensors(world):
    mesh = mesh_of(world)
    table = world.put(np.ones((2, 2), np.int64))
    rows = DTensor.from_local(table[0], mesh, [Shard(0)])
    reduce = partial(distributed.reduce, rows)
    for placement in (Replicate(), Shard(1), Partial()):
        odd = partial(distributed.reduce, DTensor.from_local(table, mesh, [placement]))
        expect_errors(world, reduce, odd, ValueError, r"values has the placements .* but needs \(Shard\(dim=0\),\)")
    odd = partial(distributed.segmented_reduce, rows, rows)
    expect_errors(world, reduce, odd, ValueError, r"offsets has the placements .* but needs \(Replicate\(\),\)")
    odd = partial(distributed.reduce, table[0], weights=rows)
    expect_errors(world, reduce, odd, TypeError, "weights is a DTensor, but the first argument is not")
    odd = partial(distributed.reduce, rows.double().requires_grad_())
    expect_errors(world, reduce, odd, ValueError, "values requires grad")


def compiled(world):
    doubled = torch.compile(lambda shard: distributed.reduce(shard + 1) * 2, backend="eager")
    world.expect(doubled(world.put([1, 2])), np.int64(10 * world.size))


def replayed(world, work, change):
    """What work() gives after change(). Where it can be, it is captured before that, so it must not wait."""
    if world.device.type == "cpu" or dist.get_backend() == "gloo":
        change()
        return work()
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        work()
    torch.cuda.synchronize()
    with torch.cuda.graph(graph, capture_error_mode="thread_local"):
        results = work()
    change()
    graph.replay()
    torch.cuda.synchronize()
    return results


def graphs(world):
    """Every rank has the same shard, as a fake group supposes."""
    keys = np.random.default_rng(0).integers(0, 999, 5000, np.int32)
    shard, whole = world.put(np.zeros_like(keys)), np.tile(keys, world.size)

    def work():
        return (
            distributed.reduce(shard.long(), check=False),
            distributed.argmax(shard.float(), check=False),
            distributed.exclusive_scan(shard.view(-1, 2), init=0, check=False),
            distributed.top_k(shard, 20, check=False)[1],
        )

    total, place, running, places = replayed(world, work, lambda: shard.copy_(world.put(keys)))
    world.expect(total, whole.sum())
    world.expect(place, whole.argmax())
    pairs = whole.reshape(-1, 2)
    world.expect(running, np.split(pairs.cumsum(0) - pairs, world.size)[world.rank])
    world.expect(places, np.argsort(-whole, kind="stable")[:20])


def exchanges(world):
    """A call on one rank makes none, so with one GPU only this takes them through NCCL."""
    own, ranks = world.put(np.zeros(world.size, np.int64)), np.arange(world.size)
    offsets = [8 * rank for rank in range(world.size + 1)]

    def work():
        among = Exchanges(None, world.device)
        total, gathered, parts = own.clone(), own.new_empty(world.size), own.new_empty(world.size)
        for tensor in (own, total, gathered, parts):
            among.share(tensor)
        among.all_gather(own.data_ptr(), gathered.data_ptr(), 8)
        among.all_reduce(total.data_ptr(), world.size, 8)
        among.all_to_all(own.data_ptr(), offsets, parts.data_ptr(), offsets)
        return gathered, total, parts

    gathered, total, parts = replayed(world, work, lambda: own.copy_(world.put(100 * world.rank + ranks + 1)))
    world.expect(gathered, 100 * ranks + 1)
    world.expect(total, 100 * ranks.sum() + (ranks + 1) * world.size)
    world.expect(parts, 100 * ranks + world.rank + 1)

    # A rank that withdraws has only host memory, whatever the backend.
    sent, received = np.int64([world.rank + 1]), np.zeros(world.size, np.int64)
    Exchanges(None, torch.device("cpu")).all_gather(sent.ctypes.data, received.ctypes.data, 8)
    assert received.tolist() == (ranks + 1).tolist()


def waits_in_graphs(world):
    words, floats = world.put([1]), world.put(np.float32([1]))
    calls = [partial(distributed.reduce, words, check=True), partial(distributed.sort, floats, descending=True)]
    if dist.get_backend() == "gloo" and world.size > 1:
        calls.append(partial(distributed.reduce, words))
    with torch.cuda.graph(torch.cuda.CUDAGraph(), capture_error_mode="thread_local"):
        words.add_(0)
        for call in calls:
            with pytest.raises(ValueError, match="cannot be captured"):
                call()
