"""No kernel has the pattern that ptxas miscompiles, for any architecture."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

pytestmark = pytest.mark.skipif(shutil.which("nvcc") is None, reason="nvcc is not on PATH")


def check(source, arch, folder):
    ptx = folder / "kernels.ptx"
    flags = ["-std=c++20", "-DNDEBUG", f"-arch=sm_{arch}", f"-I{ROOT}/include", "-ptx"]
    subprocess.run(["nvcc", *flags, source, "-o", ptx], check=True)
    return subprocess.run([sys.executable, ROOT / "scripts/check_ptx.py", ptx], capture_output=True, text=True)


@pytest.mark.parametrize("arch", [75, 80, 90, 100])
def test_no_kernel_keeps_a_bit_test(arch, tmp_path):
    found = check(ROOT / "tests/build/flags.cu", arch, tmp_path)
    assert (found.returncode, found.stdout) == (0, "")


def test_the_check_finds_two_passes_that_share_their_tests(tmp_path):
    source = tmp_path / "shared.cu"
    source.write_text("""
        __global__ void twice(float* x, unsigned flags) {
          for (int pass = 0; pass < 2; ++pass) {
            for (int i = 0; i < 16; ++i) x[i + 1] = flags & 1U << i ? x[i + 32] : x[i] + x[i + 64];
            __syncthreads();
          }
        }
    """)
    found = check(source, 90, tmp_path)
    assert found.returncode == 1
    assert "twice" in found.stdout
