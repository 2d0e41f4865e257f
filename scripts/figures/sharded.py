"""The tables of docs/sharded_performance.md, and its model of the time on many GPUs."""

import math
from dataclasses import dataclass

from . import wording
from .markdown import NOT_MEASURED, cell, grid
from .results import RESOURCE_COLUMNS, Case, Results, Run, parse_resource, read_rows

TIMES = "h100-sharded.csv"
BAR = 1.05
SMALL, LARGE, MODELLED = 12, 16, 28  # the logarithms of a shard's items


@dataclass(frozen=True)
class Link:
    latency_us: float  # of an exchange
    gigabytes_a_second: float  # into and out of each GPU


LINKS = {8: Link(15, 350), 512: Link(150, 40)}


@dataclass(frozen=True)
class Traffic:
    exchanges: float
    gathered_bytes: float
    reduced_bytes: float
    sent_bytes: float

    @property
    def all_bytes(self) -> float:
        return self.gathered_bytes + self.reduced_bytes + self.sent_bytes

    def link_us(self, ranks: int) -> float:
        """As a ring moves them."""
        moved = (ranks - 1) * (self.gathered_bytes + 2 * self.reduced_bytes / ranks) + self.sent_bytes
        return self.exchanges * LINKS[ranks].latency_us + moved / LINKS[ranks].gigabytes_a_second / 1000

    def of_larger_sort(self, ranks: int) -> "Traffic":
        """The items that move grow with the shard, and the search's rounds with the logarithm of all items."""
        rounds = (MODELLED + math.log2(ranks)) / (LARGE + math.log2(ranks))
        sent_bytes = self.sent_bytes * (1 << MODELLED - LARGE)
        return Traffic(rounds * self.exchanges, rounds * self.gathered_bytes, rounds * self.reduced_bytes, sent_bytes)


# By the call, the number of ranks and the logarithm of a shard's items.
Counts = dict[tuple[str, int, int], Traffic]


def read_counts(results: Results) -> Counts:
    figures: dict[tuple[str, int, int], dict[str, int]] = {}
    for file in sorted(results.folder.glob("*sharded-counts.csv"), reverse=True):
        for _, name, (quantity, resource) in read_rows(file, RESOURCE_COLUMNS, parse_resource):
            ranks, size, call = name.split("/", 2)
            figures.setdefault((call, int(ranks), int(size.removeprefix("2^"))), {})[quantity] = resource.ours
    return {key: Traffic(**found) for key, found in figures.items() if len(found) == 4}


def calls_in(counts: Counts) -> list[str]:
    return [*dict.fromkeys(call for call, _, _ in counts)]


def times_table(results: Results) -> str:
    cases = {case.name: case for case in results.timed(TIMES)}
    rows = []
    for call in dict.fromkeys(name.partition("/")[2] for name in cases):
        alone = cases.get(f"1/{call}")
        ratio = 1 / alone.speedup if alone and alone.speedup else None
        rows.append(
            [
                f"`{call}`",
                cell(alone.runs[0].peer_us if alone else None, wording.duration),
                cell(alone.us if alone else None, wording.duration),
                cell(ratio, lambda times: f"**{times:.3f}**" if times > BAR else f"{times:.3f}"),
                *(cell(case.us, wording.duration) if (case := cases.get(f"{n}/{call}")) else "" for n in LINKS),
            ]
        )
    header = ["Call", "Plain, µs", "One rank, µs", "Ratio", *(f"A middle rank of {n}, µs" for n in LINKS)]
    return grid(header, rows) if rows else NOT_MEASURED


def beside_plain_calls(results: Results) -> dict[str, list[Case]]:
    """For each call, a rank's own work with each number of ranks, held against the plain call."""
    cases = results.timed(TIMES)
    plain_us = {case.name.removeprefix("1/"): case.runs[0].peer_us for case in cases if case.name.startswith("1/")}
    calls: dict[str, list[Case]] = {}
    for case in cases:
        call = case.name.partition("/")[2]
        runs = [Run(run.ours_us, None, "plain", plain_us.get(call)) for run in case.runs]
        calls.setdefault(call, []).append(Case(case.name, runs))
    return calls


def counts_table(counts: Counts) -> str:
    def both_sizes(call: str, ranks: int, figure: str) -> str:
        found = [counts.get((call, ranks, size)) for size in (SMALL, LARGE)]
        return " / ".join(f"{getattr(each, figure):,}" for each in found if each) or "not counted"

    columns = [(ranks, figure) for ranks in (2, *LINKS) for figure in ("exchanges", "all_bytes")]
    header = [f"{ranks} ranks: exchanges" if figure == "exchanges" else "Bytes" for ranks, figure in columns]
    rows = [[f"`{call}`", *(both_sizes(call, *column) for column in columns)] for call in calls_in(counts)]
    return grid(["Call", *header], rows) if rows else NOT_MEASURED


def model_table(results: Results, counts: Counts) -> str:
    times = {case.name: case.us for case in results.timed(TIMES)}

    def modelled(call: str, ranks: int) -> list[str]:
        traffic, own_us = counts.get((call, ranks, LARGE)), times.get(f"{ranks}/{call}")
        if traffic is None:
            return ["not counted", ""]
        if call.startswith("sort"):
            traffic, own_us = traffic.of_larger_sort(ranks), 2 * (times.get(f"1/{call}") or 0)
        link_us = traffic.link_us(ranks)
        return [wording.duration(link_us), wording.duration(own_us + link_us) if own_us else ""]

    header = [title for ranks in LINKS for title in (f"{ranks} GPUs: on the links, µs", "In all, µs")]
    rows = [[f"`{call}`", *(text for ranks in LINKS for text in modelled(call, ranks))] for call in calls_in(counts)]
    if not rows:
        return NOT_MEASURED
    lacks = "" if times else "A rank's own work is not measured, so this has only the time on the links.\n\n"
    return lacks + grid(["Call, by the model", *header], rows)


def links_table() -> str:
    rows = [[str(ranks), f"{link.latency_us:g}", f"{link.gigabytes_a_second:g}"] for ranks, link in LINKS.items()]
    return grid(["GPUs", "Assumed µs for each exchange", "Assumed GB/s for each GPU, each way"], rows)


def page(results: Results) -> dict[str, str]:
    counts = read_counts(results)
    return {
        "times": times_table(results),
        "counts": counts_table(counts),
        "links": links_table(),
        "model": model_table(results, counts),
    }
