import numpy as np
import pytest
from cohort import coop
from cubins import frame_sizes
from numba import cuda

random = np.random.default_rng(7)
warp, any_block = coop.warp(), coop.block()

# [sum]
block, TILE = coop.block(128), 128 * 12


def sum_tiles(values, sums):
    memory = cuda.shared.array(TILE, np.float32, alignment=16)
    own = values[cuda.blockIdx.x * TILE :]
    tiles = coop.stream(block, own, items=12, scratch=memory, stride=cuda.gridDim.x * TILE)
    total = np.float32(0)
    while tiles:
        x, _start, count, tiles = coop.take(tiles)
        total += coop.sum(block, x, valid=count)
    if block.rank() == 0:
        sums[cuda.blockIdx.x] = total
    # [sum]


def test_blocks_take_turns(run, compiler):
    for size in (0, 1, TILE, 7 * TILE + 5):
        values, sums = random.integers(0, 9, size).astype("float32"), np.full(3, -1, "float32")
        run(sum_tiles, 128, values, sums, blocks=3)
        assert sums.tolist() == np.bincount(np.arange(size) // TILE % 3, values, 3).tolist()
    assert frame_sizes(compiler.cubin(sum_tiles, values, sums)) == [0]


@pytest.mark.parametrize("spacing", [1, 2])
def test_each_warp_streams_peeks_and_converts(run, spacing):
    size, align = coop.required_scratch(coop.stream, warp, np.int32, items=4, accumulate=np.float64)
    assert (size, align) == (32 * 4 * 4, 16)

    def kernel(values, out):
        memory = cuda.shared.array(1024, np.uint8, alignment=16)
        which = any_block.rank() // 32
        own = memory[which * size : (which + 1) * size]
        tiles = coop.stream(warp, values[which:], 4, own, accumulate=np.float64, evict_first=True)
        while tiles.count > 0:
            coop.store(warp, out[2 + which, tiles.start // 2 :], coop.peek(tiles, 2, items=2))
            x, start, count, tiles = coop.take(tiles)
            coop.store(warp, out[which, start:], x, valid=count)

    values, out = random.integers(-99, 99, 300 * spacing, "int32")[::spacing], np.zeros((4, 384))
    run(kernel, 64, values, out)
    for which in (0, 1):
        assert out[which].tolist() == values[which:].tolist() + [0] * (84 + which)
        assert out[2 + which, :148].tolist() == values[which:][:296].reshape(-1, 4)[:, 2:].ravel().tolist()


def test_take_asks_for_the_next_tile(run, compiler):
    if compiler.has_gpu:
        pytest.skip("only the simulator's copies arrive at a known time")

    def kernel(values, seen):
        memory = cuda.shared.array(32, np.int32, alignment=16)
        coop.take(coop.stream(warp, values, 1, memory))
        warp.sync()
        seen[warp.rank()] = memory[warp.rank()]

    values, seen = np.arange(64, dtype="int32"), np.zeros(32, "int32")
    run(kernel, 32, values, seen)
    assert seen.tolist() == values[32:].tolist()


@pytest.mark.parametrize(
    ("cause", "kernel"),
    [
        (
            "scratch has 252 bytes, but a tile takes 256",
            lambda a: coop.stream(warp, a, 2, cuda.shared.array(63, np.float32, alignment=16)),
        ),
        ("alignment=16", lambda a: coop.stream(warp, a, 2, cuda.shared.array(64, np.float32))),
        ("scratch must be a cuda.shared", lambda a: coop.stream(warp, a, 2, cuda.local.array(64, np.float32))),
        ("array must be in global memory", lambda a: coop.stream(warp, cuda.shared.array(64, np.float32), 2, a)),
        ("group must be whole warps", lambda a: coop.stream(any_block, a, 2, a)),
        ("tiles must be a stream", lambda a: coop.take(a)),
        ("does not divide the stream's 4", lambda a: coop.peek(coop.stream(warp, a, 4, a), 0, 3)),
    ],
)
def test_misuse(compiler, cause, kernel):
    with pytest.raises(compiler.typing_error, match=cause):
        compiler.cubin(kernel, np.zeros(4, "float32"))
