#!/usr/bin/env python3
"""Time nvcc on one kernel that loads, scans and stores, written with Cohort and with CUB. Prints a row of results."""

import argparse
import re
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path

BENCH = Path(__file__).resolve().parent
KERNELS = BENCH / "group" / "compile"
RUNS = 9


def cpu_microseconds(command: list[str]) -> float:
    """The CPU time of a command and all that it starts."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1e6 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def cub_name(nvcc: list[str]) -> str:
    """The peer's name, with the version of the CUB that this command finds."""
    command = [*nvcc, "-E", "-Xcompiler=-dM", str(KERNELS / "with_cub.cu")]
    macros = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    version = int(re.findall(r"#define CUB_VERSION (\d+)", macros)[0])
    return f"cub-{version // 100_000}.{version // 100 % 1000}.{version % 100}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cccl", type=Path, help="a folder that holds cub/, to use in place of the toolkit's")
    arguments = parser.parse_args()

    folders = [BENCH.parent / "include", *([arguments.cccl] if arguments.cccl else [])]
    nvcc = ["nvcc", "-std=c++20", "-O3", "-DNDEBUG", "-arch=sm_90", *(f"-I{folder}" for folder in folders)]
    with tempfile.TemporaryDirectory() as scratch:
        commands = [
            [*nvcc, "-c", str(KERNELS / name), "-o", f"{scratch}/kernel.o"]
            for name in ("with_cohort.cu", "with_cub.cu")
        ]
        # The two sides take turns, so that a change in the machine's load falls on both.
        runs = [[cpu_microseconds(command) for command in commands] for _ in range(RUNS)]
    ours, theirs = (statistics.median(side) for side in zip(*runs, strict=True))
    print(f"group,compile/load_scan_store,{ours:.0f},,{cub_name(nvcc)},{theirs:.0f}")


if __name__ == "__main__":
    main()
