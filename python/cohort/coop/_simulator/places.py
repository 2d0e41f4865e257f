"""What compiled code says about its source: where a barrier stands, and which exception a thread has raised."""

import ctypes
import os
import re
from dataclasses import dataclass
from functools import cache
from typing import Any

MARK = re.compile(r"\s*; at (\d+) (\d+)$")
_RAISED = re.compile(r"(.*): exception (\d+)$", re.DOTALL)


@cache
def _name_buffer(file: str) -> Any:
    return ctypes.create_string_buffer(os.fsencode(file))


def mark(file: str, line: int) -> str:
    """The text of a comment in LLVM IR. It holds the address of the file's name, so that no name enters the code."""
    return f"at {ctypes.addressof(_name_buffer(file))} {line}"


@dataclass(frozen=True)
class Raise:
    exception: type[BaseException]
    arguments: tuple[Any, ...]
    place: str


_raises: list[Raise] = []


def number_of(statement: Raise) -> int:
    _raises.append(statement)
    return len(_raises) - 1


def error_for(report: str, kernel: str) -> BaseException:
    if not (found := _RAISED.match(report)):
        return RuntimeError(f"{kernel}, {report}")
    statement = _raises[int(found[2])]
    error = statement.exception(*statement.arguments)
    error.add_note(f"at {statement.place}, in {kernel}, {found[1]}")
    return error
