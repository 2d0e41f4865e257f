"""The calls that write a result for each row of each segment."""

import argparse
from collections.abc import Iterator

from tuner.call import COLUMNS, Call


class Spread(Call):
    policy = "expand_policy"
    poses = True

    def __init__(self, options: argparse.Namespace):
        super().__init__(options)
        self.row_size = options.columns


class Expand(Spread):
    segmented_names = ("expand",)
    own_options = (COLUMNS,)
    source = """
auto with_call(auto f, const arrays& all, auto tuning) {
  return with_columns(
      [&](auto... options) { return f(co::device::expand, all.values, segments_of(all), all.out, options...); },
      tuning);
}

instance pose(const auto& offsets) {
  instance made{.values = small_numbers((offsets.size() - 1) * columns)};
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    const auto row = made.values.begin() + s * columns;
    for (int i = offsets[s]; i < offsets[s + 1]; ++i) made.expected.insert(made.expected.end(), row, row + columns);
  }
  return made;
}
"""

    def conflicts(self) -> Iterator[str]:
        yield from self.takes_no_operator()
        yield from self.keeps_its_type("items")


class SegmentIds(Spread):
    segmented_names = ("segment_ids",)
    usual_output = "i32"
    source = """
auto with_call(auto f, const arrays& all, auto tuning) {
  return f(co::device::segment_ids, segments_of(all), all.out, tuning);
}

instance pose(const auto& offsets) {
  instance made{.values = {0}};  // One that is never read keeps the harness from making any.
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) made.expected.resize(offsets[s + 1], static_cast<output>(s));
  return made;
}
"""

    def __init__(self, options: argparse.Namespace):
        super().__init__(options)
        self.input = self.output

    def conflicts(self) -> Iterator[str]:
        if self.options.input_type:
            yield "segment_ids reads no values, so it takes no --input-type"
        if self.output.is_float or self.output.bytes < 4:
            yield "ids are integers of 32 or 64 bits"
        yield from self.takes_no_operator()


class Softmax(Spread):
    segmented_names = ("segmented_softmax",)
    own_options = (COLUMNS,)
    source = """
auto with_call(auto f, const arrays& all, auto tuning) {
  return with_columns(
      [&](auto... options) {
        return f(co::device::segmented_softmax, all.values, segments_of(all), all.out, options...);
      },
      tuning);
}

// A power of two of a segment's rows are equal peaks, and the others lie far below. So every result is exact.
instance pose(const auto& offsets) {
  instance made;
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    const unsigned length = offsets[s + 1] - offsets[s];
    const unsigned peaks = std::bit_floor(std::min(length, 1024U));
    for (unsigned i = 0; i < length; ++i) {
      for (unsigned c = 0; c < columns; ++c) {
        const bool is_peak = std::size_t{(i + c) % length} * peaks % length < peaks;
        made.values.push_back(static_cast<input>(is_peak ? small_number(bench::hash(s * columns + c)) : -1000.F));
        made.expected.push_back(static_cast<output>(is_peak ? 1.F / static_cast<float>(peaks) : 0.F));
      }
    }
  }
  return made;
}
"""

    def conflicts(self) -> Iterator[str]:
        if not (self.input.is_float and self.output.is_float):
            yield "a softmax is tuned on floats"
        yield from self.takes_no_operator()
