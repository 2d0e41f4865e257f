import numpy as np
import pytest
from cohort import coop
from cubins import frame_sizes
from numba import cuda

random = np.random.default_rng(6)
block, warp, thread = coop.block(64), coop.warp(), coop.thread()


def ragged(dtype):
    """No segment, empty ones, long ones, and a late start."""
    for first, lengths in [(0, []), (0, [0, 0]), (7, [500, 0, 1]), (0, random.geometric(0.4, 300) - 1)]:
        yield np.cumsum([first, *lengths]).astype(dtype)


def test_each_item_finds_its_segment(run):
    size, align = coop.required_scratch(coop.segment_ids, block, np.int32, items=3)
    assert size >= coop.required_scratch(coop.segment_heads, block, np.int32, items=3, reverse=True).bytes

    def kernel(offsets, out):
        memory = cuda.shared.array(size, np.uint8, alignment=align)
        start = cuda.blockIdx.x * 192
        coop.store(block, out[0, start:], coop.segment_ids(block, offsets, start, 3, scratch=memory))
        coop.store(block, out[1, start:], coop.segment_heads(block, offsets, start, 3, scratch=memory))
        coop.store(block, out[2, start:], coop.segment_heads(block, offsets, start, 3, reverse=True, among=(-5, 999)))

    places = np.arange(576)
    for offsets in ragged("int32"):
        out = np.full((3, 576), -2)
        run(kernel, 64, offsets, out, blocks=3)
        ids = np.searchsorted(offsets, places, "right") - 1
        assert out[0].tolist() == np.where(places < offsets[-1], ids, -1).tolist()
        assert out[1:].tolist() == [np.isin(places, offsets).tolist(), np.isin(places + 1, offsets).tolist()]


def test_merge_path(run):
    def kernel(offsets, diagonals, out):
        for i in range(len(diagonals)):
            segment, item, taken = coop.merge_path(warp, offsets, diagonals[i])
            again = coop.merge_path(thread, offsets, diagonals[i], among=(segment, segment + 2))[1]
            if warp.rank() == 0:
                out[i, 0], out[i, 1], out[i, 2], out[i, 3] = segment, item, taken, again

    for offsets in ragged("uint16"):
        ends = offsets.astype("int64")
        diagonals = np.linspace(ends[0], ends[-1] + len(ends) - 1, 40).astype("int64")
        out = np.zeros((40, 4), "int64")
        run(kernel, 32, np.repeat(offsets, 2)[::2], diagonals, out)
        segments = np.searchsorted(ends[1:] + np.arange(len(ends) - 1), diagonals, "right")
        items = np.maximum(diagonals - segments, ends[segments])
        assert out.T.tolist() == np.array([segments, items, items - ends[segments], items]).tolist()


def test_partition_point(run, compiler):
    # [search]
    def is_less(i, values, key):
        return values[i] < key

    def search(values, keys, places):
        i = cuda.blockIdx.x
        place = coop.partition_point(warp, 0, len(values), is_less, args=(values, keys[i]))
        if warp.rank() == 0:
            places[i] = place
        # [search]

    keys = np.array([-9, 0, 0.3, 9], "float32")
    for size in (0, 1, 33, 5000):
        values, places = np.sort(random.normal(size=size).round(1)).astype("float32"), np.full(4, -1)
        run(search, 32, values, keys, places, blocks=4)
        assert places.tolist() == np.searchsorted(values, keys).tolist()
    assert frame_sizes(compiler.cubin(search, values, keys, places)) == [0]


def test_partition_point_of_a_formula(run):
    def kernel(out):
        rank = block.rank()
        out[0, rank] = coop.partition_point(block, -3, 2**40, lambda i: i < 2**35 + 1)
        out[1, rank] = coop.partition_point(thread, 0, 7, lambda i, n: i * i < n, (rank,))

    out = np.zeros((2, 64), "int64")
    run(kernel, 64, out)
    assert out.tolist() == [[2**35 + 1] * 64, np.minimum(np.ceil(np.sqrt(np.arange(64))), 7).tolist()]


@pytest.mark.parametrize(
    ("cause", "kernel"),
    [
        ("offsets must be an array of integers", lambda a, o: coop.segment_ids(block, a, 0, 2)),
        ("start must be an integer", lambda a, o: coop.segment_heads(block, o, a[0], 2)),
        ("among must be a pair", lambda a, o: coop.merge_path(block, o, 0, among=1)),
        (
            "scratch array is smaller than required_scratch says",
            lambda a, o: coop.segment_ids(block, o, 0, 2, scratch=cuda.shared.array(127, np.int64)),
        ),
        ("is_before must be a function, not 2", lambda a, o: coop.partition_point(block, 0, 1, 2)),
        ("is_before must be a function of 2", lambda a, o: coop.partition_point(block, 0, 1, lambda i: True, (a,))),
        ("args must be a tuple", lambda a, o: coop.partition_point(block, 0, 1, lambda i, x: True, a)),
        ("args must be contiguous", lambda a, o: coop.partition_point(block, 0, 1, lambda i, x: True, (a[::2],))),
    ],
)
def test_misuse(compiler, cause, kernel):
    with pytest.raises(compiler.typing_error, match=cause):
        compiler.cubin(kernel, np.zeros(4, "float32"), np.zeros(4, "int32"))
