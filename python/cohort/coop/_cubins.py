"""Compiles a kernel for a named architecture."""

from typing import Any, NamedTuple

from .._options import whole_number
from ._compilers import installed


class CompiledKernel(NamedTuple):
    cubin: bytes
    name: str  # of the kernel's symbol


def compile_kernel(kernel: Any, *arguments: Any, arch: int) -> CompiledKernel:
    """Compiles and links a `cuda.jit` kernel, by its own compiler and with its options. It needs no GPU or driver.

    Each argument is a value like the one that a launch would pass, or a Numba type. `arch` is 90 for sm_90.
    """
    extension = next((each for each in installed() if isinstance(kernel, each.dispatcher)), None)
    if extension is None or kernel.targetoptions.get("device"):
        given = "a device function" if extension else f"a {type(kernel).__name__}"
        raise TypeError(f"kernel must be a kernel from cuda.jit, not {given}")
    with extension.device(whole_number("arch", arch, 75, 999)):
        types = tuple(each if isinstance(each, extension.types.Type) else extension.typeof(each) for each in arguments)
        return CompiledKernel(*extension.cubin(extension.copy_of(kernel), types))
