import numpy as np
import pytest
from cohort import coop
from cubins import frame_sizes
from numba import cuda

random = np.random.default_rng(3)
block = coop.block(96)
warp = coop.warp()


def compose(f, g):
    return f[0] * g[0], f[1] * g[0] + g[1]


def composed(scales, shifts, start=(1, 0)):
    running = [start]
    for pair in zip(scales.tolist(), shifts.tolist(), strict=True):
        running.append(tuple(part % 2**32 for part in compose(running[-1], pair)))
    return np.array(running, "uint32")


def test_load_and_store_stop_at_valid_and_at_the_end(run):
    def kernel(values, limit, blocked, turned, whole):
        x = coop.load(block, values, items=4, valid=limit[0], fill=-1)
        coop.store(block, blocked, x)
        coop.store(block, turned, x, layout="striped")
        coop.store(block, whole, coop.load(block, values, 4, layout="striped"), valid=len(values))

    for size, limit in [(384, 999), (384, 101), (7, 384), (0, 5), (384, -3)]:
        values = random.integers(0, 99, size, "int16")
        outputs = np.zeros(380, "float32"), np.zeros(768, "int16")[::2], np.zeros(384, "int16")
        run(kernel, 96, values, np.array([limit]), *outputs)
        loaded = np.concatenate([values[: max(limit, 0)], np.full(384, -1)])[:384]
        assert outputs[0].tolist() == loaded[:380].tolist()
        assert outputs[1].tolist() == loaded.reshape(96, 4).T.ravel().tolist()
        assert outputs[2].tolist() == values.tolist() + [0] * (384 - size)


def test_items_have_a_length_and_take_any_index(run):
    block = coop.block(32)

    def kernel(values, out):
        x = coop.load(block, values, items=3)
        for i in range(len(x)):
            out[block.rank(), i] = x[(i + block.rank()) % 3]
        out[block.rank(), 3] = x[-1]

    values, out = np.arange(96, dtype="int32"), np.zeros((32, 4), "int32")
    run(kernel, 32, values, out)
    assert out.tolist() == [[*np.roll(row, -rank), row[-1]] for rank, row in enumerate(values.reshape(32, 3))]


