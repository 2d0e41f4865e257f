"""What the calls that order keys share. orders.hpp has their C++."""

import argparse
from collections.abc import Iterator

from tuner.call import VALUE_BYTES, Call


class Ordering(Call):
    """`output` is the keys' type, or that of the indices if `gives_indices`."""

    poses = True
    usual_items = 2**26  # The serial loop takes seconds even so.

    def __init__(self, options: argparse.Namespace, gives_indices: bool = False):
        self.usual_output = "i32" if gives_indices else None
        super().__init__(options)
        self.gives_indices = gives_indices
        self.by_key = options.algorithm.endswith("by_key")
        if self.by_key:
            size = options.value_bytes
            self.second = f"std::uint{8 * size}_t" if size <= 8 else f"std::array<std::uint64_t, {size // 8}>"

    def constants(self) -> dict[str, object]:
        return {"by_key": self.by_key, "gives_indices": self.gives_indices}

    def conflicts(self) -> Iterator[str]:
        name = self.options.algorithm
        yield from self.takes_no_operator()
        if self.options.value_bytes != VALUE_BYTES.default and not self.by_key:
            yield f"{name} has no values, so it takes no --value-bytes"
        if self.gives_indices and (self.output.is_float or self.output.bytes < 4):
            yield "indices are integers of 32 or 64 bits"
        if not self.gives_indices:
            yield from self.keeps_its_type("keys")
