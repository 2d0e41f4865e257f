"""Which cases and columns each table of the docs has."""

from collections.abc import Callable, Iterable, Sequence

from . import sharded, wording
from .markdown import NOT_MEASURED, Column, cell, grid, marked_ratio, table, with_caption
from .results import Case, Results

# These follow bench/group/loop.hpp. A cooperative grid is one wave.
ROUNDS = 500
WAVES = 4
WORST_SHOWN = 10
INT_SUM = "i32_sum/"
LARGE_INT_SUM = INT_SUM + "2^28/"
FRONT_ENDS = ["c", "python", "numba-cuda", "numba-cuda-mlir", "rust"]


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


def split(cases: Sequence[Case], *prefixes: str) -> tuple[list[Case], list[Case]]:
    """The cases whose names start with one of the prefixes, and the others."""
    chosen = [case for case in cases if case.name.startswith(prefixes)]
    return chosen, [case for case in cases if case not in chosen]


def group_suite(results: Results, gpu: str = "h100") -> tuple[list[Case], list[Case], list[Case]]:
    """The cases in registers, those through memory, and the compile times."""
    compiles, kernels = split(results.suite("group", gpu), "compile/")
    return [c for c in kernels if c.share is None], [c for c in kernels if c.share is not None], compiles


def timed_collectives(results: Results) -> list[Case]:
    in_registers, through_memory, _ = group_suite(results)
    return [case for case in in_registers + through_memory + results.suite("arrange") if case.speedup]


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
    lost = [f"- `{name}`" for speedup, name in raced if wording.is_loss(speedup)]
    if not lost:
        return f"Cohort is slower in none of the {len(raced)} cases that have a peer." if raced else NOT_MEASURED
    return "\n".join(
        [f"Cohort is slower in {len(lost)} of the {len(raced)} cases that have a peer, worst first:\n", *lost]
    )


def span(values: Iterable[float | None], write: Callable[[float], str]) -> str:
    known = [value for value in values if value is not None]
    return " to ".join(dict.fromkeys([write(min(known)), write(max(known))])) if known else ""


def headline(results: Results) -> str:
    device_wide = [
        case for suite in ("segmented", "device", "sort", "top_k", "select") for case in results.suite(suite)
    ]

    def named(prefix: str) -> list[Case]:
        return split(device_wide, prefix)[0]

    lines = {
        "segmented sum of 2^28 ints, over a real graph's degrees": named(LARGE_INT_SUM + "github_degrees"),
        "segmented sum of 2^28 ints, every shape above": named(LARGE_INT_SUM),
        "segmented sum of 2^22 ints, the same shapes": named(INT_SUM + "2^22/"),
        "sum of 2^28 floats": named("reduce/f32/2^28"),
        "scan of 2^28 floats, with the same bits on every run": named("scan/f32/2^28"),
        "histogram of 2^28 uniform samples, 16,384 bins": named("histogram/i32/16384/uniform"),
        "sort of 2^28 32-bit keys": named("keys/u32/2^28"),
        "sort of 2^28 32-bit keys with values": named("pairs/u32/2^28"),
        "sort of 2^28 64-bit keys": named("keys/u64/2^28"),
        "segmented sort of 2^26 keys, over a real graph's degrees": named("segmented_keys/u32/2^26/github_degrees"),
        "the greatest 2,048 of 2^28 floats": named("f32/2^28/2048"),
        "keeping half of 2^28 items": named("select/u32/2^28/50_percent"),
        "sums by key of 2^28 floats, over a real graph's degrees": named("reduce_by_key/f32/2^28/github_degrees"),
        "collectives in a kernel": [case for case in timed_collectives(results) if against_cub(case)],
        "compiling a kernel that loads, scans and stores": group_suite(results)[2],
    }
    rows = [
        [
            title,
            span((case.share for case in cases), wording.percent) if all(case.share for case in cases) else "",
            span((case.speedup for case in cases), marked_ratio) or "not measured",
        ]
        for title, cases in lines.items()
    ]
    cubs = wording.peers(run.peer for cases in lines.values() for case in cases for run in case.runs)
    caption = f"On an H100, against {cubs}, whichever is faster. Losses are in bold."
    return (
        f"{caption}\n\n{grid(['Task', 'Share of the floor', 'Times as fast as CUB'], rows)}" if cubs else NOT_MEASURED
    )


