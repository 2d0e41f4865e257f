// The groups that a launch makes: block, cluster and grid. As in CUDA, most of their functions are static.
#pragma once

#include <cohort/sim/groups/thread_group.hpp>

namespace cooperative_groups {
namespace details {

inline dim3 times(dim3 a, dim3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
inline dim3 over(dim3 a, dim3 b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }

/// The caller's index among the threads of several blocks.
inline dim3 thread_index_from(dim3 block) {
  const dim3 first = times(block, blockDim);
  return {first.x + threadIdx.x, first.y + threadIdx.y, first.z + threadIdx.z};
}

}  // namespace details

class thread_block : public thread_group {
 public:
  struct arrival_token {};

  using thread_group::thread_group;

  static unsigned num_threads() { return details::block_threads(); }
  static unsigned size() { return num_threads(); }
  static unsigned thread_rank() { return details::rank_in_block(); }
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }

  static void sync(details::call_site site = details::call_site::here()) {
    details::sim::divergent_block_barrier(site);
  }
  static arrival_token barrier_arrive() { return {}; }
  static void barrier_wait(arrival_token&& /*token*/, details::call_site site = details::call_site::here()) {
    sync(site);
  }
};

/// What GPUs before sm_80 need for tiles wider than a warp.
template <unsigned MostThreads = 1024>
struct block_tile_memory {};

inline thread_block this_thread_block() { return thread_block{{details::group_kind::block}}; }

template <unsigned MostThreads>
thread_block this_thread_block(block_tile_memory<MostThreads>& /*memory*/) {
  return this_thread_block();
}

class cluster_group;
cluster_group this_cluster();

class cluster_group : public thread_group {
 public:
  struct arrival_token {};

  using thread_group::thread_group;

  static unsigned num_threads() { return static_cast<unsigned>(this_cluster().thread_group::num_threads()); }
  static unsigned size() { return num_threads(); }
  static unsigned thread_rank() { return static_cast<unsigned>(this_cluster().thread_group::thread_rank()); }
  static unsigned num_blocks() { return static_cast<unsigned>(details::sim::cluster_blocks()); }
  static unsigned block_rank() { return static_cast<unsigned>(details::sim::cluster_rank()); }
  static dim3 dim_threads() { return details::times(dim_blocks(), blockDim); }
  static dim3 thread_index() { return details::thread_index_from(block_index()); }

  static dim3 dim_blocks() {
    const auto& extents = details::sim::this_launch().cluster;
    return {extents[0], extents[1], extents[2]};
  }

  static dim3 block_index() {
    const dim3 extents = dim_blocks();
    return {blockIdx.x % extents.x, blockIdx.y % extents.y, blockIdx.z % extents.z};
  }

  static void sync(details::call_site site = details::call_site::here()) { this_cluster().thread_group::sync(site); }
  static arrival_token barrier_arrive() { return details::sim::cluster_arrive(), arrival_token{}; }
  static void barrier_wait(arrival_token&& /*token*/ = {}) { details::sim::cluster_wait(); }

  template <class T>
  static T* map_shared_rank(T* address, int rank) {
    const auto* own = const_cast<const void*>(static_cast<const volatile void*>(address));
    return static_cast<T*>(const_cast<void*>(details::sim::map_shared(own, rank)));
  }

  static unsigned query_shared_rank(const void* address) {
    return static_cast<unsigned>(details::sim::shared_owner(address));
  }
};

inline cluster_group this_cluster() { return cluster_group{{details::group_kind::cluster}}; }

class grid_group;
grid_group this_grid();

class grid_group : public thread_group {
 public:
  using arrival_token = unsigned;

  using thread_group::thread_group;

  static bool is_valid() { return details::sim::this_launch().cooperative; }
  static unsigned long long num_threads() { return this_grid().thread_group::num_threads(); }
  static unsigned long long size() { return num_threads(); }
  static unsigned long long thread_rank() { return this_grid().thread_group::thread_rank(); }
  static dim3 dim_threads() { return details::times(gridDim, blockDim); }
  static dim3 thread_index() { return details::thread_index_from(blockIdx); }

  static unsigned long long num_blocks() { return details::volume(gridDim); }
  static unsigned long long block_rank() { return details::flatten(blockIdx, gridDim); }
  static dim3 dim_blocks() { return gridDim; }
  static dim3 group_dim() { return gridDim; }
  static dim3 block_index() { return blockIdx; }

  static unsigned long long num_clusters() { return details::volume(dim_clusters()); }
  static unsigned long long cluster_rank() { return details::flatten(cluster_index(), dim_clusters()); }
  static dim3 dim_clusters() { return details::over(gridDim, cluster_group::dim_blocks()); }
  static dim3 cluster_index() { return details::over(blockIdx, cluster_group::dim_blocks()); }

  static arrival_token barrier_arrive() { return details::sim::grid_arrive(), 0; }
  static void barrier_wait(arrival_token&& /*token*/) { details::sim::grid_wait(); }
};

inline grid_group this_grid() { return grid_group{{details::group_kind::grid}}; }

}  // namespace cooperative_groups
