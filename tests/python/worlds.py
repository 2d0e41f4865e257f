"""What the cases of cohort.distributed share. Every rank draws the whole sequence, and takes its own rows of it."""

import os
from dataclasses import dataclass
from typing import Any

import cohort
import numpy as np
import torch
import torch.distributed as dist

THOROUGH = os.environ.get("COHORT_THOROUGH") == "1"

# A word holds the scale and the shift of an affine map. Such maps do not commute.
THEN = cohort.Operator(
    """__device__ long long then(long long f, long long g) {
      const unsigned long long a = f, b = g, scale = b & 0xffffffff;
      return (a * scale & 0xffffffff) | ((a >> 32) * scale + (b >> 32)) << 32;
    }""",
    "then",
)


def then(f, g):
    f, g = f % 2**64, g % 2**64
    word = f * g % 2**32 | ((f >> 32) * (g % 2**32) + (g >> 32)) % 2**32 << 32
    return word - 2**64 * (word >> 63)


def maps(random, shape):
    """An odd scale forgets nothing."""
    return random.integers(-(2**63), 2**63, shape) | 1


@dataclass
class World:
    group: Any
    device: Any

    def __post_init__(self):
        self.rank, self.size = dist.get_rank(self.group), dist.get_world_size(self.group)

    def put(self, array):
        return torch.from_numpy(np.array(array)).to(self.device)

    def expect(self, found, wanted, rtol=0):
        assert found.device == self.device
        found, wanted = found.cpu().numpy(), np.asarray(wanted)
        assert (found.dtype, found.shape) == (wanted.dtype, wanted.shape)
        if rtol:
            np.testing.assert_allclose(found, wanted, rtol, rtol)
        else:
            np.testing.assert_array_equal(found, wanted)

    def splits(self, most=9000):
        """Gives a generator that all ranks have alike, a number of rows, and this rank's slice of those."""
        ranks = np.arange(self.size)
        shares = [
            (0, ranks + 1),
            (1, ranks == self.size - 1),
            (300, ranks == 0),
            (301, ranks % 2 == 0),
            (64, ranks >= 0),
        ]
        for seed in range(8 if THOROUGH else 1):
            shares.append((most // (seed + 1), np.random.default_rng(seed).random(self.size) ** 3))
        for seed, (rows, weights) in enumerate(shares):
            ends = [0, *np.round(np.cumsum(weights) / weights.sum() * rows).astype(int).tolist()]
            yield np.random.default_rng(seed), rows, slice(ends[self.rank], ends[self.rank + 1])
