"""Each header compiles alone, twice over, and without a warning.

The headers that users include are always checked. COHORT_EVERY_HEADER=1 adds all the others, which takes minutes.
"""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from cuda.bindings import nvrtc

ROOT = Path(__file__).resolve().parents[2]
INCLUDE, SIM_INCLUDE = ROOT / "include", ROOT / "sim/include"
PUBLIC = {"cohort/cohort.hpp", "cohort/coop.hpp", "cohort/cohort.h", "cuda_runtime.h", "cuda_fp16.h", "cuda_bf16.h"}
PUBLIC |= {"cuda_fp8.h", "cooperative_groups.h"}
PUBLIC |= {"cohort/sharded.hpp", "cohort/mpi.hpp", "cohort/nccl.hpp"}
HOST_SIDE = ("cohort/cohort.h", "cohort/device/", "cohort/host/", "cohort/target/host", "cohort/target/launch_shape")
HOST_SIDE += ("cohort/sharded", "cohort/mpi.hpp", "cohort/nccl.hpp")

# nvcc's own output fails the pedantic ones.
WARNINGS = ["-Wall", "-Wextra", "-Wshadow", "-Werror"]
PEDANTIC = [*WARNINGS, "-Wpedantic", "-Wconversion", "-Wno-sign-conversion", "-Wundef"]

needs_toolkit = pytest.mark.skipif(shutil.which("nvcc") is None, reason="nvcc is not on PATH")


def headers(*folders, but=()):
    names = [file.relative_to(folder).as_posix() for folder in folders for file in folder.rglob("*.h*")]
    every = os.environ.get("COHORT_EVERY_HEADER") == "1"
    return sorted(name for name in names if (every or name in PUBLIC) and not name.startswith(but))


def source_for(*names):
    return "".join(f"#include <{name}>\n" for name in names * 2)


def engine_options(source):
    """Where the headers of MPI and NCCL lie, for a source that needs them. No other source may."""
    options = []
    if "mpi.hpp" in source:
        folders = subprocess.check_output(["mpicxx", "--showme:incdirs"], text=True).split()
        options += [word for folder in folders for word in ("-isystem", folder)]
    if "nccl.hpp" in source:
        options += ["-isystem", f"{sysconfig.get_path('purelib')}/nvidia/nccl/include"]
    return options


def assert_silent(command, folder, source):
    (folder / "unit.cu").write_text(source)
    command = [*command, *engine_options(source)]
    result = subprocess.run([*command, f"-I{INCLUDE}", "unit.cu"], cwd=folder, capture_output=True, text=True)
    assert (result.stdout + result.stderr, result.returncode) == ("", 0)


def nvcc(*options):
    host_warnings = "-Xcompiler=" + ",".join(WARNINGS)
    return ["nvcc", "-std=c++20", "-arch=sm_90", "-Werror=all-warnings", host_warnings, *options]


@pytest.mark.parametrize("compiler", ["g++", "clang++-19"])
@pytest.mark.parametrize(
    "header", headers(INCLUDE, SIM_INCLUDE, but=("cohort/target/host_cuda.hpp", "cohort/nccl.hpp"))
)
def test_for_the_simulator(header, compiler, tmp_path):
    options = ["-std=c++20", "-fsyntax-only", "-DCOHORT_SIMULATOR", f"-I{SIM_INCLUDE}", *PEDANTIC, "-xc++"]
    assert_silent([compiler, *options], tmp_path, source_for(header))


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
def test_the_c_header_is_c99(compiler, tmp_path):
    options = ["-std=c99", "-fsyntax-only", *PEDANTIC, "-Wstrict-prototypes", "-xc"]
    assert_silent([compiler, *options], tmp_path, source_for("cohort/cohort.h"))


@needs_toolkit
@pytest.mark.parametrize("header", headers(INCLUDE, but="cohort/target/host_sim.hpp"))
def test_under_nvcc(header, tmp_path):
    assert_silent(nvcc("-c"), tmp_path, source_for(header))


@needs_toolkit
@pytest.mark.parametrize("header", headers(INCLUDE, but=HOST_SIDE))
def test_under_nvrtc(header):
    _, program = nvrtc.nvrtcCreateProgram(source_for(header).encode(), b"unit.cu", 0, [], [])
    options = [b"-std=c++20", b"-arch=compute_90", b"-I" + bytes(INCLUDE)]
    if header.startswith(("cohort/kernel/", "cohort/tuning/")):
        # Selectors are plain constexpr functions, so libcohort compiles them with this option.
        options.append(b"-default-device")
    (status,) = nvrtc.nvrtcCompileProgram(program, len(options), options)
    log = bytearray(nvrtc.nvrtcGetProgramLogSize(program)[1])
    nvrtc.nvrtcGetProgramLog(program, log)
    nvrtc.nvrtcDestroyProgram(program)
    assert (log.decode().rstrip("\0"), status) == ("", nvrtc.nvrtcResult.NVRTC_SUCCESS)


@needs_toolkit
def test_before_the_toolkits_libraries(tmp_path):
    """neighbours_test.cu has them in the other order."""
    libraries = ["cub/cub.cuh", "thrust/device_vector.h", "cooperative_groups.h", "cooperative_groups/scan.h"]
    assert_silent(nvcc("-ptx"), tmp_path, source_for("cohort/cohort.hpp", *libraries))
