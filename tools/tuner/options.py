"""The autotuner's command line."""

import argparse
import os
import re
from pathlib import Path

from tuner.space import FAMILIES, FIELDS, TYPES, policy_type

SHAPES = r"uniform_[1-9]\d{0,8}|fixed_1|one_segment|eight_segments|power_law|mostly_empty|giant_and_short"
MOST_ITEMS = 2**30


def size(text: str) -> int:
    power = re.fullmatch(r"2\^(\d\d?)", text)
    value = 2 ** int(power[1]) if power else int(text)
    if not 1 <= value <= MOST_ITEMS:
        raise argparse.ArgumentTypeError(f"{text} is not from 1 to 2^30")
    return value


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
    if name == "evicts_input":
        return name, [["false", "true"].index(value) == 1 for value in values.split(",")]
    return name, [size(value) for value in values.split(",")]


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description="Finds the fastest policy for one call on this machine's GPU.")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("algorithm", nargs="?", choices=FAMILIES, metavar="ALGORITHM", help=", ".join(FAMILIES))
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
    add("--input-type", choices=TYPES, help="default: f32, or i32 for a histogram")
    add("--output-type", choices=TYPES, help="default: the input's, or i32 for indices and counts")
    add("--offset-type", choices=("i32", "u32", "i64", "u64"), default="i32")
    add("--op", choices=("plus", "minimum", "maximum", "bit_and", "bit_or", "bit_xor"), default="plus")
    add("--items", type=size, default=2**28, help="the number of values, such as 1000000 (default: 2^28)")
    add(
        "--lengths", type=existing_file, nargs="+", default=[], metavar="FILE", help="segment lengths, one on each line"
    )
    add("--shapes", type=shape, nargs="+", default=[], metavar="SHAPE", help="made-up segment lengths")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--fixed-size", type=size, metavar="K", help="give segments as co::fixed_size")
    form.add_argument("--bounds", action="store_true", help="give segments as co::bounds")
    add("--columns", type=size, default=1, metavar="K", help="for reduce and segmented_reduce")
    add("--reproducible", action="store_true", help="for sums of floats")
    add("--bins", type=size, default=256, help="for a histogram (default: %(default)s)")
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


def conflict(options: argparse.Namespace) -> str | None:
    """Why these options describe no call."""
    family = FAMILIES[options.algorithm]
    floats = ["f" in name for name in (options.input_type, options.output_type)]
    has_lengths = bool(options.lengths or options.shapes)
    fields = FIELDS[policy_type(options.algorithm, options.columns)]
    rules = (
        (
            not options.algorithm.startswith("segmented") and (has_lengths or options.fixed_size or options.bounds),
            f"{options.algorithm} takes no segments",
        ),
        (options.fixed_size and has_lengths, "--fixed-size takes no --lengths or --shapes"),
        (options.bounds and family == "scan", "a scan takes no --bounds"),
        (options.columns > 1 and family != "reduce", "--columns is for reduce and segmented_reduce"),
        (
            options.items < 8 * options.columns * (options.fixed_size or 1),
            "--items must make at least 8 rows, or 8 segments of a fixed size",
        ),
        (
            options.reproducible and not (family == "reduce" and options.op == "plus" and all(floats)),
            "--reproducible is for sums of floats",
        ),
        (options.op.startswith("bit") and any(floats), f"{options.op} is for integers"),
        (
            family in ("reduce", "scan") and floats[0] != floats[1],
            "the input and output must both be floats or both integers",
        ),
        (family == "argmax" and floats[1], "indices are integers"),
        (
            family == "histogram" and (any(floats) or TYPES[options.output_type][1] < 4),
            "samples are integers, and counts have 32 or 64 bits",
        ),
        (
            family == "histogram"
            and options.bins > min(2**24, 2 ** (8 * TYPES[options.input_type][1] - options.input_type.count("i"))),
            "there are more --bins than the samples can name, or than 2^24",
        ),
        *((name not in fields, f"--try: the fields are {', '.join(fields)}") for name, _ in options.settings),
    )
    return next((message for broken, message in rules if broken), None)


def parse() -> argparse.Namespace:
    parser = make_parser()
    options = parser.parse_args()
    if not os.path.isdir(options.output.parent):  # noqa: PTH112 - as for files
        parser.error(f"{str(options.output.parent)!r} is no folder")
    if options.algorithm:
        family = FAMILIES[options.algorithm]
        options.input_type = options.input_type or ("i32" if family == "histogram" else "f32")
        options.output_type = options.output_type or (options.input_type if family in ("reduce", "scan") else "i32")
        if message := conflict(options):
            parser.error(message)
    return options
