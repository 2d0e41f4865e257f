import count_tiles
import kernels
import numpy as np
import pytest
import run_length
import top_k_sampling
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


def test_top_k_sampling(run):
    random = np.random.default_rng(1)
    for size, k, draw in [(1, 1, 0.5), (700, 50, 0.0), (1024, 40, 0.6), (9, 9, 0.99)]:
        logits, chosen = random.normal(size=size).astype("float32"), np.zeros(1, "int32")
        run(top_k_sampling.sample, 128, logits, np.array([k]), np.array([draw]), chosen)
        best = np.argsort(-logits, kind="stable")[:k]
        through = np.exp(logits[best]).cumsum()
        assert chosen[0] == best[np.searchsorted(through, draw * through[-1], "right")]


@pytest.mark.parametrize("mask", [-np.inf, -1000])
def test_sampling_never_picks_a_token_of_no_weight(run, mask):
    for unmasked in range(1, 50):
        logits, chosen = np.full(700, mask, "float32"), np.zeros(1, "int32")
        logits[:unmasked] = -np.arange(unmasked) / 8
        for draw in (np.nextafter(np.float32(1), np.float32(0)), np.nextafter(1, 0)):
            run(top_k_sampling.sample, 128, logits, np.array([50]), np.array([draw], "float64"), chosen)
            assert chosen[0] == unmasked - 1


def test_run_lengths(run):
    random = np.random.default_rng(2)
    for size in (0, 1, 200, 256):
        numbers = (random.random(size) < 0.3).cumsum().astype("int32")
        (values, lengths, runs), decoded = np.zeros((3, 256), "int32"), np.zeros_like(numbers)
        run(run_length.encode, 64, numbers, values, lengths, runs)
        assert np.array_equal([values[: runs[0]], lengths[: runs[0]]], np.unique(numbers, return_counts=True))
        run(run_length.decode, 64, values[: runs[0]], lengths[: runs[0]], decoded)
        assert decoded.tolist() == numbers.tolist()
