"""Times reductions and scans over types and layouts beside PyTorch's, as CSV rows. It needs CuPy for the floor."""

import argparse
import math
import random
import re
import sys
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import torch
from floors import copy_us_per_byte, read_us_per_byte
from folds import CALLS, TYPES, Fold, Problem
from timing import gpu_us, record

GRID_BYTES = 2**29
WORST_SHOWN = 8


class Timing(NamedTuple):
    case: str
    ours_us: float
    floor_us: float
    peer_us: float | None


def grid() -> Iterator[tuple[str, Fold]]:
    for dtype, call in product(TYPES, CALLS):
        items = GRID_BYTES // TYPES[dtype].itemsize
        for k in (1, 3, 8, 33, 128, 1000):
            yield f"{call}/{dtype}/columns_{k}", Fold(call, dtype, (items // k, k), 0)
        if call.startswith("segmented"):
            continue
        for k in (2, 32, 1024):
            yield f"{call}/{dtype}/rows_{k}", Fold(call, dtype, (k, items // k), 0)
        for k in (4, 128, 4096):
            yield f"{call}/{dtype}/last_axis_{k}", Fold(call, dtype, (items // k, k), 1)


def random_folds(seed: int, count: int) -> Iterator[tuple[str, Fold]]:
    """From 64 MiB to 512 MiB, in one to three axes. Every magnitude of a size is as likely, and a third are round."""
    source = random.Random(seed)
    for _ in range(count):
        call, dtype = source.choice([*CALLS]), source.choice([*TYPES])
        left = int(2 ** source.uniform(26, 29)) // TYPES[dtype].itemsize
        shape = []
        for _ in range(source.choice([0, 1, 1, 1, 1, 2, 2, 2])):
            bits = source.uniform(1, max(math.log2(left) / 2, 1))
            shape.append(2 ** round(bits) if source.random() < 1 / 3 else round(2**bits))
            left = -(-left // shape[-1])
        shape.append(left)
        source.shuffle(shape)
        fold = Fold(
            call,
            dtype,
            tuple(shape),
            source.randrange(len(shape)),
            source.choice([0, source.randrange(16)]),
            source.random() < 1 / 4,
        )
        layout = f"{'x'.join(map(str, shape))}/axis_{fold.axis}/skips_{fold.skipped}"
        yield f"{call}/{dtype}/{layout}{'/transposed' if fold.is_transposed else ''}", fold


def floor_us(problem: Problem, result: torch.Tensor) -> float:
    read = sum(each.nbytes for each in problem.inputs)
    return float(read + result.nbytes) * (copy_us_per_byte() if 2 * result.nbytes >= read else read_us_per_byte())


def measure(case: str, fold: Fold) -> Timing:
    torch.manual_seed(1)
    problem = Problem(fold)
    result = problem.ours()
    if not problem.is_right(result):
        raise SystemExit(f"{case}: the results differ")
    floor = floor_us(problem, result)
    del result
    return Timing(case, gpu_us(problem.ours), floor, min(map(gpu_us, problem.theirs()), default=None))


def show_worst(timings: list[Timing]) -> None:
    shares = {
        "the floor's speed": [(each.floor_us / each.ours_us, each.case) for each in timings],
        "PyTorch's speed": [(each.peer_us / each.ours_us, each.case) for each in timings if each.peer_us],
    }
    for measure, cases in shares.items():
        print(f"The least shares of {measure}:", file=sys.stderr)
        for share, case in sorted(cases)[:WORST_SHOWN]:
            print(f"  {share:.2f}  {case}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, help="time random shapes, sizes and alignments in place of the grid")
    parser.add_argument("--count", type=int, default=100, help="how many random cases (default: %(default)s)")
    parser.add_argument("--filter", type=re.compile, default="", help="a regular expression for the cases' names")
    arguments = parser.parse_args()

    suite = "sweep" if arguments.seed is None else f"sweep_seed_{arguments.seed}"
    timings = []
    print("suite,case,ours_us,floor_us,peer,peer_us")
    for case, fold in grid() if arguments.seed is None else random_folds(arguments.seed, arguments.count):
        if arguments.filter.search(case):
            timings.append(found := measure(case, fold))
            record(case, found.ours_us, f"torch-{torch.__version__}", found.peer_us, suite, found.floor_us)
    show_worst(timings)


if __name__ == "__main__":
    main()
