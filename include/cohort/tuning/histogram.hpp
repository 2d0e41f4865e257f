// The policy of histogram, and its defaults.
#pragma once

#include <cohort/tuning/defaults.hpp>
#include <cohort/tuning/policy.hpp>

namespace cohort {

struct histogram_policy {
  COHORT_POLICY(histogram_policy);
  COHORT_FIELD(int, block_threads, 1024, .limit = whole_warps, .tries = {256, 512, 1024});
  /// A tile is block_threads * items_per_thread items.
  COHORT_FIELD(int, items_per_thread, 16, .limit = per_thread, .tries = {8, 16, 32});
  /// How many blocks may read the same samples, each for its share of the bins
  COHORT_FIELD(int, most_passes, 4, .tries = {1, 4, 16});
  /// The threads on a multiprocessor that the compiler leaves registers for
  COHORT_FIELD(int, resident_threads, 2048, .tries = {1024, 2048});
};

/// The policy that a call takes without co::tune.
COHORT_ANYWHERE constexpr histogram_policy default_histogram_policy(problem p) {
  using namespace detail;
  const int grain = clamp(64 / next_power_of_two(p.input_bytes), 1, 32);
  const default_row<histogram_policy> table[]{
      {any_sm(), p.input_bytes < 4, {1024, grain, 4, 2048}},
      {any_sm(), true, {1024, grain, 4, 1024}},
  };
  return look_up_default(table, p);
}

}  // namespace cohort
