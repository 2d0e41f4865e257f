"""Lays out cases as Markdown tables, and puts tables into a page."""

import re
from collections.abc import Callable, Mapping, Sequence

from . import wording
from .results import Case

Column = Callable[[Case], str]
NOT_MEASURED = "Not measured."
START = re.compile(r"^<!-- table (\S+) -->$", re.MULTILINE)
REGION = re.compile(r"^<!-- table (?P<name>\S+) -->\n(?:(?!<!-- table ).)*?^<!-- end -->$", re.MULTILINE | re.DOTALL)


def cell(value: float | None, write: Callable[[float], str]) -> str:
    return "" if value is None else write(value)


def marked_ratio(speedup: float) -> str:
    return f"**{wording.ratio(speedup)}**" if wording.is_loss(speedup) else wording.ratio(speedup)


def grid(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A table of names and then figures, less the columns that are empty."""
    kept = [number for number in range(len(header)) if any(row[number] for row in rows)]
    rule = ["---"] + ["---:"] * (len(header) - 1)
    return "\n".join(f"| {' | '.join(row[number] for number in kept)} |" for row in [header, rule, *rows])


def with_caption(cases: Sequence[Case], table: str) -> str:
    """The table, after a line that says what its cases were held against."""
    if not cases:
        return NOT_MEASURED
    sentences = [] if any(case.runs for case in cases) else ["Times are not measured."]
    if timed := wording.peers(run.peer for case in cases for run in case.runs):
        sentences.append(f"Timed against {timed}.")
    if compiled := wording.peers(
        case.resources["registers"].against for case in cases if "registers" in case.resources
    ):
        sentences.append(f"Registers and shared bytes are Cohort's, then those of {compiled}.")
    return "\n".join([*sentences, "", table]).strip()


def table(cases: Sequence[Case], columns: Mapping[str, Column]) -> str:
    rows = [[f"`{case.name}`", *(column(case) for column in columns.values())] for case in cases]
    return with_caption(cases, grid(["Case", *columns], rows))


def fill(page: str, tables: Mapping[str, str]) -> str:
    """The page, with each table between its lines `<!-- table name -->` and `<!-- end -->`."""
    marked = START.findall(page)
    if sorted(marked) != sorted(tables):
        raise ValueError(f"it marks the tables {sorted(marked)}, but must mark {sorted(tables)}")
    filled, count = REGION.subn(lambda at: f"<!-- table {at['name']} -->\n{tables[at['name']]}\n\n<!-- end -->", page)
    if count != len(marked):
        raise ValueError("a table lacks its <!-- end -->")
    return filled
