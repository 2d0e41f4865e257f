"""The Numba compilers that are installed."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec

from ._extension import Extension

_ADAPTERS = {"numba_cuda": "._numba_cuda", "numba_cuda_mlir": "._numba_cuda_mlir"}


@cache
def installed() -> list[Extension]:
    """Teaches each of them the collectives."""
    found = [import_module(adapter, __package__).extend() for name, adapter in _ADAPTERS.items() if find_spec(name)]
    if not found:
        raise ImportError("Numba is missing. Run: pip install 'cohort-cuda[numba]', or 'cohort-cuda[numba-mlir]'")
    return found
