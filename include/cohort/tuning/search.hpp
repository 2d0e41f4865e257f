// The policy of lower_bound and upper_bound, and its defaults.
#pragma once

#include <cohort/tuning/defaults.hpp>
#include <cohort/tuning/policy.hpp>

namespace cohort {

struct search_policy {
  COHORT_POLICY(search_policy);
  COHORT_FIELD(int, block_threads, 256, .limit = whole_warps, .tries = {256, 512, 1024});
  /// The needles that a thread takes down the tree together
  COHORT_FIELD(int, items_per_thread, 2, .limit = per_thread, .tries = {1, 2, 4});
  /// The threads on a multiprocessor that the compiler leaves registers for
  COHORT_FIELD(int, resident_threads, 1024, .tries = {1024, 2048});
  /// The top of the tree, in shared memory, has up to 2^table_bits items.
  COHORT_FIELD(int, table_bits, 10, .limit = {.most = 16}, .tries = {10, 12, 13, 14});
  /// A node below that has 2^node_bits items.
  COHORT_FIELD(int, node_bits, 3, .limit = {.most = 6}, .tries = {2, 3, 4});
  /// Up to this many needles each take a plain binary search, in one launch.
  COHORT_FIELD(int, few_needles, 524288, .tries = {131072, 524288, 2097152});
};

/// The policy that a call takes without co::tune.
COHORT_ANYWHERE constexpr search_policy default_search_policy(problem p) {
  using namespace detail;
  const int item_bits = bits_for(p.accumulator_bytes);
  const int table_bits = min_of((p.arch < 80 ? 15 : 16) - item_bits, 14);
  const default_row<search_policy> table[]{
      {any_sm(), widest_item(p) <= 8, {1024, 2, 1024, table_bits, min_of(5 - item_bits, 4), 1 << 19}},
      {any_sm(), widest_item(p) <= 32, {512, 1, 1024, table_bits, 2, 1 << 19}},
      {any_sm(), true, {256, 1, 256, table_bits, 3, 1 << 19}},
  };
  return look_up_default(table, p);
}

}  // namespace cohort
