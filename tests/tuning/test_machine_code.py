"""The default selector through co::tune costs nothing."""

import shutil
import subprocess
from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile

HERE = Path(__file__).resolve().parent


def kernels(cubin, *flags):
    """The machine code of each kernel, without the names, which spell out the selector."""
    command = ["nvcc", "-std=c++20", "-arch=sm_90", "-cubin", f"-I{HERE.parent.parent}/include", *flags]
    subprocess.run([*command, HERE / "default_selector.cu", "-o", cubin], check=True)
    with cubin.open("rb") as file:
        return sorted(part.data() for part in ELFFile(file).iter_sections() if part.name.startswith(".text."))


@pytest.mark.skipif(not shutil.which("nvcc"), reason="nvcc is not on PATH")
def test_the_default_selector_gives_the_same_machine_code(tmp_path):
    plain = kernels(tmp_path / "plain.cubin")
    assert len(plain) >= 4
    assert plain == kernels(tmp_path / "tuned.cubin", "-DTUNED")
