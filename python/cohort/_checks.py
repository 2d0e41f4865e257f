"""Remembers the segments, edges and indices that have passed the default check, while they cannot have changed."""

import weakref
from typing import Any, TypeAlias

from ._operands import Operand
from ._rules.call import Call, Spec

_CHECKED_INPUTS = ("offsets", "begins", "ends", "edges", "indices", "order")

State: TypeAlias = tuple[Any, ...]

_MOST_STATES = 1024
# The references drop a state when one of its arrays dies, since another may then get the same id.
_passed: dict[State, list[weakref.ref[Any]]] = {}


def checked_inputs(call: Call) -> list[Spec]:
    """Those that a check reads. It skips the indices of absent rows."""
    names = (*_CHECKED_INPUTS, "where") if "indices" in call.inputs else _CHECKED_INPUTS
    return [each for name, each in call.inputs.items() if name in names]


def state_of(operands: list[Operand], places: list[int], axis: int | None, has_limit: bool) -> State | None:
    """All that a check of these operands depends on, or None if one of them could change unseen.

    With `has_limit`, they are held against the rows of the first operand.
    """
    shape = operands[0][4]
    state = [None if not has_limit else tuple(shape) if axis is None else shape[axis]]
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
