// The policy of reduce, argmin and argmax, and its defaults.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/tuning/problem.hpp>

namespace cohort {

struct reduce_policy {
  int block_threads = 256;      ///< a multiple of 32, up to 1024
  int items_per_thread = 20;    ///< up to 64; a tile is block_threads * items_per_thread items
  int tiles_per_block = 16;     ///< how many tiles a block takes in a large input
  int resident_threads = 1024;  ///< the threads on a multiprocessor that the compiler leaves registers for

  friend constexpr bool operator==(const reduce_policy&, const reduce_policy&) = default;

  template <detail::output_stream Stream>
  friend Stream& operator<<(Stream& out, const reduce_policy& policy) {
    detail::print_policy(out, policy);
    return out;
  }

  template <class F>
  friend constexpr void for_each_field(detail::fields /*key*/, reduce_policy& policy, F f) {
    f("block_threads", policy.block_threads);
    f("items_per_thread", policy.items_per_thread);
    f("tiles_per_block", policy.tiles_per_block);
    f("resident_threads", policy.resident_threads);
  }
};

/// The policy that a call takes without co::tune.
COHORT_ANYWHERE constexpr reduce_policy default_reduce_policy(problem p) {
  reduce_policy policy;
  const int item_bytes = detail::widest_item(p);
  policy.items_per_thread = detail::odd_grain(detail::min_of(80 / p.input_bytes, 384 / item_bytes), p.input_bytes);
  policy.items_per_thread = detail::min_of(policy.items_per_thread, 48);
  policy.block_threads = detail::clamp(8192 / item_bytes, 32, 256);
  if (item_bytes > 8) policy.resident_threads = 2 * policy.block_threads;
  return policy;
}

namespace detail {
struct default_reduce_selector {
  constexpr reduce_policy operator()(problem p) const { return default_reduce_policy(p); }
};
}  // namespace detail

}  // namespace cohort
