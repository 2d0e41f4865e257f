// The policies of merging and of sorting by a comparator, and their defaults.
#pragma once

#include <cohort/tuning/defaults.hpp>
#include <cohort/tuning/policy.hpp>

namespace cohort {

struct merge_policy {
  COHORT_POLICY(merge_policy);
  COHORT_FIELD(int, block_threads, 256, .limit = whole_warps, .tries = {128, 256, 512});
  /// A tile is block_threads * items_per_thread items. An odd number meets the fewest bank conflicts.
  COHORT_FIELD(int, items_per_thread, 15, .limit = {.most = 32}, .tries = {3, 7, 11, 15, 19, 23, 31});
  /// The threads on a multiprocessor that the compiler leaves registers for
  COHORT_FIELD(int, resident_threads, 1024, .tries = {1024, 1536, 2048});
  /// Up to this many tiles find their own cuts, which saves a launch.
  COHORT_FIELD(int, few_tiles, 1024, .tries = {256, 1024, 4096});
};

struct merge_sort_policy {
  COHORT_POLICY(merge_sort_policy);
  COHORT_FIELD(int, block_threads, 256, .limit = whole_warps, .tries = {128, 256, 384, 512});
  /// A tile is a little less than block_threads * items_per_thread items. An odd number meets the fewest bank
  /// conflicts.
  COHORT_FIELD(int, items_per_thread, 15, .limit = {.most = 32}, .tries = {3, 7, 11, 15, 17, 23, 31});
  /// The threads on a multiprocessor that the compiler leaves registers for
  COHORT_FIELD(int, resident_threads, 1024, .tries = {512, 1024, 1536});
  /// A pass through memory merges 2^levels_per_pass runs into one.
  COHORT_FIELD(int, levels_per_pass, 2, .limit = {.most = 4}, .tries = {1, 2, 3});
  /// Up to this many tiles, a pass merges two runs and finds its own cuts, which saves a launch.
  COHORT_FIELD(int, few_tiles, 1024, .tries = {256, 1024, 4096});
};

namespace detail {

// The odd number of items, up to `most`, that comes closest to filling `bytes` from below.
COHORT_ANYWHERE constexpr int odd_items_in(int bytes, int item_bytes, int most) {
  return (clamp(bytes / item_bytes, 1, most) - 1) | 1;
}

}  // namespace detail

/// The policy that a merge takes without co::tune.
COHORT_ANYWHERE constexpr merge_policy default_merge_policy(problem p) {
  using namespace detail;
  const int key_bytes = max_of(p.input_bytes, 4);
  const default_row<merge_policy> table[]{
      {any_sm(), key_bytes <= 32, {256, odd_items_in(p.value_bytes > 0 ? 64 : 96, key_bytes, 23), 1024, 1024}},
      {any_sm(), true, {key_bytes <= 256 ? 128 : 64, 1, 128, 1024}},
  };
  return look_up_default(table, p);
}

/// The policy that a sort by a comparator takes without co::tune.
COHORT_ANYWHERE constexpr merge_sort_policy default_merge_sort_policy(problem p) {
  using namespace detail;
  const int item_bytes = max_of(p.input_bytes, 4) + (p.value_bytes > 0 ? max_of(p.value_bytes, 4) : 0);
  const default_row<merge_sort_policy> table[]{
      {{80, any_sm().last}, item_bytes == 4, {384, 23, 1152, 3, 1024}},
      {any_sm(), item_bytes <= 16, {256, odd_items_in(144, item_bytes, 17), 1024, 3, 1024}},
      {any_sm(), item_bytes <= 40, {512, odd_items_in(96, item_bytes, 17), 1024, 3, 1024}},
      {any_sm(), true, {item_bytes <= 136 ? 256 : (item_bytes <= 264 ? 128 : 64), 1, 128, 2, 1024}},
  };
  return look_up_default(table, p);
}

}  // namespace cohort
