"""`cmake --install` on a machine without Boost gives the headers alone."""

import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from consumers import (
    FOR_CUDA,
    ROOT,
    WITHOUT_BOOST,
    build,
    build_consumer,
    check_on_gpu,
    configure_error,
    needs_nvcc,
    output_of,
)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """It is moved, and its build is deleted, so that no recorded path still works. Its folders are not the usual."""
    folder = tmp_path_factory.mktemp("install")
    folders = ["-DCMAKE_INSTALL_LIBDIR:PATH=cohort/lib", "-DCMAKE_INSTALL_INCLUDEDIR:PATH=headers"]
    build(ROOT, folder / "build", WITHOUT_BOOST, *folders)
    subprocess.run(["cmake", "--install", folder / "build", "--prefix", folder / "first"], check=True)
    shutil.rmtree(folder / "build")
    return (folder / "first").rename(folder / "moved prefix")


@needs_nvcc
def test_find_package_for_cuda(prefix, tmp_path):
    check_on_gpu(build_consumer("find_package", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}", *FOR_CUDA))


def test_there_is_no_simulator(prefix, tmp_path):
    assert not list(prefix.rglob("*cohort?sim*"))
    error = configure_error(tmp_path, "REQUIRED COMPONENTS sim", f"-DCMAKE_PREFIX_PATH={prefix}")
    assert "this installation has no cohort::sim" in error


def test_pkg_config_gives_only_the_headers(prefix, monkeypatch):
    monkeypatch.setenv("PKG_CONFIG_PATH", str(prefix / "cohort/lib/pkgconfig"))
    (flag,) = shlex.split(output_of("pkg-config", "--cflags", "--libs", "cohort"))
    assert Path(flag.removeprefix("-I")).samefile(prefix / "headers")


def test_boost_without_context_counts_as_none(tmp_path):
    (tmp_path / "BoostConfig.cmake").touch()
    (tmp_path / "BoostConfigVersion.cmake").write_text("set(PACKAGE_VERSION 1.83)\nset(PACKAGE_VERSION_COMPATIBLE ON)")
    log = output_of("cmake", "-G", "Ninja", "-S", ROOT, "-B", tmp_path / "build", f"-DBoost_DIR={tmp_path}")
    assert "cohort::sim is off" in log