def against_cub(case: Case) -> bool:
    return any(run.peer.startswith("cub") for run in case.runs)


def device_wide_page(results: Results) -> dict[str, str]:
    segmented, device = results.suite("segmented"), results.suite("device")
    int_sums, other_types = split(segmented, INT_SUM)
    compactions, device = split(device, "example_compaction")
    histograms, folds = split(device, "histogram")
    h200_int_sums, h200_other_types = split(results.suite("segmented", "h200"), INT_SUM)
    h200_in_registers, h200_through_memory, _ = group_suite(results, "h200")
    return {
        "losses": losses(segmented + device),
        "int-sums": by_size(int_sums),
        "other-types": table(other_types, DEVICE_WIDE),
        "folds": table(folds, DEVICE_WIDE),
        "histograms": table(histograms, DEVICE_WIDE),
        "compaction": table(compactions, DEVICE_WIDE),
        "h200-int-sums": by_size(h200_int_sums),
        "h200-device": table(h200_other_types + results.suite("device", "h200"), TIMES),
        "h200-in-registers": table(h200_in_registers + results.suite("arrange", "h200"), IN_REGISTERS),
        "h200-through-memory": table(h200_through_memory, TIMES),
        **{name: table(results.timed(f"h100-{name}.csv"), TIMES) for name in FRONT_ENDS},
    }


def collectives_page(results: Results) -> dict[str, str]:
    in_registers, through_memory, compiles = group_suite(results)
    top_k, scans = split(results.suite("kernels"), "warp_top_k", "block_top_k")
    return {
        "whole-kernels": table(scans, TIMES | ON_CHIP),
        "small-k": table(top_k, IN_REGISTERS),
        "in-registers": table(in_registers, IN_REGISTERS),
        "rearranging": table(results.suite("arrange"), IN_REGISTERS),
        "through-memory": table(through_memory, TIMES | ON_CHIP),
        "compile-time": compile_times(compiles),
    }


def sort_page(results: Results) -> dict[str, str]:
    sorts, top_k = results.suite("sort"), results.suite("top_k")
    torch_sorts, torch_top_k = results.timed("h100-sort-torch.csv"), results.timed("h100-top_k-torch.csv")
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
    }


def select_page(results: Results) -> dict[str, str]:
    from_cpp, from_python = results.suite("select"), results.timed("h100-select-torch.csv")
    selections, runs = split(from_cpp, "select", "partition")
    return {
        "losses": losses(from_cpp + from_python),
        "selection": table(selections, TIMES),
        "runs": table(runs, TIMES),
        "select-python": table(from_python, TIMES),
    }


def sweep_cells(results: Results) -> tuple[list[str], list[str], dict[tuple[str, str], Case]]:
    """The rows of the sweep, which name a call and a type; its layouts; and the case for each pair of those."""
    cells = {}
    for case in results.timed("h100-sweep-torch.csv"):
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
    drawn = results.timed("h100-random-torch.csv")
    return {
        "speed-ups": sweep_speedups(results),
        "least-speed-ups": worst(drawn, lambda case: case.speedup),
        "least-shares": worst(drawn, lambda case: case.share),
        "edges": table(results.suite("edges"), DEVICE_WIDE),
    }


def gather_page(results: Results) -> dict[str, str]:
    return {
        "sparse": table(results.timed("h100-gather-cusparse.csv"), TIMES),
        "python": table(results.timed("h100-gather-torch.csv"), TIMES),
    }


def pages(results: Results) -> dict[str, dict[str, str]]:
    """For each page, its tables by name."""
    return {
        "README.md": {"headline": headline(results)},
        "docs/performance.md": device_wide_page(results),
        "docs/collectives/performance.md": collectives_page(results),
        "docs/sweep_performance.md": sweep_page(results),
        "docs/sort_performance.md": sort_page(results),
        "docs/select_performance.md": select_page(results),
        "docs/gather_performance.md": gather_page(results),
        "docs/sharded_performance.md": sharded.page(results),
        "docs/training_performance.md": {"train": table(results.timed("h100-train-torch.csv"), TIMES)},
    }
