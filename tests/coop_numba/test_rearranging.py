"""What the examples leave out. The C++ tests cross groups, sizes and options."""

from types import ModuleType

import numpy as np
import pytest
from cohort import coop

random = np.random.default_rng(4)
block = coop.block(96)


def test_moves_and_neighbours(run):
    def kernel(values, places, out):
        x = coop.load(block, values, items=2)
        coop.store(block, out[0], coop.exchange(block, x, "striped"), layout="blocked")
        coop.store(block, out[1], coop.scatter(block, x, coop.load(block, places, items=2), valid=100, fill=-1))
        coop.store(block, out[2], coop.shift(block, x, 77, reverse=True))
        coop.store(block, out[3], coop.adjacent_difference(block, x, lambda a, b: a * 10 + b, edge=3))
        coop.store(block, out[4], coop.head_flags(block, x, lambda a, b: a % 2 == b % 2))
        coop.store(block, out[5], coop.sum_each(block, x, init=1))

    values, places, out = random.integers(0, 9, 192, "int32"), random.permutation(192), np.zeros((6, 192), "int32")
    run(kernel, 96, values, places, out)
    scattered = np.full(192, -1)
    scattered[places[:100]] = values[:100]
    assert out[0].tolist() == values.reshape(2, 96).T.ravel().tolist()
    assert out[1].tolist() == scattered.tolist()
    assert out[2].tolist() == [*values[1:], 77]
    assert out[3].tolist() == (values * 10 + [3, *values[:-1]]).tolist()
    assert out[4].tolist() == [1, *np.diff(values) % 2]
    assert out[5].tolist() == [values[::2].sum() + 1, values[1::2].sum() + 1] * 96


def test_gathers_rotations_guards_and_votes(run):
    def kernel(values, places, numbers, out):
        limit, distance = numbers[0], numbers[1]
        x = coop.load(block, values, items=2, layout="warp_striped")
        where = coop.load(block, places, items=2, layout="warp_striped")
        coop.store(block, out[0], coop.gather(block, x, (where[0], where[1]), valid=limit, fill=-1))
        coop.store(block, out[1], coop.rotate(block, x, distance, valid=limit))
        moved = coop.scatter(block, x, where, fill=-1, guarded=True)
        coop.store(block, out[2], coop.exchange(block, moved, "blocked", small_scratch=True))
        flags = coop.transform(x, lambda value, least: value >= least, args=(numbers[2],))
        built = coop.with_layout((flags[0], flags[1]), "warp_striped")
        coop.store(block, out[3], (coop.any(block, flags, valid=limit), coop.all(block, built, valid=limit)))

    for seed, limit in enumerate([0, 1, 33, 100, 192, 192, 500]):
        draw = np.random.default_rng(seed)
        values, places = draw.integers(0, 99, 192, "int32"), draw.permutation(230)[:192] - 19
        count, distance, out = min(limit, 192), int(draw.integers(-500, 500)), np.zeros((4, 192), "int32")
        scattered = dict(zip(places.tolist(), values.tolist(), strict=True))
        for least in (values[:count].min(initial=99), values[0] + 1, values[:count].max(initial=0) + 1):
            run(kernel, 96, values, places, np.array([limit, distance, least]), out)
            flags = [value >= least for value in values[:count]]
            assert out[3].tolist() == [any(flags), all(flags)] * 96
        assert out[0].tolist() == [values[place] if 0 <= place < count else -1 for place in places]
        assert out[1].tolist() == [values[(i + distance) % count if i < count else i] for i in range(192)]
        assert out[2].tolist() == [scattered.get(i, -1) for i in range(192)]


def tile_of(hit):
    return hit[0]


def farthest_first(hit):
    return -hit[1]


FRONT_TO_BACK = tile_of, farthest_first


