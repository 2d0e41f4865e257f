// What the blocks of a cluster, or of a whole grid, have in common.
#pragma once

#include <array>
#include <atomic>
#include <cohort/sim/cuda/vector_types.hpp>
#include <cstdint>
#include <memory>
#include <optional>

#include "grid.hpp"
#include "sanitizers.hpp"
#include "shared_memory.hpp"

namespace cohort::detail::sim {

enum class scope : std::uint8_t { cluster, grid };
inline constexpr std::array scopes{scope::cluster, scope::grid};

constexpr const char* name_of(scope which) { return which == scope::cluster ? "cluster" : "grid"; }

/// A split barrier between blocks. It changes only under the launch's lock.
struct wide_barrier {
  explicit wide_barrier(std::uint64_t block_count) : blocks{block_count} {}

  std::uint64_t blocks;
  std::uint64_t arrived = 0;
  std::uint64_t excused = 0;  // Blocks that have exited, if nothing waits for those.
  std::atomic<unsigned> openings{0};
  std::optional<uint3> first_to_exit;

  // One thread may arrive for the next phase before another has left this one, so phases alternate.
  std::array<ordering, 2> phases;
};

struct cluster {
  struct member {
    std::shared_ptr<const shared_memory> memory;
    std::atomic<bool> exited{false};
  };

  explicit cluster(unsigned blocks) : barrier{blocks} {}

  [[nodiscard]] bool complete() const { return joined == barrier.blocks; }

  wide_barrier barrier;
  unsigned joined = 0;
  std::array<member, max_cluster_blocks> members;
};

}  // namespace cohort::detail::sim
