"""Times selection, unique and grouping beside PyTorch's, and prints CSV rows. It needs CuPy for the floor."""

from collections.abc import Callable
from functools import partial
from typing import Any

import cohort
import torch
from floors import copy_us_per_byte
from races import Cases, Race, any_int64, below, main, normal, size_name
from timing import host_us

ITEMS = 2**26


def skewed(limit: int, count: int) -> Any:
    """An id's share falls as 1 / (id + 1)."""
    return (limit ** torch.rand(count, device="cuda")).long() - 1


def group_by(ids: Callable[[int, int], Any], groups: int, count: int) -> Race:
    def ours(ids: Any) -> Any:
        found = cohort.group_by(ids, groups)
        return found.order, found.offsets

    def theirs(ids: Any) -> Any:
        return torch.argsort(ids, stable=True), torch.bincount(ids, minlength=groups)

    def exact(ids: Any) -> Any:
        order, lengths = theirs(ids)
        return order, torch.cat([lengths.new_zeros(1), lengths.cumsum(0)])

    return Race((ids(groups, count),), ours, theirs, exact)


def group_cases() -> Cases:
    for groups in (2, 64, 256, 4096, 2**16, 2**20, 2**24):
        limit = str(groups) if groups < 2**16 else size_name(groups)
        for count in (2**16, 2**20, ITEMS) if groups in (64, 2**20) else (ITEMS,):
            yield f"group_by/i64_below_{limit}/{size_name(count)}", partial(group_by, below, groups, count)
    yield "group_by/i64_skewed_below_2^20/2^26", partial(group_by, skewed, 2**20, ITEMS)


KEYS: dict[str, Callable[..., Any]] = {
    "i64_below_2^20": partial(below, 2**20),
    "i64_of_2^20_values": lambda count: below(2**20, count) * 0x1E3779B97F4,
    "i64": any_int64,
    "f32": normal,
}


def unique_with_index(keys: Any) -> Any:
    """PyTorch's unique gives no index."""
    distinct, inverse = torch.unique(keys, return_inverse=True)
    positions = torch.arange(len(keys), device="cuda")
    return distinct, positions.new_empty(len(distinct)).scatter_reduce_(
        0, inverse, positions, "amin", include_self=False
    )


def unique(keys: str, count: int, **flags: bool) -> Race:
    theirs = unique_with_index if "return_index" in flags else partial(torch.unique, **flags)
    return Race((KEYS[keys](count),), partial(cohort.unique, **flags), theirs)


def unique_cases() -> Cases:
    both = {"return_inverse": True, "return_counts": True}
    for keys in KEYS:
        yield f"unique_with_inverse_and_counts/{keys}/2^26", partial(unique, keys, ITEMS, **both)
        yield f"unique_unsorted/{keys}/2^26", partial(unique, keys, ITEMS)
    yield "unique_with_inverse_and_counts/i64_below_2^20/2^20", partial(unique, "i64_below_2^20", 2**20, **both)
    yield "unique_with_index/i64_below_2^20/2^26", partial(unique, "i64_below_2^20", ITEMS, return_index=True)


def mask(percent: int, rows: int, *row: int) -> Race:
    theirs = (lambda values, flags: values[flags]) if row else torch.masked_select
    return Race((normal(rows, *row), below(100, rows) < percent), cohort.select, theirs)


def flatnonzero(percent: int) -> Race:
    return Race((below(100, ITEMS) < percent,), cohort.flatnonzero, lambda flags: flags.nonzero().view(-1))


def reduce_by_key(rows: int, *row: int) -> Race:
    """Runs have 32 rows on average. The values are small and whole, so their sums are exact in any order."""

    def theirs(keys: Any, values: Any) -> Any:
        firsts, lengths = torch.unique_consecutive(keys, return_counts=True)
        return firsts, torch.segment_reduce(values, "sum", lengths=lengths, unsafe=True)

    keys = (below(32, rows) == 0).cumsum(0, dtype=torch.int32)
    return Race((keys, below(9, rows, *row).float()), cohort.reduce_by_key, theirs)


def cases() -> Cases:
    yield from group_cases()
    yield from unique_cases()
    for percent in (1, 50, 99):
        yield f"mask/f32/2^26/{percent}_percent", partial(mask, percent, ITEMS)
        yield f"flatnonzero/bool/2^26/{percent}_percent", partial(flatnonzero, percent)
    yield "mask/f32/2^20/50_percent", partial(mask, 50, 2**20)
    for rows, columns in [(2**24, 3), (2**20, 64), (2**14, 4096)]:
        yield f"mask/f32/{size_name(rows)}x{columns}/50_percent", partial(mask, 50, rows, columns)
    yield "reduce_by_key/f32/2^26/geometric_32", partial(reduce_by_key, ITEMS)
    for rows, columns in [(2**24, 3), (2**20, 64)]:
        yield f"reduce_by_key/f32/{size_name(rows)}x{columns}/geometric_32", partial(reduce_by_key, rows, columns)
    yield "host_time_per_call/mask", lambda: mask(50, 1000)._replace(timer=host_us)


if __name__ == "__main__":
    main(__doc__, {"select": (cases, copy_us_per_byte)})
