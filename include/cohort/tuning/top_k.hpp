// The policy of top_k and segmented_top_k, and its defaults.
#pragma once

#include <cohort/tuning/defaults.hpp>
#include <cohort/tuning/policy.hpp>

namespace cohort {

struct top_k_policy {
  COHORT_POLICY(top_k_policy);
  COHORT_FIELD(int, block_threads, 512, .limit = whole_warps, .tries = {256, 512, 1024});
  /// A tile is block_threads * items_per_thread keys.
  COHORT_FIELD(int, items_per_thread, 32, .limit = {.most = 32}, .tries = {16, 24, 32});
  /// A block has room for block_threads times as many candidates. A k above half of that takes a slower way.
  COHORT_FIELD(int, candidates_per_thread, 16, .limit = {.most = 32}, .tries = {4, 8, 16});
  /// Both of these where a warp takes a segment, and the longest segment that one thread takes
  COHORT_FIELD(int, items_per_lane, 16, .limit = {.most = 32}, .tries = {4, 8, 16});
  /// The threads on a multiprocessor that the compiler leaves registers for
  COHORT_FIELD(int, resident_threads, 1024, .tries = {512, 1024});
};

/// The policy that a call takes without co::tune.
COHORT_ANYWHERE constexpr top_k_policy default_top_k_policy(problem p) {
  using namespace detail;
  const int key_bytes = next_power_of_two(p.accumulator_bytes);
  const default_row<top_k_policy> table[]{
      {{0, 79}, key_bytes <= 4, {256, 32, 16, 16, 1024}},
      {any_sm(), key_bytes <= 4, {512, 32, 16, 16, 1024}},
      {{80, any_sm().last}, key_bytes <= 8, {512, 16, 8, 8, 1024}},
      {any_sm(), key_bytes <= 16, {256, 8, 7, 7, 512}},
      {any_sm(), true, {clamp(16384 / key_bytes / 2, 32, 256), 3, 3, 3, 256}},
  };
  return look_up_default(table, p);
}

}  // namespace cohort
