"""The ranks of one call: what they must have alike, and its launch among them."""

import ctypes
from functools import cache, partial
from typing import Any

import torch

from .. import _native
from .._arrays.library import Watched
from .._arrays.numpy import NumPy
from .._arrays.torch import PyTorch
from .._execute import Rule, launch
from .._operands import Operand, array_of
from .._options import UNLESS_CAPTURED, Check
from .._rules.call import Call
from .._tuning import Tune
from ._exchanges import HOST, Exchanges


@cache
def _sharded(rule: Rule) -> Rule:
    def sharded_rule(**arguments: Any) -> Call:
        call = rule(**arguments)
        return call._replace(algorithm=f"sharded_{call.algorithm}")

    return sharded_rule


def _operands_of(arrays: dict[str, Any]) -> list[Operand]:
    operands: list[Operand] = []
    for name, given in arrays.items():
        library, array = array_of(name, given, operands)
        if not isinstance(library, PyTorch | NumPy):
            raise TypeError(f"{name} is from {library.name}, but cohort.distributed takes PyTorch's and NumPy's arrays")
        dtype, shape, gpu = library.inspect(name, array, True)
        if name == "keys" and len(shape) != 1:
            raise ValueError(f"over several ranks, keys must have one axis, but has the shape {tuple(shape)}")
        operands.append((name, library, array, dtype, shape, gpu))
    return operands


def _terms_of(operands: list[Operand]) -> str:
    """What libcohort cannot see, in the form of a cohort_communicator's `terms`."""
    first, _, _, dtype, _, gpu = operands[0]
    terms = {f"the dtype of {first}": str(dtype), "the device": "the host" if gpu is None else "a GPU"}
    for name, *_, shape, _ in operands:
        if name == first or shape[1:]:
            terms[f"the trailing shape of {name}"] = str(tuple(shape[1:]))
    return "".join(f"{name}\t{value}\n" for name, value in terms.items())


class Ranks:
    """`first` is the call's first argument, which may be anything."""

    def __init__(self, group: Any, first: Any) -> None:
        is_on_gpu = isinstance(first, torch.Tensor) and first.is_cuda
        self._exchanges = Exchanges(group, first.device if is_on_gpu else HOST)
        self._is_captured = is_on_gpu and torch.cuda.is_current_stream_capturing()
        self._terms = ""
        self.set_check(UNLESS_CAPTURED)

    def set_check(self, check: Check) -> None:
        """It depends on nothing that a rank has seen before, so that all make the same exchanges."""
        self._checks = not self._is_captured if check is UNLESS_CAPTURED else bool(check)
        self._exchanges.agrees = self._checks and not self._is_captured

    def execute(
        self, rule: Rule, arrays: dict[str, Any], out: Any, tune: Tune, size: int | None = None, /, **options: Any
    ) -> Any:
        """As the plain `execute`, for the sharded form of the rule's algorithm."""
        try:
            operands = _operands_of(arrays)
            self._require_backend(operands[0])
            self._terms = _terms_of(operands) if self._checks else ""
            arrays = {name: array for name, _, array, *_ in operands}
            return launch(_sharded(rule), arrays, out, self._checks, tune, options, size, False, True, self)
        except Watched:
            raise ValueError("cohort.distributed cannot be traced or differentiated; pass plain tensors") from None

    def _require_backend(self, first: Operand) -> None:
        name, *_, gpu = first
        if gpu is None and not self._exchanges.takes_host:
            raise ValueError(f"{name} is on the host, but the group has no backend for that; move it to the GPU")
        if self._is_captured and self._exchanges.carrier == HOST and self._exchanges.size > 1:
            raise ValueError("this group exchanges through the host, so the call cannot be captured in a graph")

    def launch(
        self,
        plan: "_native.Plan",
        addresses: list[int],
        counts: list[int],
        scalars: list[bytes],
        first: Operand,
        outputs: list[Any],
    ) -> None:
        _, library, beside, _, _, gpu = first
        stream = 0 if gpu is None else library.stream(gpu)
        exchanges = self._exchanges
        exchanges.copy = partial(_native.copy, gpu, stream)
        for output in outputs:
            if isinstance(output, torch.Tensor):
                exchanges.share(output)
        plan.launch_among(addresses, counts, scalars, stream, self._checks, exchanges, beside, self._terms)

    def withdraw(self, cause: Exception) -> None:
        """Tells the other ranks of an error, if they are still waiting to agree with this one."""
        exchanges = self._exchanges
        if exchanges.agrees and not exchanges.has_begun:
            exchanges.copy = ctypes.memmove
            _native.withdraw(exchanges, f"{type(cause).__name__}: {cause}".encode(errors="replace"))
