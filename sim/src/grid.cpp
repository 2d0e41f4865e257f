#include "grid.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <string>

#include "lanes.hpp"
#include "random.hpp"
#include "sanitizers.hpp"

namespace cohort::detail::sim {
namespace {

using extents = unsigned[3];

void require_at_most(std::uint64_t value, std::uint64_t most, const char* what) {
  if (value <= most) return;
  throw std::invalid_argument{std::string{what} + " must be at most " + std::to_string(most) + ", not " +
                              std::to_string(value)};
}

void require_within(const extents& given, const extents& most, const char* name) {
  for (int axis = 0; axis < 3; ++axis) {
    if (given[axis] >= 1 && given[axis] <= most[axis]) continue;
    throw std::invalid_argument{std::string{name} + '.' + "xyz"[axis] + " must be from 1 to " +
                                std::to_string(most[axis]) + ", not " + std::to_string(given[axis])};
  }
}

void validate(const launch_shape& shape) {
  require_within(shape.grid, max_grid_extents, "grid");
  require_within(shape.block, max_block_extents, "block");
  require_within(shape.cluster, {max_cluster_blocks, max_cluster_blocks, max_cluster_blocks}, "cluster");
  require_at_most(volume(shape.block), max_block_threads, "the threads in a block");
  require_at_most(volume(shape.cluster), max_cluster_blocks, "the blocks in a cluster");
  require_at_most(shape.shared_bytes, max_shared_bytes, "shared_bytes");
  for (int axis = 0; axis < 3; ++axis) {
    if (shape.grid[axis] % shape.cluster[axis] != 0) throw std::invalid_argument{"the cluster must divide the grid"};
  }
}

uint3 unflatten(std::uint64_t rank, uint3 within) {
  return {static_cast<unsigned>(rank % within.x), static_cast<unsigned>(rank / within.x % within.y),
          static_cast<unsigned>(rank / within.x / within.y)};
}

}  // namespace

int resident_block_limit(int block_threads) {
  if (block_threads < 1 || block_threads > int{max_block_threads}) return 0;
  // Room for a kernel that is sized for 132 multiprocessors. TSan needs about 1 MB a fibre, and dies past 8,128.
  constexpr unsigned most_blocks = 132 * 4;
  const unsigned most_threads = under_tsan() ? 4096 : 132 * 512;
  const unsigned warps = warps_for(static_cast<unsigned>(block_threads));
  return static_cast<int>(std::min(most_blocks, most_threads / warp_lanes / warps));
}

grid::grid(const launch_shape& shape, std::optional<std::uint64_t> seed) {
  validate(shape);
  cluster_extents_ = {shape.cluster[0], shape.cluster[1], shape.cluster[2]};
  clusters_across_ = {shape.grid[0] / shape.cluster[0], shape.grid[1] / shape.cluster[1],
                      shape.grid[2] / shape.cluster[2]};
  cluster_blocks_ = static_cast<unsigned>(volume(shape.cluster));
  clusters_ = volume(shape.grid) / cluster_blocks_;

  resident_limit_ = static_cast<unsigned>(resident_block_limit(static_cast<int>(volume(shape.block))));
  require_at_most(cluster_blocks_, resident_limit_, "under ThreadSanitizer, the blocks of this size in a cluster");
  if (shape.cooperative) require_at_most(blocks(), resident_limit_, "the blocks of this size in a cooperative launch");

  // A stride that is coprime to the count visits every cluster, and needs no table however large the grid.
  if (seed) {
    random_bits random{*seed};
    offset_ = random() % clusters_;
    stride_ = random() % clusters_;
    while (std::gcd(stride_, clusters_) != 1) ++stride_;
  }
}

uint3 grid::block_at(std::uint64_t position) const {
  const auto number = (__uint128_t{position / cluster_blocks_} * stride_ + offset_) % clusters_;
  const uint3 cluster = unflatten(static_cast<std::uint64_t>(number), clusters_across_);
  const uint3 member = unflatten(position % cluster_blocks_, cluster_extents_);
  return {cluster.x * cluster_extents_.x + member.x, cluster.y * cluster_extents_.y + member.y,
          cluster.z * cluster_extents_.z + member.z};
}

}  // namespace cohort::detail::sim
