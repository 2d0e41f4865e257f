"""The sorts, by their keys' bits or by a comparator."""

import argparse

from tuner.call import VALUE_BYTES, Option
from tuner.ordering import Ordering


class Sort(Ordering):
    names = ("sort", "sort_by_key", "argsort")
    segmented_names = ("segmented_sort", "segmented_sort_by_key", "segmented_argsort")
    own_options = (VALUE_BYTES, Option("comparator", False, {"action": "store_true", "help": "for a sort by merging"}))
    source = """
template <class F, class... Options>
auto with_arrays(F f, const arrays& all, Options... options) {
  namespace device = co::device;
  if constexpr (gives_indices) {
    return with_segments(f, all, device::argsort, device::segmented_argsort, options...);
  } else if constexpr (!by_key) {
    return with_segments(f, all, device::sort, device::segmented_sort, options...);
  } else if constexpr (segments == co::segment_kind::none) {
    return f(device::sort_by_key, all.values, all.carried, all.out, all.second_out, options...);
  } else {
    const auto parts = segments_of(all);
    return f(device::segmented_sort_by_key, all.values, all.carried, parts, all.out, all.second_out, options...);
  }
}

auto with_call(auto f, const arrays& all, auto tuning) {
  if constexpr (comparator) {
    return with_arrays(f, all, less_than{}, tuning);
  } else {
    return with_arrays(f, all, tuning);
  }
}

instance pose(const auto& offsets) {
  instance made{.values = random_keys<input>(offsets.back()), .carried = marks<second>(by_key ? offsets.back() : 0)};
  const auto order = order_of(made.values, offsets, less_than{});
  for (const int i : order) {
    made.expected.push_back(gives_indices ? static_cast<output>(i) : static_cast<output>(made.values[i]));
  }
  made.second_expected = gathered(made.carried, order);
  return made;
}
"""

    def __init__(self, options: argparse.Namespace):
        super().__init__(options, gives_indices=options.algorithm.endswith("argsort"))
        self.policy = "merge_sort_policy" if options.comparator else "sort_policy"
