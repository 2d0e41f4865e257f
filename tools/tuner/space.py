"""The policies that a sweep tries."""

import itertools
from collections.abc import Mapping, Sequence

from tuner.schema import Field, Fields

Policy = dict[str, int]

TILE = ("block_threads", "items_per_thread")


def grains(field: Field, default: int, input_bytes: int) -> list[int]:
    """Grains near the default's that are odd numbers of pieces of 16 bytes or of 4 items."""
    piece = min(16 // input_bytes, 4)
    odd = range(piece, min(field.most, default + 8 * piece) + 1, 2 * piece)
    return sorted({default, *sorted(odd, key=lambda items: abs(items - default))[:4]})


def values_to_try(fields: Fields, default: Policy, input_bytes: int) -> dict[str, Sequence[int]]:
    return {
        name: grains(field, default[name], input_bytes) if field.tries_grains else field.tries or [default[name]]
        for name, field in fields.items()
    }


def tiles(start: Policy, values: Mapping[str, Sequence[int]]) -> list[Policy]:
    """`start` with every shape of tile."""
    names = [name for name in TILE if name in values]
    return [
        start | dict(zip(names, tile, strict=True)) for tile in itertools.product(*(values[name] for name in names))
    ]


def neighbours(start: Policy, values: Mapping[str, Sequence[int]]) -> list[Policy]:
    """`start` with each of its other fields changed in turn."""
    return [start | {name: value} for name in values if name not in TILE for value in values[name]]


def combined(start: Policy, faster: Sequence[Policy]) -> Policy:
    """`start` with the changes of all the faster policies. Where two change one field, the earlier counts."""
    return start | {
        name: value for policy in reversed(faster) for name, value in policy.items() if value != start[name]
    }
