"""What torchrun starts on each rank: rank_main.py BACKEND DEVICE FOLDER. A rank that passes leaves a file in FOLDER."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import rank_errors
import rank_torch
import torch
import torch.distributed as dist
from rank_results import CASES, MORE_CASES
from torch.testing._internal.distributed.fake_pg import FakeStore
from worlds import THOROUGH, World


def fill_the_cache(world, cases):
    """The first rank runs the cases by itself, so that the others need not compile the same plans."""
    alone = dist.new_group([0])
    if world.rank == 0:
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            list(threads.map(lambda case: case(World(alone, world.device)), cases))
    dist.barrier()


def run_cases(world):
    cases = CASES + (MORE_CASES if THOROUGH or world.size == 3 else [])
    fill_the_cache(world, cases)
    cases += [rank_errors.failures, rank_torch.dtensors, rank_torch.wrong_dtensors]
    if world.size > 1:
        cases += [rank_errors.disagreements, rank_torch.subgroups]
    cases += [rank_torch.exchanges, rank_torch.graphs]
    if world.device.type == "cuda":
        cases.append(rank_torch.waits_in_graphs)
    if THOROUGH:
        cases.append(rank_torch.compiled)
    for case in cases:
        case(world)
    rank_torch.manual(world.device, rank_torch.mesh_of(world))
    dist.barrier()


def main(backend, device_type, folder):
    device = torch.device("cpu")
    if device_type == "cuda":
        device = torch.device("cuda", int(os.environ["LOCAL_RANK"]) % torch.cuda.device_count())
        torch.cuda.set_device(device)
    dist.init_process_group(backend, timeout=timedelta(minutes=30 if THOROUGH else 10))
    world = World(None, device)
    run_cases(world)
    if backend == "gloo" and world.size == 3:
        Path(folder, f"{world.rank}.passed").touch()
        rank_errors.death(world)
        Path(folder, f"{world.rank}.survived").touch()
        os._exit(0)  # A fork would wait for torchrun, which waits for it.
    dist.destroy_process_group()
    if world.size == 1:
        # Its exchanges are copies on the stream, so one GPU can take the steps of several.
        dist.init_process_group("fake", store=FakeStore(), rank=2, world_size=4)
        rank_torch.graphs(World(None, device))
        dist.destroy_process_group()
    Path(folder, f"{world.rank}.passed").touch()


if __name__ == "__main__":
    main(*sys.argv[1:])
