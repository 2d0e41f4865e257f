"""Lays out each release's tests and examples around today's library, in build/released/<version>."""

import argparse
import io
import re
import subprocess
import sys
import tarfile
import tomllib
from pathlib import Path
from typing import Any

RELEASES = Path("tests/release")
TREES = Path("build/released")
C_HEADER = "include/cohort/cohort.h"
TODAYS_FOLDERS = ("include", "sim", "rust/src")

Files = dict[str, str]


class LayoutError(Exception):
    pass


def files_at(root: Path, commit: str, paths: list[str]) -> Files:
    if not (root / ".git").exists():
        raise LayoutError("a release's tests come from git history, and this copy has none; use a clone")
    if subprocess.run(["git", "cat-file", "-e", commit], cwd=root, capture_output=True).returncode != 0:
        raise LayoutError(f"git does not find the commit {commit}; in a shallow clone, run: git fetch --unshallow")
    packed = subprocess.run(["git", "archive", commit, "--", *paths], cwd=root, capture_output=True)
    if packed.returncode != 0:
        raise LayoutError(packed.stderr.decode().strip())
    with tarfile.open(fileobj=io.BytesIO(packed.stdout)) as archive:
        return {each.name: file.read().decode() for each in archive if (file := archive.extractfile(each))}


def cut(files: Files, place: str) -> None:
    """Blanks `path:line` or `path:first-last`, so that the other lines keep their numbers."""
    match = re.fullmatch(r"(.+):(\d+)(?:-(\d+))?", place)
    if not match or match[1] not in files:
        raise LayoutError(f"{place} is not path:line or path:first-last in a file that is taken")
    lines, first, last = files[match[1]].splitlines(keepends=True), int(match[2]), int(match[3] or match[2])
    if not 1 <= first <= last <= len(lines):
        raise LayoutError(f"{place} is not within the file's {len(lines)} lines")
    lines[first - 1 : last] = ["\n"] * (last - first + 1)
    files[match[1]] = "".join(lines)


def files_of(root: Path, release: dict[str, Any]) -> Files:
    files = files_at(root, release["commit"], [C_HEADER, *release["taken"]])
    header = files.pop(C_HEADER)
    for name, entry in release.get("left_out", {}).items():
        print(f"Left out: {name} ({entry['why']})")
        for place in entry.get("cut", []):
            cut(files, place)
    for pattern, replacement in release.get("replaced", {}).items():
        files = {path: re.sub(pattern, replacement, text) for path, text in files.items()}
    todays = {path: path for path in release.get("from_today", [])} | {"CMakeLists.txt": RELEASES / "CMakeLists.txt"}
    files |= {path: (root / source).read_text(encoding="utf-8") for path, source in todays.items()}
    return files | {f"released_{C_HEADER}": header}


def write_tree(root: Path, tree: Path, files: Files) -> None:
    for name, text in files.items():
        path = tree / name
        path.parent.mkdir(parents=True, exist_ok=True)
        # A file that is left alone is not compiled again.
        if not path.exists() or path.read_bytes() != text.encode():
            path.write_bytes(text.encode())
    for folder in TODAYS_FOLDERS:
        link = tree / folder
        link.parent.mkdir(exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(root / folder)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=Path(__file__).parent.parent, help="the checkout")
    root = parser.parse_args().root.resolve()
    for path in sorted((root / RELEASES).glob("*.toml")):
        print(f"Release {path.stem}")
        try:
            write_tree(root, root / TREES / path.stem, files_of(root, tomllib.loads(path.read_text("utf-8-sig"))))
        except (LayoutError, tomllib.TOMLDecodeError) as error:
            print(f"{path.relative_to(root)}: {error}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
