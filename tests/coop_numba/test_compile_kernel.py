import io

import numpy as np
import pytest
from cohort import coop
from elftools.elf.elffile import ELFFile

warp = coop.warp()


def test_one_kernel_compiles_for_one_architecture_after_another(compiler):
    cuda = compiler.cuda

    @cuda.jit(device=True)
    def total(x):
        return coop.sum(warp, x)

    @cuda.jit
    def kernel(values, scale):
        values[0] = total(values[warp.rank()] * scale)

    for arch in (90, 75):
        compiled = coop.compile_kernel(kernel, np.zeros(4, "int32"), 2, arch=arch)
        file = ELFFile(io.BytesIO(compiled.cubin))
        assert file.get_section_by_name(".symtab").get_symbol_by_name(compiled.name)
        assert f"-arch sm_{arch}".encode() in compiled.cubin
    assert not kernel.overloads
    assert not total.overloads
    assert cuda.is_available() == compiler.has_gpu


def test_misuse(compiler):
    def kernel(values):
        pass

    with pytest.raises(TypeError, match=r"from cuda\.jit, not a function"):
        coop.compile_kernel(kernel, arch=90)
    with pytest.raises(TypeError, match="not a device function"):
        coop.compile_kernel(compiler.jit(kernel, device=True), arch=90)
    with pytest.raises(TypeError, match="arch must be an integer, not str"):
        coop.compile_kernel(compiler.jit(kernel), arch="sm_90")
