// The policy of the scans, plain and segmented, and its defaults.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/tuning/problem.hpp>

namespace cohort {

struct scan_policy {
  int block_threads = 384;      ///< a multiple of 32, up to 1024
  int items_per_thread = 36;    ///< up to 64; a tile is block_threads * items_per_thread items
  int resident_threads = 1536;  ///< the threads on a multiprocessor that the compiler leaves registers for

  friend constexpr bool operator==(const scan_policy&, const scan_policy&) = default;

  template <detail::output_stream Stream>
  friend Stream& operator<<(Stream& out, const scan_policy& policy) {
    detail::print_policy(out, policy);
    return out;
  }

  template <class F>
  friend constexpr void for_each_field(detail::fields /*key*/, scan_policy& policy, F f) {
    f("block_threads", policy.block_threads);
    f("items_per_thread", policy.items_per_thread);
    f("resident_threads", policy.resident_threads);
  }
};

/// The policy that a call takes without co::tune.
COHORT_ANYWHERE constexpr scan_policy default_scan_policy(problem p) {
  scan_policy policy;
  // A grain of an odd number of 16-byte pieces meets no bank conflicts.
  const int item_bytes = detail::next_power_of_two(detail::max_of(p.input_bytes, p.output_bytes));
  const int both_bytes = p.input_bytes == p.output_bytes ? item_bytes : p.input_bytes + p.output_bytes;
  policy.items_per_thread = both_bytes < 4      ? 48
                            : p.input_bytes < 4 ? detail::clamp(576 / both_bytes, 1, 16)
                                                : detail::clamp(144 / both_bytes, 1, 36);
  const int tile_bytes = p.arch < 80 ? 36864 : both_bytes == 4 ? 55296 : 73728;
  const int grain_bytes = detail::max_of(policy.items_per_thread * both_bytes, 4 * p.accumulator_bytes);
  policy.block_threads = detail::clamp(tile_bytes / grain_bytes / 32, 1, 16) * 32;
  if (p.accumulator_bytes > 8) policy.resident_threads = policy.block_threads;
  return policy;
}

namespace detail {
struct default_scan_selector {
  constexpr scan_policy operator()(problem p) const { return default_scan_policy(p); }
};
}  // namespace detail

}  // namespace cohort
