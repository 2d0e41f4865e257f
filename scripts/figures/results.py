"""Reads the benchmarks' result files."""

import csv
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

Row = TypeVar("Row")
TIME_COLUMNS = ["suite", "case", "ours_us", "floor_us", "peer", "peer_us"]
RESOURCE_COLUMNS = ["suite", "case", "quantity", "ours", "against", "theirs"]


@dataclass(frozen=True)
class Run:
    ours_us: float
    floor_us: float | None
    peer: str
    peer_us: float | None


@dataclass(frozen=True)
class Resource:
    ours: int
    against: str
    theirs: int


@dataclass
class Case:
    """One case in all runs. Each figure comes from the run that is worst for Cohort, and is None if no run has it."""

    name: str
    runs: list[Run] = field(default_factory=list)
    resources: dict[str, Resource] = field(default_factory=dict)

    @property
    def us(self) -> float | None:
        return max((run.ours_us for run in self.runs), default=None)

    @property
    def share(self) -> float | None:
        return min((run.floor_us / run.ours_us for run in self.runs if run.floor_us is not None), default=None)

    @property
    def peer_share(self) -> float | None:
        return max((run.floor_us / run.peer_us for run in self.runs if run.floor_us and run.peer_us), default=None)

    @property
    def speedup(self) -> float | None:
        return min((run.peer_us / run.ours_us for run in self.runs if run.peer_us), default=None)


def read_rows(file: Path, columns: list[str], parse: Callable[..., Row]) -> list[tuple[str, str, Row]]:
    """The suite and case of each row, and `parse` of its other cells. Joined files may repeat the header."""
    rows = []
    for line, cells in enumerate(csv.reader(file.read_text(encoding="utf-8").splitlines()), start=1):
        if not cells or cells == columns:
            continue
        try:
            if len(cells) != len(columns):
                raise ValueError(f"a row must be {','.join(columns)}")
            rows.append((cells[0], cells[1], parse(*cells[2:])))
        except ValueError as error:
            raise ValueError(f"{file}:{line}: {error}") from None
    return rows


def parse_run(ours_us: str, floor_us: str, peer: str, peer_us: str) -> Run:
    run = Run(float(ours_us), float(floor_us) if floor_us else None, peer, float(peer_us) if peer_us else None)
    if not all(us > 0 for us in (run.ours_us, run.peer_us) if us is not None):
        raise ValueError("a time must be positive")
    return run


def parse_resource(quantity: str, ours: str, against: str, theirs: str) -> tuple[str, Resource]:
    return quantity, Resource(int(ours), against, int(theirs))


@dataclass(frozen=True)
class Results:
    folder: Path

    def timed(self, pattern: str) -> list[Case]:
        """The cases of the files that match, in the order in which they ran."""
        cases: dict[str, Case] = {}
        for file in sorted(self.folder.glob(pattern)):
            for _, name, run in read_rows(file, TIME_COLUMNS, parse_run):
                cases.setdefault(name, Case(name)).runs.append(run)
        return list(cases.values())

    def suite(self, suite: str, gpu: str = "h100") -> list[Case]:
        """A suite's cases against every CUB. Resources are the H100's, and the first row for each one counts."""
        cases = {case.name: case for case in self.timed(f"{gpu}-{suite}-cub-*.csv")}
        file = self.folder / "resources.csv"
        if gpu == "h100" and file.exists():
            is_timed = bool(cases)
            for in_suite, name, (quantity, resource) in read_rows(file, RESOURCE_COLUMNS, parse_resource):
                if in_suite == suite and (name in cases or not is_timed):
                    cases.setdefault(name, Case(name)).resources.setdefault(quantity, resource)
        return list(cases.values())
