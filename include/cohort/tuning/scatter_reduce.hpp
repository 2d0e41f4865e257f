// The policy of scatter_reduce and weighted histograms while their groups fit on chip, and its defaults.
#pragma once

#include <cohort/tuning/defaults.hpp>
#include <cohort/tuning/policy.hpp>

namespace cohort {

struct scatter_reduce_policy {
  COHORT_POLICY(scatter_reduce_policy);
  COHORT_FIELD(int, block_threads, 256, .limit = whole_warps, .tries = {128, 256, 512});
  /// How many rows a thread reads at once
  COHORT_FIELD(int, items_per_thread, 8, .limit = per_thread, .tries = {4, 8, 16});
  /// The threads on a multiprocessor that the compiler leaves registers for
  COHORT_FIELD(int, resident_threads, 1024, .tries = {1024, 1536, 2048});
};

/// The policy that a call takes without co::tune.
COHORT_ANYWHERE constexpr scatter_reduce_policy default_scatter_reduce_policy(problem p) {
  using namespace detail;
  const default_row<scatter_reduce_policy> table[]{
      {any_sm(), widest_item(p) > 16, {128, clamp(64 / widest_item(p), 1, 2), 256}},
      {any_sm(), widest_item(p) > 8, {128, 4, 768}},
      {any_sm(), widest_item(p) > 4, {128, 8, 768}},
      {any_sm(), true, {128, 16, 768}},
  };
  return look_up_default(table, p);
}

}  // namespace cohort
