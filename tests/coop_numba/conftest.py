"""`run` launches a kernel with each compiler. With no GPU it links a cubin, and takes results from the simulator."""

from importlib import import_module
from types import FunctionType, SimpleNamespace

import numba
import pytest
import simulated
from cubins import frame_sizes

ROOTS = {"numba-cuda": ("numba.cuda", "numba.cuda"), "mlir": ("numba_cuda_mlir.cuda", "numba_cuda_mlir.numba_cuda")}


def using(cuda, function):
    """The same function, with another `cuda`."""
    function = getattr(function, "py_func", function)
    return FunctionType(function.__code__, function.__globals__ | {"cuda": cuda}, closure=function.__closure__)


class Compiler:
    def __init__(self, name):
        self.name = name
        self.cuda = import_module(ROOTS[name][0])
        self.typing_error = (self.module("core.errors").TypingError, numba.TypingError)
        self.has_gpu = self.cuda.is_available()
        if not self.has_gpu:
            context = SimpleNamespace(device=SimpleNamespace(compute_capability=(9, 0), id=0))
            self.module("cudadrv.devices")._runtime.get_or_create_context = lambda _: context

    def module(self, name):
        return import_module(f"{ROOTS[self.name][1]}.{name}")

    def cubin(self, function, *arrays):
        types = tuple(map(self.module("typing.typeof").typeof, arrays))
        function = using(self.cuda, function)
        if self.name == "mlir":
            return import_module("numba_cuda_mlir.compiler").compile_cubin(function, types)
        return bytes(self.module("dispatcher")._Kernel(function, types, link=[], lto=True).library.get_cubin().code)


@pytest.fixture(scope="session", params=ROOTS)
def compiler(request):
    pytest.importorskip(ROOTS[request.param][0])
    return Compiler(request.param)


@pytest.fixture
def run(compiler):
    kernels = {}

    def on_gpu(function, threads, *arrays, blocks=1):
        kernels.setdefault(function, compiler.cuda.jit(using(compiler.cuda, function)))
        cupy = pytest.importorskip("cupy")
        copies = [
            cupy.empty((*array.shape, 1 if array.flags.contiguous else 2), array.dtype)[..., 0] for array in arrays
        ]
        for copy, array in zip(copies, arrays, strict=True):
            copy[...] = cupy.asarray(array)
        kernels[function][blocks, threads](*copies)
        for copy, array in zip(copies, arrays, strict=True):
            array[...] = copy.get()

    def on_simulator(function, threads, *arrays, blocks=1):
        key = function, *map(numba.typeof, arrays)
        if key not in kernels:
            assert len(frame_sizes(compiler.cubin(function, *arrays))) == 1, "a call was not inlined"
            kernels[key] = simulated.Kernel(using(simulated.cuda, function), arrays)
        kernels[key](blocks, threads, arrays)

    return on_gpu if compiler.has_gpu else on_simulator
