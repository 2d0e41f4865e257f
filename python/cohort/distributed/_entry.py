"""What every distributed function starts with. Its body gets a `Ranks` as its `group`, and no DTensor."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, cast

from .._entry import Function


@dataclass(frozen=True)
class Collective:
    body: Callable[..., Any]
    signature: inspect.Signature
    keeps_shards: bool  # or else every rank gets all of the result


def _entry_to(function: Function, keeps_shards: bool) -> Function:
    collective = Collective(function, inspect.signature(function), keeps_shards)

    # It takes any arguments, since the other ranks must hear of wrong ones.
    @wraps(function)
    def entry(*arguments: Any, **keywords: Any) -> Any:
        from ._calls import call  # That imports PyTorch.

        return call(collective, arguments, keywords)

    return cast(Function, entry)


def reaches_all(function: Function) -> Function:
    return _entry_to(function, False)


def keeps_shards(function: Function) -> Function:
    return _entry_to(function, True)
