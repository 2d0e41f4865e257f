"""Compiles libcohort's plans, and keeps them."""

from functools import lru_cache
from typing import TYPE_CHECKING, TypeAlias

from ._options import Operator, Policy
from ._rules.call import Call, Function
from ._tuning import settings_of
from ._types import BUILT_IN, CUSTOM, Type, alignment_of, numbers_in

if TYPE_CHECKING:
    from . import _native

Typed: TypeAlias = tuple[tuple[str, Type], ...]


def _operand(name: str, dtype: Type) -> "_native.Operand":
    if dtype in BUILT_IN:
        return name, BUILT_IN[dtype], 0, 0, []
    fields = [BUILT_IN.get(number, CUSTOM) for number in numbers_in(dtype)]
    return name, CUSTOM, dtype.itemsize, alignment_of(dtype), [] if CUSTOM in fields else fields


def _function(role: str, function: Function, gpu: int | None) -> "_native.Function":
    from . import _native

    if isinstance(function.op, str):
        return role, function.op, None, None
    if isinstance(function.op, Operator):
        return role, function.op.name, function.op.source.encode(), None
    try:
        arch = _native.arch_of(gpu or 0)
    except RuntimeError as cause:
        raise RuntimeError(
            f"an operator written in Python needs a GPU; without one, write it as a cohort.Operator ({cause})"
        ) from None
    from .coop._operators import compile_operator

    name, lto_ir = compile_operator(function.op, function.dtype, arch, function.result)
    return role, name, None, lto_ir


@lru_cache(maxsize=1024)
def _compile(
    algorithm: str,
    inputs: Typed,
    outputs: Typed,
    scalars: Typed,
    functions: tuple[tuple[str, Function], ...],
    options: tuple[tuple[str, int | Type], ...],
    tuning: Policy | str | None,
    gpu: int | None,
) -> "_native.Plan":
    # cohort.coop works from a checkout, where there is no native module.
    from . import _native

    return _native.Plan(
        algorithm,
        inputs=[_operand(*each) for each in inputs],
        outputs=[_operand(*each) for each in outputs],
        scalars=[_operand(*each) for each in scalars],
        functions=[_function(*each, gpu) for each in functions],
        options=[(name, int(value) if isinstance(value, int) else BUILT_IN[value]) for name, value in options],
        policy=settings_of(tuning) if isinstance(tuning, Policy) else [],
        tuning=tuning if isinstance(tuning, str) else None,
        gpu=gpu,
    )


def plan_for(call: Call, tuning: Policy | str | None, gpu: int | None) -> "_native.Plan":
    """Calls that differ only in their rows and in the values of their scalars share a plan."""
    return _compile(
        call.algorithm,
        tuple((name, each.dtype) for name, each in call.inputs.items()),
        tuple((name, each.dtype) for name, each in call.outputs.items()),
        tuple((name, each.dtype) for name, each in call.scalars.items()),
        tuple(call.functions.items()),
        # One column needs no kernels of its own.
        tuple(option for option in call.options.items() if option != ("columns", 1)),
        tuning,
        gpu,
    )
