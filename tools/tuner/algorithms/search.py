"""The search for needles in no order."""

import argparse

from tuner.call import Option, size
from tuner.ordering import Ordering


class Search(Ordering):
    names = ("lower_bound", "upper_bound")
    policy = "search_policy"
    own_options = (
        Option(
            "sorted_items", 2**24, {"type": size, "help": "what a search looks in for --items needles (default: 2^24)"}
        ),
    )
    source = """
auto with_call(auto f, const arrays& all, auto tuning) {
  return f(co::device::lower_bound, all.values, all.others, all.out, tuning);
}

instance pose(const auto& offsets) {
  instance made{.values = random_keys<input>(sorted_items), .others = random_keys<input>(offsets.back(), 1)};
  std::ranges::sort(made.values, less_than{});

  // Needles in order spare the serial loop a miss of the cache at each step.
  made.expected.resize(made.others.size());
  output below = 0;
  for (const int i : order_of(made.others, offsets, less_than{})) {
    while (below < sorted_items && less_than{}(made.values[below], made.others[i])) ++below;
    made.expected[i] = below;
  }
  return made;
}
"""

    def __init__(self, options: argparse.Namespace):
        super().__init__(options, gives_indices=True)
