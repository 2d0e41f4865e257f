"""Reductions with an operator."""

import argparse
from collections.abc import Iterator

from tuner.call import Call, Option, size


class Reduce(Call):
    names = ("reduce",)
    segmented_names = ("segmented_reduce",)
    own_options = (
        Option("columns", 1, {"type": size, "metavar": "K", "help": "for reduce and segmented_reduce"}),
        Option("reproducible", False, {"action": "store_true", "help": "for sums of floats"}),
    )
    source = """
template <class F, class Tuning>
auto with_call(F f, const arrays& all, Tuning tuning) {
  const auto with = [&](auto... options) {
    if constexpr (reproducible) {
      return with_segments(f, all, co::device::reduce, co::device::segmented_reduce, op, co::reproducible, options...);
    } else {
      return with_segments(f, all, co::device::reduce, co::device::segmented_reduce, op, co::init{0}, options...);
    }
  };
  if constexpr (columns > 1) {
    return with(tuning, co::columns{columns});
  } else {
    return with(tuning);
  }
}

auto solve_serially(const std::vector<int>& offsets, auto make) {
  return bench::reduce_serially(offsets, make, op, accumulator{}, columns);
}
"""

    def __init__(self, options: argparse.Namespace):
        super().__init__(options)
        self.row_size = options.columns
        self.policy = "segmented_reduce_policy" if self.is_segmented or options.columns > 1 else "reduce_policy"

    def conflicts(self) -> Iterator[str]:
        if self.options.reproducible and not (self.options.op == "plus" and self.input.is_float):
            yield "--reproducible is for sums of floats"
        yield from super().conflicts()
