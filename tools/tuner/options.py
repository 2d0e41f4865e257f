"""The autotuner's command line."""

import argparse
import os
import re
from collections.abc import Iterator
from pathlib import Path

from tuner.algorithms import ALGORITHMS, OWN_OPTIONS
from tuner.call import TYPES, Call, size
from tuner.schema import POLICIES

SHAPES = r"uniform_[1-9]\d{0,8}|fixed_1|one_segment|eight_segments|power_law|mostly_empty|giant_and_short"


def shape(text: str) -> str:
    if not re.fullmatch(SHAPES, text):
        raise argparse.ArgumentTypeError(f"there is no shape named {text!r}; docs/performance.md lists them")
    return text


def existing_file(text: str) -> Path:
    if not os.path.isfile(text):  # noqa: PTH113 - Path.is_file raises for a name that is too long
        raise argparse.ArgumentTypeError(f"{text!r} is no file")
    return Path(text)


def identifier(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*", text, re.ASCII):
        raise argparse.ArgumentTypeError(f"{text!r} is no C++ name")
    return text


def setting(text: str) -> tuple[str, list[int]]:
    name, _, values = text.partition("=")
    flags = {"false": False, "true": True}
    return name, [flags[value] if value in flags else size(value) for value in values.split(",")]


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description="Finds the fastest policy for one call on this machine's GPU.")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("algorithm", nargs="?", choices=ALGORITHMS, metavar="ALGORITHM", help=", ".join(ALGORITHMS))
    source.add_argument(
        "--from", dest="stored", type=existing_file, metavar="JSON", help="only write the header for a tuning file"
    )
    add = parser.add_argument
    add(
        "-o",
        "--output",
        type=Path,
        default=Path("tuned"),
        metavar="STEM",
        help="write STEM.json and STEM.hpp (default: tuned)",
    )
    add("--name", type=identifier, default="tuned_selector", help="the selector's name (default: %(default)s)")
    add("--input-type", choices=TYPES, help="default: f32, or i32 where the input must be integers")
    add("--output-type", choices=TYPES, help="default: the input's, or i32 for indices and counts")
    add("--offset-type", choices=("i32", "u32", "i64", "u64"), default="i32")
    add("--op", choices=("plus", "minimum", "maximum", "bit_and", "bit_or", "bit_xor"), default="plus")
    add("--items", type=size, help="the number of values, such as 1000000 (default: 2^28, or 2^26 to order keys)")
    add(
        "--lengths", type=existing_file, nargs="+", default=[], metavar="FILE", help="segment lengths, one on each line"
    )
    add("--shapes", type=shape, nargs="+", default=[], metavar="SHAPE", help="made-up segment lengths")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--fixed-size", type=size, metavar="K", help="give segments as co::fixed_size")
    form.add_argument("--bounds", action="store_true", help="give segments as co::bounds")
    for option in OWN_OPTIONS.values():
        add(f"--{option.name.replace('_', '-')}", default=option.default, **option.settings)
    add(
        "--try",
        dest="settings",
        type=setting,
        action="append",
        default=[],
        metavar="FIELD=A,B",
        help="the values to try for a field",
    )
    return parser


def setting_conflicts(call: Call) -> Iterator[str]:
    fields = POLICIES[call.policy]
    for name, values in call.options.settings:
        if name not in fields:
            yield f"--try: the fields are {', '.join(fields)}"
        elif not all(map((field := fields[name]).can_hold, values)):
            yield f"--try: {name} is {'true or false' if field.is_flag else 'a number'}"
        elif any(value % field.multiple_of or value > field.most for value in values):
            step = f"a multiple of {field.multiple_of}, " if field.multiple_of > 1 else ""
            yield f"--try: {name} is {step}up to {field.most}"


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def conflicts(call: Call) -> Iterator[str]:
    """Each reason why the options describe no call."""
    options = call.options
    has_lengths = bool(options.lengths or options.shapes)
    if not call.is_segmented and (has_lengths or options.fixed_size or options.bounds):
        yield f"{options.algorithm} takes no segments"
    if options.fixed_size and has_lengths:
        yield "--fixed-size takes no --lengths or --shapes"
    for name, option in OWN_OPTIONS.items():
        if option not in call.own_options and option.is_refused_elsewhere and getattr(options, name) != option.default:
            takers = (algorithm for algorithm, other in ALGORITHMS.items() if option in other.own_options)
            yield f"--{name.replace('_', '-')} is for {listed([*takers])}"
    if call.items < 8 * call.row_size * (options.fixed_size or 1):
        yield "--items must make at least 8 rows, or 8 segments of a fixed size"
    if options.op.startswith("bit") and any(each.is_float for each in call.folded_types()):
        yield f"{options.op} is for integers"
    yield from call.conflicts()
    yield from setting_conflicts(call)


def parse() -> argparse.Namespace:
    """The options. With an algorithm, `call` is the Call that they describe."""
    parser = make_parser()
    options = parser.parse_args()
    if not os.path.isdir(options.output.parent):  # noqa: PTH112 - as for files
        parser.error(f"{str(options.output.parent)!r} is no folder")
    if options.algorithm:
        options.call = ALGORITHMS[options.algorithm](options)
        if message := next(conflicts(options.call), None):
            parser.error(message)
    return options
