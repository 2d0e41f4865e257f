"""Compiles with numba-cuda as for a GPU, except that indices are checked and an exception ends the launch."""

import copy
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

from llvmlite import ir
from numba import cuda
from numba.cuda import cgutils, compiler, types, utils
from numba.cuda.api_util import normalize_indices
from numba.cuda.core.callconv import CUDACABICallConv, CUDACallConv
from numba.cuda.core.compiler_lock import global_compiler_lock
from numba.cuda.core.compiler_machinery import register_pass
from numba.cuda.descriptor import cuda_target
from numba.cuda.dispatcher import CUDADispatcher
from numba.cuda.flags import CUDAFlags
from numba.cuda.lowering import CUDALower
from numba.cuda.target import CUDATargetContext

from .._compilers import installed
from .._copies import Copier
from .._extension import Extension
from .._values import Misuse
from .._wrapper import Callback, symbol_of
from .places import Raise, mark, number_of

ARCH = 90
_INDEXED_ATOMICS = {stub for stub in vars(cuda.atomic).values() if isinstance(stub, type)}
_INDEXED_ATOMICS.remove(cuda.atomic.compare_and_swap)


class _Raising:
    """On a GPU, an exception only ends its thread."""

    def return_user_exc(
        self, builder: Any, exc: Any, exc_args: Any = None, loc: Any = None, func_name: str | None = None
    ) -> None:
        place = loc or builder.statement_place
        number = number_of(Raise(exc or RuntimeError, exc_args or (), f"{place.filename}:{place.line}"))
        function_type = ir.FunctionType(ir.VoidType(), [ir.IntType(32)])
        builder.call(
            cgutils.get_or_insert_function(builder.module, function_type, "cohort_raise"), [ir.IntType(32)(number)]
        )
        builder.unreachable()

    def return_status_propagate(self, builder: Any, status: Any) -> None:
        # Numba keeps no record of which.
        self.return_user_exc(builder, RuntimeError, ("a function of Numba's, or an overload, raised an exception",))


class _NumbaConvention(_Raising, CUDACallConv):  # type: ignore[misc]
    pass


class _CConvention(_Raising, CUDACABICallConv):  # type: ignore[misc]
    pass


class _Context(CUDATargetContext):  # type: ignore[misc]
    enable_boundscheck = True

    def get_function(self, function: Any, signature: Any, *rest: Any, **keywords: Any) -> Any:
        lower = super().get_function(function, signature, *rest, **keywords)
        if not isinstance(function, types.Function) or function.typing_key not in _INDEXED_ATOMICS:
            return lower

        # Numba's own checks leave out the atomics.
        def checked(builder: Any, values: list[Any], loc: Any = None) -> Any:
            array_type, index_type, *_ = signature.args
            _, indices = normalize_indices(self, builder, index_type, values[1], array_type, array_type.dtype)
            array = self.make_array(array_type)(self, builder, values[0])
            cgutils.get_item_pointer(self, builder, array_type, array, indices, wraparound=True, boundscheck=True)
            return lower(builder, values, loc)

        return checked


class _Lower(CUDALower):  # type: ignore[misc]
    def lower_inst(self, statement: Any) -> None:
        self.context.error_model.call_conv = self.call_conv
        self.builder.statement_place = statement.loc
        if getattr(getattr(statement, "value", None), "op", None) == "call":
            self.builder.comment(mark(statement.loc.filename, statement.loc.line))
        super().lower_inst(statement)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(compiler.CUDANativeLowering):  # type: ignore[misc]
    _name = "cohort_checked_lowering"
    lowering_class = _Lower


class _Pipeline(compiler.CUDACompiler):  # type: ignore[misc]
    def define_cuda_lowering_pipeline(self, state: Any) -> Any:
        manager = super().define_cuda_lowering_pipeline(state)
        manager.passes = [
            (_Lowering if step is compiler.CUDANativeLowering else step, text) for step, text in manager.passes
        ]
        return manager


@cache
def _context() -> Any:
    """It shares the GPU's tables of implementations, but not what it has compiled."""
    context = copy.copy(cuda_target.target_context)
    context.__class__, context.cached_internal_func = _Context, {}
    return context


def _compile(function: Any, arguments: Any, result: Any, options: dict[str, Any], c_name: str | None = None) -> Any:
    flags = CUDAFlags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.error_model = "python" if options.get("debug") else "numpy"
    flags.compute_capability = divmod(ARCH, 10)
    if options.get("fastmath"):
        flags.fastmath = True
    convention = (_CConvention if c_name else _NumbaConvention)(_context())
    settings = {
        "pipeline_class": _Pipeline,
        "call_conv": convention,
        "abi_info": {"abi_name": c_name} if c_name else {},
    }
    with global_compiler_lock, utils.numba_target_override(), _numba_cuda().device(ARCH, simulated=True):
        compiled = compiler.compile_extra(
            cuda_target.typing_context, _context(), function, arguments, result, flags, {}, **settings
        )
    compiled.library.finalize()
    return compiled


class _Dispatcher(CUDADispatcher):  # type: ignore[misc]
    def compile_device(self, args: Any, return_type: Any = None) -> Any:
        if args not in self.overloads:
            with self._compiling_counter:
                compiled = self.overloads[args] = _compile(self.py_func, args, return_type, self.targetoptions)
            compiled.target_context.insert_user_function(compiled.entry_point, compiled.fndesc, [compiled.library])
        return self.overloads[args]


def _numba_cuda() -> Extension:
    return next(each for each in installed() if each.cuda is cuda)


@cache
def _replacements() -> dict[int, object]:
    """numba-cuda's names for the other compiler's, since only it gives LLVM IR."""
    found: dict[int, object] = {}
    for other in (each for each in installed() if each.cuda is not cuda):
        for theirs, ours in ((other.cuda, cuda), (other.types, types)):
            members = {
                name: value for name, value in vars(theirs).items() if callable(value) or hasattr(value, "__name__")
            }
            found |= {id(value): getattr(ours, name) for name, value in members.items() if name in vars(ours)}
            found[id(theirs)] = ours
    return found


def _checked(original: Any) -> Any:
    def is_jitted(value: object) -> bool:
        return any(each.is_jitted(value) for each in installed())

    jit: Callable[[FunctionType, dict[str, Any]], Any] = _Dispatcher
    return Copier(is_jitted, jit, _replacements()).jitted(original)


def compile_kernel(kernel: Any, arguments: tuple[Any, ...]) -> Any:
    return _checked(kernel).compile_device(arguments, types.void)


def compile_callback(callback: Callback) -> Any:
    shim, signature = _numba_cuda().shim(callback, _checked(callback.function))
    try:
        return _compile(shim, signature.args, signature.return_type, {}, symbol_of(callback))
    except Exception as cause:
        raise Misuse(callback.complaint(cause)) from cause
