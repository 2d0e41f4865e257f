"""The adapter of numba-cuda-mlir."""

import operator
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from numba_cuda_mlir import compiler, cuda, extending, lowering_utilities, models
from numba_cuda_mlir._mlir import ir
from numba_cuda_mlir._mlir.dialects import func, llvm, memref
from numba_cuda_mlir.descriptor import MLIRDispatcher
from numba_cuda_mlir.lowering.numpy import lower_uni_tuple_getitem

from ._extension import Emitter, Extension
from ._registry import Writer, bound


@dataclass
class MlirEmitter(Emitter):
    builder: Any

    def slot(self, numba_type: Any, value: Any = None) -> Any:
        slot = self.builder.alloca(self.builder.get_storage_type(numba_type))
        if value is not None:
            value = lowering_utilities.convert(value, self.builder.get_mlir_type(numba_type))
            llvm.store(value=self.builder.as_storage(numba_type, value), addr=slot)
        return slot

    def read(self, numba_type: Any, slot: Any) -> Any:
        return self.builder.from_storage(
            numba_type, llvm.load(res=self.builder.get_storage_type(numba_type), addr=slot)
        )

    def array(self, numba_type: Any, value: Any) -> tuple[Any, Any, Any]:
        *_, length, stride = memref.extract_strided_metadata(value)
        return lowering_utilities.memref_data_pointer(value), length, stride

    def split(self, numba_type: Any, value: Any) -> list[Any]:
        return list(value)

    def join(self, numba_type: Any, parts: list[Any]) -> Any:
        return tuple(parts)

    def nothing(self, numba_type: Any) -> Any:
        return getattr(numba_type, "value", ir.NoneType.get())

    def call(self, name: str, addresses: list[Any]) -> None:
        function_type = ir.FunctionType.get([llvm.PointerType.get()] * len(addresses), [])
        function = lowering_utilities.get_or_insert_function(name, function_type, self.builder.mlir_gpu_module)
        # It may hold barriers, so it must not be copied into the branches around it.
        function.attributes["passthrough"] = ir.ArrayAttr.get([ir.StringAttr.get("convergent")])
        func.call(result=[], callee=name, operands_=addresses)

    def link(self, linkable: Any) -> None:
        self.builder.link_external_item(linkable)

    def launch_cooperatively(self) -> None:
        self.builder.metadata["use_cooperative"] = True


class MlirExtension(Extension):
    dispatcher = MLIRDispatcher

    def register_lowering(self, key: Any, argument_types: tuple[Any, ...], writer: Writer) -> None:
        def lower(builder: Any, target: Any, variables: list[Any], keywords: list[tuple[str, Any]]) -> None:
            named = bound(writer, tuple(variables), dict(keywords))
            arguments = {name: (builder.get_numba_type(each), builder.load_var(each)) for name, each in named.items()}
            builder.store_var(target, self.lower(MlirEmitter(builder), writer, arguments))

        extending.lower_builtin(key, *argument_types)(lower)

    def cubin(self, kernel: Any, argument_types: tuple[Any, ...]) -> tuple[bytes, str]:
        metadata = compiler.compile_result(kernel, argument_types).metadata
        return bytes(metadata["cubin"]), metadata["func_name"]


def extend() -> Extension:
    extension = MlirExtension(
        cuda, lambda name: import_module(f"numba_cuda_mlir.numba_cuda.{name}"), extending.typing_registry
    )
    extending.register_model(extension.constant)(models.OpaqueModel)
    extending.register_model(extension.handle)(models.UniTupleModel)
    # Items are a named tuple, which this compiler indexes by constants only.
    types = extension.types
    extending.lower_builtin(operator.getitem, types.NamedUniTuple, types.Integer)(lower_uni_tuple_getitem)
    extending.refresh_registries(include_uninitialized_cuda=False)
    return extension
