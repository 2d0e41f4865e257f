// The policy of select, partition, unique, run_length_encode and reduce_by_key, and its defaults.
#pragma once

#include <cohort/tuning/defaults.hpp>
#include <cohort/tuning/policy.hpp>

namespace cohort {

struct select_policy {
  COHORT_POLICY(select_policy);
  COHORT_FIELD(int, block_threads, 256, .limit = whole_warps, .tries = {128, 256, 384, 512});
  /// A tile is block_threads * items_per_thread items.
  COHORT_FIELD(int, items_per_thread, 36, .limit = per_thread, .tries_grains = true);
  /// The threads on a multiprocessor that the compiler leaves registers for
  COHORT_FIELD(int, resident_threads, 1024, .tries = {1024, 1536});
  /// A block asks the L2 cache for the tile that lies so many after its own.
  COHORT_FIELD(int, tiles_ahead, 128, .tries = {64, 128, 256});
};

/// The policy that a call takes without co::tune.
COHORT_ANYWHERE constexpr select_policy default_select_policy(problem p) {
  using namespace detail;
  // Shared memory holds what is tested, the values that are folded, and a place for each item.
  const int item_bytes = p.input_bytes + p.value_bytes + 2;
  const int grain = min_of(odd_grain(216 / item_bytes, p.input_bytes), 48);
  const bool is_narrow = item_bytes <= 4 && p.output_bytes <= 2;
  // Up to `most` threads whose tile fills about so many KiB, in `blocks` blocks on a multiprocessor.
  const auto filling = [&](int kibibytes, int most, int blocks) -> select_policy {
    const int threads = min_of(max_of(32 * kibibytes / (grain * item_bytes), 1) * 32, threads_that_fit(p, most));
    return {threads, grain, widest_item(p) > 16 ? threads : blocks * threads, 128};
  };
  const default_row<select_policy> table[]{
      {sm_range{0, 79}, true, filling(30, 256, 2)},
      {any_sm(), is_narrow, filling(54, 384, 4)},
      {any_sm(), item_bytes < 10, filling(54, 256, 4)},
      {any_sm(), true, filling(70, 384, 3)},
  };
  return look_up_default(table, p);
}

}  // namespace cohort
