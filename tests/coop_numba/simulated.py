"""Runs a Numba kernel on Cohort's simulator: Numba's CPU compiler takes the kernel, and c++ the wrappers.

The typing, the wrappers and numba-cuda's lowering are the real ones. A kernel has at most one shared array.
"""

import ctypes
import subprocess
import tempfile
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import ModuleType

import cohort
import numba
import numpy as np
from cohort.coop._numba_cuda import LlvmEmitter, LlvmExtension
from cohort.coop._shims import shim_of
from cohort.coop._wrapper import symbol_of
from llvmlite import ir
from numba.core import imputils, registry, types
from numba.core.typing import templates
from numba.extending import intrinsic, models, overload, overload_attribute, register_model, typeof_impl

ROOT = Path(__file__).resolve().parents[2]
LAUNCH = """
#include <cohort/coop.hpp>
#include <cohort/sim/host.hpp>
extern "C" void* shared_memory() { return cohort::dynamic_shared<char>(); }
extern "C" long long block_index() { return blockIdx.x; }
extern "C" long long block_count() { return gridDim.x; }
extern "C" const char* launch(void (*body)(void*), unsigned blocks, unsigned threads) {
  static std::string report;
  report = cohort::detail::sim::run({{blocks, 1, 1}, {threads, 1, 1}, {1, 1, 1}, 16384, false}, nullptr, body, nullptr);
  return report.c_str();
}
"""

# What a kernel may use of numba.cuda.
cuda = ModuleType("cuda")
cuda.local, cuda.shared = ModuleType("local"), ModuleType("shared")
cuda.local.array = lambda shape, dtype: None
cuda.shared.array = lambda shape, dtype, alignment=None: None
QUESTIONS = ("shared_memory", "block_index", "block_count")


def call_through_cell(builder, name, result, arguments):
    """The cell is filled in when the C++ has been compiled."""
    function_type = ir.FunctionType(result, [argument.type for argument in arguments])
    cell = ir.IntType(64)(ctypes.addressof(extension.cells.setdefault(name, ctypes.c_void_p())))
    return builder.call(builder.load(cell.inttoptr(function_type.as_pointer().as_pointer())), arguments)


@intrinsic
def shared_memory(_):
    return types.voidptr(), lambda context, builder, *_: call_through_cell(
        builder, "shared_memory", context.get_value_type(types.voidptr), []
    )


class Extents(types.Opaque):
    """cuda.blockIdx or cuda.gridDim, which is its own type and is named after the question for its x."""


cuda.blockIdx, cuda.gridDim = Extents("block_index"), Extents("block_count")
typeof_impl.register(Extents)(lambda value, _: value)
register_model(Extents)(models.OpaqueModel)
imputils.lower_constant(Extents)(lambda context, *_: context.get_dummy_value())


@intrinsic
def x_of(_, extents):
    return types.int64(extents), lambda _, builder, *__: call_through_cell(builder, extents.name, ir.IntType(64), [])


@overload_attribute(Extents, "x")
def x(extents):
    return lambda extents: x_of(extents)


@overload(cuda.local.array)
def local_array(shape, dtype):
    return lambda shape, dtype: np.empty(shape, dtype)


@overload(cuda.shared.array)
def one_shared_array(shape, dtype, alignment=None):
    return lambda shape, dtype, alignment=None: numba.carray(shared_memory(), shape, dtype)


class Emitter(LlvmEmitter):
    def call(self, name, addresses):
        call_through_cell(self.builder, name, ir.VoidType(), addresses)


