"""Runs Numba kernels on the simulator.

numba-cuda compiles a kernel to LLVM IR as for a GPU, but with checks (`checked.py`). `retarget.py` makes that the
host's machine code, in which each of the GPU's own instructions is a call of `instructions.cpp`. `program.py` links
those with the collectives' wrappers.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from inspect import isfunction
from typing import Any, Literal

from ..._options import whole_number
from .._compilers import installed
from .shape import Shape, shape_of

# The settings are the process's, and so is a program's size of shared memory.
_turn = threading.Lock()


@contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)


class SimulatedKernel:
    """Launch it as a kernel: `simulated[blocks, threads](*arguments)`. It compiles once for each set of types."""

    def __init__(self, kernel: Any, variables: dict[str, str]) -> None:
        self._kernel, self._variables = kernel, variables
        self._programs: dict[tuple[Any, ...], Any] = {}

    def __getitem__(self, configuration: tuple[Any, ...]) -> Callable[..., None]:
        shape = shape_of(configuration)
        return lambda *arguments: self._launch(shape, arguments)

    def forall(self, ntasks: int, tpb: int = 0, stream: Any = 0, sharedmem: int = 0) -> Callable[..., None]:
        """As Numba's: a launch of at least `ntasks` threads, in blocks of `tpb`, or of 256 if that is 0."""
        threads = whole_number("tpb", tpb, 0, 1024) or 256
        blocks = -(-whole_number("ntasks", ntasks, 0, 2**63 - 1) // threads)
        return self[blocks, threads, stream, sharedmem] if blocks else lambda *_: None

    def _launch(self, shape: Shape, arguments: tuple[Any, ...]) -> None:
        # These import numba-cuda, which a user of its successor may lack.
        from .arguments import packed, types_of
        from .program import Program

        words, types = packed(arguments), types_of(arguments)
        if types not in self._programs:
            self._programs[types] = Program(self._kernel, types)
        with _turn, _environment(self._variables):
            self._programs[types].launch(shape, words)


def simulate(
    kernel: Any,
    *,
    exited: Literal["report", "excuse", "poison"] | None = None,
    seed: int | None = None,
    timeout: float | None = None,
) -> SimulatedKernel:
    """Gives a kernel that runs on the CPU, on NumPy arrays. `kernel` is from either `cuda.jit`, or a plain function.

    The keywords stand for COHORT_SIM_EXITED, COHORT_SIM_SEED and COHORT_SIM_TIMEOUT, in this kernel's launches.
    A report of the simulator is a RuntimeError, and an exception in the kernel arrives as itself.
    """
    if not find_spec("numba_cuda"):
        raise ImportError("The simulator needs numba-cuda. Run: pip install 'cohort-cuda[numba]'")
    if not isfunction(kernel) and not any(isinstance(kernel, each.dispatcher) for each in installed()):
        raise TypeError(f"kernel must be a function, or a kernel from cuda.jit, not a {type(kernel).__name__}")
    if exited not in (None, "report", "excuse", "poison"):
        raise ValueError(f"exited must be 'report', 'excuse' or 'poison', not {exited!r}")
    if timeout is not None and not timeout > 0:
        raise ValueError(f"timeout must be a positive number of seconds, not {timeout!r}")
    settings = {
        "COHORT_SIM_EXITED": exited,
        "COHORT_SIM_SEED": None if seed is None else whole_number("seed", seed, 0, 2**64 - 1),
        "COHORT_SIM_TIMEOUT": None if timeout is None else float(timeout),
    }
    return SimulatedKernel(kernel, {name: str(value) for name, value in settings.items() if value is not None})
