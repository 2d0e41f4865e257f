// The policy of adjacent_difference, and its defaults.
#pragma once

#include <cohort/tuning/defaults.hpp>
#include <cohort/tuning/policy.hpp>

namespace cohort {

struct adjacent_difference_policy {
  COHORT_POLICY(adjacent_difference_policy);
  COHORT_FIELD(int, block_threads, 256, .limit = whole_warps, .tries = {128, 256, 512});
  /// A tile is block_threads * items_per_thread items.
  COHORT_FIELD(int, items_per_thread, 8, .limit = per_thread, .tries = {2, 4, 8, 16, 32});
  /// The threads on a multiprocessor that the compiler leaves registers for
  COHORT_FIELD(int, resident_threads, 1024, .tries = {1024, 2048});
};

/// The policy that a call takes without co::tune.
COHORT_ANYWHERE constexpr adjacent_difference_policy default_adjacent_difference_policy(problem p) {
  using namespace detail;
  const int item_bytes = next_power_of_two(max_of(p.input_bytes, p.output_bytes));
  const default_row<adjacent_difference_policy> table[]{
      {any_sm(), widest_item(p) <= 32, {256, max_of(32 / item_bytes, 1), 1024}},
      {any_sm(), true, {128, 1, 128}},
  };
  return look_up_default(table, p);
}

}  // namespace cohort
