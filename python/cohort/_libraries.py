"""What Cohort needs from each array library. None is imported before the caller shows one of its arrays."""

import importlib
from abc import ABC, abstractmethod
from functools import cache
from typing import Any

import numpy as np

from ._types import BFLOAT16, BUILT_IN, UINT8, Type, alignment_of, supported

Shape = tuple[int, ...]


class Library(ABC):
    name: str
    waits = False  # whether a call must finish before its result is handed over

    @abstractmethod
    def inspect(self, name: str, array: Any) -> tuple[Type, int | None]:
        """The array's type, and its GPU or None. Raises if Cohort cannot use the array."""

    @abstractmethod
    def packed(self, array: Any) -> Any:
        """The array itself if it is row-major and aligned, and else a copy that is, of any shape for an input."""

    @abstractmethod
    def export(self, array: Any) -> object:
        """A packed array as the native module takes it: a DLPack capsule, or an object that gives one."""

    @abstractmethod
    def new(self, beside: Any, shape: Shape, dtype: Type, zeroed: bool) -> Any:
        """A packed array on the device of `beside`."""

    @abstractmethod
    def upload(self, beside: Any, array: np.ndarray[Any, Any]) -> Any:
        """A NumPy array's items on the GPU of `beside`."""

    def allocate(self, beside: Any, size: int) -> tuple[object, int]:
        """Bytes on the GPU of `beside`: their owner, and their address.

        The owner is dropped once the work is on the current stream, or has finished if calls wait.
        """
        raise NotImplementedError

    def assign(self, out: Any, source: Any) -> None:
        out[...] = source

    def stream(self, gpu: int) -> int:
        return 0

    def default_type(self, dtype: Type) -> Type:
        """The result's type where NumPy's would be `dtype`."""
        return dtype

    def prepare_to_write(self, out: Any) -> None:  # noqa: B027
        """Raises if the caller's array cannot take a result."""


class NumPy(Library):
    name = "NumPy"

    def inspect(self, name: str, array: Any) -> tuple[Type, int | None]:
        if type(array) is not np.ndarray and isinstance(array, np.ma.MaskedArray):
            raise TypeError(f"{name} is a masked array, whose mask Cohort would ignore")
        return supported(name, array.dtype), None

    def packed(self, array: Any) -> Any:
        dtype = supported("an array", array.dtype)
        array = np.require(array, dtype, ["C", "A"])
        return array.copy() if dtype.names and array.ctypes.data % alignment_of(dtype) else array

    def export(self, array: Any) -> object:
        # DLPack has no records, and NumPy does not export bfloat16.
        plain = "uint8" if array.dtype.names else "uint16" if array.dtype == BFLOAT16 else None
        return array if plain is None else array.reshape(-1).view(plain)

    def new(self, beside: Any, shape: Shape, dtype: Type, zeroed: bool) -> Any:
        return (np.zeros if zeroed else np.empty)(shape, dtype)

    def upload(self, beside: Any, array: np.ndarray[Any, Any]) -> Any:
        return array

    def prepare_to_write(self, out: Any) -> None:
        if not out.flags.writeable:
            raise ValueError("out is read-only")


class CuPy(NumPy):
    name = "CuPy"

    def __init__(self) -> None:
        self.cupy = importlib.import_module("cupy")
        self.captured: list[object] = []

    def inspect(self, name: str, array: Any) -> tuple[Type, int | None]:
        return supported(name, array.dtype), array.device.id

    def packed(self, array: Any) -> Any:
        if array.flags.c_contiguous:
            return array
        with array.device:
            return array.copy("C")

    def export(self, array: Any) -> object:
        plain: Any = super().export(array)
        return plain.__dlpack__(stream=-1)

    def new(self, beside: Any, shape: Shape, dtype: Type, zeroed: bool) -> Any:
        with beside.device:
            return (self.cupy.zeros if zeroed else self.cupy.empty)(shape, dtype)

    def upload(self, beside: Any, array: np.ndarray[Any, Any]) -> Any:
        with beside.device:
            return self.cupy.asarray(array)

    def allocate(self, beside: Any, size: int) -> tuple[object, int]:
        with beside.device:
            memory = self.cupy.cuda.alloc(size)
            stream = self.cupy.cuda.get_current_stream()
            # CuPy's pool knows nothing of graphs, and would hand out memory that each replay overwrites.
            if stream.ptr != 0 and stream.is_capturing():
                self.captured.append(memory)
        return memory, memory.ptr

    def assign(self, out: Any, source: Any) -> None:
        with out.device:
            out[...] = source

    def stream(self, gpu: int) -> int:
        return int(self.cupy.cuda.get_current_stream(gpu).ptr)

    def prepare_to_write(self, out: Any) -> None:
        pass


