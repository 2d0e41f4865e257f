"""The policies and co::problem, read from their declarations in include/cohort/tuning/ (see schema.hpp there)."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from tuner import ROOT

MOST = 2**31 - 1

TEXT = "\n".join(
    re.sub(r"//.*", "", path.read_text(encoding="utf-8-sig"))
    for path in sorted((ROOT / "include/cohort/tuning").glob("*.hpp"))
)
ENUMERATIONS = {
    name: re.findall(r"\w+", rest) for name, rest in re.findall(r"(?m)^COHORT_ENUM\((\w+),([^)]*)\);", TEXT)
}
LIMITS = dict(re.findall(r"constexpr limit (\w+)(\{.*\});", TEXT))


@dataclass(frozen=True)
class Field:
    type: str
    multiple_of: int
    most: int
    tries: tuple[int, ...]
    tries_grains: bool

    @property
    def is_flag(self) -> bool:
        return self.type == "bool"

    def from_number(self, number: int) -> int | str:
        """The value as a tuning file holds it."""
        return (
            ENUMERATIONS[self.type][number] if self.type in ENUMERATIONS else bool(number) if self.is_flag else number
        )

    def can_hold(self, value: object) -> bool:
        """Whether a value from a tuning file is of this type."""
        if self.type in ENUMERATIONS:
            return value in ENUMERATIONS[self.type]
        return type(value) is bool if self.is_flag else type(value) is int and 0 <= value <= MOST

    def spell(self, value: object) -> str:
        """The value in C++."""
        return f"cohort::{self.type}::{value}" if self.type in ENUMERATIONS else str(value).lower()


Fields = Mapping[str, Field]


def read_field(type_: str, details: str) -> Field:
    details = re.sub(r"\.limit\s*=\s*(\w+)", lambda named: LIMITS[named[1]], details)
    numbers = {name: int(value) for name, value in re.findall(r"\.(\w+)\s*=\s*(\d+)", details)}
    listed = "".join(re.findall(r"\.tries\s*=\s*\{([^}]*)\}", details))
    return Field(
        type_,
        multiple_of=numbers.get("multiple_of", 1),
        most=numbers.get("most", MOST),
        tries=(False, True) if type_ == "bool" else tuple(map(int, re.findall(r"\d+", listed))),
        tries_grains=bool(re.search(r"\.tries_grains\s*=\s*true", details)),
    )


def read_structs(macro: str) -> dict[str, Fields]:
    """The fields, in order, of each struct that starts with this macro."""
    return {
        struct: {
            name: read_field(type_, details)
            for type_, name, details in re.findall(r"COHORT_FIELD\(\s*(\w+),\s*(\w+),([^;]*)\);", body)
        }
        for struct, body in re.findall(rf"(?ms)^\s*{macro}\((\w+)\);(.*?)^\}};", TEXT)
    }


PROBLEM = read_structs("COHORT_FIELDS")["problem"]
POLICIES = read_structs("COHORT_POLICY")
