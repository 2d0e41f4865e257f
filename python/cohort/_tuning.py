"""The argument `tune`."""

import dataclasses
import os
from pathlib import Path
from typing import TypeAlias

from ._options import FLAG, Policy

Tune: TypeAlias = Policy | str | os.PathLike[str] | None


def settings_of(policy: Policy) -> list[tuple[str, int]]:
    """The fields that are set, as libcohort takes them."""
    given = ((field, getattr(policy, field.name)) for field in dataclasses.fields(policy))
    return [(f.name, int(bool(value) if f.type == FLAG else value)) for f, value in given if value is not None]


def read_tuning(tune: Tune) -> Policy | str | None:
    """A policy as it is, or a tuning file's text."""
    if tune is None or isinstance(tune, Policy):
        return tune
    if not isinstance(tune, str | os.PathLike):
        raise TypeError(f"tune must be a cohort.Policy or the path of a tuning file, not {type(tune).__name__}")
    return Path(tune).read_text(encoding="utf-8-sig")
