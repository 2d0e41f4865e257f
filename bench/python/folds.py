"""One case of the sweep: a reduction or a scan of some layout, PyTorch's ways to the same result, and its check."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import cohort
import torch

TYPES = {"u8": torch.uint8, "bf16": torch.bfloat16, "f32": torch.float32, "f64": torch.float64}
CALLS: dict[str, Callable[..., Any]] = {
    "sum": cohort.reduce,
    "argmax": cohort.argmax,
    "scan": cohort.inclusive_scan,
    "segmented_sum": partial(cohort.segmented_reduce, check=False),
    "segmented_scan": partial(cohort.segmented_inclusive_scan, check=False),
}
# PyTorch scans an inner axis with one thread for each line, so a longer one takes seconds.
_LONGEST_SERIAL_SCAN = 2**18


class Fold(NamedTuple):
    call: str
    dtype: str
    shape: tuple[int, ...]  # as the items lie in memory
    axis: int
    skipped: int = 0  # items between an aligned address and the first
    is_transposed: bool = False  # whether the call sees the axes in reverse


class Problem:
    """A fold's arrays. Floats are normal, and segments have 1 to 64 rows."""

    def __init__(self, fold: Fold) -> None:
        self.fold = fold
        memory = torch.empty(math.prod(fold.shape) + fold.skipped, dtype=TYPES[fold.dtype], device="cuda")
        values = (memory.normal_() if memory.is_floating_point() else memory.random_())[fold.skipped :].view(fold.shape)
        self.values = values.permute(*reversed(range(values.ndim))) if fold.is_transposed else values
        self.axis = values.ndim - 1 - fold.axis if fold.is_transposed else fold.axis
        self.length = fold.shape[fold.axis]
        self.offsets = torch.tensor([0, self.length], dtype=torch.int32, device="cuda")
        if fold.call.startswith("segmented"):
            ends = torch.randint(1, 65, (self.length // 30 + 64,), device="cuda").cumsum(0).int()
            self.offsets = torch.cat([self.offsets[:1], ends[ends < self.length], self.offsets[1:]])
        self.inputs = (self.values, self.offsets) if fold.call.startswith("segmented") else (self.values,)

    def ours(self, **options: Any) -> Any:
        return CALLS[self.fold.call](*self.inputs, axis=self.axis, **options)

    def theirs(self) -> list[Callable[[], Any]]:
        values, axis, offsets = self.values, self.axis, self.offsets
        if self.fold.call in ("sum", "argmax"):
            return [partial(getattr(values, self.fold.call), axis)]
        if self.fold.call == "scan":
            is_serial = axis < values.ndim - 1 and values.numel() > self.length > _LONGEST_SERIAL_SCAN
            return [] if is_serial else [partial(values.cumsum, axis)]
        if self.fold.call == "segmented_scan" or not values.is_floating_point():
            return []
        for_each = offsets.expand(*values.shape[:axis], -1).contiguous()
        ways = [partial(torch.segment_reduce, values, "sum", offsets=for_each, axis=axis, unsafe=True)]
        if axis == 0 and values.ndim == 2:
            rows = torch.arange(self.length, dtype=torch.int32, device="cuda")
            ways.append(partial(torch.nn.functional.embedding_bag, rows, values, offsets[:-1], mode="sum"))
        return [*ways]

    def _exact_sums(self) -> Any:
        """They are differences of one running sum of 64 bits over all items."""
        lines = self.values.movedim(self.axis, -1)
        running = (
            lines.flatten()
            .cumsum(0, dtype=torch.float64 if lines.is_floating_point() else torch.int64)
            .view(lines.shape)
        )
        begins, ends = self.offsets[:-1].long(), self.offsets[1:].long()
        before = running[..., begins] - lines[..., begins]
        if self.fold.call.endswith("scan"):
            return running.sub_(before.repeat_interleave(ends - begins, -1, output_size=self.length)).movedim(
                -1, self.axis
            )
        totals = running[..., ends - 1].sub_(before)
        return totals[..., 0] if self.fold.call == "sum" else totals.movedim(-1, self.axis)

    def is_right(self, result: Any) -> bool:
        if self.fold.call == "argmax":
            return bool(torch.equal(result, self.values.argmax(self.axis)))
        exact = self._exact_sums()
        if not result.is_floating_point():
            return bool(torch.equal(result.view(torch.int64), exact))
        longest = self.length if len(self.inputs) == 1 else 64
        allowed = exact.abs().mul_(torch.finfo(result.dtype).eps).add_(1e-5 * math.sqrt(longest))
        return result.shape == exact.shape and bool((exact.sub_(result).abs_() <= allowed).all())
