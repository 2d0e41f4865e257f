// Device memory.
#include <unistd.h>

#include <cohort/sim/host.hpp>
#include <cstdlib>
#include <cstring>

#include "sanitizers.hpp"

namespace cohort::detail::sim {

void* allocate(std::size_t bytes) noexcept {
  // Poisoning touches every page, so overcommitting would get the process killed. A sanitizer would abort sooner.
  static const auto machine_bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  void* pointer = nullptr;
  if (bytes > machine_bytes || posix_memalign(&pointer, 256, bytes) != 0) return nullptr;
  std::memset(pointer, poison, bytes);
  // ASan rounds an empty allocation up to one byte.
  if (bytes == 0 && under_asan()) __asan_poison_memory_region(pointer, 1);
  return pointer;
}

void release(void* pointer) noexcept { std::free(pointer); }

}  // namespace cohort::detail::sim
