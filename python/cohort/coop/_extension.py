"""What the adapters of the compilers share: types, typing, and the steps of lowering a call."""

import inspect
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property, partial
from types import SimpleNamespace
from typing import Any

from ._copies import Copier
from ._groups import METHODS, grid
from ._handles import handle_class, has_tile
from ._nvrtc import ANY_ARCH, compiled
from ._payloads import items_class, layout_of
from ._registry import WRITERS, Writer, bound, write
from ._rewrite import prepare_calls
from ._shims import pointee_of, shim_of
from ._values import (
    CPP_NUMBERS,
    DType,
    Function,
    Group,
    Handle,
    Item,
    Misuse,
    Number,
    Other,
    Text,
    Tuple,
    Value,
    numbers_in,
)
from ._wrapper import Callback, Pointer, Wrapper, one_file, symbol_of


class Emitter(ABC):
    """Writes instructions at a call's place in a kernel. Types are Numba's, and values the compiler's."""

    @abstractmethod
    def slot(self, numba_type: Any, value: Any = None) -> Any:
        """The address of a new number."""

    @abstractmethod
    def read(self, numba_type: Any, slot: Any) -> Any: ...

    @abstractmethod
    def array(self, numba_type: Any, value: Any) -> tuple[Any, Any, Any]:
        """Its address, length and stride in items."""

    @abstractmethod
    def split(self, numba_type: Any, value: Any) -> list[Any]: ...

    @abstractmethod
    def join(self, numba_type: Any, parts: list[Any]) -> Any: ...

    @abstractmethod
    def nothing(self, numba_type: Any) -> Any:
        """A value of None, or of a group."""

    @abstractmethod
    def call(self, name: str, addresses: list[Any]) -> None: ...

    @abstractmethod
    def link(self, linkable: Any) -> None: ...

    @abstractmethod
    def launch_cooperatively(self) -> None: ...


def _add_items(wrapper: Wrapper, left: Value, right: Value) -> Value:
    total = wrapper.payload("left", left)
    other = wrapper.payload("right", right, layout=getattr(right, "layout", None) or total.layout)
    if not isinstance(total.item, str) or total.like("") != other.like(""):
        raise Misuse("only numbers of one type, count and layout can be added")
    wrapper.statements.append(f"{total.code} += {other.code};")
    return wrapper.give(total)


