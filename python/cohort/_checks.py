"""Remembers the offsets, bounds and edges that have passed the default check, while they cannot have changed."""

import weakref
from typing import Any, TypeAlias

from ._operands import Operand

CHECKED_INPUTS = ("offsets", "begins", "ends", "edges")

State: TypeAlias = tuple[Any, ...]

_MOST_STATES = 1024
# The references drop a state when one of its arrays dies, since another may then get the same id.
_passed: dict[State, list[weakref.ref[Any]]] = {}


def state_of(operands: list[Operand], places: list[int], axis: int | None) -> State | None:
    """All that a check of these operands depends on, or None if one of them could change unseen."""
    first, _, _, _, shape, _ = operands[0]
    state = [None if first == "samples" else tuple(shape) if axis is None else shape[axis]]
    for place in places:
        name, library, array, _, own_shape, _ = operands[place]
        if (version := library.version(array)) is None:
            return None
        state += name, id(array), version, library.address(array), own_shape
    return tuple(state)


def has_passed(state: State | None) -> bool:
    return state in _passed


def note_passed(state: State, arrays: list[Any]) -> None:
    if len(_passed) >= _MOST_STATES:
        _passed.clear()
    forget = _passed.pop  # The module's names may be gone when the last array dies.
    _passed[state] = [weakref.ref(array, lambda _: forget(state, None)) for array in arrays]
