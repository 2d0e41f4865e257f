"""Checks what each folder of headers, and each Rust module, uses. docs/architecture.md gives the rules."""

import argparse
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rust_modules import check_circles

HEADERS = Path("include/cohort")
SIMULATOR = Path("sim")
CRATE = Path("rust/src")
KERNEL_HEADER = HEADERS / "coop.hpp"
CONFIG_HEADER = HEADERS / "core/config.hpp"

# What each layer may include besides itself.
BELOW = {
    "sharded": {"device", "host", "kernel", "coop", "group", "target", "tuning", "core"},
    "device": {"host", "kernel", "coop", "group", "target", "tuning", "core"},
    "host": {"target", "core"},
    "kernel": {"coop", "group", "target", "tuning", "core"},
    "coop": {"group", "target", "core"},
    "group": {"target", "core"},
    "target": {"core", "sim"},
    "tuning": {"core"},
    "core": set(),
    "sim": set(),
}
UMBRELLAS = {"cohort.hpp": "device", "coop.hpp": "coop", "cohort.h": "core"} | dict.fromkeys(
    ("sharded.hpp", "mpi.hpp", "nccl.hpp"), "sharded"
)

# What only the target layer may use.
BACK_END_CODE = {
    "PTX": r"\b(?:asm|__asm|__asm__)\b",
    "a CUDA runtime call": r"\bcu(?:da)?[A-Z]\w*(?=\s*[(<])",
    "a CUDA header": r"^[ \t]*#\s*include\s*<cuda[^>]*>",
    "a CUDA builtin": r"\b(?:threadIdx|blockIdx|blockDim|gridDim|atomic[A-Z]\w*|__(?:sync|shfl|threadfence)\w*"
    r"|__\w+_sync)\b",
    "a test of the back end": r"^[ \t]*#\s*(?:el)?if(?:.*\\\n)*.*?"
    r"\b(?:__CUDA\w*|__NVCC__|COHORT_SIMULATOR|COHORT_ARCH)\b",
}

INCLUDE = re.compile(r'^[ \t]*#\s*include\s*([<"])([^>"]+)[>"]', re.MULTILINE)
GENERIC_LAMBDA = re.compile(r"(?<![\w)\]])\[[^][]*\]\s*(?:<[^<=]|\([^)]*\bauto\b)")
COMMENT_OR_LITERAL = re.compile(r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.DOTALL)


@dataclass(frozen=True)
class Include:
    line: int
    name: str
    path: Path | None  # Relative to the root, or None for another library's header.


@dataclass(frozen=True)
class Source:
    includes: list[Include]
    code: str  # Without comments and literals, but with every line in its place.


def line_of(match: re.Match[str]) -> int:
    return match.string.count("\n", 0, match.start()) + 1


def read_source(root: Path, path: Path) -> Source:
    def blank(match: re.Match[str]) -> str:
        return " " + "\n" * match[0].count("\n")

    def resolve(bracket: str, name: str) -> Path | None:
        if name.startswith("cohort/"):
            return (SIMULATOR / "include" if name.startswith("cohort/sim/") else HEADERS.parent) / name
        beside = (root / path.parent / name).resolve()
        return beside.relative_to(root) if bracket == '"' and beside.is_file() and root in beside.parents else None

    text = (root / path).read_text(encoding="utf-8")
    uncommented = COMMENT_OR_LITERAL.sub(lambda match: blank(match) if match[0][0] == "/" else match[0], text)
    includes = [Include(line_of(match), match[2], resolve(*match.groups())) for match in INCLUDE.finditer(uncommented)]
    return Source(includes, COMMENT_OR_LITERAL.sub(blank, text))


def layer_of(path: Path) -> str:
    if not path.is_relative_to(HEADERS):
        return path.parts[0]
    first = path.relative_to(HEADERS).parts[0]
    return UMBRELLAS.get(first, first)


def check_includes(sources: dict[Path, Source]) -> Iterator[str]:
    for path, source in sources.items():
        layer = layer_of(path)
        if layer not in BELOW:
            yield f"{path}:1: {layer} is not a layer"
            continue
        for include in source.includes:
            if include.path is None:
                continue
            if layer_of(include.path) not in BELOW[layer] | {layer}:
                yield f"{path}:{include.line}: {layer} may not include {include.name}"
            elif include.path not in sources:
                yield f"{path}:{include.line}: {include.name} does not exist"


def check_kernel_header(sources: dict[Path, Source]) -> Iterator[str]:
    """What NVRTC refuses with no options. The simulator's headers are exempt, since NVRTC never sees those."""
    reached = [KERNEL_HEADER]
    for path in reached:
        for match in GENERIC_LAMBDA.finditer(sources[path].code):
            yield f"{path}:{line_of(match)}: <cohort/coop.hpp> reaches a generic lambda, which NVRTC 13.0 refuses"
        for include in sources[path].includes:
            if include.path is None:
                yield f"{path}:{include.line}: <cohort/coop.hpp> reaches {include.name}, a header of another library"
            elif include.path in sources and layer_of(include.path) != "sim" and include.path not in reached:
                reached.append(include.path)


def check_back_end_code(sources: dict[Path, Source]) -> Iterator[str]:
    for path, source in sources.items():
        if layer_of(path) in ("target", "sim") or path == CONFIG_HEADER:
            continue
        for what, pattern in BACK_END_CODE.items():
            for match in re.finditer(pattern, source.code, re.MULTILINE):
                yield f"{path}:{line_of(match)}: {what} belongs in target/: {' '.join(match[0].split())}"


def violations(root: Path) -> list[str]:
    """One line for each broken rule in the checkout at `root`."""
    root = root.resolve()
    paths = sorted(
        file.relative_to(root)
        for folder in (HEADERS, SIMULATOR)
        for file in (root / folder).rglob("*")
        if file.suffix in (".h", ".hpp", ".cuh", ".cpp")
    )
    sources = {path: read_source(root, path) for path in paths}
    if KERNEL_HEADER not in sources:
        return [f"{root} has no {KERNEL_HEADER}"]
    circles = [f"{CRATE}: {circle}" for circle in check_circles(root / CRATE)]
    return [*check_includes(sources), *check_kernel_header(sources), *check_back_end_code(sources), *circles]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=Path(__file__).parent.parent, help="the checkout")
    found = violations(parser.parse_args().root)
    print("\n".join(found) or "The layers hold.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
