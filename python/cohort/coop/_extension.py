"""What the adapters of the compilers share: types, typing, and the steps of lowering a call."""

import inspect
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

from ._groups import METHODS
from ._handles import handle_class, has_tile
from ._nvrtc import compiled
from ._payloads import items_class, layout_of
from ._registry import WRITERS, Writer, bound, write
from ._rewrite import prepare_calls
from ._shims import shim_of
from ._values import (
    CPP_NUMBERS,
    DType,
    Function,
    Group,
    Handle,
    Misuse,
    Number,
    Other,
    Text,
    Tuple,
    Value,
    numbers_in,
)
from ._wrapper import Callback, Wrapper, symbol_of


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


def _add_items(wrapper: Wrapper, left: Value, right: Value) -> Value:
    total = wrapper.payload("left", left)
    other = wrapper.payload("right", right, layout=getattr(right, "layout", None) or total.layout)
    if not isinstance(total.item, str) or total.like("") != other.like(""):
        raise Misuse("only numbers of one type, count and layout can be added")
    wrapper.statements.append(f"{total.code} += {other.code};")
    return wrapper.give(total)


class Extension(ABC):
    """Teaches one compiler the collectives. The compilers are forks of one another, so most of that is the same."""

    def __init__(self, cuda: Any, module: Callable[[str], Any], typing: Any) -> None:
        """`module` imports a module of the compiler's fork of Numba, and `typing` is its registry of templates."""
        self.cuda, self.types, self.templates = cuda, module("types"), module("typing.templates")
        # numba-cuda raises both its own class and Numba's, from which that derives.
        *_, self.typing_error = (base for base in module("core.errors").TypingError.mro() if "Typing" in base.__name__)
        self.lto_ir = cache(self._compile_callback)
        # The linker takes each object once, however many calls need it.
        self._linkable = cache(lambda code: cuda.LTOIR(code))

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

        self.constant, self.handle = Constant, HandleType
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

    def arch(self) -> int:
        major, minor = self.cuda.get_current_device().compute_capability[:2]
        return int(10 * major + minor)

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
        wrapper = Wrapper()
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
        if wrapper.statements or results:
            addresses = [address for pair in arguments.values() for address in self._addresses(emitter, *pair)]
            try:
                self.call(emitter, wrapper, addresses + slots)
            except Misuse as cause:
                raise self.typing_error(f"coop.{writer.__name__}: {cause}") from None
        return self._rebuilt(emitter, wrapper.result, map(emitter.read, results, slots))

    def call(self, emitter: Emitter, wrapper: Wrapper, addresses: list[Any]) -> None:
        name, source = wrapper.source()
        emitter.link(self._linkable(compiled(source, self.arch(), "ltoir")))
        for callback in wrapper.callbacks:
            emitter.link(self._linkable(self.lto_ir(callback, self.arch())))
        emitter.call(name, addresses)

    def _compile_callback(self, callback: Callback, arch: int) -> bytes:
        shim, pointees = shim_of(callback, self.cuda.jit(device=True)(callback.function))
        signature = self.types.int32(*(self.types.CPointer(self.number_type(dtype)) for dtype in pointees))
        try:
            code, _ = self.cuda.compile(
                shim, signature, cc=divmod(arch, 10), abi_info={"abi_name": symbol_of(callback)}, output="ltoir"
            )
        except Exception as cause:
            raise Misuse(f"{callback.argument} must give {callback.result} for {callback.inputs}: {cause}") from cause
        return bytes(code)
