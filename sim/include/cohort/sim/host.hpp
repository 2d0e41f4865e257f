// The simulator as the host sees it: launches and device memory.
#pragma once

#include <cstddef>
#include <string>

namespace cohort::detail::sim {

/// Extents are x, y, z. The grid and the cluster count blocks; a launch without clusters has a cluster of 1, 1, 1.
struct launch_shape {
  unsigned grid[3], block[3], cluster[3];
  std::size_t shared_bytes;
  bool cooperative;
};

/// Calls `body(context)` in every thread of the grid, and returns when all have finished or the launch has failed.
/// The result is empty, or the report. `kernel` is the kernel's address, and serves only to name it there.
/// Launches from different host threads take turns.
std::string run(const launch_shape& shape, const void* kernel, void (*body)(void*), void* context);

/// Every byte of fresh device memory and of dynamic shared memory holds this value.
inline constexpr unsigned char poison = 0xCD;

/// Poisoned device memory, aligned to 256 bytes, or null if the machine does not have that much.
void* allocate(std::size_t bytes) noexcept;
void release(void* pointer) noexcept;

/// The most blocks of this size that are resident at once, and so the most that a cooperative launch may have.
/// It is 0 for a size that no block can have.
int resident_block_limit(int block_threads);

}  // namespace cohort::detail::sim