class Extension(ABC):
    """Teaches one compiler the collectives. The compilers are forks of one another, so most of that is the same."""

    dispatcher: Any  # the class of what cuda.jit gives

    def __init__(self, cuda: Any, module: Callable[[str], Any], typing: Any) -> None:
        """`module` imports a module of the compiler's fork of Numba, and `typing` is its registry of templates."""
        self.cuda, self.types, self.templates = cuda, module("types"), module("typing.templates")
        # numba-cuda raises both its own class and Numba's, from which that derives.
        *_, self.typing_error = (base for base in module("core.errors").TypingError.mro() if "Typing" in base.__name__)
        self.lto_ir = cache(self._compile_callback)
        self.result_of = cache(self._infer_result)
        self.typeof, self._runtime = module("typing.typeof").typeof, module("cudadrv.devices")._runtime
        self._linkables: dict[tuple[str, int], Any] = {}

        # numba-cuda-mlir knows LTO-IR by the name of its class.
        class LTOIR(cuda.LTOIR):  # type: ignore[misc]
            """It is compiled when it is first read. The simulator takes its origin instead."""

            def __init__(self, symbol: str, origin: Wrapper | Callback, make: Callable[[], bytes]) -> None:
                super().__init__(None)
                self.symbol, self.origin, self._make = symbol, origin, make

            @cached_property
            def data(self) -> bytes:
                return self._make()

        class Constant(self.types.Dummy):  # type: ignore[misc, name-defined]
            """The type of one group or Python function."""

            def __init__(self, value: Group | Function) -> None:
                self.value = value
                super().__init__(value._cpp if isinstance(value, Group) else f"function at {id(value.function)}")

            @property
            def key(self) -> Group | Function:
                return self.value

        class HandleType(self.types.NamedUniTuple):  # type: ignore[misc, name-defined]
            """A type of its own lets a handle have another truth than a tuple's."""

        self.constant, self.handle, self._linkable = Constant, HandleType, LTOIR
        self.register_lowering(bool, (HandleType,), has_tile)
        for kind in (Group, Function):
            module("typing.typeof").typeof_impl.register(kind)(lambda value, _: Constant(value))
        for function, writer in WRITERS.items():
            template = self._template(function, writer, f"coop.{function.__name__}")
            typing.register_global(function, self.types.Function(template))
        self._register_methods(typing)
        self._register_addition(typing)
        self._register_rewrite(module("core.rewrites"))

    @abstractmethod
    def register_lowering(self, key: Any, argument_types: tuple[Any, ...], writer: Writer) -> None:
        """Has calls go to `lower`."""

    @abstractmethod
    def cubin(self, kernel: Any, argument_types: tuple[Any, ...]) -> tuple[bytes, str]:
        """A kernel's machine code for the current device, and its name there."""

    @contextmanager
    def device(self, arch: int, *, simulated: bool = False) -> Iterator[None]:
        """The compilers ask the current device for its architecture. This stands in for it, in this thread only."""
        real = self._runtime._get_attached_context()
        device = SimpleNamespace(compute_capability=divmod(arch, 10), id=0, simulated=simulated)
        self._runtime._set_attached_context(SimpleNamespace(device=device))
        try:
            yield
        finally:
            self._runtime._set_attached_context(real)

    def is_jitted(self, value: Any) -> bool:
        """One with a signature of its own does not count, since it has been compiled already."""
        return isinstance(value, self.dispatcher) and value._can_compile

    def copy_of(self, function: Any) -> Any:
        """A dispatcher that has compiled nothing yet, nor have those that it calls."""

        def jit(copy: Any, options: dict[str, Any]) -> Any:
            # numba-cuda-mlir notes there what it has last compiled for.
            options.pop("chip", None)
            return self.dispatcher(copy, options) if options else self.cuda.jit(device=True)(copy)

        return Copier(self.is_jitted, jit).jitted(function)

    def number_type(self, dtype: str) -> Any:
        return getattr(self.types, "boolean" if dtype == "bool" else dtype, None)

    def _name_of(self, numba_type: Any) -> str | None:
        plain = self.types.unliteral(numba_type)
        return next((name for name in CPP_NUMBERS if self.number_type(name) == plain), None)

    def describe(self, wrapper: Wrapper, given: Any) -> Value:
        """Takes the wrapper's next parameters for an argument, in the order of `_addresses`."""
        types = self.types
        if name := self._name_of(given):
            return wrapper.number(name, getattr(given, "literal_value", None))
        if isinstance(given, self.handle):
            return Handle(given.instance_class.kind, tuple(wrapper.number("int64") for _ in given))
        if isinstance(given, types.BaseTuple):
            return Tuple(tuple(self.describe(wrapper, part) for part in given), layout_of(given))
        if isinstance(given, types.Array) and given.ndim == 1 and (name := self._name_of(given.dtype)):
            return wrapper.array(name, given.layout != "A", given.mutable)
        if isinstance(given, types.StringLiteral):
            return Text(given.literal_value)
        if isinstance(given, types.DTypeSpec):
            return DType(self._name_of(given.dtype) or str(given.dtype))
        if isinstance(given, types.Dispatcher):
            return Function(given.dispatcher.py_func)
        if isinstance(given, self.constant):
            return given.value
        return None if given == types.none else Other(str(given))

    def type_of(self, result: Value) -> Any:
        match result:
            case Number(dtype):
                return self.number_type(dtype)
            case Tuple(parts, layout):
                named = items_class(layout, len(parts)) if layout else None
                return self.types.BaseTuple.from_types([self.type_of(part) for part in parts], named)
            case Handle(kind, parts):
                return self.handle(self.types.int64, len(parts), handle_class(kind))
            case Group():
                return self.constant(result)
        return self.types.none

    def _write(self, writer: Writer, arguments: dict[str, Any]) -> Wrapper:
        wrapper = Wrapper(self.result_of)
        return write(writer, wrapper, {name: self.describe(wrapper, given) for name, given in arguments.items()})

    def _signature(self, writer: Writer, label: str, given: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        try:
            arguments = bound(writer, given, keywords)
            result = self.type_of(self._write(writer, arguments).result)
        except Misuse as cause:
            raise self.typing_error(f"{label}: {cause}") from None
        # Only the given arguments have names here, so none needs a default.
        names = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for name in arguments]
        return self.templates.signature(result, *arguments.values()).replace(pysig=inspect.Signature(names))

    def _new_template(self, key: Any, generic: Callable[..., Any]) -> Any:
        members = {"key": key, "generic": generic, "prefer_literal": True}
        return type("Collective", (self.templates.AbstractTemplate,), members)

    def _template(self, key: Any, writer: Writer, label: str) -> Any:
        self.register_lowering(key, (self.types.VarArg(self.types.Any),), writer)
        return self._new_template(key, lambda _, given, keywords: self._signature(writer, label, given, keywords))

    def _register_methods(self, typing: Any) -> None:
        def generic(name: str, template: Any, given: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            result = self._signature(METHODS[name], name, (template.this, *given), keywords).return_type
            return self.templates.signature(result, recvr=template.this)

        def resolve(_: Any, group: Any, name: str) -> Any:
            return self.types.BoundFunction(templates[name], group) if name in METHODS else None

        templates = {}
        for name, writer in METHODS.items():
            templates[name] = self._new_template(f"cohort.{name}", lambda *rest, name=name: generic(name, *rest))
            self.register_lowering(f"cohort.{name}", (self.constant,), writer)
        members = {"key": self.constant, "generic_resolve": resolve}
        typing.register_attr(type("Methods", (self.templates.AttributeTemplate,), members))

    def _register_addition(self, typing: Any) -> None:
        def generic(_: Any, given: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            return self._signature(_add_items, "+", given, keywords) if layout_of(given[0]) else None

        for key in (operator.add, operator.iadd):
            self.register_lowering(key, (self.types.NamedUniTuple, self.types.BaseTuple), _add_items)
            typing.register_global(key, self.types.Function(self._new_template(key, generic)))

    def _register_rewrite(self, rewrites: Any) -> None:
        # The calls change in place, so there is never a new block to apply.
        def match(_: Any, code: Any, block: Any, *__: Any) -> bool:
            try:
                prepare_calls(code, block, self.cuda)
            except Misuse as cause:
                raise self.typing_error(str(cause)) from None
            return False

        rewrites.register_rewrite("before-inference")(type("PrepareCalls", (rewrites.Rewrite,), {"match": match}))

    def _addresses(self, emitter: Emitter, given: Any, value: Any) -> Iterator[Any]:
        if name := self._name_of(given):
            yield emitter.slot(self.number_type(name), value)
        elif isinstance(given, self.types.BaseTuple):
            for part in zip(given, emitter.split(given, value), strict=True):
                yield from self._addresses(emitter, *part)
        elif isinstance(given, self.types.Array):
            address, *sizes = emitter.array(given, value)
            yield from (address, *map(partial(emitter.slot, self.types.int64), sizes))

    def _rebuilt(self, emitter: Emitter, result: Value, numbers: Iterator[Any]) -> Any:
        match result:
            case Number():
                return next(numbers)
            case Tuple(parts) | Handle(_, parts):
                return emitter.join(self.type_of(result), [self._rebuilt(emitter, part, numbers) for part in parts])
        return emitter.nothing(self.type_of(result))

    def lower(self, emitter: Emitter, writer: Writer, arguments: dict[str, tuple[Any, Any]]) -> Any:
        """Calls the wrapper, given the type and the value of each argument."""
        wrapper = self._write(writer, {name: given for name, (given, _) in arguments.items()})
        results = [self.number_type(number.dtype) for number in numbers_in(wrapper.result)]
        slots = [emitter.slot(result) for result in results]
        if any(given == self.constant(grid()) for given, _ in arguments.values()):
            emitter.launch_cooperatively()
        if wrapper.statements or results:
            addresses = [address for pair in arguments.values() for address in self._addresses(emitter, *pair)]
            try:
                self._call(emitter, wrapper, addresses + slots)
            except Misuse as cause:
                raise self.typing_error(f"coop.{writer.__name__}: {cause}") from None
        return self._rebuilt(emitter, wrapper.result, map(emitter.read, results, slots))

    def _call(self, emitter: Emitter, wrapper: Wrapper, addresses: list[Any]) -> None:
        device = self.cuda.get_current_device()
        arch, name = int(10 * device.compute_capability[0] + device.compute_capability[1]), wrapper.definition()[0]
        parts = [self._linkable(name, wrapper, partial(compiled, one_file([wrapper]), arch, "ltoir"))]
        parts += [self._linkable(symbol_of(each), each, partial(self.lto_ir, each, arch)) for each in wrapper.callbacks]
        for part in parts:
            # The linker takes each object once, however many calls need it.
            linkable = self._linkables.setdefault((part.symbol, arch), part)
            # Compiling it now makes a mistake a typing error at the call.
            if getattr(device, "simulated", False) or linkable.data:
                emitter.link(linkable)
        emitter.call(name, addresses)

    def _type_of_input(self, item: Item | Pointer) -> Any:
        if isinstance(item, Pointer):
            return self.types.CPointer(self.number_type(pointee_of(item.dtype)))
        if isinstance(item, str):
            return self.number_type(item)
        return self.types.BaseTuple.from_types([self._type_of_input(part) for part in item])

    def _infer_result(self, function: Callable[..., Any], inputs: tuple[Item | Pointer, ...]) -> Value:
        dispatcher, types = self.copy_of(function), tuple(map(self._type_of_input, inputs))
        with self.device(ANY_ARCH):
            signature = self.typeof(dispatcher).get_call_type(dispatcher.typingctx, types, {})
        return self.describe(Wrapper(), signature.return_type)

    def shim(self, callback: Callback, jitted: Any) -> tuple[Callable[..., int], Any]:
        """What C++ calls, and its signature."""
        shim, pointees = shim_of(callback, jitted)
        return shim, self.types.int32(*(self.types.CPointer(self.number_type(dtype)) for dtype in pointees))

    def _compile_callback(self, callback: Callback, arch: int) -> bytes:
        shim, signature = self.shim(callback, self.copy_of(callback.function))
        naming = {"abi_name": symbol_of(callback)}
        try:
            with self.device(arch):
                code, _ = self.cuda.compile(shim, signature, cc=divmod(arch, 10), abi_info=naming, output="ltoir")
        except Exception as cause:
            raise Misuse(callback.complaint(cause)) from cause
        return bytes(code)
