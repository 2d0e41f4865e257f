"""Compiles wrappers."""

import re
from functools import cache

from .. import get_include
from ._values import Misuse

# Types and sizes are the same for every architecture.
ANY_ARCH = 75


def complaint_in(log: str) -> str | None:
    """The library's own message names the mistake, and the rest of a compiler's log is about templates."""
    found = re.search(r'static.assert(?:ion)? failed.*?[" ]cohort: (.*?)"?$', log, re.MULTILINE)
    return found[1] if found else None


@cache
def compiled(source: str, arch: int, kind: str) -> bytes:
    """`kind` is "ltoir" or "cubin"."""
    # These come with Numba, whose absence has a message of its own.
    from cuda import pathfinder
    from cuda.core import Program, ProgramOptions

    folders = [get_include(), pathfinder.find_nvidia_header_directory("cudart")]
    options = ProgramOptions(
        name="wrapper.cu",
        arch=f"sm_{arch}",
        std="c++20",
        include_path=[folder for folder in folders if folder],
        relocatable_device_code=True,
        link_time_optimization=kind == "ltoir" or None,
    )
    program = Program(source, "c++", options)
    try:
        return bytes(program.compile(kind).code)
    except Exception as failure:
        raise Misuse(complaint_in(str(failure)) or failure) from None
