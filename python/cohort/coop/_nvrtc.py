"""Compiles wrappers."""

from functools import cache

from .. import get_include
from ._values import Misuse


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
        # The library's own message names the mistake, and the rest of the log is about templates.
        causes = [
            line.partition('"cohort: ')[2].rstrip('"') for line in str(failure).splitlines() if '"cohort: ' in line
        ]
        raise Misuse(causes[0] if causes else failure) from None
