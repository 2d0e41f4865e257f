"""Compiles libcohort's plans, and keeps them."""

import os
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from ._options import Operator, Policy, whole_number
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


def _function(role: str, function: Function, gpu: int | None, arch: int) -> "_native.Function":
    from . import _native

    if isinstance(function.op, str):
        return role, function.op, None, None
    if isinstance(function.op, Operator):
        return role, function.op.name, function.op.source.encode(), None
    try:
        arch = arch or _native.arch_of(gpu or 0)
    except RuntimeError as cause:
        raise RuntimeError(
            f"an operator written in Python needs a GPU; without one, write it as a cohort.Operator ({cause})"
        ) from None
    from .coop._operators import compile_operator

    name, lto_ir = compile_operator(function.op, function.dtype, arch, function.result)
    return role, name, None, lto_ir


class _Kind(NamedTuple):
    """Calls that differ only in their rows and in the values of their scalars are of one kind, and share a plan."""

    algorithm: str
    inputs: Typed
    outputs: Typed
    scalars: Typed
    functions: tuple[tuple[str, Function], ...]
    options: tuple[tuple[str, int | Type], ...]
    tuning: Policy | str | None
    gpu: int | None

    def signature(self, arch: int = 0) -> "_native.Signature":
        """Python's functions are compiled for `arch`, or with 0 for the GPU."""
        # cohort.coop works from a checkout, where there is no native module.
        from . import _native

        return _native.Signature(
            self.algorithm,
            inputs=[_operand(*each) for each in self.inputs],
            outputs=[_operand(*each) for each in self.outputs],
            scalars=[_operand(*each) for each in self.scalars],
            functions=[_function(*each, self.gpu, arch) for each in self.functions],
            options=[(name, int(each) if isinstance(each, int) else BUILT_IN[each]) for name, each in self.options],
            policy=settings_of(self.tuning) if isinstance(self.tuning, Policy) else [],
            tuning=self.tuning if isinstance(self.tuning, str) else None,
            gpu=self.gpu,
        )


_MOST_PLANS = 1024
_recent: deque[_Kind] = deque(maxlen=_MOST_PLANS)


@lru_cache(maxsize=_MOST_PLANS)
def _compile(kind: _Kind) -> "_native.Plan":
    from . import _native

    plan = _native.Plan(kind.signature())
    _recent.append(kind)
    return plan


def plan_for(call: Call, tuning: Policy | str | None, gpu: int | None) -> "_native.Plan":
    kind = _Kind(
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
    return _compile(kind)


def fill_cache(*, arch: int | None = None) -> None:
    """Compiles all kernels of the calls that this process has made, for any number of rows, and keeps them on disk.

    They are for the devices that those calls ran on. With an `arch` such as 90, they are instead for GPUs of that
    architecture, of which none need be present. Only the 1,024 newest kinds of call count.
    """
    number = 0 if arch is None else whole_number("arch", arch, 75, 299)
    signatures = [kind.signature(number) for kind in _recent.copy()]
    if not signatures:
        raise RuntimeError("there is nothing to fill the cache with: first make your calls once, on small arrays")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = [pool.submit(each.fill_cache, number) for each in signatures]
    for job in jobs:
        job.result()
