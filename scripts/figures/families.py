"""Which recorded cases make up each family of algorithms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .results import Case, Results

# The families of the suites `device` and `edges`, by how a case's name starts. All others are reductions.
PREFIXES = {
    "segmented": ("i32_sum/",),
    "scan": ("scan/", "segmented_scan/", "bounds_scan/", "adjacent_difference/"),
    "histogram": ("histogram",),
    "compaction": ("example_compaction/",),
}
FRONT_ENDS = ["c", "python", "numba-cuda", "numba-cuda-mlir", "rust"]
# A peer of this name is Cohort's own `co::argmax`, called k times.
OWN_PEER = "argmax"


def split(cases: Sequence[Case], *prefixes: str) -> tuple[list[Case], list[Case]]:
    """The cases whose names start with one of the prefixes, and the others."""
    chosen = [case for case in cases if case.name.startswith(prefixes)]
    return chosen, [case for case in cases if case not in chosen]


def of_family(family: str, cases: Iterable[Case]) -> list[Case]:
    def family_of(case: Case) -> str:
        return next((name for name, prefixes in PREFIXES.items() if case.name.startswith(prefixes)), "reduce")

    return [case for case in cases if family_of(case) == family]


def device_wide(results: Results, family: str) -> list[Case]:
    """A family's cases on the H100. A case that is in two suites has the runs of both."""
    own_suite = results.suite("segmented") if family == "segmented" else []
    joined: dict[str, Case] = {}
    for case in own_suite + of_family(family, results.suite("device") + results.suite("edges")):
        joined.setdefault(case.name, Case(case.name)).runs.extend(case.runs)
    return list(joined.values())


def from_python(results: Results, *suites: str) -> list[Case]:
    return [case for suite in suites for case in results.timed(f"h100-{suite}-torch.csv")]


def beside_cusparse(results: Results) -> list[Case]:
    return results.timed("h100-gather-cusparse.csv")


def front_ends(results: Results) -> dict[str, list[Case]]:
    return {name: results.timed(f"h100-{name}.csv") for name in FRONT_ENDS}


def group_suite(results: Results, gpu: str = "h100") -> tuple[list[Case], list[Case], list[Case]]:
    """The cases in registers, those through memory, and the compile times."""
    compiles, kernels = split(results.suite("group", gpu), "compile/")
    return [c for c in kernels if c.share is None], [c for c in kernels if c.share is not None], compiles


def timed_collectives(results: Results) -> list[Case]:
    """Those that are timed against another library."""
    in_registers, through_memory, _ = group_suite(results)
    cases = in_registers + through_memory + results.suite("arrange") + results.suite("kernels")
    return [case for case in cases if case.speedup and all(run.peer != OWN_PEER for run in case.runs)]


@dataclass(frozen=True)
class Family:
    title: str
    page: str  # under docs/
    cases: Sequence[Case]


def against_other_libraries(results: Results) -> list[Family]:
    """Every case of the H100 whose peer is not Cohort itself is in one of these."""
    selections = results.suite("select") + device_wide(results, "compaction")
    return [
        Family("Segmented reduce", "segmented_performance.md", device_wide(results, "segmented")),
        Family("Other reductions", "reduce_performance.md", device_wide(results, "reduce")),
        Family("Scans, differences", "scan_performance.md", device_wide(results, "scan")),
        Family("Histograms", "histogram_performance.md", device_wide(results, "histogram")),
        Family("Sorts, merges", "sort_performance.md", results.suite("sort")),
        Family("Top-k", "sort_performance.md#top-k", results.suite("top_k")),
        Family("Selection, runs", "select_performance.md", selections),
        Family("Collectives", "collectives/performance.md", timed_collectives(results)),
        Family("Compiling a kernel", "collectives/performance.md#compile-time", group_suite(results)[2]),
        Family("Gathered rows", "gather_performance.md", beside_cusparse(results)),
        Family("Python: plain calls", "front_end_performance.md#python-arrays", front_ends(results)["python"]),
        Family("Python: layouts", "sweep_performance.md", from_python(results, "sweep", "random")),
        Family("Python: sorts, top-k", "sort_performance.md#from-python", from_python(results, "sort", "top_k")),
        Family("Python: selection", "select_performance.md#from-python", from_python(results, "select")),
        Family("Python: gather, scatter", "gather_performance.md#from-python", from_python(results, "gather")),
        Family("Python: training", "training_performance.md", from_python(results, "train")),
    ]
