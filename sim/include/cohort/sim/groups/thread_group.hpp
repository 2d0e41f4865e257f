// thread_group: any group, with its kind known at run time.
#pragma once

#include <bit>
#include <cohort/sim/cuda/indices.hpp>
#include <cohort/sim/device.hpp>
#include <cohort/sim/host.hpp>

namespace cooperative_groups {
namespace details {

namespace sim = cohort::detail::sim;
using sim::call_site;

enum class group_kind : unsigned char { lanes, wide_tile, block, cluster, grid };

struct group_data {
  group_kind kind;
  unsigned members = 0;  // The mask of lanes, or the number of a wide tile's threads.
  unsigned meta_rank = 0, meta_size = 1;
};

inline unsigned long long volume(dim3 extents) { return 1ULL * extents.x * extents.y * extents.z; }

inline unsigned long long flatten(dim3 index, dim3 within) {
  return index.x + within.x * (index.y + 1ULL * within.y * index.z);
}

inline unsigned block_threads() { return static_cast<unsigned>(volume(blockDim)); }
inline unsigned rank_in_block() { return static_cast<unsigned>(flatten(threadIdx, blockDim)); }

inline unsigned count(unsigned lanes) { return static_cast<unsigned>(std::popcount(lanes)); }
inline unsigned rank_among(unsigned lanes, int lane) { return count(lanes & ((1U << lane) - 1)); }

}  // namespace details

class thread_group {
 public:
  explicit thread_group(details::group_data data) : data_{data} {}

  [[nodiscard]] unsigned long long num_threads() const {
    using enum details::group_kind;
    switch (data_.kind) {
      case lanes: return details::count(data_.members);
      case wide_tile: return data_.members;
      case block: return details::block_threads();
      case cluster: return 1ULL * details::block_threads() * static_cast<unsigned>(details::sim::cluster_blocks());
      default: return details::block_threads() * details::volume(gridDim);
    }
  }

  [[nodiscard]] unsigned long long size() const { return num_threads(); }

  [[nodiscard]] unsigned long long thread_rank() const {
    using enum details::group_kind;
    const unsigned long long threads = details::block_threads(), rank = details::rank_in_block();
    switch (data_.kind) {
      case lanes: return details::rank_among(data_.members, details::sim::lane());
      case wide_tile: return rank % data_.members;
      case block: return rank;
      case cluster: return threads * static_cast<unsigned>(details::sim::cluster_rank()) + rank;
      default: return threads * details::flatten(blockIdx, gridDim) + rank;
    }
  }

  void sync(details::call_site site = details::call_site::here()) const {
    using enum details::group_kind;
    switch (data_.kind) {
      case lanes: return details::sim::warp_barrier(data_.members);
      case wide_tile: return details::sim::tile_barrier(data_.members);
      case block: return details::sim::divergent_block_barrier(site);
      case cluster: details::sim::cluster_arrive(); return details::sim::cluster_wait();
      case grid: details::sim::grid_arrive(); return details::sim::grid_wait();
    }
  }

  /// For these headers only.
  friend const details::group_data& data_of(const thread_group& group) { return group.data_; }

 private:
  details::group_data data_;
};

}  // namespace cooperative_groups
