"""Builds and runs the small outside projects of this folder."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
VERSION = re.search(r"project\(cohort VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
WITHOUT_BOOST = "-DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON"
WITHOUT_CUDA = ["-DCMAKE_CUDA_COMPILER=false", "-DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON"]
WITH_CLANG = "-DCMAKE_CXX_COMPILER=clang++-19"
FOR_SIMULATOR = ["-DLANGUAGE=CXX", *WITHOUT_CUDA]
# PTX for the oldest architecture runs on any GPU.
FOR_CUDA = ["-DLANGUAGE=CUDA", "-DCMAKE_CUDA_ARCHITECTURES=75-virtual"]
SUMS = "5 0 10 0 5 10 and 85344 on "

needs_nvcc = pytest.mark.skipif(shutil.which("nvcc") is None, reason="nvcc is not on PATH")


def output_of(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def build(source, folder, *options):
    subprocess.run(["cmake", "-G", "Ninja", "-S", source, "-B", folder, *options], check=True)
    subprocess.run(["cmake", "--build", folder], check=True)


def copy_project(name, folder):
    """Gives the project its sources, outside the checkout."""
    project = shutil.copytree(HERE / name, folder / name)
    shutil.copy(HERE / "program.cmake", folder)
    for source in (HERE / "sum.cu", HERE / "faults.cu", HERE / "sort.c", ROOT / "examples/segment_sums.c"):
        shutil.copy(source, project)
    return project


def build_consumer(name, folder, *options):
    """Also checks that the consumer's build holds nothing of Cohort's but the simulator."""
    build(copy_project(name, folder), folder / "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options)
    compiled = [Path(entry["file"]) for entry in json.loads((folder / "build/compile_commands.json").read_text())]
    assert {file.name for file in compiled if "sim" not in file.parts[-5:]} - {"faults.cu"} == {"sum.cu"}
    assert not list(folder.glob("build/**/CTestTestfile.cmake"))
    assert not list(folder.glob("build/**/CPackConfig.cmake"))
    return folder / "build/sum"


def configure_error(folder, request, *options):
    """What CMake says to find_package(cohort <request>), on one line."""
    lines = ["cmake_minimum_required(VERSION 3.25)", "project(user CXX)", f"find_package(cohort {request})"]
    (folder / "CMakeLists.txt").write_text("\n".join(lines))
    result = subprocess.run(["cmake", "-GNinja", "-Bbuild", *options], cwd=folder, capture_output=True, text=True)
    assert result.returncode != 0
    return " ".join(result.stderr.split())


def check_on_simulator(program):
    assert output_of(program) == SUMS + "CPU simulator\n"


def check_faults(program):
    result = subprocess.run([program], capture_output=True, text=True, check=True)
    assert result.stdout.split() == ["cudaSuccess", "cudaErrorMisalignedAddress", "cudaErrorIllegalAddress"]
    assert "block (0, 0, 0), thread (0, 0, 0): misaligned address" in result.stderr
    assert "argument 1 holds a pointer to host memory" in result.stderr


def check_on_gpu(program):
    assert program.is_file()
    gpus = subprocess.getoutput("nvidia-smi --list-gpus")
    if not gpus.startswith("GPU"):
        pytest.skip("the CUDA program was built, but there is no GPU to run it")
    sums, _, device = output_of(program).strip().partition(SUMS)
    assert (sums, device in gpus) == ("", True)
