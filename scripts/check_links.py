#!/usr/bin/env python3
"""Check that the docs' links within the repository lead to a file, and to a heading in it if they name one."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from check_docs import FENCED, all_pages

LINK = re.compile(r"\]\((?!\w+:)(?P<path>[^)#\s]*)(?:#(?P<anchor>[^)\s]+))?\)")
HEADING = re.compile(r"^#+ (.*)$", re.MULTILINE)


def prose(page: Path) -> str:
    """The page with its code blanked, on the same lines."""
    return FENCED.sub(lambda block: "\n" * block[0].count("\n"), page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in HEADING.findall(prose(page))}


def broken_links(page: Path) -> Iterator[str]:
    for number, line in enumerate(prose(page).splitlines(), start=1):
        for link in LINK.finditer(re.sub(r"`[^`]*`", "", line)):
            target = page.parent / link["path"] if link["path"] else page
            if not target.exists():
                yield f"{page}:{number}: there is no {link['path']}"
            elif link["anchor"] and target.suffix == ".md" and link["anchor"] not in anchors(target):
                yield f"{page}:{number}: {target.name} has no heading #{link['anchor']}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, help="by default, the README and every page under docs/")
    faults = [fault for page in parser.parse_args().pages or all_pages() for fault in broken_links(page)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
