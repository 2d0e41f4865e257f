"""The values that callers pass besides arrays, and the one exception of Cohort's own."""

import dataclasses
import math
import numbers
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import cache, partial
from typing import TYPE_CHECKING, Any, Self, TypeAlias, cast

# The built-in operators, each with its name in C++, which callers may use too.
CPP_OPERATORS = {
    "sum": "plus",
    "prod": "multiplies",
    "min": "minimum",
    "max": "maximum",
    "bit_and": "bit_and",
    "bit_or": "bit_or",
    "bit_xor": "bit_xor",
}
OPERATOR_ALIASES = {cpp: name for name, cpp in CPP_OPERATORS.items()}


STATISTICS = {"mean": "mean", "var": "variance", "std": "standard_deviation", "logsumexp": "logsumexp"}

MOST_ROWS = 2**40
MOST_GROUPS = 2**32 - 1


class CompileError(ValueError):
    """An operator or a policy does not compile. The message holds the compiler's log."""


def is_symbol(value: object) -> bool:
    """Whether it is a size that PyTorch traces."""
    return type(value).__name__ == "SymInt"


def whole_number(name: str, value: object, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, (int, numbers.Integral)):
        if is_symbol(value):
            return cast(int, value)
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    if not least <= int(value) <= most:
        raise ValueError(f"{name} is {value}, but must be from {least} to {most}")
    return int(value)


def checked_axis(axis: object) -> int | None:
    """A rule holds it against the array's axes."""
    return axis if axis is None or type(axis) is int else whole_number("axis", axis, -(2**31), 2**31)


def checked_ddof(ddof: object) -> float:
    if isinstance(ddof, bool) or not isinstance(ddof, (int, numbers.Real)):
        raise TypeError(f"ddof must be a number, not {type(ddof).__name__}")
    if not math.isfinite(ddof):
        raise ValueError(f"ddof is {ddof}, but must be finite")
    return float(ddof)


def checked_bits(key_bits: object) -> tuple[int, int] | None:
    if key_bits is None:
        return None
    if not isinstance(key_bits, tuple | list) or len(key_bits) != 2:
        raise TypeError("key_bits must be a pair (begin, end)")
    return whole_number("key_bits[0]", key_bits[0], 0, 64), whole_number("key_bits[1]", key_bits[1], 0, 64)


@dataclass(frozen=True)
class fixed_size:
    """Segments of `size` rows each. It divides the number of rows."""

    size: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", whole_number("fixed_size", self.size, 1, MOST_ROWS))


@dataclass(frozen=True, eq=False)
class bounds:
    """Segment s is the rows from `begins[s]` up to `ends[s]`, in any order and with gaps.

    They may overlap, except in a scan or a sort: there the result is unspecified, and `check` does not notice.
    """

    begins: Any
    ends: Any


@dataclass(frozen=True, eq=False)
class runs:
    """For the segmented scans: each run of equal neighbours among `keys` is a segment."""

    keys: Any
    equal: "Less | None" = dataclasses.field(default=None, kw_only=True)


@dataclass(frozen=True, eq=False)
class Groups:
    """What `group_by` gives. Group g has the positions `order[offsets[g]:offsets[g + 1]]`.

    `order` is as long as the ids, and holds -1 from `offsets[-1]` on. A call that takes one in place of offsets leaves
    the rows in the caller's order.
    """

    offsets: Any
    order: Any


@dataclass(frozen=True, eq=False)
class FixedIndices:
    """What `fixed_indices` gives. A call takes one in place of `indices`."""

    indices: Any
    _offsets: Any  # of the segments, or None
    _order: Any  # of a Groups, or None
    _size: Any  # It has the shape (0, fixed size or 0), since PyTorch and JAX keep a shape where they trace a number.
    _transposed: tuple[Any, ...]


# The names of those last arrays among a call's operands. Only a gradient reads them.
TRANSPOSED = ("transposed_offsets", "transposed_order", "transposed_ids", "transposed_sorted_ids")


@dataclass(frozen=True)
class Operator:
    """An associative operator in CUDA C++: `source` defines `__device__ T name(T left, T right)`.

    As a comparator it defines `__device__ bool name(T left, T right)`, which says whether `left` is the lesser.
    An equality has that form too.
    """

    source: str
    name: str

    def __post_init__(self) -> None:
        for text in (self.source, self.name):
            if not isinstance(text, str):
                raise TypeError(f"an Operator's source and name must be str, not {type(text).__name__}")
            if "\0" in text:
                raise ValueError("an Operator's source and name cannot hold a NUL character")


class Default(Enum):
    CHECK = "on, except while a CUDA graph is being captured"


UNLESS_CAPTURED = Default.CHECK

Check: TypeAlias = bool | Default
Op: TypeAlias = str | Operator | Callable[[Any, Any], Any]
Less: TypeAlias = Operator | Callable[[Any, Any], Any]


FLAG = bool | None


# Pickles name this class by its module, so it stays here.
@dataclass(frozen=True, kw_only=True)
class Policy:
    """Changes to the default policy. A field that is None keeps its default.

    It takes the fields of every algorithm's policy, also those that are not listed here.
    """

    block_threads: int | None = None
    items_per_thread: int | None = None
    resident_threads: int | None = None
    tiles_per_block: int | None = None
    segments_per_thread: int | None = None
    most_passes: int | None = None
    evicts_input: bool | None = None

    if TYPE_CHECKING:

        def __init__(self, **fields: int | None) -> None: ...

    def __new__(cls, *_: Any, **fields: Any) -> Self:
        is_listed = cls is not Policy or fields.keys() <= cls.__dataclass_fields__.keys()
        return super().__new__(cls if is_listed else _whole_policy())

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            if (value := getattr(self, field.name)) is not None and field.type != FLAG:
                whole_number(field.name, value, 1, 2**31 - 1)


@cache
def _whole_policy() -> Any:
    """A subclass with every field that libcohort knows. The list in Policy is released, and gains none."""
    from . import _native

    fields = [(name, FLAG if is_flag else int | None, None) for name, is_flag in _native.policy_fields().items()]
    # pickle cannot find this class by its name.
    members = {"__module__": __name__, "__reduce__": lambda self: (partial(Policy, **vars(self)), ())}
    return dataclasses.make_dataclass("Policy", fields, bases=(Policy,), namespace=members, frozen=True, kw_only=True)
