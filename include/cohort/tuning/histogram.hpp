// The policy of histogram, and its defaults.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/tuning/problem.hpp>

namespace cohort {

struct histogram_policy {
  int block_threads = 1024;     ///< a multiple of 32, up to 1024
  int items_per_thread = 16;    ///< up to 64; a tile is block_threads * items_per_thread items
  int most_passes = 4;          ///< how many blocks may read the same samples, each for its share of the bins
  int resident_threads = 2048;  ///< the threads on a multiprocessor that the compiler leaves registers for

  friend constexpr bool operator==(const histogram_policy&, const histogram_policy&) = default;

  template <detail::output_stream Stream>
  friend Stream& operator<<(Stream& out, const histogram_policy& policy) {
    detail::print_policy(out, policy);
    return out;
  }

  template <class F>
  friend constexpr void for_each_field(detail::fields /*key*/, histogram_policy& policy, F f) {
    f("block_threads", policy.block_threads);
    f("items_per_thread", policy.items_per_thread);
    f("most_passes", policy.most_passes);
    f("resident_threads", policy.resident_threads);
  }
};

/// The policy that a call takes without co::tune.
COHORT_ANYWHERE constexpr histogram_policy default_histogram_policy(problem p) {
  histogram_policy policy;
  policy.items_per_thread = detail::clamp(64 / detail::next_power_of_two(p.input_bytes), 1, 32);
  if (p.input_bytes >= 4) policy.resident_threads = 1024;
  return policy;
}

namespace detail {
struct default_histogram_selector {
  constexpr histogram_policy operator()(problem p) const { return default_histogram_policy(p); }
};
}  // namespace detail

}  // namespace cohort
