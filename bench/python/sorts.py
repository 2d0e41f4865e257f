"""Times sorting, searching and top-k beside PyTorch's, and prints CSV rows. It needs CuPy for the floor."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import cohort
import torch
from floors import copy_us_per_byte, read_us_per_byte
from races import Cases, Race, any_int64, below, main, normal, size_name
from timing import host_us

sys.path.append(str(Path(__file__).parents[2] / "python/examples"))
from batch_sampling import sample

VOCABULARY = 131072


KEYS: dict[str, Callable[..., Any]] = {
    "f32": normal,
    "bf16": lambda *shape: normal(*shape).bfloat16(),
    "f32_ascending": lambda *shape: normal(*shape).sort().values,
    "f32_constant": lambda *shape: torch.ones(shape, device="cuda"),
    "f32_masked": lambda *shape: normal(*shape).masked_fill_(below(4096, *shape) > 0, -torch.inf),
    "i64_below_2^20": partial(below, 2**20),
    "i64": any_int64,
}


def argsort(keys: str, *shape: int) -> Race:
    return Race((KEYS[keys](*shape),), cohort.argsort, partial(torch.argsort, stable=True))


def sort(axis: int, *shape: int) -> Race:
    """PyTorch has no sort that goes without indices."""
    return Race((normal(*shape),), partial(cohort.sort, axis=axis), lambda keys: torch.sort(keys, axis).values)


def searchsorted(needles: str, count: int, size: int) -> Race:
    return Race((KEYS["f32_ascending"](size), KEYS[needles](count)), cohort.searchsorted, torch.searchsorted)


def sort_cases() -> Cases:
    for keys, size in [
        ("i64_below_2^20", 2**26),
        ("i64_below_2^20", 2**20),
        ("i64", 2**26),
        ("f32", 2**26),
        ("f32", 2**16),
        ("bf16", 2**26),
    ]:
        yield f"argsort/{keys}/{size_name(size)}", partial(argsort, keys, size)
    for rows, width in [(65536, 256), (64, VOCABULARY)]:
        yield f"argsort/f32/{rows}x{width}", partial(argsort, "f32", rows, width)
    for rows, width in [(2**20, 32), (65536, 256), (16384, 1000), (4096, 4096), (1024, 32768), (64, VOCABULARY)]:
        yield f"sort_last_axis/f32/{rows}x{width}", partial(sort, -1, rows, width)
    yield "sort_first_axis/f32/4096x4096", partial(sort, 0, 4096, 4096)
    for needles, count, size in [
        ("f32", 2**26, 2**24),
        ("f32_ascending", 2**26, 2**24),
        ("f32", 2**26, 2**10),
        ("f32", 2**20, 2**24),
        ("f32", 2**12, 2**24),
    ]:
        name = f"searchsorted/{needles}/{size_name(count)}_in_{size_name(size)}"
        yield name, partial(searchsorted, needles, count, size)
    yield "host_time_per_call/sort", lambda: sort(-1, 1000)._replace(timer=host_us)


def stable_top_k(keys: Any, k: int) -> Any:
    return tuple(each[..., :k] for each in torch.sort(keys, descending=True, stable=True))


def top_k(keys: str, rows: int, width: int, k: int) -> Race:
    return Race((KEYS[keys](rows, width), k), cohort.top_k, torch.topk, stable_top_k)


def sampling(rows: int, k: int) -> Race:
    """Both sides run the example, each with its own top-k."""
    inputs = (normal(rows, VOCABULARY), k, torch.rand(rows, device="cuda"))
    return Race(inputs, *(partial(sample, torch, top_k=each) for each in (cohort.top_k, torch.topk, stable_top_k)))


def top_k_cases() -> Cases:
    for keys, rows, width, k in [
        ("f32", 1, VOCABULARY, 50),
        ("f32", 8, VOCABULARY, 50),
        ("f32", 64, VOCABULARY, 50),
        ("f32", 256, VOCABULARY, 50),
        ("f32", 1024, VOCABULARY, 50),
        ("f32", 1024, 50257, 50),
        ("bf16", 1024, VOCABULARY, 50),
        ("f32", 256, VOCABULARY, 2048),
        ("f32", 16384, 4096, 32),
        ("f32", 65536, 256, 8),
        ("f32", 2**20, 64, 2),
        ("f32_ascending", 1024, VOCABULARY, 50),
        ("f32_constant", 1024, VOCABULARY, 50),
        ("f32_masked", 1024, VOCABULARY, 50),
    ]:
        yield f"{keys}/{rows}x{width}/{k}", partial(top_k, keys, rows, width, k)
    for rows in (1, 64, 1024):
        yield f"sampling/f32/{rows}x{VOCABULARY}/50", partial(sampling, rows, 50)
    yield "host_time_per_call/top_k", lambda: top_k("f32", 4, 250, 8)._replace(timer=host_us)


# A sort's output is as large as its input.
SUITES = {"sort": (sort_cases, copy_us_per_byte), "top_k": (top_k_cases, read_us_per_byte)}


if __name__ == "__main__":
    main(__doc__, SUITES)
