// The group of a block's threads.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/target/barriers.hpp>
#include <cohort/target/thread.hpp>

namespace cohort {

/// A block of Threads threads in any shape. With no argument, its size is read at run time.
template <int Threads = 0>
class block {
  static_assert(Threads >= 0 && Threads <= detail::target::max_block_threads, "cohort: a block has 1 to 1024 threads");

 public:
  COHORT_DEVICE static int rank() { return detail::target::known_below(detail::target::thread_in_block(), size()); }

  COHORT_DEVICE static constexpr int size() {
    if constexpr (Threads > 0) {
      return Threads;
    } else {
      return detail::target::block_threads();
    }
  }

  COHORT_DEVICE static void sync() { detail::target::sync_block(); }
};

/// The caller's block. Collectives are faster and need less scratch when Threads gives its size.
template <int Threads = 0>
COHORT_DEVICE block<Threads> this_block() {
  detail::target::expect(Threads == 0 || Threads == detail::target::block_threads(),
                         "the block was launched with another size than this_block<N>() declares");
  return {};
}

namespace detail {

template <int Threads>
struct shape_of<block<Threads>> {
  static constexpr group_shape value{.min_size = Threads > 0 ? Threads : 1,
                                     .max_size = Threads > 0 ? Threads : target::max_block_threads};
  COHORT_DEVICE static int sibling(block<Threads> /*group*/) { return 0; }
};

}  // namespace detail
}  // namespace cohort
