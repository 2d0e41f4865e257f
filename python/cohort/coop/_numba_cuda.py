"""The adapter of numba-cuda, which lowers to LLVM IR."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from llvmlite import ir
from numba import cuda
from numba.cuda import cgutils, cudadecl, cudaimpl, extending
from numba.cuda.datamodel import models
from numba.cuda.dispatcher import CUDADispatcher, _Kernel

from ._extension import Emitter, Extension
from ._registry import Writer, signature_of

_ADDRESS = ir.IntType(8).as_pointer()


@dataclass
class LlvmEmitter(Emitter):
    context: Any
    builder: Any

    def slot(self, numba_type: Any, value: Any = None) -> Any:
        slot = cgutils.alloca_once(self.builder, self.context.get_data_type(numba_type))
        if value is not None:
            self.context.pack_value(self.builder, numba_type, value, slot)
        return slot

    def read(self, numba_type: Any, slot: Any) -> Any:
        return self.context.unpack_value(self.builder, numba_type, slot)

    def array(self, numba_type: Any, value: Any) -> tuple[Any, Any, Any]:
        array = self.context.make_array(numba_type)(self.context, self.builder, value)
        length, stride = (self.builder.extract_value(each, 0) for each in (array.shape, array.strides))
        item_bytes = self.context.get_abi_sizeof(self.context.get_data_type(numba_type.dtype))
        return array.data, length, self.builder.sdiv(stride, stride.type(item_bytes))

    def split(self, numba_type: Any, value: Any) -> list[Any]:
        return list(cgutils.unpack_tuple(self.builder, value, len(numba_type)))

    def join(self, numba_type: Any, parts: list[Any]) -> Any:
        return self.context.make_tuple(self.builder, numba_type, parts)

    def nothing(self, numba_type: Any) -> Any:
        return self.context.get_dummy_value()

    def call(self, name: str, addresses: list[Any]) -> None:
        function_type = ir.FunctionType(ir.VoidType(), [_ADDRESS] * len(addresses))
        function = cgutils.get_or_insert_function(self.builder.module, function_type, name)
        # It may hold barriers, so it must not be copied into the branches around it.
        function.attributes.add("convergent")
        self.builder.call(function, [self.builder.bitcast(address, _ADDRESS) for address in addresses])

    def link(self, linkable: Any) -> None:
        self.context.active_code_library.add_linking_file(linkable)

    def launch_cooperatively(self) -> None:
        self.context.active_code_library.use_cooperative = True


class LlvmExtension(Extension):
    dispatcher = CUDADispatcher

    def register_lowering(self, key: Any, argument_types: tuple[Any, ...], writer: Writer) -> None:
        def lower(context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
            # Numba itself types `bool`, with a name of its own for the argument.
            names = (signature.pysig if signature.pysig and key is not bool else signature_of(writer)).parameters
            arguments = dict(zip(names, zip(signature.args, values, strict=True), strict=True))
            return self.lower(LlvmEmitter(context, builder), writer, arguments)

        cudaimpl.registry.lower(key, *argument_types)(lower)

    def cubin(self, kernel: Any, argument_types: tuple[Any, ...]) -> tuple[bytes, str]:
        # It adds to the list of files to link.
        options = kernel.targetoptions | {"link": list(kernel.targetoptions["link"] or ())}
        compiled = _Kernel(kernel.py_func, argument_types, **options)
        return bytes(compiled.library.get_cubin().code), compiled.entry_name


def extend() -> Extension:
    extension = LlvmExtension(cuda, lambda name: import_module(f"numba.cuda.{name}"), cudadecl.registry)
    cudaimpl.registry.lower_constant(extension.constant)(lambda context, *_: context.get_dummy_value())
    extending.register_model(extension.constant)(models.OpaqueModel)
    extending.register_model(extension.handle)(models.UniTupleModel)
    return extension
