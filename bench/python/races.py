"""What the benchmarks of whole functions share: a case beside PyTorch's, its check, and its CSV row."""

import argparse
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import torch
from timing import gpu_us, record


class Race(NamedTuple):
    inputs: tuple[Any, ...]
    ours: Callable[..., Any]
    theirs: Callable[..., Any]
    exact: Callable[..., Any] | None = None  # where the peer breaks ties in no fixed way
    timer: Callable[[Callable[[], object]], float] = gpu_us


Cases = Iterator[tuple[str, Callable[[], Race]]]


def normal(*shape: int) -> Any:
    return torch.randn(shape, device="cuda")


def below(limit: int, *shape: int) -> Any:
    return torch.randint(limit, shape, device="cuda")


def any_int64(*shape: int) -> Any:
    return torch.empty(shape, dtype=torch.int64, device="cuda").random_(-(2**63), None)


def size_name(power_of_two: int) -> str:
    return f"2^{power_of_two.bit_length() - 1}"


def _tensors_in(result: Any) -> list[Any]:
    return [each for each in result if torch.is_tensor(each)] if isinstance(result, tuple) else [result]


def _run(suite: str, case: str, race: Race, us_per_byte: Callable[[], float]) -> None:
    results, expected = (_tensors_in(side(*race.inputs)) for side in (race.ours, race.exact or race.theirs))
    if not all(torch.equal(*pair) for pair in zip(results, expected, strict=True)):
        raise SystemExit(f"{case}: the results differ")
    moved_bytes = sum(each.nbytes for each in _tensors_in(race.inputs) + results)
    del results, expected
    floor_us = moved_bytes * us_per_byte() if race.timer is gpu_us else None
    ours_us, peer_us = (race.timer(partial(side, *race.inputs)) for side in (race.ours, race.theirs))
    record(case, ours_us, f"torch-{torch.__version__}", peer_us, suite, floor_us)


def main(description: str | None, suites: Mapping[str, tuple[Callable[[], Cases], Callable[[], float]]]) -> None:
    """Each suite comes with the speed of its floor. The command line names one, unless there is no choice."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("suite", choices=suites, nargs="?" if len(suites) == 1 else None, default=next(iter(suites)))
    parser.add_argument("--filter", type=re.compile, default="", help="a regular expression for the cases' names")
    arguments = parser.parse_args()

    cases, us_per_byte = suites[arguments.suite]
    print("suite,case,ours_us,floor_us,peer,peer_us")
    for case, pose in cases():
        if arguments.filter.search(case):
            torch.manual_seed(1)
            _run(arguments.suite, case, pose(), us_per_byte)
