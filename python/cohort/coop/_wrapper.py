"""The C++ function around one call of a collective.

Each of its parameters points to one number or is an array's address: first the arguments, and then room for the
results. That needs no agreement with the kernel's compiler on how values are passed, and link-time inlining leaves
nothing of it.
"""

import hashlib
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from ._values import (
    CPP_NUMBERS,
    MOST_ITEMS,
    Array,
    Item,
    Misuse,
    Number,
    Tuple,
    Value,
    constant_in,
    item_type_of,
    numbers_in,
    refuse,
)

_HEAD = """#include <cohort/coop.hpp>
namespace co = cohort;
using co::detail::convert;
"""


@dataclass(frozen=True)
class Payload:
    code: str
    item: Item
    count: int | None  # None for a single value
    layout: str = "blocked"

    def like(self, code: str, item: Item | None = None) -> "Payload":
        return replace(self, code=code, item=self.item if item is None else item)


@dataclass(frozen=True)
class Pointer:
    """How a callback gets a contiguous array."""

    dtype: str


@dataclass(frozen=True)
class Callback:
    """A Python function that C++ calls."""

    argument: str
    function: Callable[..., Any]
    inputs: tuple[Item | Pointer, ...]
    result: Item

    def complaint(self, cause: Exception) -> str:
        return f"{self.argument} must give {self.result} for {self.inputs}: {cause}"


def leaves(item: Item | Pointer, code: str = "") -> list[tuple[str, str]]:
    """The type and the C++ of each number in an item, or of the first one at a pointer."""
    if isinstance(item, Pointer):
        return [(item.dtype, f"*{code}")]
    if isinstance(item, str):
        return [(item, code)]
    return [leaf for i, part in enumerate(item) for leaf in leaves(part, f"{code}.f{i}")]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


# Callbacks are kept, so that the identity of a function is never reused for another.
_symbols: dict[Callback, str] = {}


def symbol_of(callback: Callback) -> str:
    return _symbols.setdefault(callback, f"cohort_callback_{len(_symbols)}")


def _check_count(argument: str, function: Callable[..., Any], count: int) -> None:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        raise Misuse(f"{argument} must be a function of {count} argument{'s' * (count != 1)}") from None


