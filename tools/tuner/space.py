"""What can be tuned, and the values that a sweep tries."""

import itertools
from collections.abc import Mapping, Sequence

Policy = dict[str, int]

TYPES = {
    **{f"i{bits}": (f"std::int{bits}_t", bits // 8) for bits in (8, 16, 32, 64)},
    **{f"u{bits}": (f"std::uint{bits}_t", bits // 8) for bits in (8, 16, 32, 64)},
    "f16": ("__half", 2),
    "bf16": ("__nv_bfloat16", 2),
    "f32": ("float", 4),
    "f64": ("double", 8),
}

# Each algorithm's family in trial.hpp. Those of a family run the same kernels, and so share their best policy.
FAMILIES = {
    "reduce": "reduce",
    "argmin": "argmax",
    "argmax": "argmax",
    "inclusive_scan": "scan",
    "exclusive_scan": "scan",
}
FAMILIES |= {f"segmented_{name}": family for name, family in FAMILIES.items()} | {"histogram": "histogram"}

# Each policy's fields in order, with the values to try. Those of items_per_thread follow from the type.
FIELDS: dict[str, dict[str, Sequence[int]]] = {
    "reduce_policy": {
        "block_threads": (128, 256, 512),
        "items_per_thread": (),
        "tiles_per_block": (8, 16, 64, 1024),
        "resident_threads": (1024, 1536),
    },
    "segmented_reduce_policy": {
        "block_threads": (128, 256, 512),
        "items_per_thread": (),
        "segments_per_thread": (1, 2, 4, 8),
        "tiles_per_block": (64, 1024),
        "resident_threads": (768, 1024, 1280),
        "evicts_input": (False, True),
    },
    "scan_policy": {
        "block_threads": (256, 384, 512),
        "items_per_thread": (),
        "resident_threads": (768, 1024, 1536),
    },
    "histogram_policy": {
        "block_threads": (256, 512, 1024),
        "items_per_thread": (8, 16, 32),
        "most_passes": (1, 4, 16),
        "resident_threads": (1024, 2048),
    },
}
TILE = ("block_threads", "items_per_thread")


def policy_type(algorithm: str, columns: int) -> str:
    family = FAMILIES[algorithm]
    if family in ("scan", "histogram"):
        return f"{family}_policy"
    return "segmented_reduce_policy" if algorithm.startswith("segmented") or columns > 1 else "reduce_policy"


def values_to_try(policy: str, default: Policy, input_bytes: int) -> dict[str, Sequence[int]]:
    """Rows are near the default's, and are odd numbers of pieces of 16 bytes or of 4 items."""
    values = dict(FIELDS[policy])
    if not values["items_per_thread"]:
        piece = min(16 // input_bytes, 4)
        row = default["items_per_thread"]
        nearest = sorted(range(piece, 65, 2 * piece), key=lambda items: abs(items - row))
        values["items_per_thread"] = sorted({row, *nearest[:4]})
    return values


def tiles(start: Policy, values: Mapping[str, Sequence[int]]) -> list[Policy]:
    """`start` with every shape of tile."""
    return [start | dict(zip(TILE, tile, strict=True)) for tile in itertools.product(*(values[name] for name in TILE))]


def neighbours(start: Policy, values: Mapping[str, Sequence[int]]) -> list[Policy]:
    """`start` with each of its other fields changed in turn."""
    return [start | {name: value} for name in values if name not in TILE for value in values[name]]
