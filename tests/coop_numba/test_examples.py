import count_tiles
import numpy as np


def test_counting_many_tiles(run):
    for size in (0, 3, 512, 5001):
        samples, counts = np.random.default_rng(size).integers(0, 256, size, "uint8"), np.ones(256, "uint32")
        run(count_tiles.count, 128, samples, counts)
        assert counts.tolist() == np.bincount(samples, minlength=256).tolist()
