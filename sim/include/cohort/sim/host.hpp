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

/// A pointer that a GPU could not follow, and the argument that is or holds it, counting from 1.
struct host_pointer {
  const void* address = nullptr;
  int argument = 0;
  bool is_member = false;
};

/// Reports `found` in place of running the kernel, unless its address is null or the settings allow it.
std::string run(const launch_shape& shape, const void* kernel, void (*body)(void*), void* context,
                const host_pointer& found);

/// Whether this is the address of memory that a GPU cannot reach. Static variables may be `__device__`, so they pass.
bool is_host_memory(const void* address);

/// From now on, a kernel's vector instruction that faults on its address ends the launch, and not the process.
void catch_vector_faults();

/// The report on a kernel that the runtime API launched, if no call has waited for that kernel yet. It is given once.
std::string take_fault();

/// Every byte of fresh device memory and of dynamic shared memory holds this value.
inline constexpr unsigned char poison = 0xCD;

/// Poisoned device memory, aligned to 256 bytes, or null if the machine does not have that much.
void* allocate(std::size_t bytes) noexcept;
void release(void* pointer) noexcept;

/// The most blocks of this size that are resident at once, and so the most that a cooperative launch may have.
/// It is 0 for a size that no block can have.
int resident_block_limit(int block_threads);

}  // namespace cohort::detail::sim
