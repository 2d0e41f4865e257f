"""The tuning file, and the selector header that follows from it. docs/tuning.md describes the format."""

import json
from pathlib import Path
from typing import Any

from tuner import TuningError
from tuner.measure import spell
from tuner.space import FIELDS

FORMAT = "cohort-tuning"
VERSION = 1

Tuning = dict[str, Any]

# The members of co::problem in order. An enumeration is given by its type and its enumerators.
ENUMERATIONS = {
    "op": ("operator_kind", ("other", "addition", "multiplication", "extremum", "bitwise")),
    "segments": ("segment_kind", ("none", "by_offsets", "by_size", "by_bounds")),
}
PROBLEM = (
    "arch",
    "input_bytes",
    "accumulator_bytes",
    "output_bytes",
    "offset_bytes",
    *ENUMERATIONS,
    "by_rows",
    "is_reproducible",
)
FLAGS = ("by_rows", "is_reproducible", "evicts_input")


def typed(numbers: dict[str, int]) -> dict[str, Any]:
    """The harness's numbers as the file holds them."""
    return {
        name: ENUMERATIONS[name][1][value] if name in ENUMERATIONS else bool(value) if name in FLAGS else value
        for name, value in numbers.items()
    }


def quote(value: object) -> str:
    """A value from the file, as one short line."""
    text = json.dumps(value)
    return text if len(text) <= 80 else f"{text[:80]}..."


def check_members(tuning: Tuning, section: str, names: tuple[str, ...]) -> None:
    members = tuning.get(section)
    if not isinstance(members, dict) or set(members) != set(names):
        raise TuningError(f"'{section}' must have just the members {', '.join(names)}")
    for name, value in members.items():
        if name in ENUMERATIONS:
            fits = value in ENUMERATIONS[name][1]
        else:
            fits = type(value) is bool if name in FLAGS else type(value) is int and 0 <= value < 2**31
        if not fits:
            raise TuningError(f"'{section}.{name}' cannot be {quote(value)}")


def load(path: Path) -> Tuning:
    try:
        tuning = json.loads(path.read_bytes())
        if not isinstance(tuning, dict) or tuning.get("format") != FORMAT:
            raise TuningError(f"'format' is not '{FORMAT}'")
        if tuning.get("version") != VERSION:
            raise TuningError(f"'version' is {quote(tuning.get('version'))}, but this release reads {VERSION}")
        if tuning.get("policy_type") not in list(FIELDS):
            raise TuningError(f"'policy_type' must be one of {', '.join(FIELDS)}")
        check_members(tuning, "problem", PROBLEM)
        check_members(tuning, "best", tuple(FIELDS[tuning["policy_type"]]))
    except (TuningError, ValueError, RecursionError) as failure:
        raise TuningError(f"{path} is no valid tuning file: {failure}") from failure
    return tuning


def header(tuning: Tuning, name: str) -> str:
    """A selector that gives the best policy for the problem that was tuned, and the default for any other."""
    policy_type = tuning["policy_type"]
    problem = {member: tuning["problem"][member] for member in PROBLEM}
    problem |= {member: f"cohort::{kind}::{problem[member]}" for member, (kind, _) in ENUMERATIONS.items()}
    best = {member: tuning["best"][member] for member in FIELDS[policy_type]}
    return f"""\
// Written by Cohort's autotuner for {json.dumps(str(tuning.get("gpu")))}. Pass cohort::tune{{{name}{{}}}} to the call.
#pragma once

#include <cohort/cohort.hpp>

struct {name} {{
  constexpr cohort::{policy_type} operator()(cohort::problem p) const {{
    constexpr cohort::problem tuned{spell(problem)};
    if (p != tuned) return cohort::default_{policy_type}(p);
    return {spell(best)};
  }}
}};
"""
