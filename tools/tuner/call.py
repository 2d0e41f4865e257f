"""The call to tune. Each file in algorithms/ has a subclass of Call, which is all that the autotuner knows of it."""

import argparse
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

MOST_ITEMS = 2**30
POSE_BY_SOLVING = """instance pose(const auto& offsets) {
  const auto make = [](unsigned bits) { return static_cast<wide<input>>(value_maker{}(bits)); };
  const auto results = solve_serially(offsets, make);
  return {.carried = by_runs ? keys_of_runs<second>(offsets) : std::vector<second>{},
          .expected = std::vector<output>(results.begin(), results.end())};
}"""


class ItemType(NamedTuple):
    spelling: str
    bytes: int
    is_float: bool = False
    is_signed: bool = True


TYPES = {
    **{f"i{bits}": ItemType(f"std::int{bits}_t", bits // 8) for bits in (8, 16, 32, 64)},
    **{f"u{bits}": ItemType(f"std::uint{bits}_t", bits // 8, is_signed=False) for bits in (8, 16, 32, 64)},
    "f16": ItemType("__half", 2, is_float=True),
    "bf16": ItemType("__nv_bfloat16", 2, is_float=True),
    "f32": ItemType("float", 4, is_float=True),
    "f64": ItemType("double", 8, is_float=True),
}


def size(text: str) -> int:
    power = re.fullmatch(r"2\^(\d\d?)", text)
    value = 2 ** int(power[1]) if power else int(text)
    if not 1 <= value <= MOST_ITEMS:
        raise argparse.ArgumentTypeError(f"{text} is not from 1 to 2^30")
    return value


@dataclass(frozen=True)
class Option:
    """An algorithm's own option, --name. Its value, a number or a flag, is also the C++ constant `name`."""

    name: str
    default: int
    settings: Mapping[str, Any]  # for argparse
    is_refused_elsewhere: bool = True  # or else other algorithms ignore it


VALUE_BYTES = Option(
    "value_bytes", 4, {"type": int, "choices": (1, 2, 4, 8, 16, 32), "help": "for calls by key (default: 4)"}
)
COLUMNS = Option("columns", 1, {"type": size, "metavar": "K", "help": "for the calls that take co::columns"})
# 0 stands for the call's own default.
GROUPS = Option("groups", 0, {"type": size, "help": "for group_by (default: 2^16) and scatter_reduce (default: 256)"})


class Call:
    """One call of an algorithm, as the command line describes it.

    `source` is C++ in namespace tuner, after operands.hpp. It defines
      with_call(f, all, tuning)       which gives f(algorithm, arguments..., tuning), and
      solve_serially(offsets, make)   which gives a vector of the right results, if value i is make(bench::hash(i)).
    Without segments, `offsets` is 0 and the number of rows. A call with further arrays, or with inputs that need
    preparing, sets `poses` and defines pose(offsets) in place of solve_serially. That gives a whole `instance`.
    """

    # Those of one class run the same kernels, and so share their best policy.
    names: ClassVar[tuple[str, ...]] = ()
    segmented_names: ClassVar[tuple[str, ...]] = ()
    policy: str
    source: str
    own_options: ClassVar[tuple[Option, ...]] = ()
    poses = False
    usual_items: ClassVar[int] = 2**28
    usual_shapes: ClassVar[tuple[str, ...]] = ("uniform_4", "uniform_64", "uniform_4096", "power_law")
    usual_input: ClassVar[str] = "f32"
    usual_output: str | None = None  # None for the input's
    value: ClassVar[str] = "small_number(bits)"  # C++ for an input value, given random `bits`
    row_size = 1  # in values
    second = "int"  # the C++ type of `carried` and of a second output
    by_runs = False  # whether `carried` holds keys, whose runs are the segments

    def __init__(self, options: argparse.Namespace):
        self.options = options
        self.is_segmented = options.algorithm in self.segmented_names
        self.items = options.items or self.usual_items
        input_type = options.input_type or self.usual_input
        self.input = TYPES[input_type]
        self.output = TYPES[options.output_type or self.usual_output or input_type]

    def conflicts(self) -> Iterator[str]:
        """Each reason why the algorithm cannot take these options."""
        if self.usual_output is None and self.input.is_float != self.output.is_float:
            yield "the input and output must both be floats or both integers"

    def takes_no_operator(self) -> Iterator[str]:
        if self.options.op != "plus":
            yield f"{self.options.algorithm} takes no --op"

    def keeps_its_type(self, items: str) -> Iterator[str]:
        if self.output != self.input:
            yield f"{self.options.algorithm} writes {items} of the input's type, so it takes no --output-type"

    def folded_types(self) -> tuple[ItemType, ...]:
        """Those that the operator meets."""
        return (self.input, self.output)

    def tries(self) -> dict[str, Sequence[int]]:
        """The values to try for fields, where those that the policy declares do not suit the call."""
        return {}

    def constants(self) -> dict[str, object]:
        """What `source` needs to know of the call, beside its options."""
        return {}

    def header(self) -> str:
        """The text of call.hpp, which trial.hpp includes."""
        options = self.options
        form = "by_size" if options.fixed_size else "by_bounds" if options.bounds else "by_offsets"
        constants = {
            "segments": f"cohort::segment_kind::{form if self.is_segmented else 'none'}",
            "op": f"cohort::{options.op}",
            "fixed_size": options.fixed_size or 1,
            "row_size": self.row_size,
            "by_runs": str(self.by_runs).lower(),
            **{option.name: str(getattr(options, option.name)).lower() for option in self.own_options},
            **{name: str(value).lower() for name, value in self.constants().items()},
        }
        definitions = "\n".join(f"inline constexpr auto {name} = {value};" for name, value in constants.items())
        return f"""\
#pragma once

namespace tuner {{
using policy = cohort::{self.policy};
using input = {self.input.spelling};
using output = {self.output.spelling};
using second = {self.second};
using offset = {TYPES[options.offset_type].spelling};
{definitions}
}}

#include "operands.hpp"
#include "orders.hpp"

namespace tuner {{
struct value_maker {{
  __host__ __device__ input operator()(unsigned bits) const {{ return static_cast<input>({self.value}); }}
}};
{self.source}
{"" if self.poses else POSE_BY_SOLVING}
}}
"""
