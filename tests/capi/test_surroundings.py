"""The drivers and compilers that a process may find installed. The mock driver runs no kernel."""

import shutil
import subprocess
from pathlib import Path

import pytest
import strict_cbor
from elftools.elf.elffile import ELFFile

BUILD = Path(__file__).resolve().parents[2] / "build/c"
EXAMPLE = BUILD / "bin/segment_sums"
MOCK = BUILD / "tests/capi"
TOOLKIT = MOCK / "toolkit"

pytestmark = pytest.mark.skipif(not TOOLKIT.exists(), reason="there is no CUDA 13 toolkit")


@pytest.fixture
def run(tmp_path):
    def run(*command, driver=MOCK, **variables):
        """The exit status and all output. With no simulator's compiler, a message shows that it was chosen."""
        usual = {"LD_LIBRARY_PATH": driver, "COHORT_CACHE_DIR": tmp_path / "cache", "COHORT_CXX": "no-such-compiler"}
        done = subprocess.run(command or [EXAMPLE], env=usual | variables, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    return run


def only_from(*libraries):
    """A command's start. It hides the system's libraries of CUDA, and loads these by their paths, as a RUNPATH does."""
    with EXAMPLE.open("rb") as file:
        loader = next(ELFFile(file).iter_segments("PT_INTERP")).get_interp_name()
    return [loader, "--inhibit-cache", "--preload", ":".join(map(str, libraries))]


def build_id(library):
    with library.open("rb") as file:
        (note,) = ELFFile(file).get_section_by_name(".note.gnu.build-id").iter_notes()
        return bytes.fromhex(note["n_desc"])


@pytest.mark.parametrize("variables", [{"MOCK_INIT_RESULT": "100"}, {"MOCK_INIT_RESULT": "34"}, {"MOCK_GPUS": "0"}])
def test_a_driver_with_no_gpu_picks_the_simulator(run, variables):
    assert "the simulator cannot run the compiler" in run(**variables)[1]


@pytest.mark.parametrize("code", ["803", "804", "999"])
def test_a_driver_that_cannot_start_is_named(run, code):
    status, output = run(MOCK_INIT_RESULT=code)
    assert status == 1
    assert f"cannot start NVIDIA's driver: the mock refuses (CUDA error {code})" in output
    assert "the simulator cannot run the compiler" in run(MOCK_INIT_RESULT=code, COHORT_SIMULATE="1")[1]


def test_the_toolkits_stub_picks_the_simulator(run, tmp_path):
    stub = TOOLKIT / "stubs/libcuda.so"
    if not stub.exists():
        pytest.skip("this toolkit has no stub of the driver")
    (tmp_path / "libcuda.so.1").symlink_to(stub)
    assert "the simulator cannot run the compiler" in run(driver=tmp_path)[1]


def test_a_damaged_driver_is_named(run, tmp_path):
    (tmp_path / "libcuda.so.1").write_bytes(b"cut short")
    assert f"{tmp_path}/libcuda.so.1: file too short. Install NVIDIA's driver" in run(driver=tmp_path)[1]


def test_nvrtc_finds_its_builtins_off_the_loaders_path(run, tmp_path):
    """NVIDIA's wheel is the toolkit's two files in a folder of their own."""
    for library in TOOLKIT.glob("libnvrtc*.so.13*"):
        (tmp_path / library.name).symlink_to(library)
    status, output = run(*only_from(tmp_path / "libnvrtc.so.13"), EXAMPLE)
    assert status == 0, output


def test_another_build_of_nvrtc_has_its_own_entry(run, tmp_path):
    original, patched = TOOLKIT / "libnvrtc.so.13", tmp_path / "libnvrtc.so.13"
    for builtins in TOOLKIT.glob("libnvrtc-builtins.so.13*"):
        (tmp_path / builtins.name).symlink_to(builtins)
    shutil.copy(original, patched)

    def entries_after_a_run(library):
        assert run(*only_from(library), EXAMPLE)[0] == 0
        return len(list((tmp_path / "cache").iterdir()))

    assert [entries_after_a_run(original), entries_after_a_run(patched)] == [1, 1]
    patched.write_bytes(original.read_bytes().replace(build_id(original), build_id(original)[::-1]))
    assert entries_after_a_run(patched) == 2
    patched.unlink()


def test_the_key_of_a_linked_plan_has_both_builds(run, tmp_path):
    command = BUILD / "bin/capi_driver_test", "--gtest_filter=*.AnOperatorInLtoIrIsLinked"
    status, output = run(*command, driver=f"{MOCK}:{TOOLKIT}")
    assert status == 0, output
    (entry,) = (tmp_path / "cache").iterdir()
    toolchain = strict_cbor.decode(strict_cbor.decode(entry.read_bytes()[16:])["key"])[2]
    assert build_id(TOOLKIT / "libnvrtc.so.13") in toolchain
    assert build_id(TOOLKIT / "libnvJitLink.so.13") in toolchain
