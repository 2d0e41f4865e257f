"""Holds the table in docs/languages.md to the sources."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
ROWS = re.findall(r"^\| \[(.*)\]\(.*\) \| (.*) \|$", (ROOT / "docs/languages.md").read_text(), re.MULTILINE)
TABLE = {name: cells.split(" | ") for names, cells in ROWS for name in re.findall(r"`(\w+)`", names)}


def names_in(pattern: str, *globs: str) -> set[str]:
    texts = (path.read_text() for glob in globs for path in ROOT.glob(glob))
    return {name for text in texts for name in re.findall(pattern, text, re.MULTILINE)}


# Options are such objects too, and so are private helpers, whose types need no namespace.
CPP = names_in(r"^COHORT_OBJECT (?:typename )?detail::(?!option).* (\w+)\{\};", "include/cohort/coop/*.hpp")
NUMBA = names_in(r'^    "(\w+)",$', "python/cohort/coop/__init__.py")
RUST = names_in(r"^    fn (\w+)", "rust/src/collectives.rs", "rust/src/calls/*.rs")


def test_the_table_has_every_collective():
    assert set(TABLE) == CPP


@pytest.mark.parametrize(("column", "offered"), [(0, CPP), (1, NUMBA), (2, RUST)], ids=["C++", "Numba", "Rust"])
def test_each_cell_is_true(column, offered):
    found = {name: "yes" if name in offered else "-" for name in TABLE}
    assert {name: cells[column] for name, cells in TABLE.items()} == found
