import count_tiles
import kernels
import numpy as np
import pytest
from cubins import frame_sizes


def test_counting_many_tiles(run):
    for size in (0, 3, 512, 5001):
        samples, counts = np.random.default_rng(size).integers(0, 256, size, "uint8"), np.ones(256, "uint32")
        run(count_tiles.count, 128, samples, counts)
        assert counts.tolist() == np.bincount(samples, minlength=256).tolist()


@pytest.mark.parametrize(
    ("name", "dtype"), [("block_sum", "f4"), ("block_scan_user_operator", "u4"), ("block_histogram", "u1")]
)
def test_the_benchmarks_kernels_stay_in_registers(compiler, name, dtype):
    tiles = np.zeros((2, 2048), dtype)
    assert frame_sizes(compiler.cubin(getattr(kernels, name), tiles, tiles, 1)) == [0]