def test_every_group(run):
    any_block, thread, fives = coop.block(), coop.thread(), coop.partition(warp, 5)

    def kernel(values, out):
        rank = any_block.rank()
        x = values[rank]
        wide = coop.partition(any_block, 96)
        out[0, rank] = coop.sum(thread, (x, x))
        out[1, rank] = coop.sum(warp, x)
        out[2, rank] = coop.sum(fives, x)
        out[3, rank] = coop.sum(wide, x)
        wide.sync()
        out[4, rank] = coop.sum(any_block, x)
        out[5, rank] = wide.index() * 1000 + wide.count() * 100 + fives.size()

    values, out, ranks = random.integers(0, 99, 160, "int32"), np.zeros((6, 160), "int64"), np.arange(160)
    run(kernel, 160, values, out)
    groups = [ranks // 32, ranks // 32 * 7 + ranks % 32 // 5, ranks // 96, ranks * 0]
    assert out[0].tolist() == (2 * values).tolist()
    assert out[1:5].tolist() == [np.bincount(group, values)[group].tolist() for group in groups]
    assert out[5].tolist() == (ranks // 96 * 1000 + 200 + np.where(ranks % 32 < 30, 5, 2)).tolist()


def test_a_grid(run):
    grid = coop.grid()

    def kernel(values, memory):
        x = coop.load(grid, values, items=2, fill=0)
        coop.store(grid, values, coop.inclusive_sum(grid, x, scratch=memory))

    values, size = (
        random.integers(0, 99, 300, "int32"),
        coop.required_scratch(coop.inclusive_sum, grid, "i4", 2, blocks=3),
    )
    expected = values.cumsum()
    run(kernel, 64, values, np.zeros(size.bytes, "uint8"), blocks=3)
    assert values.tolist() == expected.tolist()
    with pytest.raises(TypeError, match="blocks must be given for a grid"):
        coop.required_scratch(coop.sum, grid, np.int32)


def test_a_cluster(compiler):
    def kernel(values):
        values[cuda.grid(1)] = coop.sum(coop.cluster(), values[cuda.grid(1)])

    values = random.integers(0, 99, 160, "int32")
    expected = values.reshape(2, 80).sum(1).repeat(80)
    assert frame_sizes(compiler.cubin(kernel, values)) == [0]
    coop.simulate(compiler.jit(kernel))[4, 40, 0, 0, 2](values)
    assert values.tolist() == expected.tolist()


def test_reduce_with_options_and_to_the_root(run):
    def kernel(values, limit, out):
        x = coop.load(block, values, items=3)
        rank = block.rank()
        out[0, rank] = coop.reduce(block, x, "max", valid=limit[0], init=5)
        out[1, rank] = coop.sum(block, x, accumulate=np.int64)
        out[2, rank] = coop.sum(block, x)
        is_root, total = coop.reduce_to_root(block, x, lambda a, b: a ^ b)
        if is_root:
            out[3, rank] = total
        if coop.sum_to_root(warp, 1.5)[0]:
            out[4, rank] = 1

    for limit in (0, 1, 200):
        values, out = random.integers(0, 256, 288, "uint8"), np.zeros((5, 96), "int64")
        run(kernel, 96, values, np.array([limit]), out)
        assert out[:3].T.tolist() == [[values[:limit].max(initial=5), values.sum(), values.sum() % 256]] * 96
        assert out[3].tolist() == [np.bitwise_xor.reduce(values)] + [0] * 95
        assert np.flatnonzero(out[4]).tolist() == [0, 32, 64]


def test_records_keep_their_order(run):
    def kernel(scales, shifts, out):
        a, b = coop.load(block, scales, items=2), coop.load(block, shifts, items=2)
        x = ((a[0], b[0]), (a[1], b[1]))
        y, total = coop.exclusive_scan(block, x, compose, init=(3, 4), with_aggregate=True)
        coop.store(block, out[0], (y[0][1], y[1][1]))
        y = coop.inclusive_scan(block, x, compose, reverse=True)
        coop.store(block, out[1], (y[0][1], y[1][1]))
        coop.store(block, out[2], (total[1], coop.reduce(block, x, compose)[1]))

    (scales, shifts), out = random.integers(0, 2**32, (2, 192), "uint32") | 1, np.zeros((3, 192), "uint32")
    run(kernel, 96, scales, shifts, out)
    assert out[0].tolist() == composed(scales, shifts, (3, 4))[:-1, 1].tolist()
    assert out[1].tolist() == composed(scales[::-1], shifts[::-1])[:0:-1, 1].tolist()
    assert out[2].tolist() == [composed(scales, shifts)[-1, 1]] * 192


def carry(aggregate, state):
    before = state[0]
    state[0] += aggregate
    return before


def test_a_prefix_chains_tiles_and_flags_restart(run):
    def kernel(values, flags, chained, restarted):
        state = cuda.local.array(1, np.float64)
        state[0] = 10
        for start in range(0, len(values), 192):
            x = coop.load(block, values[start:], items=2, fill=0)
            coop.store(block, chained[start:], coop.exclusive_sum(block, x, prefix=carry, state=state))
        x, heads = coop.load(block, values), coop.load(block, flags)
        coop.store(block, restarted, coop.inclusive_sum(block, x, restart_at=heads))

    values, chained, restarted = random.integers(0, 9, 500).astype("float64"), np.zeros(500), np.zeros(96)
    run(kernel, 96, values, np.arange(96) % 8 == 0, chained, restarted)
    assert chained.tolist() == (10 + values.cumsum() - values).tolist()
    assert restarted.tolist() == values[:96].reshape(12, 8).cumsum(1).ravel().tolist()


@pytest.mark.parametrize("algorithm", ["atomic", "sort"])
def test_histogram(run, algorithm):
    def kernel(samples, out):
        own = cuda.local.array(3, np.int32)
        for i in range(3):
            own[i] = samples[3 * block.rank() + i]
        wide = coop.histogram(block, own, 100, counter=np.uint8, bins_per_thread=3, valid=250, algorithm=algorithm)
        coop.store(block, out[0], wide)
        coop.store(block, out[1], coop.histogram(block, own[0], bins=100, algorithm=algorithm, small_scratch=True))
        coop.store(block, out[2], own)

    samples, out = random.integers(-5, 110, 288, "int32"), np.full((3, 288), -1)
    run(kernel, 96, samples, out)
    first, second = (
        np.bincount(part[(part >= 0) & (part < 100)], minlength=288) for part in (samples[:250], samples[::3])
    )
    assert out.tolist() == [first.tolist(), second[:192].tolist() + [-1] * 96, samples.tolist()]


def test_the_callers_scratch(run):
    # [scratch]
    size, align = coop.required_scratch(coop.histogram, block, np.int32, items=2, bins=200, algorithm="sort")

    def kernel(samples, counts):
        memory = cuda.shared.array(size, np.uint8, alignment=align)
        x = coop.load(block, samples, items=2)
        coop.store(block, counts, coop.histogram(block, x, bins=200, algorithm="sort", scratch=memory))
        # [scratch]

    samples, counts = random.integers(0, 200, 192, "int32"), np.zeros(200, "uint32")
    run(kernel, 96, samples, counts)
    assert counts.tolist() == np.bincount(samples, minlength=200).tolist()
    assert coop.required_scratch(coop.histogram, block, np.int32, bins=200) == (800, 4)
    assert coop.required_scratch(coop.sum, warp, np.float32) == (1, 1)


def test_half_floats_link_and_nothing_is_left_in_local_memory(compiler):
    def kernel(values, out):
        coop.store(block, out, coop.inclusive_sum(coop.block(96), coop.load(block, values, 4, fill=0), init=1))

    cubin = compiler.cubin(kernel, np.zeros(4, "float16"), np.zeros(4, "float16"))
    assert frame_sizes(cubin) == [0]
