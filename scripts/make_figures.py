#!/usr/bin/env python3
"""Write the docs' tables and charts from the files in bench/results/, and draw their diagrams.

A table stands between the lines `<!-- table name -->` and `<!-- end -->` of its page. Pictures go to docs/images/.
"""

import argparse
import sys
from pathlib import Path

from figures import charts, diagrams, markdown, speedups, tables
from figures.results import Results

ROOT = Path(__file__).resolve().parent.parent


def wanted_files(root: Path) -> dict[Path, str]:
    results = Results(root / "bench/results")
    pictures = {
        "segmented_sum": charts.segmented_sum(results),
        "collectives": charts.collectives(results),
        "sweep": charts.sweep(results),
        **speedups.pictures(results),
        "layouts": diagrams.layouts(),
        "tile_split": diagrams.tile_split(),
    }
    files = {root / f"docs/images/{name}.svg": picture.source() for name, picture in pictures.items()}
    for name, its_tables in tables.pages(results).items():
        try:
            files[root / name] = markdown.fill((root / name).read_text(encoding="utf-8"), its_tables)
        except ValueError as error:
            raise ValueError(f"{root / name}: {error}") from None
    return files


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    parser.add_argument("--root", type=Path, default=ROOT, help="the checkout; by default, this one")
    arguments = parser.parse_args(words)
    try:
        files = wanted_files(arguments.root)
    except (OSError, ValueError) as error:
        print(error, file=sys.stderr)
        return 1

    stale = [path for path, text in files.items() if not path.exists() or path.read_text(encoding="utf-8") != text]
    for path in stale:
        if arguments.check:
            print(f"{path}: it is stale; scripts/make_figures.py rewrites it", file=sys.stderr)
        else:
            path.write_text(files[path], encoding="utf-8")
            print(f"Wrote {path}")
    return 1 if stale and arguments.check else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
