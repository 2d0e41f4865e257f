// The policy of segmented reduce, argmin and argmax, and its defaults.
#pragma once

#include <cohort/tuning/defaults.hpp>
#include <cohort/tuning/policy.hpp>

namespace cohort {

struct segmented_reduce_policy {
  COHORT_POLICY(segmented_reduce_policy);
  COHORT_FIELD(int, block_threads, 256, .limit = whole_warps, .tries = {128, 256, 512});
  /// A tile is block_threads * items_per_thread items.
  COHORT_FIELD(int, items_per_thread, 12, .limit = per_thread, .tries_grains = true);
  /// How many offsets a thread reads at once
  COHORT_FIELD(int, segments_per_thread, 4, .limit = per_thread, .tries = {1, 2, 4, 8});
  /// How many tiles a block takes in a large input
  COHORT_FIELD(int, tiles_per_block, 1024, .tries = {64, 1024});
  /// The threads on a multiprocessor that the compiler leaves registers for
  COHORT_FIELD(int, resident_threads, 1024, .tries = {768, 1024, 1280});
  /// Whether the L2 cache drops the values before other data
  COHORT_FIELD(bool, evicts_input, true);
};

namespace detail {

// `policy`, with fewer threads and more registers for each where accumulators are wide.
COHORT_ANYWHERE constexpr segmented_reduce_policy scaled_to(problem p, segmented_reduce_policy policy) {
  policy.block_threads = threads_that_fit(p, policy.block_threads);
  if (p.is_reproducible || (widest_item(p) == 8 && p.input_bytes < 8)) policy.resident_threads = 768;
  if (widest_item(p) > 8) policy.resident_threads = 2 * policy.block_threads;
  return policy;
}

// The policy whose grain holds about this much input.
COHORT_ANYWHERE constexpr segmented_reduce_policy segmented_grain_of(problem p, int bytes, bool evicts_input) {
  const int grain = odd_grain(min_of(bytes / p.input_bytes, 192 / widest_item(p)), p.input_bytes);
  return scaled_to(p, {grain * widest_item(p) > 80 ? 128 : 256, grain, 2, 1024, 1024, evicts_input});
}

}  // namespace detail

/// The policy that a call takes without co::tune.
COHORT_ANYWHERE constexpr segmented_reduce_policy default_segmented_reduce_policy(problem p) {
  using namespace detail;
  const int input = p.input_bytes;
  const int widest = widest_item(p);
  const bool by_bounds = p.segments == segment_kind::by_bounds;
  const bool picks_rows = p.is_gathered && p.by_rows;
  const bool evicts = input >= 2 && p.segments == segment_kind::by_offsets;
  const default_row<segmented_reduce_policy> table[]{
      {any_sm(), picks_rows && widest > 16, {threads_that_fit(p, 128), 1, 8, 8, 256, false}},
      {any_sm(), picks_rows && widest > 8, {128, 4, 8, 16, 640, true}},
      {sm_range{0, 79}, picks_rows, {128, 4, 8, 8, 768, true}},
      {any_sm(), picks_rows && (input < 4 || widest > input), {256, 4, 8, 8, 768, true}},
      {any_sm(), picks_rows, {256, 4, 8, 8, 1024, true}},
      {any_sm(), p.by_rows && input == 1 && widest <= 8 && !p.is_reproducible, {256, 49, 8, 1024, 1024, true}},
      {any_sm(),
       p.by_rows && widest <= 8 && !p.is_reproducible,
       {128, min_of(256 / max_of(input, 4), 64), 8, 1024, 768, true}},
      {any_sm(), p.by_rows, scaled_to(p, {256, clamp(128 / input, 1, 32), 8, 1024, 1024, true})},
      {any_sm(), by_bounds, scaled_to(p, {256, clamp(32 / widest, 1, 8), 8, 1024, 1024, true})},
      {any_sm(), p.is_reproducible, scaled_to(p, {128, odd_grain(112 / widest, input), 1, 1024, 768, true})},
      {any_sm(), p.is_gathered && widest == 4, {512, 8, 2, 1024, 1024, false}},
      {sm_range{80, any_sm().last},
       input == 1 && widest == 8 && p.op == operator_kind::addition,
       {128, 48, 2, 1024, 768, false}},
      {any_sm(), input == 1 && widest == 4, {192, 48, 2, 1024, 768, false}},
      {any_sm(), input == 4 && widest == 4 && p.offset_bytes <= 4, {256, 12, 3, 1024, 1024, evicts}},
      {any_sm(), input == 4 && widest == 4 && p.offset_bytes == 8, {256, 20, 2, 1024, 1024, evicts}},
      {any_sm(), input == 8, segmented_grain_of(p, 80, evicts)},
      {any_sm(), true, segmented_grain_of(p, 48, evicts)},
  };
  return look_up_default(table, p);
}

}  // namespace cohort
