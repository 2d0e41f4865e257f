// The policy of reduce, argmin and argmax, and its defaults.
#pragma once

#include <cohort/tuning/defaults.hpp>
#include <cohort/tuning/policy.hpp>

namespace cohort {

struct reduce_policy {
  COHORT_POLICY(reduce_policy);
  COHORT_FIELD(int, block_threads, 256, .limit = whole_warps, .tries = {128, 256, 512});
  /// A tile is block_threads * items_per_thread items.
  COHORT_FIELD(int, items_per_thread, 20, .limit = per_thread, .tries_grains = true);
  /// How many tiles a block takes in a large input
  COHORT_FIELD(int, tiles_per_block, 16, .tries = {8, 16, 64, 1024});
  /// The threads on a multiprocessor that the compiler leaves registers for
  COHORT_FIELD(int, resident_threads, 1024, .tries = {1024, 1536});
};

/// The policy that a call takes without co::tune.
COHORT_ANYWHERE constexpr reduce_policy default_reduce_policy(problem p) {
  using namespace detail;
  const int grain = min_of(odd_grain(min_of(80 / p.input_bytes, 384 / widest_item(p)), p.input_bytes), 48);
  const int threads = threads_that_fit(p, 256);
  const default_row<reduce_policy> table[]{
      {any_sm(), widest_item(p) <= 8 && p.op == operator_kind::addition && !p.is_reproducible, {256, grain, 6, 1024}},
      {any_sm(), widest_item(p) <= 8, {256, grain, 16, 1024}},
      {any_sm(), true, {threads, grain, 16, 2 * threads}},
  };
  return look_up_default(table, p);
}

}  // namespace cohort
