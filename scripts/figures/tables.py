"""Which cases and columns each table of the docs has."""

import statistics
from collections.abc import Callable, Sequence

from . import families, sharded, wording
from .families import from_python, group_suite, of_family, split
from .markdown import NOT_MEASURED, Column, cell, grid, marked_ratio, table, with_caption
from .results import Case, Results

# These follow bench/group/loop.hpp. A cooperative grid is one wave.
ROUNDS = 500
WAVES = 4
WORST_SHOWN = 10
INT_SUM = "i32_sum/"
LARGE_INT_SUM = INT_SUM + "2^28/"


def workspace(case: Case) -> str:
    found = case.resources.get("workspace_bytes")
    return f"{found.ours:,}" if found else ""


def workspace_share(*, of_allowance: bool) -> Column:
    """An allowance is named with a percentage, such as "cub-3.5.0 + 10%". Any other figure is the peer's own."""

    def column(case: Case) -> str:
        found = case.resources.get("workspace_bytes")
        if not found or not found.theirs or ("%" in found.against) != of_allowance:
            return ""
        return wording.percent(found.ours / found.theirs)

    return column


def both_sides(quantity: str) -> Column:
    return lambda case: f"{found.ours:,} / {found.theirs:,}" if (found := case.resources.get(quantity)) else ""


def ns_a_call(case: Case) -> str:
    calls = ROUNDS * (1 if case.name.startswith("grid_") else WAVES)
    return cell(case.us, lambda us: wording.duration(1000 * us / calls))


SPEEDUP: dict[str, Column] = {"Speed-up": lambda case: cell(case.speedup, marked_ratio)}
TIMES: dict[str, Column] = {
    "µs": lambda case: cell(case.us, wording.duration),
    "Share of the floor": lambda case: cell(case.share, wording.percent),
    **SPEEDUP,
}
ON_CHIP = {"Registers": both_sides("registers"), "Shared bytes": both_sides("shared_bytes")}
DEVICE_WIDE = {**TIMES, "Workspace bytes": workspace}
SORTS = {
    **DEVICE_WIDE,
    "Of the allowance": workspace_share(of_allowance=True),
    "Of the peer's": workspace_share(of_allowance=False),
}
IN_REGISTERS = {"ns a call": ns_a_call, **SPEEDUP, **ON_CHIP}


def by_size(cases: Sequence[Case]) -> str:
    """Cases named kind/size/shape, with a row for each shape and columns for each size."""
    found = {tuple(case.name.split("/", 2)[1:]): case for case in cases}
    sizes = dict.fromkeys(size for size, _ in found)
    header = [f"{size} items: {title}" if title == "µs" else title for size in sizes for title in TIMES]
    rows = [
        [f"`{shape}`", *(column(found.get((size, shape), Case(""))) for size in sizes for column in TIMES.values())]
        for shape in dict.fromkeys(shape for _, shape in found)
    ]
    text = with_caption(cases, grid(["Shape", *header], rows))
    taken = [case.resources["workspace_bytes"].ours for case in cases if "workspace_bytes" in case.resources]
    return f"{text}\n\nThese take at most {max(taken):,} bytes of workspace." if taken else text


def compile_times(cases: Sequence[Case]) -> str:
    rows = [
        [wording.peers([run.peer]), f"{run.ours_us / 1e6:.1f}", f"{us / 1e6:.1f}", marked_ratio(us / run.ours_us)]
        for case in cases
        for run in case.runs
        if (us := run.peer_us)
    ]
    return grid(["Peer", "Cohort's seconds", "Peer's seconds", "Speed-up"], rows) if rows else NOT_MEASURED


def losses(cases: Sequence[Case]) -> str:
    raced = sorted((case.speedup, case.name) for case in cases if case.speedup)
    lost = [f"- `{name}`: {wording.ratio(speedup)}" for speedup, name in raced if wording.is_loss(speedup)]
    if not lost:
        return f"Cohort is slower in none of the {len(raced)} cases that have a peer." if raced else NOT_MEASURED
    return "\n".join(
        [f"Cohort is slower in {len(lost)} of the {len(raced)} cases that have a peer, worst first:\n", *lost]
    )


def headline(results: Results) -> str:
    """For each family, its best, median and worst speed-up."""
    rows = []
    for family in families.against_other_libraries(results):
        raced = sorted((case.speedup, case.name) for case in family.cases if case.speedup)
        if not raced:
            continue
        speedups = [speedup for speedup, _ in raced]
        rows.append(
            [
                f"[{family.title}](docs/{family.page})",
                wording.libraries(run.peer for case in family.cases for run in case.runs),
                *map(marked_ratio, (speedups[-1], statistics.median(speedups), speedups[0])),
                f"{sum(map(wording.is_loss, speedups))} of {len(speedups)}",
                f"`{raced[0][1]}`",
            ]
        )
    header = ["Family", "Peer", "Best", "Median", "Worst", "Slower in", "The worst case"]
    return grid(header, rows) if rows else NOT_MEASURED


def segmented_page(results: Results) -> dict[str, str]:
    int_sums, other_types = split(results.suite("segmented"), INT_SUM)
    h200_int_sums, h200_other_types = split(results.suite("segmented", "h200"), INT_SUM)
    return {
        "losses": losses(families.device_wide(results, "segmented")),
        "int-sums": by_size(int_sums),
        "other-types": table(other_types, DEVICE_WIDE),
        "h200-int-sums": by_size(h200_int_sums),
        "h200-other-types": table(h200_other_types, TIMES),
    }


