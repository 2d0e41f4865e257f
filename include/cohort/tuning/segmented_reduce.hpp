// The policy of segmented reduce, argmin and argmax, and its defaults.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/tuning/problem.hpp>

namespace cohort {

struct segmented_reduce_policy {
  int block_threads = 256;      ///< a multiple of 32, up to 1024
  int items_per_thread = 12;    ///< up to 64; a tile is block_threads * items_per_thread items
  int segments_per_thread = 4;  ///< up to 64: how many offsets a thread reads at once
  int tiles_per_block = 1024;   ///< how many tiles a block takes in a large input
  int resident_threads = 1024;  ///< the threads on a multiprocessor that the compiler leaves registers for
  bool evicts_input = true;     ///< whether the L2 cache drops the values before other data

  friend constexpr bool operator==(const segmented_reduce_policy&, const segmented_reduce_policy&) = default;

  template <detail::output_stream Stream>
  friend Stream& operator<<(Stream& out, const segmented_reduce_policy& policy) {
    detail::print_policy(out, policy);
    return out;
  }

  template <class F>
  friend constexpr void for_each_field(detail::fields /*key*/, segmented_reduce_policy& policy, F f) {
    f("block_threads", policy.block_threads);
    f("items_per_thread", policy.items_per_thread);
    f("segments_per_thread", policy.segments_per_thread);
    f("tiles_per_block", policy.tiles_per_block);
    f("resident_threads", policy.resident_threads);
    f("evicts_input", policy.evicts_input);
  }
};

/// The policy that a call takes without co::tune.
COHORT_ANYWHERE constexpr segmented_reduce_policy default_segmented_reduce_policy(problem p) {
  segmented_reduce_policy policy;
  const int item_bytes = detail::widest_item(p);
  if (p.by_rows || p.segments == segment_kind::by_bounds) {
    policy.items_per_thread = detail::clamp((p.by_rows ? 64 : 32) / item_bytes, 1, p.by_rows ? 16 : 8);
    if (p.by_rows && item_bytes == 4 && !p.is_reproducible) {
      policy.block_threads = 1024;
      policy.items_per_thread = 10;
    }
    policy.segments_per_thread = 8;
  } else if (p.is_reproducible) {
    policy.items_per_thread = detail::odd_grain(112 / item_bytes, p.input_bytes);
    policy.segments_per_thread = 1;
    policy.block_threads = 128;
  } else {
    const int grain_bytes =
        p.input_bytes == 8 || (item_bytes == 4 && p.input_bytes == 4 && p.offset_bytes == 8) ? 80 : 48;
    policy.items_per_thread =
        detail::odd_grain(detail::min_of(grain_bytes / p.input_bytes, 192 / item_bytes), p.input_bytes);
    policy.segments_per_thread = p.input_bytes == 4 && item_bytes == 4 && p.offset_bytes <= 4 ? 3 : 2;
    policy.evicts_input = p.input_bytes >= 4 && p.segments == segment_kind::by_offsets;
    if (policy.items_per_thread * item_bytes > 80) policy.block_threads = 128;
    if (p.input_bytes == 1 && item_bytes == 4) {
      policy.block_threads = 192;
      policy.resident_threads = 768;
    }
  }
  policy.block_threads = detail::clamp(8192 / item_bytes, 32, policy.block_threads);
  if (p.is_reproducible || (item_bytes == 8 && p.input_bytes < 8)) policy.resident_threads = 768;
  if (item_bytes > 8) policy.resident_threads = 2 * policy.block_threads;
  return policy;
}

namespace detail {
struct default_segmented_reduce_selector {
  constexpr segmented_reduce_policy operator()(problem p) const { return default_segmented_reduce_policy(p); }
};
}  // namespace detail

}  // namespace cohort
