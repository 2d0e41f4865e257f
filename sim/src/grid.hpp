// A launch's geometry: its limits, and the order in which its blocks start.
#pragma once

#include <cohort/sim/cuda/vector_types.hpp>
#include <cohort/sim/host.hpp>
#include <cstdint>
#include <optional>

#include "lanes.hpp"

namespace cohort::detail::sim {

inline constexpr unsigned max_cluster_blocks = 8;
inline constexpr std::size_t max_shared_bytes = std::size_t{227} * 1024;
inline constexpr unsigned max_grid_extents[3]{0x7FFFFFFF, 65535, 65535};
inline constexpr unsigned max_block_extents[3]{max_block_threads, max_block_threads, 64};

constexpr std::uint64_t volume(const unsigned (&of)[3]) { return std::uint64_t{of[0]} * of[1] * of[2]; }

class grid {
 public:
  /// Throws std::invalid_argument for a shape that a GPU would refuse. A seed shuffles the clusters.
  grid(const launch_shape& shape, std::optional<std::uint64_t> seed);

  [[nodiscard]] std::uint64_t blocks() const { return clusters_ * cluster_blocks_; }
  [[nodiscard]] unsigned cluster_blocks() const { return cluster_blocks_; }
  [[nodiscard]] unsigned resident_limit() const { return resident_limit_; }

  /// The index of the block that starts at this position. A cluster's blocks are consecutive, in order of rank.
  [[nodiscard]] uint3 block_at(std::uint64_t position) const;

 private:
  uint3 cluster_extents_{}, clusters_across_{};
  std::uint64_t clusters_ = 0;
  unsigned cluster_blocks_ = 0, resident_limit_ = 0;
  std::uint64_t stride_ = 1, offset_ = 0;
};

}  // namespace cohort::detail::sim