@dataclass
class Wrapper:
    # What a function gives for these inputs, which only a compiler can tell.
    result_of: Callable[[Callable[..., Any], tuple[Item | Pointer, ...]], Value] | None = None
    parameters: int = 0
    result: Value = None
    callbacks: list[Callback] = field(default_factory=list)
    declarations: dict[str, None] = field(default_factory=dict)
    statements: list[str] = field(default_factory=list)
    last_call: list[str] = field(default_factory=list)  # the collective and its arguments

    def parameter(self) -> str:
        self.parameters += 1
        return f"p{self.parameters - 1}"

    def number(self, dtype: str, constant: int | None = None) -> Number:
        return Number(dtype, f"(*static_cast<const {self.cpp(dtype)}*>({self.parameter()}))", constant)

    def array(self, dtype: str, contiguous: bool, writable: bool) -> Array:
        pointer = f"static_cast<{self.cpp(dtype)}*>({self.parameter()})"
        length, stride = self.number("int64").code, self.number("int64").code
        return Array(dtype, pointer, length, None if contiguous else stride, writable)

    def declare(self, text: str) -> None:
        self.declarations[text] = None

    def cpp(self, item: Item) -> str:
        if isinstance(item, str):
            if header := {"float16": "cuda_fp16.h", "bfloat16": "cuda_bf16.h"}.get(item):
                self.declare(f"#include <{header}>")
            return CPP_NUMBERS[item]
        name = f"record_{digest(repr(item))}"
        self.declare(f"struct {name} {{ {' '.join(f'{self.cpp(part)} f{i};' for i, part in enumerate(item))} }};")
        return name

    def let(self, code: str) -> str:
        name = f"v{len(self.statements)}"
        self.statements.append(f"[[maybe_unused]] auto {name} = {code};")
        return name

    def expect(self, condition: str, complaint: str) -> None:
        """The kernel traps unless this holds."""
        self.statements.append(f'co::detail::target::expect({condition}, "{complaint}");')

    def call(self, collective: str, *arguments: str | None) -> str:
        self.last_call = [collective, *filter(None, arguments)]
        return f"{collective}({', '.join(self.last_call[1:])})"

    def item(self, name: str, value: Value, item: Item) -> str:
        """The C++ of an argument, converted to an item's type."""
        if isinstance(item, str):
            if not isinstance(value, Number):
                raise refuse(name, "a real number", value)
            return f"convert<{self.cpp(item)}>({value.code})"
        if not isinstance(value, Tuple) or len(value.parts) != len(item):
            raise refuse(name, f"a tuple of {len(item)}, as the items are", value)
        return (
            f"{self.cpp(item)}{{{', '.join(self.item(name, *pair) for pair in zip(value.parts, item, strict=True))}}}"
        )

    def iterator(self, array: Array) -> str:
        if array.stride is None:
            return array.pointer
        self.declare("""template <class T>
struct strided {
  using value_type = T;
  T* first;
  long long stride;
  __device__ T& operator[](long long i) const { return first[i * stride]; }
};""")
        return f"strided<{self.cpp(array.dtype)}>{{{array.pointer}, {array.stride}}}"

    def payload(self, name: str, value: Value, items: Value = None, layout: str | None = None) -> Payload:
        """A tuple of one type is a thread's items, and any other tuple is one record."""
        item: Item
        if isinstance(value, Array):
            if items is None:
                raise Misuse(f"{name} is an array of unknown length; give that as items=")
            count = constant_in("items", items, 1, MOST_ITEMS)
            self.expect(f"{value.length} >= {count}", f"{name} is too short")
            item, codes = value.dtype, [f"{self.iterator(value)}[{i}]" for i in range(count)]
        else:
            item = item_type_of(name, value)
            if not isinstance(value, Tuple) or len(set(item)) > 1:
                return Payload(self.let(self.item(name, value, item)), item, None)
            item = item[0]
            codes, layout = [self.item(name, part, item) for part in value.parts], layout or value.layout
            if items is not None:
                constant_in("items", items, len(codes), len(codes))
        layout = layout or "blocked"
        code = f"co::items<{self.cpp(item)}, {len(codes)}, co::{layout}>{{{', '.join(codes)}}}"
        return Payload(self.let(code), item, len(codes), layout)

    def unpack(self, code: str, item: Item) -> Value:
        if isinstance(item, str):
            return Number(item, code)
        return Tuple(tuple(self.unpack(f"{code}.f{i}", part) for i, part in enumerate(item)))

    def give(self, payload: Payload) -> Value:
        if payload.count is None:
            return self.unpack(payload.code, payload.item)
        parts = tuple(self.unpack(f"{payload.code}[{i}]", payload.item) for i in range(payload.count))
        return Tuple(parts, payload.layout)

    def inferred(self, argument: str, function: Callable[..., Any], inputs: tuple[Item | Pointer, ...]) -> Callback:
        """A callback whose result has the type that the function gives."""
        assert self.result_of is not None
        _check_count(argument, function, len(inputs))
        try:
            result = self.result_of(function, inputs)
        except Exception as cause:
            raise Misuse(f"{argument} does not compile for {inputs}: {cause}") from cause
        return Callback(argument, function, inputs, item_type_of(f"the result of {argument}", result))

    def callback(self, callback: Callback, *captured: str) -> str:
        """A lambda that calls it. `captured` is the C++ of its last inputs, and the lambda takes the others."""
        count = len(callback.inputs)
        _check_count(callback.argument, callback.function, count)
        self.callbacks.append(callback)
        inputs = [f"&{code}" for i, item in enumerate(callback.inputs) for _, code in leaves(item, f"x{i}")]
        addresses = [*inputs, *(f"&{code}" for _, code in leaves(callback.result, "y"))]
        symbol = symbol_of(callback)
        self.declare(f'extern "C" __device__ int {symbol}({", ".join("void*" for _ in addresses)});')
        variables = [
            f"{f'{self.cpp(item.dtype)}*' if isinstance(item, Pointer) else self.cpp(item)} x{i}"
            for i, item in enumerate(callback.inputs)
        ]
        taken = count - len(captured)
        copies = "".join(f"{variable} = {code}; " for variable, code in zip(variables[taken:], captured, strict=True))
        body = f"{copies}{self.cpp(callback.result)} y; {symbol}({', '.join(addresses)}); return y;"
        return f"[=]({', '.join(variables[:taken])}) {{ {body} }}"

    def definition(self) -> tuple[str, str]:
        """The function's name and text."""
        results = list(numbers_in(self.result))
        stores = [
            f"*static_cast<{self.cpp(number.dtype)}*>(p{i}) = {number.code};"
            for i, number in enumerate(results, self.parameters)
        ]
        parameters = ", ".join(f"[[maybe_unused]] void* p{i}" for i in range(self.parameters + len(results)))
        rest = f"({parameters}) {{\n  " + "\n  ".join(self.statements + stores) + "\n}\n"
        name = f"cohort_{digest(''.join(self.declarations) + rest)}"
        return name, f'extern "C" __device__ void {name}{rest}'


def one_file(wrappers: list[Wrapper]) -> str:
    """It does not depend on their order."""
    ordered = sorted(wrappers, key=Wrapper.definition)
    declarations = dict.fromkeys(f"{text}\n" for wrapper in ordered for text in wrapper.declarations)
    return "".join([_HEAD, *declarations, *(wrapper.definition()[1] for wrapper in ordered)]) if wrappers else ""
