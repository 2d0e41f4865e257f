"""Projects that use the archive, unpacked where it was never built or installed."""

import ctypes
import os
import platform
import re
import shlex
import shutil
import subprocess

import pytest
from consumers import (
    FOR_CUDA,
    FOR_SIMULATOR,
    ROOT,
    VERSION,
    WITHOUT_BOOST,
    build,
    build_consumer,
    check_faults,
    check_on_gpu,
    check_on_simulator,
    configure_error,
    copy_project,
    needs_nvcc,
    output_of,
)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """COHORT_ARCHIVE names an archive to test in place of a new one."""
    folder = tmp_path_factory.mktemp("archive")
    name = f"cohort-{VERSION}-linux-{platform.machine()}"
    archive = os.environ.get("COHORT_ARCHIVE")
    if archive is None:
        # With the wheel's own paths and flags, ./test's ccache has the objects.
        tree = ROOT / "build/tested-archive"
        shutil.rmtree(tree, ignore_errors=True)
        build(ROOT, tree, "--preset=archive", "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON")
        subprocess.run(["cmake", "--build", tree, "--target", "package"], check=True)
        archive = shutil.move(tree / f"{name}.tar.gz", folder)
        shutil.rmtree(tree)
    subprocess.run(["tar", "--extract", "--file", archive, "--directory", folder], check=True)
    return (folder / name).rename(folder / "moved prefix")


@pytest.fixture(autouse=True)
def _environment(prefix, monkeypatch):
    (folder,) = prefix.rglob("pkgconfig")
    monkeypatch.setenv("PKG_CONFIG_PATH", str(folder))
    monkeypatch.setenv("CMAKE_PREFIX_PATH", str(prefix))
    monkeypatch.setenv("COHORT_CACHE_DIR", str(prefix.parent / "cache"))


def make(folder, target, *variables):
    project = copy_project("make", folder)
    subprocess.run(["make", target, *variables], cwd=project, check=True)
    return project / target


def test_find_package_for_the_simulator(tmp_path):
    check_on_simulator(build_consumer("find_package", tmp_path, *FOR_SIMULATOR))
    check_faults(tmp_path / "build/faults")


@needs_nvcc
def test_find_package_for_cuda_needs_no_boost(tmp_path):
    check_on_gpu(build_consumer("find_package", tmp_path, *FOR_CUDA, WITHOUT_BOOST))


def test_find_package_for_c(tmp_path):
    build(copy_project("c", tmp_path), tmp_path / "build")
    assert output_of(tmp_path / "build/segment_sums") == "5 0 10\n"
    assert output_of(tmp_path / "build/sort") == "1 2 5 7\n"


@pytest.mark.parametrize(("program", "output"), [("segment_sums", "5 0 10\n"), ("sort", "1 2 5 7\n")])
def test_pkg_config_for_c(program, output, tmp_path):
    assert output_of(make(tmp_path, program)) == output


def test_pkg_config_for_the_simulator(tmp_path):
    check_on_simulator(make(tmp_path, "sum_on_cpu"))


def test_pkg_config_for_the_checks_with_clang(tmp_path):
    check_faults(make(tmp_path, "faults", "CXX=clang++-19", "CXXFLAGS=-mllvm -fast-isel=false"))


@pytest.mark.parametrize("compiler", ["g++", "clang++-19"])
def test_two_units_on_the_simulator(compiler, tmp_path):
    flags = shlex.split(output_of("pkg-config", "--cflags", "--libs", "cohort-sim"))
    warnings = ["-Wall", "-Wextra", "-Wshadow", "-Wpedantic", "-Werror"]
    units = ROOT.glob("tests/build/units/*.cu")
    subprocess.run([compiler, "-std=c++20", *warnings, "-xc++", *units, *flags], cwd=tmp_path, check=True)
    assert "segmented_reduce in the other unit: agrees" in output_of(tmp_path / "a.out")


@needs_nvcc
def test_plain_nvcc(prefix, tmp_path):
    check_on_gpu(make(tmp_path, "sum", f"COHORT={prefix}"))


def test_no_file_names_where_it_was_built(prefix):
    places = [bytes(ROOT), bytes(prefix.parent), b"/usr/local"]
    texts = [file for file in prefix.rglob("*") if file.suffix in (".cmake", ".pc")]
    assert texts
    assert [file for file in texts if any(place in file.read_bytes() for place in places)] == []


def test_libcohort_needs_only_the_compilers_libraries(prefix):
    (library,) = prefix.rglob("libcohort.so")
    dynamic = output_of("readelf", "--dynamic", library)
    needed = set(re.findall(r"Shared library: \[(lib[^.]+)", dynamic))
    assert {"libc"} <= needed <= {"libc", "libdl", "libgcc_s", "libm", "libpthread", "libstdc++"}
    assert not re.search("RPATH|RUNPATH", dynamic)


def test_every_part_has_the_version(prefix):
    (library,) = prefix.rglob("libcohort.so")
    version = ctypes.CDLL(str(library)).cohort_version
    version.restype = ctypes.c_char_p
    assert version().decode() == VERSION
    assert output_of("pkg-config", "--modversion", "cohort", "cohort-sim").split() == [VERSION, VERSION]


def test_a_later_version_is_not_found(tmp_path):
    assert f"cohort-config.cmake, version: {VERSION}" in configure_error(tmp_path, "999 REQUIRED")


def test_a_component_says_what_it_lacks(tmp_path):
    error = configure_error(tmp_path, "REQUIRED COMPONENTS sim", WITHOUT_BOOST)
    assert "cohort::sim needs Boost.Context and the language CXX" in error
