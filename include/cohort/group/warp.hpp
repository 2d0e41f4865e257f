// The groups of one thread and of one warp.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/target/barriers.hpp>
#include <cohort/target/thread.hpp>
#include <cohort/target/warp.hpp>

namespace cohort {

/// The calling thread alone.
class thread {
 public:
  COHORT_DEVICE static constexpr int rank() { return 0; }
  COHORT_ANYWHERE static constexpr int size() { return 1; }
  COHORT_DEVICE static void sync() {}
};

/// A full warp.
class warp {
 public:
  COHORT_DEVICE static int rank() { return detail::target::lane(); }
  COHORT_ANYWHERE static constexpr int size() { return detail::target::warp_size; }
  COHORT_DEVICE static void sync() { detail::target::sync_lanes(detail::target::all_lanes); }
};

COHORT_DEVICE thread this_thread() { return {}; }

/// The caller's warp, which must be full. In a block that may end in a partial warp, use partition<32>(block).
COHORT_DEVICE warp this_warp() {
  namespace target = detail::target;
  target::expect((target::thread_in_block() | (target::warp_size - 1)) < target::block_threads(),
                 "this_warp() is called in a partial warp; use partition<32>(block)");
  return {};
}

namespace detail {

template <>
struct shape_of<thread> {
  static constexpr group_shape value{.min_size = 1, .max_size = 1, .siblings = target::max_block_threads};
  COHORT_DEVICE static int sibling(thread /*group*/) { return target::thread_in_block(); }
};

template <>
struct shape_of<warp> {
  static constexpr group_shape value{.min_size = target::warp_size,
                                     .max_size = target::warp_size,
                                     .siblings = target::max_block_threads / target::warp_size};
  COHORT_DEVICE static int sibling(warp /*group*/) { return target::thread_in_block() / target::warp_size; }
};

}  // namespace detail
}  // namespace cohort
