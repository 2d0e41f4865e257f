"""Runs scripts/make_figures.py on a copy of the docs, with made-up results."""

import contextlib
import io
import shutil
from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree

import make_figures
import pytest
from figures import families
from figures.results import Case, Results, Run
from figures.svg import BLUE, ORANGE

ROOT = Path(__file__).resolve().parents[2]
SEGMENTED = "docs/segmented_performance.md"
COLLECTIVES = "docs/collectives/performance.md"
SORTS = "docs/sort_performance.md"


class Checkout:
    def __init__(self, root: Path) -> None:
        self.root = root
        shutil.copytree(ROOT / "docs", root / "docs")
        shutil.copy(ROOT / "README.md", root)
        (root / "bench/results").mkdir(parents=True)

    def add(self, name: str, *rows: str, header: str = "suite,case,ours_us,floor_us,peer,peer_us") -> None:
        (self.root / "bench/results" / name).write_text("\n".join([header, *rows, ""]))

    def run(self, *arguments: str) -> tuple[int, str]:
        with contextlib.redirect_stderr(io.StringIO()) as errors:
            return make_figures.main(["--root", str(self.root), *arguments]), errors.getvalue()

    def make(self) -> None:
        assert self.run() == (0, "")

    def read(self, name: str) -> str:
        return (self.root / name).read_text(encoding="utf-8")

    def table(self, page: str, name: str) -> str:
        return self.read(page).partition(f"<!-- table {name} -->")[2].partition("<!-- end -->")[0].strip()


@pytest.fixture
def checkout(tmp_path: Path) -> Checkout:
    return Checkout(tmp_path)


def test_says_what_is_not_measured(checkout: Checkout) -> None:
    checkout.make()
    for page, name in [("README.md", "headline"), (SEGMENTED, "int-sums"), (COLLECTIVES, "compile-time")]:
        assert checkout.table(page, name) == "Not measured."
    assert "not measured" in checkout.read("docs/images/segmented_sum.svg")


def test_takes_the_worse_run_and_marks_a_loss(checkout: Checkout) -> None:
    checkout.add("h100-segmented-cub-1.csv", "segmented,i32_sum/2^28/github_degrees,200,100,cub-1,600")
    checkout.add("h100-segmented-cub-2.csv", "segmented,i32_sum/2^28/github_degrees,160,100,cub-2,128")
    checkout.make()
    assert "| `github_degrees` | 200 | 50% | **0.80** |" in checkout.table(SEGMENTED, "int-sums")
    assert "- `i32_sum/2^28/github_degrees`" in checkout.table(SEGMENTED, "losses")
    assert "| CUB | **0.80** | **0.80** | **0.80** | 1 of 1 |" in checkout.table("README.md", "headline")
    chart = set(ElementTree.fromstring(checkout.read("docs/images/segmented_sum.svg")).itertext())
    assert {"github degrees", "50%", "78%", "0.80"} <= chart


def test_the_headline_has_the_worst_of_a_family_from_any_suite(checkout: Checkout) -> None:
    checkout.add("h100-device-cub-1.csv", "d,scan/a,100,,cub-1,900", "d,scan/b,100,,cub-1,200", "d,scan/c,100,,,")
    checkout.add("h100-edges-cub-1.csv", "e,bounds_scan/d,100,,cub-1,50", "e,scan/a,100,,cub-1,400")
    checkout.make()
    [row] = checkout.table("README.md", "headline").splitlines()[2:]
    assert row.endswith("(docs/scan_performance.md) | CUB | 4.00 | 2.00 | **0.50** | 1 of 3 | `bounds_scan/d` |")
    assert "- `bounds_scan/d`: 0.50" in checkout.table("docs/scan_performance.md", "losses")


