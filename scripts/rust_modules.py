"""Finds circles among the top-level modules of a Rust crate. A module and its own submodules count as one."""

import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"', re.DOTALL)


def code_of(path: Path) -> str:
    return COMMENT_OR_STRING.sub(" ", path.read_text(encoding="utf-8"))


def names_from_root(code: str, depth: int) -> Iterator[str]:
    """The first name of each path that starts at the crate's root, in a module that lies `depth` below it."""
    for match in re.finditer(rf"\b(?:crate::|(?:super::){{{depth}}})(\w+|\{{[^;]*\}})", code):
        yield from re.findall(r"(?<!::)\b\w+", without_inner_braces(match[1].removeprefix("{")))


def without_inner_braces(text: str) -> str:
    shorter = re.sub(r"\{[^{}]*\}", "", text)
    return text if shorter == text else without_inner_braces(shorter)


def check_circles(source: Path) -> Iterator[str]:
    """Reports a circle in the crate whose lib.rs is in `source`, if there is one."""
    modules = {path: path.relative_to(source).with_suffix("").parts for path in sorted(source.rglob("*.rs"))}
    root = source / "lib.rs"
    if modules.pop(root, None) is None:
        return
    home = {parts[0]: parts[0] for parts in modules.values()}
    for module, names in re.findall(r"\buse (?:crate::|self::)?(\w+)::([^;]*);", code_of(root)):
        home |= {name: module for name in re.findall(r"\w+", names) if name not in home}

    imports: TopologicalSorter[str] = TopologicalSorter()
    for path, parts in modules.items():
        names = names_from_root(code_of(path), len(parts) - (parts[-1] == "mod"))
        imports.add(parts[0], *sorted({home[name] for name in names if name in home} - {parts[0]}))
    try:
        imports.prepare()
    except CycleError as error:
        yield "modules import each other in a circle: " + " -> ".join(reversed(error.args[1]))
