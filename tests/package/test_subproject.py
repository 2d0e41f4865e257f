"""Projects that build Cohort from its source."""

import shutil
import subprocess

import pytest
from consumers import (
    FOR_CUDA,
    FOR_SIMULATOR,
    ROOT,
    WITH_CLANG,
    WITHOUT_BOOST,
    build_consumer,
    check_faults,
    check_on_gpu,
    check_on_simulator,
    needs_nvcc,
)

CHECKOUT = f"-DCOHORT_CHECKOUT={ROOT}"


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The option that names a git repository of the working tree as it stands."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("cmake", "include", "sim"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "CMakeLists.txt", folder)
    author = ["-c", "user.name=test", "-c", "user.email="]
    for command in (["init", "--initial-branch=main"], ["add", "."], [*author, "commit", "--quiet", "-m", "All"]):
        subprocess.run(["git", *command], cwd=folder, check=True)
    return f"-DCOHORT_REPOSITORY={folder.as_uri()}"


def test_add_subdirectory_for_the_simulator(tmp_path):
    check_on_simulator(build_consumer("add_subdirectory", tmp_path, CHECKOUT, *FOR_SIMULATOR))
    check_faults(tmp_path / "build/faults")


def test_fetch_content_for_the_simulator_with_clang(repository, tmp_path):
    check_on_simulator(build_consumer("fetch_content", tmp_path, repository, *FOR_SIMULATOR, WITH_CLANG))
    check_faults(tmp_path / "build/faults")


@needs_nvcc
def test_add_subdirectory_for_cuda_needs_no_boost(tmp_path):
    check_on_gpu(build_consumer("add_subdirectory", tmp_path, CHECKOUT, *FOR_CUDA, WITHOUT_BOOST))


@needs_nvcc
def test_fetch_content_for_cuda_does_not_build_the_simulator(repository, tmp_path):
    program = build_consumer("fetch_content", tmp_path, repository, *FOR_CUDA)
    assert not list(tmp_path.glob("build/**/*.a"))
    check_on_gpu(program)
