"""The argument `tune`."""

import dataclasses
import os
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from ._options import whole_number

_FLAG = bool | None


@dataclasses.dataclass(frozen=True, kw_only=True)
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
            if (value := getattr(self, field.name)) is not None and field.type != _FLAG:
                whole_number(field.name, value, 1, 2**31 - 1)


@cache
def _whole_policy() -> Any:
    """A subclass with every field that libcohort knows. The list in Policy is released, and gains none."""
    from . import _native

    fields = [(name, _FLAG if is_flag else int | None, None) for name, is_flag in _native.policy_fields().items()]
    # pickle cannot find this class by its name.
    members = {"__module__": __name__, "__reduce__": lambda self: (partial(Policy, **vars(self)), ())}
    return dataclasses.make_dataclass("Policy", fields, bases=(Policy,), namespace=members, frozen=True, kw_only=True)


Tune: TypeAlias = Policy | str | os.PathLike[str] | None


def settings_of(policy: Policy) -> list[tuple[str, int]]:
    """The fields that are set, as libcohort takes them."""
    given = ((field, getattr(policy, field.name)) for field in dataclasses.fields(policy))
    return [(f.name, int(bool(value) if f.type == _FLAG else value)) for f, value in given if value is not None]


def read_tuning(tune: Tune) -> Policy | str | None:
    """A policy as it is, or a tuning file's text."""
    if tune is None or isinstance(tune, Policy):
        return tune
    if not isinstance(tune, str | os.PathLike):
        raise TypeError(f"tune must be a cohort.Policy or the path of a tuning file, not {type(tune).__name__}")
    return Path(tune).read_text(encoding="utf-8-sig")
