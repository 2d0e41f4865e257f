"""What a kernel hands to a collective and gets back, in terms that no compiler's types enter."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

import numpy as np

CPP_NUMBERS = {
    "bool": "bool",
    "int8": "signed char",
    "uint8": "unsigned char",
    "int16": "short",
    "uint16": "unsigned short",
    "int32": "int",
    "uint32": "unsigned",
    "int64": "long long",
    "uint64": "unsigned long long",
    "float16": "__half",
    "bfloat16": "__nv_bfloat16",
    "float32": "float",
    "float64": "double",
}
MOST_ITEMS = 256

# A number's type by name, or the types of a record's fields.
Item: TypeAlias = str | tuple["Item", ...]


class Misuse(TypeError):
    """In a kernel it becomes the compiler's typing error."""


@dataclass(frozen=True)
class Number:
    dtype: str
    code: str  # in C++
    constant: float | None = None


@dataclass(frozen=True)
class Tuple:
    parts: tuple["Value", ...]
    layout: str | None = None  # of the items that a collective gave


@dataclass(frozen=True)
class Array:
    dtype: str
    pointer: str
    length: str
    stride: str | None  # in items, unless the array is contiguous
    writable: bool = True


@dataclass(frozen=True)
class Group:
    """Threads that call a collective together."""

    _cpp: str
    _smallest: int
    _largest: int
    _is_part: bool = False
    _needs_kernel: bool = False  # a part whose barrier only a kernel can set up

    if TYPE_CHECKING:  # They exist only in kernels.

        def rank(self) -> int: ...
        def size(self) -> int: ...
        def sync(self) -> None: ...
        def index(self) -> int: ...
        def count(self) -> int: ...


@dataclass(frozen=True)
class Kind:
    """What is constant about a handle."""

    fields: ClassVar[tuple[str, ...]]
    truth: ClassVar[str]  # in C++, with the fields by number


@dataclass(frozen=True)
class Handle:
    """A link or a stream: what one call leaves for the next, as an int64 for each field."""

    kind: Kind
    parts: tuple[Number, ...]


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class DType:
    name: str


@dataclass(frozen=True)
class Function:
    function: Callable[..., Any]


@dataclass(frozen=True)
class Other:
    """Something that no collective takes."""

    description: str


Value: TypeAlias = Number | Tuple | Array | Group | Handle | Text | DType | Function | Other | None


def numbers_in(value: Value) -> Iterator[Number]:
    match value:
        case Number():
            yield value
        case Tuple(parts) | Handle(_, parts):
            for part in parts:
                yield from numbers_in(part)


def spelled(value: Value) -> str:
    match value:
        case Number(dtype, _, constant):
            return f"a run-time {dtype}" if constant is None else repr(constant)
        case Tuple(parts):
            return f"a tuple of {len(parts)}"
        case Array(dtype):
            return f"an array of {dtype}"
        case Handle(kind):
            return f"a {type(kind).__name__.lower()}"
        case Text(text):
            return repr(text)
        case DType(name):
            return f"the type {name}"
        case Other(description):
            return description
    return "None" if value is None else f"a {type(value).__name__.lower()}"


def refuse(name: str, wanted: str, value: Value) -> Misuse:
    return Misuse(f"{name} must be {wanted}, not {spelled(value)}")


def constant_in(name: str, value: Value, least: int, most: int) -> int:
    if isinstance(value, Number) and type(value.constant) is int and least <= value.constant <= most:
        return value.constant
    raise refuse(name, f"a constant integer from {least} to {most}", value)


def known_length(shape: Value) -> int | None:
    """The length of a shared array of this shape. Dynamic shared memory has the shape 0, and no known length."""
    if isinstance(shape, Tuple):
        return known_length(shape.parts[0]) if len(shape.parts) == 1 else None
    return int(shape.constant) if isinstance(shape, Number) and shape.constant else None


def integer_in(name: str, value: Value) -> str:
    if isinstance(value, Number) and "int" in value.dtype:
        return value.code
    raise refuse(name, "an integer", value)


def flag_in(name: str, value: Value) -> bool:
    if value is None:
        return False
    if isinstance(value, Number) and value.dtype == "bool" and value.constant is not None:
        return bool(value.constant)
    raise refuse(name, "the constant True or False", value)


def choice_in(name: str, value: Value, *choices: str) -> str:
    """The first choice is the default."""
    if value is None:
        return choices[0]
    if isinstance(value, Text) and value.text in choices:
        return value.text
    raise refuse(name, f"one of {', '.join(map(repr, choices))}", value)


def dtype_in(name: str, value: Value) -> str:
    if isinstance(value, DType) and value.name in CPP_NUMBERS:
        return value.name
    raise refuse(name, "the type of a real number, such as np.uint32", value)


def array_in(name: str, value: Value, *, written: bool = False) -> Array:
    if isinstance(value, Array) and (value.writable or not written):
        return value
    raise refuse(name, f"a {'writable ' if written else ''}array of real numbers with one axis", value)


def group_in(name: str, value: Value) -> Group:
    if not isinstance(value, Group):
        raise refuse(name, "a group, such as coop.block(256)", value)
    if value._needs_kernel:
        raise Misuse(f"{name} is a part wider than a warp, so the kernel itself must call coop.partition for it")
    return value


def item_type_of(name: str, value: Value) -> Item:
    match value:
        case Number(dtype):
            return dtype
        case Tuple(parts) if parts:
            return tuple(item_type_of(name, part) for part in parts)
    raise refuse(name, "a real number, or a tuple of them", value)


def described(value: object) -> Value:
    """A constant on the host."""
    match value:
        case np.generic() if not isinstance(value.item(), np.generic):
            return described(value.item())
        case np.dtype():
            return DType(value.name)
        case float():
            return Number("float64", "0.0", value)  # On the host, only a float's type counts.
        case bool() | int():
            return Number("bool" if isinstance(value, bool) else "int64", f"{int(value)}LL", value)
        case tuple():
            return Tuple(tuple(map(described, value)))
        case str():
            return Text(value)
        case Group() | None:
            return value
        case type():
            return DType(value.__name__)
    return Function(value) if callable(value) else Other(repr(value))