@pytest.mark.filterwarnings("ignore:First-class function type")
def test_orders_by_keys(run):
    def kernel(tiles, depths, limit, out):
        a, b, own = coop.load(block, tiles, items=2), coop.load(block, depths, items=2), 2 * block.rank()
        hits = (a[0], b[0]), (a[1], b[1])
        ranks = coop.sort_by_key(block, hits, (own, own + 1), key=FRONT_TO_BACK, valid=limit[0], small_scratch=True)[1]
        coop.store(block, out[0], ranks)
        best = coop.top_k(block, hits, 5, key=lambda hit: (hit[1] > 3, hit[0]))
        coop.store(block, out[1], coop.transform(best, lambda hit: hit[0] * 10 + hit[1]), valid=5)
        coop.store(block, out[2], coop.sort(block, a, by_last_digit, key=(lambda x: x // 3, lambda x: 99 - x)))

    for limit in (0, 77, 192):
        tiles, depths = random.integers(0, 60, 192, "uint8"), random.integers(0, 9, 192).astype("float32")
        hits, out = list(zip(tiles.tolist(), depths.tolist(), strict=True)), np.zeros((3, 192), "int32")
        run(kernel, 96, tiles, depths, np.array([limit]), out)
        assert out[0].tolist() == [*sorted(range(limit), key=lambda i: (hits[i][0], -hits[i][1])), *range(limit, 192)]
        best = sorted(hits, key=lambda hit: (hit[1] > 3, hit[0]), reverse=True)[:5]
        assert out[1, :5].tolist() == [tile * 10 + depth for tile, depth in best]
        assert out[2].tolist() == sorted(tiles.tolist(), key=lambda x: (x // 3 % 10, (99 - x) % 10))


def by_last_digit(a, b):
    return a % 10 < b % 10


orders = ModuleType("orders")
orders.by_last_digit = by_last_digit


def test_orders(run):
    def kernel(values, out):
        x = coop.load(block, values, items=2)
        coop.store(block, out[0], coop.sort(block, x, descending=True, key_bits=(2, 6)))
        own = 2 * block.rank()
        coop.store(block, out[1], coop.sort_by_key(block, x, (own, own + 1), orders.by_last_digit)[1])
        coop.store(block, out[2], coop.top_k(block, x, 20, descending=False), valid=20)
        coop.store(block, out[3], (coop.argmax(block, x)[1], coop.argmin(block, x, by_last_digit)[1]))

    values, out = random.integers(0, 200, 192, "uint8"), np.zeros((4, 192), "int64")
    run(kernel, 96, values, out)
    assert out[0].tolist() == sorted(values.tolist(), key=lambda value: -(value >> 2 & 15))
    assert out[1].tolist() == np.argsort(values % 10, kind="stable").tolist()
    assert out[2, :20].tolist() == sorted(values)[:20]
    assert out[3].tolist() == [values.argmax(), (values % 10).argmin()] * 96


def test_radix_rank(run):
    def kernel(values, out):
        x = coop.load(block, values, items=2, layout="warp_striped")
        ranks, counts, starts = coop.radix_rank(block, x, 7, valid=150, with_counts=True)
        coop.store(block, out[0], coop.scatter(block, x, ranks))
        coop.store(block, out[1], counts)
        coop.store(block, out[2], starts)
        high = coop.radix_rank(block, (x[0] >> 6, x[1] >> 6), 2, layout="warp_striped", descending=True)
        coop.store(block, out[3], coop.exchange(block, high, "blocked"))

    values, out = random.integers(0, 256, 192, "int32"), np.zeros((4, 192), "int32")
    run(kernel, 96, values, out)
    counts = np.bincount(values[:150] % 128, minlength=192)
    assert out[0].tolist() == [*sorted(values[:150], key=lambda value: value % 128), *values[150:]]
    assert out[1].tolist() == counts.tolist()
    assert out[2].tolist() == (np.cumsum(counts) - counts).tolist()
    assert out[3].tolist() == np.argsort(np.argsort(-(values >> 6), kind="stable")).tolist()


def test_scratch_of_a_radix_rank_depends_on_its_layout():
    striped, by_warps = (
        coop.required_scratch(coop.radix_rank, block, np.int32, 16, bits=4, layout=layout).bytes
        for layout in ("striped", "warp_striped")
    )
    assert by_warps < 96 * 16 * 2 <= striped


def test_scratch_of_calls_with_more_arguments():
    assert coop.required_scratch(coop.compact, block, np.int32, 2, flags=bool).bytes >= 192 * 4
    assert coop.required_scratch(coop.sort_by_key, block, np.int32, 2, values=float, key_bits=(0, 8)).bytes >= 192 * 4


def test_scratch_needs_only_what_changes_its_size():
    for collective in (coop.top_k_by_key, coop.broadcast, coop.shift, coop.run_length_decode):
        assert coop.required_scratch(collective, block, np.float32, 2).bytes >= 8


def test_scratch_follows_keys_and_small_scratch():
    def size(collective, dtype, **keywords):
        return coop.required_scratch(collective, block, dtype, 4, **keywords).bytes

    assert size(coop.exchange, np.int32, small_scratch=True) == 32 * 4 * 4
    assert size(coop.gather, np.int32) == size(coop.rotate, np.int32) == 96 * 4 * 4
    assert size(coop.any, bool) == 1
    hit = np.uint8, np.float32
    assert size(coop.sort, hit, key=FRONT_TO_BACK, small_scratch=True) < size(coop.sort, hit, key=FRONT_TO_BACK)
    counting = {"bins": 200, "algorithm": "sort"}
    assert size(coop.histogram, np.int32, small_scratch=True, **counting) < size(coop.histogram, np.int32, **counting)


def test_constants_on_the_host_may_be_floats_or_from_numpy():
    assert coop.block(np.int64(96)) == block
    assert coop.required_scratch(coop.shift, block, np.float32, edge=0.5) == (96 * 4, 4)
    assert coop.required_scratch(coop.histogram, block, np.int32, bins=np.int8(8), counter=np.dtype("u4")) == (32, 4)


@pytest.mark.parametrize(
    ("cause", "kernel"),
    [
        ("ranks must be integers", lambda a: coop.scatter(block, a[0], a[1])),
        ("flags must be 2 blocked items", lambda a: coop.compact(block, (a[0], a[1]), True)),
        ("digits must be integers", lambda a: coop.radix_rank(block, a[0], 4)),
        ("bits must be", lambda a: coop.radix_rank(block, 1, 13)),
        ("k must be an integer", lambda a: coop.top_k(block, a[0])),
        ("less must be a function", lambda a: coop.sort(block, (a[0], 1))),
        ("positions must be integers", lambda a: coop.gather(block, a[0], a[1])),
        ("distance must be an integer", lambda a: coop.rotate(block, a[0], 0.5)),
        ("guarded must be the constant", lambda a: coop.scatter(block, a[0], 0, guarded=a[0] > 0)),
        ("flags must be numbers", lambda a: coop.any(block, (a[0], 1))),
        ("key must be a function, or a tuple of them, not 0", lambda a: coop.sort(block, a[0], key=0)),
        ("key must be a function of 1 argument", lambda a: coop.sort(block, a[0], key=by_last_digit)),
        ("key does not compile for", lambda a: coop.sort(block, a[0], key=tile_of)),
        ("the result of key must be a real number", lambda a: coop.sort(block, a[0], key=lambda x: None)),
        ("less compares keys of one type", lambda a: coop.sort(block, (a[0], 1), by_last_digit, key=FRONT_TO_BACK)),
        ("applies to one key", lambda a: coop.sort(block, (a[0], 1), key=FRONT_TO_BACK, key_bits=(0, 4))),
        ("unexpected keyword argument 'small_scratch'", lambda a: coop.top_k(block, a[0], 1, small_scratch=True)),
        ("function must be a function", lambda a: coop.transform(a[0], 1)),
        ("one value has no layout", lambda a: coop.with_layout(a[0], "striped")),
    ],
)
def test_misuse(compiler, cause, kernel):
    with pytest.raises(compiler.typing_error, match=cause):
        compiler.cubin(kernel, np.zeros(4, "float32"))
