"""Builds a small project against each back end, in each of the three ways to get Cohort."""

import json
import os
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WAYS = ["find_package", "add_subdirectory", "fetch_content"]
WITHOUT_BOOST = "-DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON"
FOR_CUDA = ["-DLANGUAGE=CUDA", "-DCMAKE_CUDA_ARCHITECTURES=90"]

needs_nvcc = pytest.mark.skipif(shutil.which("nvcc") is None, reason="nvcc is not on PATH")


def build(source, folder, *options):
    subprocess.run(["cmake", "-G", "Ninja", "-S", source, "-B", folder, *options], check=True)
    subprocess.run(["cmake", "--build", folder], check=True)


def install(folder, *options):
    """Installs Cohort, and then moves it and deletes its build, so that no recorded path still works."""
    build(ROOT, folder / "build", *options)
    subprocess.run(["cmake", "--install", folder / "build", "--prefix", folder / "first"], check=True)
    shutil.rmtree(folder / "build")
    return (folder / "first").rename(folder / "moved prefix")


@pytest.fixture(scope="session")
def options_for(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cohort")
    with tarfile.open(folder / "cohort.tar", "w") as archive:
        for entry in ROOT.iterdir():
            if not entry.name.startswith((".", "build")):
                archive.add(entry, f"cohort/{entry.name}")
    return {
        "find_package": f"-DCMAKE_PREFIX_PATH={install(folder)}",
        "add_subdirectory": f"-DCOHORT_CHECKOUT={ROOT}",
        "fetch_content": f"-DCOHORT_ARCHIVE={folder / 'cohort.tar'}",
    }


def build_consumer(way, folder, *options):
    """Also checks that the consumer's build holds nothing of Cohort's but the simulator."""
    source = folder / "project"
    shutil.copytree(HERE, source)
    shutil.copy(HERE / "sum.cu", source / way)
    build(source / way, folder / "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options)
    compiled = [Path(entry["file"]) for entry in json.loads((folder / "build/compile_commands.json").read_text())]
    assert [file.name for file in compiled if not file.match("sim/src/*")] == ["sum.cu"]
    assert not list(folder.glob("build/**/CTestTestfile.cmake"))
    return folder / "build/sum"


@pytest.mark.parametrize("way", WAYS)
def test_the_simulator_needs_no_cuda_toolkit(way, options_for, tmp_path, monkeypatch):
    monkeypatch.setenv("CUDACXX", os.devnull)
    program = build_consumer(
        way, tmp_path, options_for[way], "-DLANGUAGE=CXX", "-DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON"
    )
    assert subprocess.check_output([program], text=True) == "85344 on CPU simulator\n"


@needs_nvcc
@pytest.mark.parametrize("way", WAYS)
def test_cuda_needs_no_boost(way, options_for, tmp_path):
    assert build_consumer(way, tmp_path, options_for[way], *FOR_CUDA, WITHOUT_BOOST).is_file()


@needs_nvcc
def test_a_cuda_project_does_not_build_the_simulator(options_for, tmp_path):
    build_consumer("add_subdirectory", tmp_path, options_for["add_subdirectory"], *FOR_CUDA)
    assert not list(tmp_path.glob("build/**/*.a"))


@needs_nvcc
def test_installing_needs_no_boost(tmp_path):
    prefix = install(tmp_path / "cohort", WITHOUT_BOOST)
    assert not list(prefix.rglob("*.a"))
    assert build_consumer("find_package", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}", *FOR_CUDA).is_file()