class PyTorch(Library):
    name = "PyTorch"

    def __init__(self) -> None:
        self.torch = importlib.import_module("torch")
        self.theirs = {dtype: getattr(self.torch, dtype.name) for dtype in BUILT_IN}
        self.ours = {theirs: dtype for dtype, theirs in self.theirs.items()}
        self.to_dlpack = self.torch.utils.dlpack.to_dlpack

    def inspect(self, name: str, array: Any) -> tuple[Type, int | None]:
        if array.requires_grad:
            raise ValueError(f"{name} requires gradients, which Cohort does not compute; pass {name}.detach()")
        if array.layout is not self.torch.strided or array.is_nested:
            raise TypeError(f"{name} is a sparse or nested tensor; pass its values and offsets")
        dtype = self.ours.get(array.dtype)
        if dtype is None:
            raise TypeError(f"{name} has the type {array.dtype}, which Cohort does not take")
        if array.is_cuda:
            return dtype, array.get_device()
        if not array.is_cpu:
            raise ValueError(f"{name} is on the device '{array.device}', but Cohort takes 'cuda' or 'cpu'")
        return dtype, None

    def packed(self, array: Any) -> Any:
        if array.is_contiguous() and not array.is_neg() and not array.is_conj():
            return array
        return array.resolve_conj().resolve_neg().contiguous()

    def export(self, array: Any) -> object:
        return self.to_dlpack(array)

    def new(self, beside: Any, shape: Shape, dtype: Type, zeroed: bool) -> Any:
        return (beside.new_zeros if zeroed else beside.new_empty)(shape, dtype=self.theirs[dtype])

    def upload(self, beside: Any, array: np.ndarray[Any, Any]) -> Any:
        return self.torch.tensor(array, device=beside.device)

    def allocate(self, beside: Any, size: int) -> tuple[object, int]:
        memory = beside.new_empty(size, dtype=self.torch.uint8)
        return memory, memory.data_ptr()

    def stream(self, gpu: int) -> int:
        # Triton and torch.compile ask this way too. torch.cuda.current_stream takes 2 µs to build an object.
        return int(self.torch._C._cuda_getCurrentRawStream(gpu))

    def prepare_to_write(self, out: Any) -> None:
        # Autograd then knows that the tensor has changed, if it saved it for a backward pass.
        self.torch.autograd.graph.increment_version(out)


class Jax(Library):
    """JAX does not show its streams, so a call waits for its inputs, fills a new array, and waits for that.

    Inside `jax.jit`, even operations on arrays that are known would be traced, so each asks to be evaluated at once.
    """

    name = "JAX"
    waits = True

    def __init__(self) -> None:
        self.jax = importlib.import_module("jax")

    def inspect(self, name: str, array: Any) -> tuple[Type, int | None]:
        if isinstance(array, self.jax.core.Tracer):
            raise TypeError(f"{name} is being traced, but Cohort takes no argument of jax.jit, grad or vmap")
        if not isinstance(array.dtype, np.dtype):
            raise TypeError(f"{name} has the type {array.dtype}, which Cohort does not take")
        device, *others = array.devices()
        if others or device.platform not in ("cpu", "gpu"):
            raise ValueError(f"{name} must lie on one GPU or on the CPU, not on {array.devices()}")
        return supported(name, array.dtype), device.local_hardware_id if device.platform == "gpu" else None

    def packed(self, array: Any) -> Any:
        from . import _native

        if array.ndim < 2 or _native.is_row_major(self.export(array)):
            return array
        # An array of one axis has only one layout.
        with self.jax.ensure_compile_time_eval():
            return array.reshape(-1)

    def export(self, array: Any) -> object:
        return array.block_until_ready().__dlpack__()

    def new(self, beside: Any, shape: Shape, dtype: Type, zeroed: bool) -> Any:
        if self.default_type(dtype) != dtype:
            raise TypeError(f"JAX has no {dtype} unless jax_enable_x64 is set")
        # A copy is sure to have a buffer of its own, which a constant of one item is not.
        with self.jax.ensure_compile_time_eval():
            zeros = self.jax.numpy.zeros(shape, dtype, device=next(iter(beside.devices())))
            return zeros if shape else zeros.copy()

    def upload(self, beside: Any, array: np.ndarray[Any, Any]) -> Any:
        with self.jax.ensure_compile_time_eval(), self.jax.enable_x64():
            return self.jax.device_put(array, next(iter(beside.devices())))

    def allocate(self, beside: Any, size: int) -> tuple[object, int]:
        # JAX compiles for each new shape, so sizes are few.
        memory = self.new(beside, (1 << max(size - 1, 2**15).bit_length(),), UINT8, True).block_until_ready()
        return memory, memory.unsafe_buffer_pointer()

    def default_type(self, dtype: Type) -> Type:
        narrowed: Type = self.jax.dtypes.canonicalize_dtype(dtype)
        return narrowed

    def prepare_to_write(self, out: Any) -> None:
        raise TypeError("out is a JAX array, which cannot be changed")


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