def test_the_families_hold_every_case_that_is_timed_against_another_library() -> None:
    results = Results(ROOT / "bench/results")

    def raced(cases: Iterable[Case]) -> set[tuple[str, Run]]:
        others = ("cub", "cg", "cusparse", "torch")
        return {(case.name, run) for case in cases for run in case.runs if run.peer.startswith(others)}

    files = [file.name for file in results.folder.glob("h100-*.csv") if not file.stem.endswith("counts")]
    recorded = raced(case for file in files for case in results.timed(file))
    assert recorded
    assert raced(case for family in families.against_other_libraries(results) for case in family.cases) == recorded


def test_draws_a_dot_for_each_case_with_a_peer(checkout: Checkout) -> None:
    checkout.add("h100-sort-cub-1.csv", "s,keys/a,100,,cub-1,50", "s,keys/b,100,,cub-1,100", "s,keys/c,100,,cub-1,200")
    checkout.add("h100-sort-torch.csv", "s,argsort/a,100,,,")
    checkout.make()
    chart = ElementTree.fromstring(checkout.read("docs/images/sort.svg"))
    dots = chart.findall("{*}circle")
    assert [dot.get("fill") for dot in dots] == [ORANGE, BLUE, BLUE]
    half, same, double = (float(dot.attrib["cx"]) for dot in dots)
    assert 0 < same - half == pytest.approx(double - same, abs=0.2)
    assert {"keys", "0.50", "2.00"} <= set(chart.itertext())


def test_shows_every_row_of_every_file(checkout: Checkout) -> None:
    suites = [
        f"{gpu}-{suite}-cub-1" for gpu in ("h100", "h200") for suite in ("segmented", "device", "group", "arrange")
    ]
    files = suites + [f"h100-{name}" for name in ("c", "python", "numba-cuda", "numba-cuda-mlir", "rust")]
    files += [f"h100-{suite}-{peer}" for suite in ("sort", "top_k") for peer in ("cub-1", "torch")]
    for file in files:
        checkout.add(f"{file}.csv", f"s,{file}/floor,2,1,,", f"s,{file}/peer,2,,torch-2.9+cu130,3")
    checkout.make()
    pages = "".join(page.read_text(encoding="utf-8") for page in checkout.root.glob("docs/**/*performance.md"))
    for file in files:
        assert pages.count(f"| `{file}/floor` |") == pages.count(f"| `{file}/peer` |") == 1


def test_holds_the_workspace_of_a_sort_against_its_allowance(checkout: Checkout) -> None:
    checkout.add("h100-sort-cub-1.csv", "sort,pairs/u32/2^28,200,50,cub-1,300", "sort,keys/u32/2^12,8,,cub-1,6")
    row = "sort,pairs/u32/2^28,workspace_bytes,1000,cub-1 + 10%,1250"
    checkout.add("resources.csv", row, header="suite,case,quantity,ours,against,theirs")
    checkout.make()
    assert "| `pairs/u32/2^28` | 200 | 25% | 1.50 | 1,000 | 80% |" in checkout.table(SORTS, "pairs")
    assert "| `keys/u32/2^12` | 8.0 | **0.75** |" in checkout.table(SORTS, "keys")
    assert "slower in 1 of the 2 cases" in checkout.table(SORTS, "losses")


def test_shows_a_workspace_with_no_allowance_beside_the_peers(checkout: Checkout) -> None:
    checkout.add("h100-sort-cub-1.csv", "sort,merge/u32/2^28,200,50,cub-1,300")
    row = "sort,merge/u32/2^28,workspace_bytes,1000,cub-1,2000"
    checkout.add("resources.csv", row, header="suite,case,quantity,ours,against,theirs")
    checkout.make()
    table = checkout.table(SORTS, "merging")
    assert "| 1,000 | 50% |" in table
    assert "Of the peer's" in table
    assert "allowance" not in table


