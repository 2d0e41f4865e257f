"""The charts of the results."""

import math

from . import wording
from .families import split, timed_collectives
from .results import Results
from .svg import BLUE, HEAT, ON_TINT, ORANGE, Picture, widest
from .tables import LARGE_INT_SUM, sweep_cells

WIDTH = 760


def not_measured(title: str) -> Picture:
    picture = Picture(title, WIDTH, 24)
    picture.text(0, 12, f"{title}: not measured")
    return picture


def lengths_of(shape: str) -> str:
    """A shape's name, for a reader who has not seen the table of shapes."""
    match shape.split("_"):
        case ["fixed", length] if length.isdigit():
            return f"all {length}"
        case ["uniform", longest] if longest.isdigit():
            return f"1 to {int(longest):,}"
        case words:
            return " ".join(words)


def segmented_sum(results: Results) -> Picture:
    """For each shape, a bar for Cohort and one for CUB, which end at the floor if they are perfect."""
    title = "Segmented sum of 2²⁸ ints on an H100"
    cases = [case for case in split(results.suite("segmented"), LARGE_INT_SUM)[0] if case.share]
    if not cases:
        return not_measured(title)
    left, top, pitch = 135, 72, 22
    scale = 430 / max(1, *(share or 0 for case in cases for share in (case.share, case.peer_share)))
    our_column, cub_column, last_column = WIDTH - 132, WIDTH - 80, WIDTH - 2
    bottom = top + pitch * len(cases)
    picture = Picture(title, WIDTH, bottom + 6)
    picture.heading(0, 10, f"{title}: share of the memory floor, so longer is faster")
    cub = wording.peers(run.peer for case in cases for run in case.runs)
    for x, colour, label in ((left, BLUE, "Cohort"), (left + 90, ORANGE, f"{cub}, whichever is faster")):
        picture.box(x, 29, 16, 10, colour)
        picture.text(x + 22, 34, label)
    edges = (left - 10, left + scale, our_column, cub_column, last_column)
    for edge, label in zip(edges, ("segment lengths", "floor: 100%", "Cohort", "CUB", "speed-up"), strict=True):
        picture.text(edge, top - 12, label, "end", font_style="italic")
    picture.line(left + scale, top - 2, left + scale, bottom, stroke_dasharray="4 3")

    for number, case in enumerate(cases):
        middle = top + pitch * (number + 0.5)
        picture.text(left - 10, middle, lengths_of(case.name.removeprefix(LARGE_INT_SUM)), "end")
        sides = ((case.share, middle - 8.5, BLUE, our_column), (case.peer_share, middle + 0.5, ORANGE, cub_column))
        for share, y, colour, column in sides:
            if share:
                picture.box(left, y, scale * share, 8, colour)
                picture.text(column, middle, wording.percent(share), "end", fill=colour)
        if case.speedup:
            picture.text(last_column, middle, wording.ratio(case.speedup), "end")
    return picture


def collectives(results: Results) -> Picture:
    """Bars from 1 on a logarithmic axis, so that a loss is as long as the same gain."""
    title = "Collectives on an H100"
    speedups = sorted(((case.speedup or 1, case.name) for case in timed_collectives(results)), reverse=True)
    if not speedups:
        return not_measured(title)
    left, right, top, pitch = 45 + widest(name for _, name in speedups), WIDTH - 50, 48, 19
    low, high = math.log(min(speedups[-1][0], 0.9)), math.log(max(speedups[0][0], 1.5))

    def x_of(speedup: float) -> float:
        return left + (right - left) * (math.log(speedup) - low) / (high - low)

    bottom = top + pitch * len(speedups)
    picture = Picture(title, WIDTH, bottom + 6)
    picture.heading(0, 10, f"{title}: times as fast as the peer, on a logarithmic axis")
    picture.text(x_of(1), top - 12, "as fast as the peer", "middle", font_style="italic")
    for number, (speedup, name) in enumerate(speedups):
        middle = top + pitch * (number + 0.5)
        start, end = sorted([x_of(1), x_of(speedup)])
        colour = ORANGE if wording.is_loss(speedup) else BLUE
        picture.text(left - 45, middle, name, "end")
        picture.box(start, middle - 6, end - start, 12, colour)
        x, anchor = (start - 5, "end") if wording.is_loss(speedup) else (end + 5, "start")
        picture.text(x, middle, wording.ratio(speedup), anchor, fill=colour)
    picture.line(x_of(1), top - 2, x_of(1), bottom)
    return picture


def sweep(results: Results) -> Picture:
    """A heat map, with a row for each call and type and a column for each layout."""
    title = "Reductions and scans of 512 MiB on an H100"
    rows, layouts, cases = sweep_cells(results)
    if not cases:
        return not_measured(title)
    left, top, pitch = 160, 66, 22
    width = (WIDTH - left) / len(layouts)
    picture = Picture(title, WIDTH, top + pitch * len(rows) + 4)
    picture.heading(0, 10, f"{title}: share of the memory floor")
    family_before = ""
    for number, layout in enumerate(layouts):
        family, _, size = layout.rpartition("_")
        if family != family_before:
            picture.line(left + width * number, top - 36, left + width * number, top - 2)
            picture.text(left + width * number + 6, top - 30, family.replace("_", " "), font_style="italic")
        picture.text(left + width * (number + 0.5), top - 12, size, "middle")
        family_before = family
    for place, row in enumerate(rows):
        y = top + pitch * place
        picture.text(left - 10, y + pitch / 2, row, "end")
        for number, layout in enumerate(layouts):
            if (case := cases.get((row, layout))) and case.share:
                tint = next(tint for least, tint in HEAT if round(case.share, 2) >= least)
                picture.box(left + width * number + 1, y + 1, width - 2, pitch - 2, tint)
                picture.text(
                    left + width * (number + 0.5), y + pitch / 2, wording.percent(case.share), "middle", fill=ON_TINT
                )
    return picture