class Simulated(LlvmExtension):
    emitter = Emitter

    def __init__(self):
        typing, lowering = templates.Registry(), imputils.Registry()
        super().__init__(cuda, lambda name: import_module(f"numba.core.{name.removeprefix('core.')}"), typing, lowering)
        register_model(self.constant)(models.OpaqueModel)
        register_model(self.handle)(models.UniTupleModel)
        registry.cpu_target.target_context.refresh()
        registry.cpu_target.typing_context.install_registry(typing)
        registry.cpu_target.target_context.install_registry(lowering)
        self.cells, self.wrappers, self.callbacks = {name: ctypes.c_void_p() for name in QUESTIONS}, {}, {}

    def call(self, emitter, wrapper, addresses):
        name, _ = wrapper.source()
        self.wrappers[name] = wrapper
        emitter.call(name, addresses)

    def defined(self, callback):
        shim, pointees = shim_of(callback, numba.njit(callback.function))
        signature = types.int32(*(types.CPointer(self.number_type(dtype)) for dtype in pointees))
        compiled = self.callbacks.setdefault(callback, numba.cfunc(signature)(shim))
        names = [f"p{i}" for i in range(len(pointees))]
        parameters = ", ".join(f"void* {name}" for name in names)
        call = f"reinterpret_cast<int (*)({parameters})>({compiled.address}UL)({', '.join(names)})"
        return f'extern "C" int {symbol_of(callback)}({parameters}) {{ return {call}; }}\n'

    def link(self):
        """Compiles the wrappers since the last call as one file, and gives the function that launches."""
        wrappers, self.wrappers = self.wrappers, {}
        declared, source = {}, ""
        for name, wrapper in wrappers.items():
            new = {text: None for text in wrapper.declarations if text not in declared}
            declared |= new
            own_name, text = replace(wrapper, declarations=new).source()
            source += text.replace(own_name, name)
        source += "".join(map(self.defined, {each for wrapper in wrappers.values() for each in wrapper.callbacks}))
        with tempfile.TemporaryDirectory() as folder:
            runtime = Path(cohort.__file__).with_name("libcohort.so.0")
            options = [
                "-std=c++20",
                "-shared",
                "-fPIC",
                "-fno-gnu-unique",
                "-DCOHORT_SIMULATOR",
                "-o",
                f"{folder}/k.so",
            ]
            paths = ["-I", cohort.get_include(), "-I", ROOT / "sim/include", runtime, f"-Wl,-rpath,{runtime.parent}"]
            command = ["c++", *options, "-x", "c++", "-", "-x", "none", *paths]
            subprocess.run(command, input=source + LAUNCH, text=True, check=True)
            library = ctypes.CDLL(f"{folder}/k.so")
        for name in (*wrappers, *QUESTIONS):
            self.cells[name].value = ctypes.cast(library[name], ctypes.c_void_p).value
        return ctypes.CFUNCTYPE(ctypes.c_char_p, ctypes.c_void_p, ctypes.c_uint, ctypes.c_uint)(("launch", library))


extension = Simulated()


@intrinsic
def array_at(_, address, like):
    """The array that this address describes."""

    def lower(context, builder, signature, values):
        return builder.load(builder.inttoptr(values[0], context.get_value_type(signature.return_type).as_pointer()))

    return like.instance_type(address, like), lower


class Kernel:
    def __init__(self, function, arrays):
        self.slots = np.zeros((len(arrays), 16), "uint64")
        scope = {"kernel": numba.njit(function), "array_at": array_at}
        scope |= {f"type{i}": numba.typeof(array) for i, array in enumerate(arrays)}
        arguments = ", ".join(f"array_at({slot.ctypes.data}, type{i})" for i, slot in enumerate(self.slots))
        self.body = numba.cfunc(types.void(types.voidptr))(eval(f"lambda _: kernel({arguments})", scope))
        self.launch = extension.link()

    def __call__(self, blocks, threads, arrays):
        for slot, array in zip(self.slots, arrays, strict=True):
            # Numba's own layout, with no owner.
            fields = [0, 0, array.size, array.itemsize, array.ctypes.data, *array.shape, *array.strides]
            slot.view("int64")[: len(fields)] = fields
        if report := self.launch(self.body.address, blocks, threads):
            raise RuntimeError(report.decode())
