"""The chart that leads a family's page: a dot for each case, in a row for each kind of call."""

import math
from collections.abc import Iterable, Mapping, Sequence

from . import families, sharded, wording
from .charts import WIDTH, not_measured
from .results import Case, Results
from .svg import BLUE, ORANGE, Picture, widest

Rows = Mapping[str, Sequence[Case]]
TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500]


def chart(title: str, rows: Rows, peer: str = "the peer") -> Picture:
    """The axis is logarithmic, so that a loss lies as far from 1 as the same gain. A case with no peer has no dot."""
    raced = {label: found for label, cases in rows.items() if (found := [c.speedup for c in cases if c.speedup])}
    if not raced:
        return not_measured(title)
    left, right, top, pitch = 15 + widest(raced), WIDTH - 115, 48, 22
    low = math.log(min(0.5, *map(min, raced.values())))
    high = math.log(max(2.0, *map(max, raced.values())))

    def x_of(speedup: float) -> float:
        return left + (right - left) * (math.log(speedup) - low) / (high - low)

    def colour_of(speedup: float) -> str:
        return ORANGE if wording.is_loss(speedup) else BLUE

    bottom = top + pitch * len(raced)
    worst_column, best_column = WIDTH - 52, WIDTH - 2
    picture = Picture(title, WIDTH, bottom + 6)
    picture.heading(0, 10, f"{title}: times as fast as {peer}, with a dot for each case")
    for tick in TICKS:
        if low <= math.log(tick) <= high:
            picture.text(x_of(tick), top - 12, f"{tick:g}", "middle")
            picture.line(x_of(tick), top - 2, x_of(tick), bottom, stroke_opacity=1 if tick == 1 else 0.25)
    picture.text(worst_column, top - 12, "worst", "end", font_style="italic")
    picture.text(best_column, top - 12, "best", "end", font_style="italic")
    for number, (label, speedups) in enumerate(raced.items()):
        middle = top + pitch * (number + 0.5)
        picture.text(left - 15, middle, label, "end")
        picture.line(left, middle, right, middle, stroke_opacity=0.15)
        for speedup in speedups:
            picture.add("circle", cx=x_of(speedup), cy=middle, r=4.5, fill=colour_of(speedup), fill_opacity=0.7)
        for column, speedup in ((worst_column, min(speedups)), (best_column, max(speedups))):
            picture.text(column, middle, wording.ratio(speedup), "end", fill=colour_of(speedup))
    return picture


def by_kind(cases: Iterable[Case], suffix: str = "", parts: int = 1) -> dict[str, list[Case]]:
    """A row for each way in which the cases' names start, up to their slash number `parts`."""
    rows: dict[str, list[Case]] = {}
    for case in cases:
        rows.setdefault("/".join(case.name.split("/")[:parts]) + suffix, []).append(case)
    return rows


def with_python(results: Results, suite: str, from_cpp: Iterable[Case]) -> dict[str, list[Case]]:
    return by_kind(from_cpp) | by_kind(families.from_python(results, suite), ", Python")


def pictures(results: Results) -> dict[str, Picture]:
    sorts = with_python(results, "sort", results.suite("sort"))
    sorts |= {"top_k": results.suite("top_k"), "top_k, Python": families.from_python(results, "top_k")}
    selections = with_python(results, "select", results.suite("select") + families.device_wide(results, "compaction"))
    gathers = with_python(results, "gather", families.beside_cusparse(results))
    reductions, scans, histograms = (families.device_wide(results, name) for name in ("reduce", "scan", "histogram"))
    return {
        "reduce": chart("Reductions on an H100", by_kind(reductions), "CUB"),
        "scan": chart("Scans and differences on an H100", by_kind(scans, parts=2), "CUB"),
        "histogram": chart("Histograms on an H100", by_kind(histograms, parts=3), "CUB"),
        "sort": chart("Sorting and top-k on an H100", sorts, "CUB or PyTorch"),
        "select": chart("Selection on an H100", selections, "CUB or PyTorch"),
        "gather": chart("Ragged rows on an H100", gathers, "cuSPARSE or PyTorch"),
        "training": chart("Training on an H100", by_kind(families.from_python(results, "train")), "PyTorch"),
        "sharded": chart("A rank's own work on an H100", sharded.beside_plain_calls(results), "the plain call"),
        "front_ends": chart("Front ends on an H100", families.front_ends(results)),
    }
