// What the kernels of lower_bound and upper_bound share.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/core/math.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/tuning/search.hpp>

namespace cohort::detail {

// The needles between two fences.
inline constexpr int needles_per_batch = 256;

// A tree of samples of the sorted items. A row with spacing k has the last item of every 2^k.
struct tree_shape {
  int table_bits = 0;  // The top row, in shared memory, has 2^table_bits - 1 samples.
  int rows = 0;        // of nodes, in the workspace
  int node_bits = 0;
  int leaf_bits = 0;  // the spacing of the lowest row; 0 if the table holds every item

  // Row 0 is the lowest, and row `rows` is the table.
  COHORT_ANYWHERE int spacing(int row) const { return leaf_bits + row * node_bits; }
  COHORT_ANYWHERE index samples(index items, int row) const { return ((items - 1) >> spacing(row)) + 1; }

  // A row is padded to whole nodes.
  COHORT_ANYWHERE index room(index items, int row) const { return samples(items, row + 1) << node_bits; }

  COHORT_ANYWHERE index room(index items) const {
    index all = 0;
    for (int row = 0; row < rows; ++row) all += room(items, row);
    return all;
  }
};

struct search_plan {
  tree_shape shape;
  void* tree = nullptr;     // its rows, from the highest down
  index* fences = nullptr;  // the answers for the first needle of each batch, and for the last needle
  bool* is_left = nullptr;  // for each batch, whether it still needs its answers; null if all do
  bool* any_is_left = nullptr;
};

template <class Sorted, class Needles, class Indices, bool Upper, class Before>
struct search_call {
  using default_selector = default_selector_for<search_policy>;
  using sorted_type = Sorted;
  using needles_type = Needles;

  // Where a lambda hides the type of one side, the other side's is the best guess.
  template <class Other>
  using guess_from = choose<arithmetic<known_value<Other, double>>, double, known_value<Other, double>>;
  using planned_accumulator = known_value<Sorted, guess_from<Needles>>;

  Sorted sorted;
  Needles needles;
  Indices indices;
  index items;
  index count;  // of needles
  search_plan plan;
  Before before;

  // The input is a needle, and the accumulator an item of `sorted`.
  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    return {.arch = arch,
            .input_bytes = sizeof(known_value<Needles, guess_from<Sorted>>),
            .accumulator_bytes = sizeof(planned_accumulator),
            .output_bytes = sizeof(output_at<Indices, index>)};
  }
  COHORT_ANYWHERE static constexpr size_t shared_bytes(search_policy policy) {
    return sizeof(planned_accumulator) << policy.table_bits;
  }
  COHORT_ANYWHERE static constexpr size_t static_bytes(search_policy /*policy*/) { return 0; }

  // Whether the needle's answer lies past this item.
  template <class Item, class Needle>
  COHORT_DEVICE bool passes(const Item& item, const Needle& needle) {
    if constexpr (Upper) {
      return !before(needle, item);
    } else {
      return before(item, needle);
    }
  }

  COHORT_DEVICE void answer(index needle, index found) const {
    indices[needle] = static_cast<output_at<Indices, index>>(found);
  }
};

template <class Call>
using sorted_item = value_at<typename Call::sorted_type>;
template <class Call>
using needle_item = value_at<typename Call::needles_type>;

}  // namespace cohort::detail
