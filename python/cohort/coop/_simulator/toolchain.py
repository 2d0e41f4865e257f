"""The host's C++ compiler."""

import ctypes
import os
import re
import subprocess
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from ... import _native, get_include
from .._nvrtc import complaint_in
from .._values import Misuse

_RUNTIME = Path(_native.__file__).with_name("libcohort.so.0")
_HEADERS = (get_include(), Path(get_include()).with_name("sim_include"))
# Hidden, because each program gives the same names other meanings.
_OPTIONS = ("-std=c++20", "-fPIC", "-fvisibility=hidden", "-ffp-contract=off", "-DCOHORT_SIMULATOR", "-w")
_UNDEFINED = re.compile(r"(?:undefined reference to [`']|undefined symbol: )([\w.$]+)")


def _run(*arguments: str | Path, source: str = "") -> str | None:
    """Gives the compiler's output if it has failed."""
    compiler = os.environ.get("COHORT_CXX", "c++")
    environment = os.environ | {"LC_ALL": "C"}
    try:
        done = subprocess.run(
            [compiler, *arguments], input=source, capture_output=True, text=True, errors="replace", env=environment
        )
    except OSError as cause:
        raise RuntimeError(
            f"the simulator cannot run the compiler {compiler!r}: {cause.strerror}. "
            "Install g++ 12 or later, or name a C++20 compiler in the variable COHORT_CXX."
        ) from None
    return done.stderr if done.returncode else None


@cache
def compiled(source: str) -> bytes:
    """The object file of CUDA C++."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "part.o")
        headers = (*(f"-I{path}" for path in _HEADERS), "-include", "cohort/sim/cuda.hpp")
        if (log := _run(*_OPTIONS, *headers, "-c", "-x", "c++", "-", "-o", output, source=source)) is None:
            return output.read_bytes()
    if (complaint := complaint_in(log)) is None:
        raise NotImplementedError(f"the simulator cannot compile the C++ that the kernel links to:\n{log}")
    raise (NotImplementedError if complaint.startswith("the simulator") else Misuse)(complaint)


def loaded(objects: list[bytes], features: Mapping[str, str]) -> ctypes.CDLL:
    """`features` describes symbols that may be missing."""
    with tempfile.TemporaryDirectory() as folder:
        library, files = Path(folder, "kernel.so"), [Path(folder, f"{i}.o") for i in range(len(objects))]
        for file, code in zip(files, objects, strict=True):
            file.write_bytes(code)
        if (log := _run("-shared", *files, _RUNTIME, "-Wl,-z,defs,-Bsymbolic", "-o", library)) is None:
            return ctypes.CDLL(str(library))
    missing = {features.get(name, f"the external function {name}") for name in _UNDEFINED.findall(log)}
    if not missing:
        raise RuntimeError(f"the simulator cannot link the kernel:\n{log}")
    raise NotImplementedError(f"the simulator cannot run {', or '.join(sorted(missing))}")
