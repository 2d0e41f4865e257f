"""Runs one call on one rank, so that an error before its first exchange reaches the others."""

from typing import Any

import torch

from .._options import UNLESS_CAPTURED
from ._dtensors import Spread, is_dtensor
from ._entry import Collective
from ._ranks import Ranks

# These may hold two tensors.
_PAIRS = ("out", "range")


def call(collective: Collective, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    run = torch.compiler.disable(_call) if torch.compiler.is_dynamo_compiling() else _call
    return run(collective, arguments, keywords)


def _call(collective: Collective, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    parameters = collective.signature.parameters
    given = dict(zip(parameters, arguments, strict=False)) | keywords
    first_name = next(iter(parameters))
    first = given.get(first_name)
    spread = Spread(first, collective.keeps_shards) if is_dtensor(first) else None
    ranks = Ranks(spread.group if spread else given.get("group"), first)
    try:
        if "check" in parameters:
            ranks.set_check(given.get("check", UNLESS_CAPTURED))
        collective.signature.bind(*arguments, **keywords)
        if spread:
            spread.require_order(first_name, given.get("group"))
        local = {name: _local(name, value, spread) for name, value in given.items()}
        result = collective.body(**local | {"group": ranks})
    except Exception as cause:
        ranks.withdraw(cause)
        raise
    return spread.results(result, given.get("out")) if spread else result


def _local(name: str, value: Any, spread: Spread | None) -> Any:
    if name in _PAIRS and isinstance(value, tuple | list):
        return tuple(_local(name, each, spread) for each in value)
    if not isinstance(value, torch.Tensor):
        return value
    if value.requires_grad and torch.is_grad_enabled():
        raise ValueError(f"{name} requires grad, but cohort.distributed has no gradients; pass a detached tensor")
    if is_dtensor(value):
        if spread is None:
            raise TypeError(f"{name} is a DTensor, but the first argument is not")
        value = spread.local(name, value)
    # PyTorch's functional collectives give such a tensor, which has no memory until it is waited for.
    return value.wait() if type(value).__name__ == "AsyncCollectiveTensor" else value
