"""Builds libcohort's plans, and keeps them."""

import os
from enum import IntEnum
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ._options import CPP_OPERATORS, Op, Operator, Policy, Tune, numbers_of
from ._types import BUILT_IN, CUSTOM, Type, alignment_of, numbers_in

if TYPE_CHECKING:
    from ._native import Plan

# These follow the enumerations of cohort.h.
Algorithm = IntEnum("Algorithm", "REDUCE ARGMIN ARGMAX INCLUSIVE_SCAN EXCLUSIVE_SCAN HISTOGRAM", start=0)
Segments = IntEnum("Segments", "NONE OFFSETS FIXED_SIZE BOUNDS", start=0)
Bins = IntEnum("Bins", "INDICES EVEN EDGES STEPS", start=0)
OPERATORS = {name: code for code, name in enumerate([*CPP_OPERATORS, "mean"])}
SOURCE, LTO_IR = 8, 9


def read_tuning(tune: Tune) -> Policy | str | None:
    """A policy as it is, or a tuning file's text."""
    if tune is None or isinstance(tune, Policy):
        return tune
    if not isinstance(tune, str | os.PathLike):
        raise TypeError(f"tune must be a cohort.Policy or the path of a tuning file, not {type(tune).__name__}")
    return Path(tune).read_text(encoding="utf-8-sig")


def _operator_code(op: Op, accumulator: Type, gpu: int | None) -> tuple[int, str | None, bytes | None]:
    from . import _native

    if isinstance(op, str):
        return OPERATORS[op], None, None
    if isinstance(op, Operator):
        return SOURCE, op.name, op.source.encode()
    try:
        arch = _native.arch_of(gpu or 0)
    except RuntimeError as cause:
        raise RuntimeError(
            f"an operator written in Python needs a GPU; without one, write it as a cohort.Operator ({cause})"
        ) from None
    from .coop._operators import compile_operator

    return LTO_IR, *compile_operator(op, accumulator, arch)


def _field_codes(record: Type) -> tuple[int, ...]:
    """None at all, unless every field is a number."""
    codes = tuple(BUILT_IN.get(dtype, CUSTOM) for dtype in numbers_in(record))
    return () if CUSTOM in codes else codes


@lru_cache(maxsize=1024)
def plan_for(
    algorithm: Algorithm,
    segments: Segments,
    bins: Bins,
    types: tuple[Type, Type, Type | None, Type | None, Type | None, Type | None],
    op: Op,
    columns: int,
    reverse: bool,
    reproducible: bool,
    tuning: Policy | str | None,
    gpu: int | None,
) -> "Plan":
    """`types` are those of the input, output, accumulator, offsets, edges and initial value."""
    # cohort.coop works from a checkout, where there is no native module.
    from . import _native

    values, out, accumulator, *_, init = types
    return _native.Plan(
        algorithm,
        segments,
        bins,
        tuple(0 if dtype is None else BUILT_IN.get(dtype, CUSTOM) for dtype in types),
        (values.itemsize, alignment_of(values)) if values.names else (0, 0),
        _field_codes(values) if values.names else (),
        *_operator_code(op, out if accumulator is None else accumulator, gpu),
        columns,
        init is not None,
        reverse,
        reproducible,
        tuning if isinstance(tuning, str) else None,
        numbers_of(tuning if isinstance(tuning, Policy) else Policy()),
        gpu,
    )