def device_page(results: Results, family: str) -> dict[str, str]:
    return {
        "losses": losses(families.device_wide(results, family)),
        "h100": table(of_family(family, results.suite("device")), DEVICE_WIDE),
        "h200": table(of_family(family, results.suite("device", "h200")), TIMES),
    }


def collectives_page(results: Results) -> dict[str, str]:
    in_registers, through_memory, compiles = group_suite(results)
    h200_in_registers, h200_through_memory, _ = group_suite(results, "h200")
    top_k, scans = split(results.suite("kernels"), "warp_top_k", "block_top_k")
    return {
        "whole-kernels": table(scans, TIMES | ON_CHIP),
        "small-k": table(top_k, IN_REGISTERS),
        "in-registers": table(in_registers, IN_REGISTERS),
        "rearranging": table(results.suite("arrange"), IN_REGISTERS),
        "through-memory": table(through_memory, TIMES | ON_CHIP),
        "compile-time": compile_times(compiles),
        "h200-in-registers": table(h200_in_registers + results.suite("arrange", "h200"), IN_REGISTERS),
        "h200-through-memory": table(h200_through_memory, TIMES),
    }


def sort_page(results: Results) -> dict[str, str]:
    sorts, top_k = results.suite("sort"), results.suite("top_k")
    torch_sorts, torch_top_k = from_python(results, "sort"), from_python(results, "top_k")
    keys, others = split(sorts, "keys/")
    pairs, others = split(others, "pairs/")
    segmented, merging = split(others, "segmented_")
    return {
        "losses": losses(sorts + top_k + torch_sorts + torch_top_k),
        "keys": table(keys, SORTS),
        "pairs": table(pairs, SORTS),
        "segmented": table(segmented, SORTS),
        "merging": table(merging, SORTS),
        "top-k": table(top_k, SORTS),
        "sort-python": table(torch_sorts, TIMES),
        "top-k-python": table(torch_top_k, TIMES),
        "h200": table(results.suite("sort", "h200"), TIMES),
    }


def select_page(results: Results) -> dict[str, str]:
    from_cpp, with_torch = results.suite("select"), from_python(results, "select")
    compactions = of_family("compaction", results.suite("device"))
    selections, runs = split(from_cpp, "select", "partition")
    return {
        "losses": losses(from_cpp + compactions + with_torch),
        "selection": table(selections, TIMES),
        "runs": table(runs, TIMES),
        "compaction": table(compactions, DEVICE_WIDE),
        "select-python": table(with_torch, TIMES),
    }


def sweep_cells(results: Results) -> tuple[list[str], list[str], dict[tuple[str, str], Case]]:
    """The rows of the sweep, which name a call and a type; its layouts; and the case for each pair of those."""
    cells = {}
    for case in from_python(results, "sweep"):
        row, _, layout = case.name.rpartition("/")
        cells[row, layout] = case
    calls = [row.partition("/")[0] for row, _ in cells]
    rows = sorted(dict.fromkeys(row for row, _ in cells), key=lambda row: calls.index(row.partition("/")[0]))
    return rows, [*dict.fromkeys(layout for _, layout in cells)], cells


def sweep_speedups(results: Results) -> str:
    rows, layouts, cases = sweep_cells(results)
    cells = [
        [f"`{row}`", *(cell(cases.get((row, layout), Case("")).speedup, marked_ratio) for layout in layouts)]
        for row in rows
    ]
    header = ["Call", *(layout.replace("_", " ") for layout in layouts)]
    return with_caption([*cases.values()], grid(header, [row for row in cells if any(row[1:])]))


def worst(cases: Sequence[Case], figure: Callable[[Case], float | None]) -> str:
    ranked = sorted((case for case in cases if figure(case)), key=lambda case: figure(case) or 0)
    shown = ranked[:WORST_SHOWN]
    return f"The worst {len(shown)} of {len(ranked)}. {table(shown, TIMES)}" if shown else NOT_MEASURED


def sweep_page(results: Results) -> dict[str, str]:
    drawn = from_python(results, "random")
    return {
        "speed-ups": sweep_speedups(results),
        "least-speed-ups": worst(drawn, lambda case: case.speedup),
        "least-shares": worst(drawn, lambda case: case.share),
        "edges": table(results.suite("edges"), DEVICE_WIDE),
    }


def gather_page(results: Results) -> dict[str, str]:
    return {
        "sparse": table(families.beside_cusparse(results), TIMES),
        "python": table(from_python(results, "gather"), TIMES),
    }


def pages(results: Results) -> dict[str, dict[str, str]]:
    """For each page, its tables by name."""
    return {
        "README.md": {"headline": headline(results)},
        "docs/segmented_performance.md": segmented_page(results),
        "docs/reduce_performance.md": device_page(results, "reduce"),
        "docs/scan_performance.md": device_page(results, "scan"),
        "docs/histogram_performance.md": device_page(results, "histogram"),
        "docs/front_end_performance.md": {
            name: table(cases, TIMES) for name, cases in families.front_ends(results).items()
        },
        "docs/collectives/performance.md": collectives_page(results),
        "docs/sweep_performance.md": sweep_page(results),
        "docs/sort_performance.md": sort_page(results),
        "docs/select_performance.md": select_page(results),
        "docs/gather_performance.md": gather_page(results),
        "docs/sharded_performance.md": sharded.page(results),
        "docs/training_performance.md": {"train": table(from_python(results, "train"), TIMES)},
    }
