"""Reductions with an operator."""

import argparse
from collections.abc import Iterator, Sequence

from tuner.call import COLUMNS, MOST_ITEMS, Call, Option, size

# `carried` holds the indices, and `others` the weights.
GATHERED = """
auto with_call(auto f, const arrays& all, auto tuning) {
  const auto with = [&](auto... options) {
    return with_segments(f, all, co::device::reduce, co::device::segmented_reduce, op, co::init{0},
                         co::indices{all.carried}, co::columns{columns}, options...);
  };
  if constexpr (weighted) {
    return with(tuning, co::weights{all.others});
  } else {
    return with(tuning);
  }
}

instance pose(const auto& offsets) {
  const std::size_t rows = offsets.back();
  instance made{.values = small_numbers(std::size_t{source_rows} * columns),
                .others = small_numbers(weighted ? rows : 0, rows)};
  for (std::size_t i = 0; i < rows; ++i) made.carried.push_back(bench::hash(i) % source_rows);
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    std::vector<accumulator> totals(columns);
    for (int i = offsets[s]; i < offsets[s + 1]; ++i) {
      const input* row = &made.values[made.carried[i] * columns];
      const auto weight = weighted ? static_cast<accumulator>(made.others[i]) : accumulator{1};
      for (int c = 0; c < columns; ++c) totals[c] = op(totals[c], accumulator(weight * accumulator(row[c])));
    }
    made.expected.insert(made.expected.end(), totals.begin(), totals.end());
  }
  return made;
}
"""


class Reduce(Call):
    names = ("reduce",)
    segmented_names = ("segmented_reduce",)
    own_options = (
        COLUMNS,
        Option("reproducible", False, {"action": "store_true", "help": "for sums of floats"}),
        Option("source_rows", 0, {"type": size, "metavar": "N", "help": "reduce rows that co::indices picks from N"}),
        Option("weighted", False, {"action": "store_true", "help": "with --source-rows, for sums of floats"}),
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
  return with_columns(with, tuning);
}

auto solve_serially(const std::vector<int>& offsets, auto make) {
  return bench::reduce_serially(offsets, make, op, accumulator{}, columns);
}
"""

    def __init__(self, options: argparse.Namespace):
        super().__init__(options)
        self.row_size = options.columns
        self.policy = "segmented_reduce_policy" if self.is_segmented or options.columns > 1 else "reduce_policy"
        if options.source_rows:
            self.source, self.poses = GATHERED, True

    def tries(self) -> dict[str, Sequence[int]]:
        if not self.options.source_rows:
            return {}
        return {"items_per_thread": (2, 4, 8, 16), "segments_per_thread": (), "tiles_per_block": (4, 8, 16, 32)}

    def conflicts(self) -> Iterator[str]:
        options = self.options
        sums_floats = options.op == "plus" and self.input.is_float
        if options.reproducible and not sums_floats:
            yield "--reproducible is for sums of floats"
        if options.weighted and not (sums_floats and options.source_rows):
            yield "--weighted is for sums of floats with --source-rows"
        if options.source_rows and (options.columns == 1 or options.reproducible):
            yield "--source-rows needs --columns, and takes no --reproducible"
        if options.source_rows * options.columns > MOST_ITEMS:
            yield "--source-rows times --columns may be at most 2^30"
        yield from super().conflicts()
