"""One adapter for each array library. No library is imported before the caller shows one of its arrays."""

from functools import cache

from .cupy import CuPy
from .jax import Jax
from .library import Library
from .numpy import NumPy
from .torch import PyTorch

_ARRAY_CLASSES: dict[tuple[str, str], type[Library]] = {
    ("numpy", "ndarray"): NumPy,
    ("cupy", "ndarray"): CuPy,
    ("torch", "Tensor"): PyTorch,
    ("jaxlib", "ArrayImpl"): Jax,
    ("jax", "Tracer"): Jax,
}


@cache
def library_of(array_class: type) -> Library | None:
    for base in array_class.__mro__:
        if found := _ARRAY_CLASSES.get((base.__module__.partition(".")[0], base.__name__)):
            return found()
    return None
