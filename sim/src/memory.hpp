// The memory that a GPU could reach.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>

namespace cohort::detail::sim {

/// `library` is the device memory of Cohort itself. `registered` and `symbol` belong to the program.
enum class memory_kind : std::uint8_t { library, device, managed, pinned, registered, symbol };

/// Where an address lies in a known region.
struct location {
  memory_kind kind;
  std::size_t bytes_left;
};

std::size_t machine_bytes();
std::size_t allocated_bytes();

/// As `allocate(bytes)`, for any kind that the simulator owns.
void* allocate(std::size_t bytes, memory_kind kind) noexcept;

/// Makes the program's own memory known. Returns false if some of it is known already.
bool adopt(const void* first, std::size_t bytes, memory_kind kind);

/// Forgets the region that starts here, and frees it if the simulator owns it. Returns false if there is none of these
/// kinds.
bool release(void* first, std::initializer_list<memory_kind> kinds) noexcept;

/// Releases all but the library's.
void release_runtime_memory();

std::optional<location> locate(const void* address);

/// Whether the address lies in the program's image or a library's, where `__device__` variables are.
bool is_static(const void* address, bool must_be_writable = false);

}  // namespace cohort::detail::sim
