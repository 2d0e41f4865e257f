"""The tuning file, and the selector header that follows from it. docs/tuning.md describes the format."""

import json
from pathlib import Path
from typing import Any

from tuner import TuningError
from tuner.schema import POLICIES, PROBLEM, Fields

FORMAT = "cohort-tuning"
VERSION = 1

Tuning = dict[str, Any]


def typed(fields: Fields, numbers: dict[str, int]) -> dict[str, Any]:
    """The harness's numbers as the file holds them."""
    return {name: fields[name].from_number(number) for name, number in numbers.items()}


def quote(value: object) -> str:
    """A value from the file, as one short line."""
    text = json.dumps(value)
    return text if len(text) <= 80 else f"{text[:80]}..."


def check_members(tuning: Tuning, section: str, fields: Fields) -> None:
    """Members may be missing, as they are from the files of an earlier release."""
    members = tuning.get(section)
    if not isinstance(members, dict):
        raise TuningError(f"'{section}' cannot be {quote(members)}")
    for name, value in members.items():
        if name not in fields:
            raise TuningError(f"'{section}' has a member that this release does not know: {quote(name)}")
        if not fields[name].can_hold(value):
            raise TuningError(f"'{section}.{name}' cannot be {quote(value)}")


def load(path: Path) -> Tuning:
    try:
        tuning = json.loads(path.read_bytes())
        if not isinstance(tuning, dict) or tuning.get("format") != FORMAT:
            raise TuningError(f"'format' is not '{FORMAT}'")
        if tuning.get("version") != VERSION:
            raise TuningError(f"'version' is {quote(tuning.get('version'))}, but this release reads {VERSION}")
        if tuning.get("policy_type") not in list(POLICIES):
            raise TuningError(f"'policy_type' must be one of {', '.join(POLICIES)}")
        check_members(tuning, "problem", PROBLEM)
        check_members(tuning, "best", POLICIES[tuning["policy_type"]])
    except (TuningError, ValueError, RecursionError) as failure:
        raise TuningError(f"{path} is no valid tuning file: {failure}") from failure
    return tuning


def spelled(fields: Fields, members: dict[str, object]) -> list[str]:
    return [f".{name} = {field.spell(members[name])}" for name, field in fields.items() if name in members]


def header(tuning: Tuning, name: str) -> str:
    """A selector that gives the best policy for the problem that was tuned, and the default for any other.

    It starts from the default policy, so a field that the file lacks, or that a later release adds, keeps that value.
    """
    policy_type = tuning["policy_type"]
    changes = "".join(f"    policy{change};\n" for change in spelled(POLICIES[policy_type], tuning["best"]))
    return f"""\
// Written by Cohort's autotuner for {json.dumps(str(tuning.get("gpu")))}. Pass cohort::tune{{{name}{{}}}} to the call.
#pragma once

#include <cohort/cohort.hpp>

struct {name} {{
  constexpr cohort::{policy_type} operator()(cohort::problem p) const {{
    constexpr cohort::problem tuned{{{", ".join(spelled(PROBLEM, tuning["problem"]))}}};
    auto policy = cohort::default_{policy_type}(p);
    if (p != tuned) return policy;
{changes}    return policy;
  }}
}};
"""
