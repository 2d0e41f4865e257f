"""Compiles candidate policies with nvcc, and has harness.cu check and time them."""

import itertools
import os
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from tuner import ROOT, TuningError
from tuner.call import Call
from tuner.space import Policy

HERE = Path(__file__).resolve().parent
SOURCES = (HERE / "harness.cu", ROOT / "bench/support/timing.cu", ROOT / "bench/support/shapes.cpp")
# The default has compiled by then, so what the library refuses is the candidate.
REFUSAL = re.compile(r'"cohort: ([^"]*)"')
TOO_LARGE = "the policy's tile does not fit"


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def spell(policy: Policy) -> str:
    """The policy as a C++ initialiser."""
    return "{" + ", ".join(f".{name} = {str(value).lower()}" for name, value in policy.items()) + "}"


@dataclass
class Report:
    gpu: str = ""
    problem: dict[str, int] = field(default_factory=dict)
    default: Policy = field(default_factory=dict)
    times: dict[int, list[float]] = field(default_factory=dict)  # by candidate, where 0 is the default


class Harness:
    """Candidates are numbered from 1. Shapes are as harness.cu takes them."""

    def __init__(self, folder: Path, call: Call, shapes: Sequence[str], arch: str):
        self.folder = folder
        self.items = call.items
        self.shapes = shapes
        (folder / "call.hpp").write_text(call.header())
        self.nvcc = ["nvcc", "-std=c++20", f"-arch={arch}", "-O2", "-DNDEBUG", "--extended-lambda"]
        self.nvcc += [f"-I{path}" for path in (ROOT / "include", ROOT / "bench", HERE, folder)]
        self.names = itertools.count()
        with ThreadPoolExecutor() as pool:
            self.objects = list(pool.map(self._compile, SOURCES))

    def build(self, candidates: Mapping[int, Policy]) -> Path:
        """Links those of the candidates that can be compiled."""
        jobs = len(os.sched_getaffinity(0))
        numbered = list(candidates.items())
        with ThreadPoolExecutor(jobs) as pool:
            batches = pool.map(self._compile_batch, (numbered[i::jobs] for i in range(min(jobs, len(numbered)))))
            objects = [path for batch in batches for path in batch]
        program = self.folder / "harness"
        self._nvcc(*self.objects, *objects, "-o", program)
        return program

    def measure(self, candidates: Mapping[int, Policy]) -> Report:
        report = Report()
        command = [str(self.build(candidates)), str(self.items), *self.shapes]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, errors="replace"
        ) as run:
            assert run.stdout
            assert run.stderr
            for line in run.stdout:
                self._note(report, candidates, line)
            if run.wait() != 0:
                raise TuningError(run.stderr.read().strip() or f"the harness ended with status {run.returncode}")
        return report

    def _note(self, report: Report, candidates: Mapping[int, Policy], line: str) -> None:
        kind, rest = line.strip().split(maxsplit=1)
        if kind == "gpu":
            report.gpu = rest
            return
        key, value = rest.split()
        if kind in ("problem", "default"):
            (report.problem if kind == "problem" else report.default)[key] = int(value)
            return
        name = spell(candidates[int(key)]) if key != "0" else "the default policy"
        if kind == "wrong":
            raise TuningError(f"{name} gave a wrong result")
        times = report.times.setdefault(int(key), [])
        times.append(float(value))
        if len(times) == len(self.shapes):
            progress("".join(f"{time:10.1f}" for time in times) + f" us  {name}")

    def _compile_batch(self, batch: Sequence[tuple[int, Policy]]) -> list[Path]:
        source = self.folder / f"candidates_{next(self.names)}.cu"
        source.write_text(
            '#include "trial.hpp"\n'
            + "".join(
                f"struct selector_{number} {{\n"
                f"  constexpr tuner::policy operator()(co::problem) const {{ return {spell(policy)}; }}\n"
                f"}};\nconst bool entered_{number} = tuner::enter<selector_{number}>({number});\n"
                for number, policy in batch
            )
        )
        try:
            return [self._compile(source)]
        except TuningError as failure:
            if not (refusal := REFUSAL.search(str(failure))):
                raise
        if len(batch) > 1:
            return [path for candidate in batch for path in self._compile_batch([candidate])]
        reason = "too large for shared memory" if refusal[1].startswith(TOO_LARGE) else refusal[1]
        progress(f"{reason}: {spell(batch[0][1])}")
        return []

    def _compile(self, source: Path) -> Path:
        result = self.folder / f"{source.stem}.o"
        self._nvcc("-c", source, "-o", result)
        return result

    def _nvcc(self, *arguments: str | Path) -> None:
        result = subprocess.run([*self.nvcc, *arguments], capture_output=True, text=True, errors="replace")
        if result.returncode != 0:
            errors = [line for line in result.stderr.splitlines() if "error" in line]
            raise TuningError("nvcc failed: " + (errors[0] if errors else result.stderr.strip()))
