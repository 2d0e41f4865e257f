import compaction
import numpy as np
import pytest
from cohort import coop
from cohort.coop._nvrtc import compiled
from cohort.coop._wrapper import Wrapper, one_file
from cubins import frame_sizes
from numba import cuda

random = np.random.default_rng(5)
block, warp, few = coop.block(64), coop.warp(), coop.block(16)


def zeroed(tiles, dtype):
    return np.zeros(coop.chain_words(tiles, dtype), "uint64")


def compose(f, g):
    return f[0] * g[0], f[1] * g[0] + g[1]


def test_compaction(run, compiler):
    for size in (0, 1, 512, 513, 40_003):
        values = random.normal(size=size).astype("float32")
        out, count, tiles = np.zeros_like(values), np.full(1, -1), max(-(-size // compaction.TILE), 1)
        run(compaction.keep_positive, compaction.THREADS, values, out, count, zeroed(tiles, np.int64), blocks=tiles)
        kept = values[values > 0].tolist()
        assert count[0] == len(kept)
        assert out.tolist() == kept + [0] * (size - len(kept))
    assert frame_sizes(compiler.cubin(compaction.keep_positive, values, out, count, zeroed(1, np.int64))) == [0]


def test_a_link_makes_a_scan_device_wide(run):
    # [scan]
    def scan_segments(values, offsets, words):
        tiles = (len(values) + 255) // 256
        link = coop.next_tile(block, words, tiles, np.int32)
        while link:
            tile = values[link.tile * 256 :]
            x = coop.load(block, tile, items=4)
            heads = coop.segment_heads(block, offsets, link.tile * 256, items=4)
            coop.store(block, tile, coop.inclusive_sum(block, x, valid=len(tile), restart_at=heads, prefix=link))
            link = coop.next_tile(block, words, tiles, np.int32)
        # [scan]

    for size, segments, blocks in [(0, 1, 2), (3, 9, 1), (20_001, 2, 5), (9_000, 700, 50)]:
        values = random.integers(-99, 99, size, "int32")
        offsets = np.sort([0, *random.integers(0, size + 1, segments - 1), size])
        expected = np.concatenate([part.cumsum() for part in np.split(values, offsets[1:-1])])
        run(scan_segments, 64, values, offsets, zeroed(-(-size // 256), np.int32), blocks=blocks)
        assert values.tolist() == expected.tolist()


def test_warps_chain_records_in_order_from_init(run):
    def kernel(scales, shifts, out, words, more_words):
        link = coop.next_tile(warp, words, 40, (np.uint8, np.uint64))
        x = scales[link.tile * 32 + warp.rank()], shifts[link.tile * 32 + warp.rank()]
        y = coop.exclusive_scan(warp, x, compose, init=(3, 4), prefix=link)
        coop.store(warp, out[0, link.tile * 32 :], y[1])
        other = coop.next_tile(warp, more_words, 40, (np.uint8, np.uint64))
        before = coop.chained_prefix(warp, other, (scales[other.tile], shifts[other.tile]), compose, init=(3, 4))
        if warp.rank() == 0:
            out[1, other.tile] = before[1]

    # A scale of 0 forgets all before it, so order matters, and no product overflows its byte.
    scales, shifts = (np.arange(1280) % 97 != 20).astype("uint8"), random.integers(0, 2**64, 1280, "uint64")
    out, dtype = np.zeros((2, 1280), "uint64"), (np.uint8, np.uint64)
    run(kernel, 64, scales, shifts, out, zeroed(40, dtype), zeroed(40, dtype).view("int64"), blocks=20)
    expected = [(3, 4)]
    for pair in zip(scales.tolist(), shifts.tolist(), strict=True):
        expected.append(compose(expected[-1], pair))
    assert out[0].tolist() == [shift % 2**64 for _, shift in expected[:1280]]
    assert out[1, :40].tolist() == out[0, :40].tolist()


def test_half_floats_chain_as_float32(compiler):
    def kernel(values, words):
        link = coop.next_tile(block, words, 1, np.float32)
        coop.store(block, values, coop.inclusive_sum(block, coop.load(block, values, 2), prefix=link))

    assert frame_sizes(compiler.cubin(kernel, np.zeros(4, "float16"), zeroed(1, np.float32))) == [0]


def test_chain_words_agrees_with_cpp():
    wrapper = Wrapper()
    for dtype in ("bool", "float16", "int32", "float64", ("uint8", "int64"), ("int16", ("int8", "int32"), "int8")):
        for tiles in (0, 1, 32, 33, 2**30):
            words = coop.chain_words(tiles, dtype)
            wrapper.statements.append(f"static_assert(co::chain<{wrapper.cpp(dtype)}>::words_for({tiles}) == {words});")
    assert compiled(one_file([wrapper]), 75, "ltoir")


def test_chain_words_refuses():
    with pytest.raises(ValueError, match="tiles"):
        coop.chain_words(-1, np.int32)
    with pytest.raises(TypeError, match="dtype must be the type of a real number"):
        coop.chain_words(1, np.complex64)


def test_too_few_words_trap(run, compiler):
    if compiler.has_gpu:
        pytest.skip("a trap would end the other tests' CUDA context")
    arrays = np.zeros(600, "float32"), np.zeros(600, "float32"), np.zeros(1, "int64"), zeroed(2, np.int32)
    with pytest.raises(RuntimeError, match="words is shorter than chain_words says"):
        run(compaction.keep_positive, compaction.THREADS, *arrays, blocks=2)


@pytest.mark.parametrize(
    ("cause", "kernel"),
    [
        ("words must be an array of uint64", lambda a, w: coop.next_tile(block, a, 1, np.int32)),
        ("words must be contiguous", lambda a, w: coop.next_tile(block, w[::2], 1, np.int32)),
        ("words must be in global", lambda a, w: coop.next_tile(block, cuda.shared.array(9, np.uint64), 1, np.int32)),
        ("dtype must be the type", lambda a, w: coop.next_tile(block, w, 1, 4)),
        ("link must be a link", lambda a, w: coop.chained_prefix(block, 0, 1)),
        ("at least 32 threads", lambda a, w: coop.chained_prefix(few, coop.next_tile(few, w, 1, np.int32), 1)),
        (
            "chained_prefix needs init",
            lambda a, w: coop.chained_prefix(block, coop.next_tile(block, w, 1, np.int32), 1, compose),
        ),
        (
            "a chain of int32, but the scan computes in float32",
            lambda a, w: coop.inclusive_sum(block, a[0], prefix=coop.next_tile(block, w, 1, np.int32)),
        ),
        (
            "exclusive scan needs init",
            lambda a, w: coop.exclusive_scan(block, a[0], compose, prefix=coop.next_tile(block, w, 1, np.float32)),
        ),
    ],
)
def test_misuse(compiler, cause, kernel):
    with pytest.raises(compiler.typing_error, match=cause):
        compiler.cubin(kernel, np.zeros(4, "float32"), np.zeros(4, "uint64"))


def test_the_truth_of_a_link_is_not_a_tuples(compiler):
    """The simulator runs only numba-cuda's code, so this looks at what each compiler makes of it."""

    def if_any_is_left(words):
        if coop.next_tile(warp, words, 0, np.int32):
            words[0] = 0x5EEDFACE

    def if_none_is_left(words):
        if not coop.next_tile(warp, words, 0, np.int32):
            words[0] = 0x5EEDFACE

    # A tuple is always true, so the compiler would drop the second kernel's store.
    for kernel in (if_any_is_left, if_none_is_left):
        assert (0x5EEDFACE).to_bytes(4, "little") in compiler.cubin(kernel, zeroed(0, np.int32))
