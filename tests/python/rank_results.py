"""The results of cohort.distributed, against NumPy on the whole sequence. Each case compiles plans of its own."""

import itertools
from functools import reduce

import cohort
import numpy as np
import torch
from cohort import distributed
from worlds import THEN, maps, then

BY_DIGIT = cohort.Operator("__device__ bool by_digit(int a, int b) { return a % 10 < b % 10; }", "by_digit")


def offsets_within(random, rows):
    """Segments that are empty, short and long, and rows in none."""
    cuts = random.integers(0, rows + 1, 6)
    return np.sort(np.concatenate([cuts, cuts[:2], np.minimum(cuts[0] + np.arange(20), rows)]))


def sums(world):
    for random, rows, own in world.splits():
        values = random.integers(-(2**40), 2**40, rows)
        world.expect(distributed.reduce(world.put(values[own]), "sum", world.group), values.sum())
        strided = world.put(np.repeat(values[own], 2))[::2]
        world.expect(distributed.reduce(strided, group=world.group, check=False), values.sum())
        if world.device.type == "cpu":
            assert distributed.reduce(values[own], group=world.group) == values.sum()


def reproducible_sums(world):
    for random, rows, own in world.splits():
        values = np.float32(random.normal(size=rows) * 2.0 ** random.integers(-20, 20, rows))
        found = distributed.reduce(world.put(values[own]), group=world.group, reproducible=True)
        world.expect(found, np.float32(values.sum(dtype=float)), 1e-5)
        assert found.cpu().numpy().tobytes() == cohort.reduce(values, reproducible=True).tobytes()


def variances_of_columns(world):
    # So many columns are joined in slices.
    for shape, most in (((2, 3), 900), ((5000,), 10)):
        for random, rows, own in itertools.islice(world.splits(most), 0 if most > 10 else 5, None):
            values, where = random.normal(5, 2, (rows, *shape)), random.random(rows) < 0.8
            found = distributed.reduce(
                world.put(values[own]), "var", world.group, where=world.put(where[own]), ddof=0.5, empty=-1
            )
            world.expect(found, values[where].var(0, ddof=0.5) if where.any() else np.full(shape, -1.0), 1e-10)


def positions(world):
    for random, rows, own in world.splits():
        values = np.float32(random.integers(0, 50, rows))
        if rows == 301:
            values[[200, 290]] = np.nan
        found = distributed.argmax(world.put(values[own]), world.group)
        world.expect(found, np.int64(values.argmax() if rows else -1))
        where = random.random(rows) < 0.5
        found = distributed.argmin(world.put(values[own]), world.group, where=world.put(where[own]), dtype=torch.int32)
        world.expect(found, np.int32(np.flatnonzero(where)[values[where].argmin()] if where.any() else -1))


def reverse_scans_in_place(world):
    for random, rows, own in world.splits():
        values = maps(random, rows)
        shard = world.put(values[own])
        assert distributed.inclusive_scan(shard, THEN, world.group, reverse=True, out=shard) is shard
        world.expect(shard, np.int64(list(itertools.accumulate(values[::-1].tolist(), then)))[::-1][own])


def scans_of_columns(world):
    for random, rows, own in world.splits(900):
        values = random.integers(-99, 99, (rows, 3), np.int32)
        transposed = world.put(values[own].T.copy()).T
        found = distributed.exclusive_scan(transposed, "sum", world.group, init=7)
        world.expect(found, (7 + values.cumsum(0) - values)[own])


def histograms(world):
    for random, rows, own in world.splits():
        samples = random.normal(size=(rows, 2))
        wanted = np.histogram(samples, 11, (-1.5, 2.0))[0]
        world.expect(distributed.histogram(world.put(samples[own]), 11, (-1.5, 2.0), world.group), wanted)
        out = world.put(np.full(22, -1))
        distributed.histogram(world.put(samples[own]), 11, (-1.5, 2.0), world.group, out=out[::2])
        world.expect(out, np.stack([wanted, np.full(11, -1)], 1).ravel())


def segments(world):
    for random, rows, own in world.splits():
        values, offsets = maps(random, rows), offsets_within(random, rows)
        wanted = [reduce(then, values[begin:end].tolist(), 3) for begin, end in itertools.pairwise(offsets)]
        shard, passed = world.put(values[own]), world.put(offsets)
        # Only the first rank's offsets have passed a check before.
        for given in (passed, passed if world.rank == 0 else offsets.tolist()):
            world.expect(distributed.segmented_reduce(shard, given, THEN, world.group, init=3), np.int64(wanted))


def scatters(world):
    for random, rows, own in world.splits():
        values, weights, ids = random.normal(size=rows), random.random(rows), random.integers(-1, 9, rows)
        shard, own_ids, own_weights = (world.put(each[own]) for each in (values, ids, weights))
        found = distributed.scatter_reduce(shard, own_ids, 8, "sum", world.group, weights=own_weights)
        world.expect(found, [(values * weights)[ids == group].sum() for group in range(8)], 1e-10)


