// The groups of several blocks.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/target/cluster.hpp>
#include <cohort/target/grid.hpp>
#include <cohort/target/thread.hpp>

namespace cohort {

/// The blocks of a cluster, ranked block by block. Before sm_90, and in a launch without clusters, it is one block.
class cluster {
 public:
  COHORT_DEVICE static int rank() {
    return detail::target::block_in_cluster() * detail::target::block_threads() + detail::target::thread_in_block();
  }
  COHORT_DEVICE static int size() { return detail::target::cluster_blocks() * detail::target::block_threads(); }
  COHORT_DEVICE static void sync() { detail::target::sync_cluster(); }
};

/// All blocks of a cooperative launch, ranked block by block.
class grid {
 public:
  COHORT_DEVICE static int rank() {
    return detail::target::block_in_grid() * detail::target::block_threads() + detail::target::thread_in_block();
  }
  COHORT_DEVICE static int size() { return detail::target::grid_blocks() * detail::target::block_threads(); }
  COHORT_DEVICE static void sync() { detail::target::sync_grid(); }
};

COHORT_DEVICE cluster this_cluster() {
  detail::target::require_cluster_code();
  return {};
}

COHORT_DEVICE grid this_grid() { return {}; }

namespace detail {

template <class Group>
  requires is_one_of<Group, cluster, grid>
struct shape_of<Group> {
  static constexpr group_shape value{.min_size = 1, .max_size = 0x7fffffff, .spans_blocks = true};
  COHORT_DEVICE static int sibling(Group /*group*/) { return 0; }
};

}  // namespace detail
}  // namespace cohort