def test_gives_a_collective_its_time_a_call_and_its_resources(checkout: Checkout) -> None:
    header = "suite,case,quantity,ours,against,theirs"
    rows = ["group,a,registers,10,cub-1,12", "group,a,shared_bytes,1040,cub-1,0", "arrange,b,registers,7,cub-1,8"]
    checkout.add("resources.csv", *rows, header, "group,a,registers,10,cub-2,99", header=header)
    checkout.add("h100-group-cub-1.csv", "group,a,400,,cub-1,600", "group,grid_sum,400,,cg,400")
    checkout.make()
    assert "| `a` | 200 | 1.50 | 10 / 12 | 1,040 / 0 |" in checkout.table(COLLECTIVES, "in-registers")
    assert "| `grid_sum` | 800 | 1.00 |" in checkout.table(COLLECTIVES, "in-registers")
    assert checkout.table(COLLECTIVES, "rearranging").startswith("Times are not measured.")


def test_check_names_stale_files_and_writes_nothing(checkout: Checkout) -> None:
    checkout.make()
    assert checkout.run("--check") == (0, "")
    checkout.add("h100-arrange-cub-1.csv", "arrange,a,2,,cub-1,1")
    status, errors = checkout.run("--check")
    assert status == 1
    assert f"{COLLECTIVES}: it is stale" in errors
    assert "collectives.svg: it is stale" in errors
    assert checkout.table(COLLECTIVES, "rearranging") == "Not measured."


@pytest.mark.parametrize("row", ["c,a,fast,,,", "c,a,0,,,", "c,a,nan,,,", "== bench"])
def test_refuses_a_bad_row(checkout: Checkout, row: str) -> None:
    checkout.add("h100-c.csv", row)
    status, errors = checkout.run()
    assert status == 1
    assert "h100-c.csv:2: " in errors


@pytest.mark.parametrize("marker", ["<!-- table losses -->", "<!-- end -->"])
def test_refuses_a_page_that_lost_a_marker(checkout: Checkout, marker: str) -> None:
    (checkout.root / SEGMENTED).write_text(checkout.read(SEGMENTED).replace(marker, "", 1), encoding="utf-8")
    status, errors = checkout.run()
    assert status == 1
    assert f"{SEGMENTED}: " in errors


def test_draws_the_sweep_and_ranks_its_random_cases(checkout: Checkout) -> None:
    checkout.add("h100-sweep-torch.csv", "sweep,sum/u8/rows_2,200,150,torch-2,100", "sweep,scan/u8/columns_3,200,50,,")
    checkout.add("h100-random-torch.csv", "s,fast,100,20,torch-2,300", "s,slow,100,90,torch-2,50")
    checkout.make()
    assert {"sum/u8", "75%", "scan/u8", "25%"} <= set(
        ElementTree.fromstring(checkout.read("docs/images/sweep.svg")).itertext()
    )
    page = "docs/sweep_performance.md"
    assert checkout.table(page, "speed-ups").endswith("| `sum/u8` | **0.50** |")
    by_speedup, by_share = checkout.table(page, "least-speed-ups"), checkout.table(page, "least-shares")
    assert by_speedup.index("slow") < by_speedup.index("fast")
    assert by_share.index("fast") < by_share.index("slow")


def test_models_many_gpus_from_counts_and_times(checkout: Checkout) -> None:
    page = "docs/sharded_performance.md"
    counts = {"exchanges": 2, "gathered_bytes": 50000, "reduced_bytes": 200000, "sent_bytes": 350000}
    rows = [f"s,8/2^16/reduce,{quantity},{figure},items,1" for quantity, figure in counts.items()]
    checkout.add("sharded-counts.csv", *rows, header="suite,case,quantity,ours,against,theirs")
    checkout.make()
    assert checkout.table(page, "times") == "Not measured."
    assert "own work is not measured" in checkout.table(page, "model")
    assert "| 2 | 600,000 | not counted |" in checkout.table(page, "counts")

    checkout.add("h100-sharded.csv", "s,1/reduce,106,,plain,100", "s,8/reduce,110,,,")
    checkout.make()
    assert "| `reduce` | 100 | 106 | **1.060** | 110 |" in checkout.table(page, "times")
    # Two latencies of 15 µs, and 1 µs for each kind of exchange.
    assert "| `reduce` | 33.0 | 143 | not counted |" in checkout.table(page, "model")