def greatest_keys(world):
    for random, rows, own in world.splits():
        keys = random.integers(0, 99, rows, np.int32)
        order = np.argsort(-keys, kind="stable")[:70]
        found, indices = distributed.top_k(world.put(keys[own]), 70, world.group, fill=-5)
        world.expect(found, np.pad(keys[order], (0, 70 - len(order)), constant_values=-5))
        world.expect(indices, np.pad(order, (0, 70 - len(order)), constant_values=-1))


def sorts_in_place(world):
    for random, rows, own in world.splits(2000):
        keys = np.float32(random.normal(size=rows))
        keys[::50] = np.nan
        shard = world.put(keys[own])
        distributed.sort(shard, world.group, descending=True, out=shard)
        world.expect(shard, np.sort(keys)[::-1][own])


def stable_sorts(world):
    for random, rows, own in world.splits(2000):
        keys, values = random.integers(0, 1 if rows == 301 else 9, rows, np.int32), np.arange(rows)
        order = np.argsort(keys, kind="stable")
        found = distributed.sort_by_key(world.put(keys[own]), world.put(values[own]), world.group)
        world.expect(found[0], keys[order][own])
        world.expect(found[1], order[own])


def no_columns(world):
    for _, rows, own in world.splits(10):
        found = distributed.reduce(world.put(np.zeros((rows, 0))[own]), group=world.group)
        world.expect(found, np.zeros(0))


def statistics(world):
    for random, rows, own in world.splits():
        values, weights = random.normal(size=rows), random.random(rows)
        shard = world.put(values[own])
        found = distributed.reduce(shard, "mean", world.group, weights=world.put(weights[own]), empty=0)
        world.expect(found, np.average(values, weights=weights) if rows else 0.0, 1e-10)
        world.expect(distributed.reduce(shard, "logsumexp", world.group), np.logaddexp.reduce(values), 1e-10)


def narrow_types(world):
    for random, rows, own in world.splits():
        values = np.float16(random.integers(-2, 3, rows))
        found = distributed.inclusive_scan(world.put(values[own]), group=world.group)
        world.expect(found, np.float16(values.cumsum(dtype=float))[own])
        world.expect(distributed.reduce(world.put(values[own] > 1), "max", world.group), (values > 1).any())


def reproducible_segments_of_columns(world):
    for random, rows, own in world.splits(900):
        values, offsets = np.float32(random.normal(size=(rows, 6))), np.int32(offsets_within(random, rows))
        found = distributed.segmented_reduce(
            world.put(values[own]), world.put(offsets), group=world.group, reproducible=True
        )
        world.expect(found, cohort.segmented_reduce(values, offsets, reproducible=True))


def weighted_histograms(world):
    for random, rows, own in world.splits():
        samples, weights, edges = random.normal(size=rows), random.random(rows), np.array([-2, 0, 0.1, 3])
        shard, own_weights = world.put(samples[own]), world.put(weights[own])
        found = distributed.histogram(shard, world.put(edges), group=world.group, weights=own_weights)
        world.expect(found, np.histogram(samples, edges, weights=weights)[0], 1e-9)


def scatters_to_many_groups(world):
    for random, rows, own in world.splits():
        values, ids = maps(random, rows), random.integers(0, 20_000, rows) // 100 * 100
        wanted = [1] * 20_000
        for group, value in zip(ids.tolist(), values.tolist(), strict=True):
            wanted[group] = then(wanted[group], value)
        found = distributed.scatter_reduce(world.put(values[own]), ids[own].tolist(), 20_000, THEN, world.group, init=1)
        world.expect(found, np.int64(wanted))


def sorts_of_rows_by_a_comparator(world):
    for random, rows, own in world.splits(20_000):
        keys, values = random.integers(0, 999, rows, np.int32), random.random((rows, 3))
        found = distributed.sort_by_key(world.put(keys[own]), world.put(values[own]), world.group, less=BY_DIGIT)
        world.expect(found[1], values[np.argsort(keys % 10, kind="stable")][own])


def least_keys_by_a_comparator(world):
    for random, rows, own in world.splits():
        keys = random.integers(0, 999, rows, np.int32)
        found = distributed.top_k(world.put(keys[own]), min(rows, 5), world.group, less=BY_DIGIT, descending=False)
        world.expect(found[1], np.argsort(keys % 10, kind="stable")[:5])


def sorts_by_some_bits(world):
    for random, rows, own in world.splits(40_000):
        keys = random.integers(0, 999, rows, np.int32)
        found = distributed.sort(world.put(keys[own]), world.group, key_bits=(2, 5))
        world.expect(found, keys[np.argsort(keys >> 2 & 7, kind="stable")][own])


CASES = [
    sums,
    reproducible_sums,
    variances_of_columns,
    positions,
    reverse_scans_in_place,
    scans_of_columns,
    histograms,
    segments,
    scatters,
    greatest_keys,
    sorts_in_place,
    stable_sorts,
    no_columns,
]
MORE_CASES = [
    statistics,
    narrow_types,
    reproducible_segments_of_columns,
    weighted_histograms,
    scatters_to_many_groups,
    sorts_of_rows_by_a_comparator,
    least_keys_by_a_comparator,
    sorts_by_some_bits,
]
