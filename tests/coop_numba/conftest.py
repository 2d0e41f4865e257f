"""`run` launches a kernel with each compiler. With no GPU it links a cubin, and takes results from the simulator."""

from importlib import import_module
from types import FunctionType

import numba
import pytest
from cohort import coop
from cubins import frame_sizes

ROOTS = {"numba-cuda": ("numba.cuda", "numba.cuda"), "mlir": ("numba_cuda_mlir.cuda", "numba_cuda_mlir.numba_cuda")}


class Compiler:
    def __init__(self, name):
        self.name = name
        self.cuda = import_module(ROOTS[name][0])
        self.typing_error = (import_module(f"{ROOTS[name][1]}.core.errors").TypingError, numba.TypingError)
        self.has_gpu = self.cuda.is_available()

    def jit(self, function, **options):
        """The kernel, as if it had been written with this compiler's `cuda`."""
        function = getattr(function, "py_func", function)
        scope = function.__globals__ | {"cuda": self.cuda}
        return self.cuda.jit(FunctionType(function.__code__, scope, closure=function.__closure__), **options)

    def cubin(self, function, *arrays):
        return coop.compile_kernel(self.jit(function), *arrays, arch=90).cubin


@pytest.fixture(scope="session", params=ROOTS)
def compiler(request):
    pytest.importorskip(ROOTS[request.param][0])
    return Compiler(request.param)


@pytest.fixture
def run(compiler):
    kernels = {}

    def on_gpu(function, threads, *arrays, blocks=1):
        kernels.setdefault(function, compiler.jit(function))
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
            kernels[key] = coop.simulate(compiler.jit(function))
        kernels[key][blocks, threads](*arrays)

    return on_gpu if compiler.has_gpu else on_simulator
