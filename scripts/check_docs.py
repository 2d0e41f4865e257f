#!/usr/bin/env python3
"""Check that the docs' code blocks equal the compiled code that they come from.

A block is marked by a line `<!-- from path#name -->` before its fence. `path` starts at the repository's root, and the
code is what stands between two lines `// [name]` in that file, without its indentation. A block of C++, C,
Python or Rust must have such a mark, and every other block must name its language.
"""

import argparse
import re
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MARK = re.compile(r"^<!-- from (?P<path>\S+)#(?P<name>\S+) -->\n", re.MULTILINE)
BLOCK = re.compile(r"\n*```\w*\n(?P<code>.*?)^```$", re.MULTILINE | re.DOTALL)
FENCED = re.compile(r"^ *(?P<fence>```+|~~~+) *(?P<language>[\w+]*).*?^ *(?P=fence)$", re.MULTILINE | re.DOTALL)
NEEDS_SOURCE = {"", "c", "c++", "cc", "cpp", "cu", "cuda", "cxx", "h", "hpp", "py", "python", "python3", "rs", "rust"}
REGION_EDGE = re.compile(r"\s*(?://|#) \[(?P<name>[\w-]+)\]")


def region(path: Path, name: str) -> str:
    """The code between the two markers of this name, less the markers of other regions."""
    lines = path.read_text(encoding="utf-8").splitlines()
    names = [edge["name"] if (edge := REGION_EDGE.fullmatch(line)) else None for line in lines]
    edges = [number for number, found in enumerate(names) if found == name]
    try:
        first, last = edges
    except ValueError:
        raise ValueError(f"{path.name} has {len(edges)} markers [{name}], not two") from None
    code = "\n".join(lines[number] for number in range(first, last) if names[number] is None)
    return textwrap.dedent(code).strip("\n") + "\n"


def all_pages() -> list[Path]:
    return sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def unmarked_blocks(page: Path) -> list[str]:
    """The faults of the blocks that need a source and name none."""
    text = page.read_text(encoding="utf-8")
    marked = {len(text) - len(text[mark.end() :].lstrip("\n")) for mark in MARK.finditer(text)}
    faults = []
    for block in FENCED.finditer(text):
        if block["language"].lower() in NEEDS_SOURCE and block.start() not in marked:
            line = text.count("\n", 0, block.start()) + 1
            lacks = "source; put <!-- from path#name --> before it" if block["language"] else "language"
            faults.append(f"{page}:{line}: the block names no {lacks}")
    return faults


def check_page(page: Path, *, fix: bool) -> list[str]:
    """What is wrong with one page. With `fix`, stale blocks are rewritten and not reported."""
    text = page.read_text(encoding="utf-8")
    faults = []
    for mark in reversed(list(MARK.finditer(text))):
        line = text.count("\n", 0, mark.start()) + 1
        block = BLOCK.match(text, mark.end())
        if block is None:
            faults.append(f"{page}:{line}: no code block follows the mark")
            continue
        try:
            code = region(ROOT / mark["path"], mark["name"])
        except (OSError, ValueError) as error:
            faults.append(f"{page}:{line}: {error}")
            continue
        if code == block["code"]:
            continue
        if fix:
            text = text[: block.start("code")] + code + text[block.end("code") :]
            page.write_text(text, encoding="utf-8")
        else:
            faults.append(f"{page}:{line}: the block differs from {mark['path']}; --fix copies it")
    return faults[::-1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages", nargs="*", type=Path, help="by default, the README and every page under docs/")
    parser.add_argument("--fix", action="store_true", help="copy the code into the pages")
    arguments = parser.parse_args()

    pages = arguments.pages or all_pages()
    faults = [fault for page in pages for fault in check_page(page, fix=arguments.fix) + unmarked_blocks(page)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
