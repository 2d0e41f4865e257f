#include "memory.hpp"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cohort/sim/host.hpp>
#include <cstdlib>
#include <cstring>
#include <map>
#include <new>
#include <span>

#include "guarded.hpp"
#include "sanitizers.hpp"

namespace cohort::detail::sim {
namespace {

struct region {
  std::size_t bytes;
  memory_kind kind;

  [[nodiscard]] bool is_owned() const { return kind < memory_kind::registered; }
};

// The key is the complement of the first byte's address, so that a leak checker sees no pointer here. So the regions
// descend, and `lower_bound` finds the last that starts at or before an address.
using regions = guarded<std::map<std::uintptr_t, region>>;

std::uintptr_t number(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

// NOLINTNEXTLINE(performance-no-int-to-ptr)
void* pointer_to(std::uintptr_t address) { return reinterpret_cast<void*>(address); }

std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

bool is_mapped(const void* address) {
  unsigned char resident = 0;
  return mincore(pointer_to(number(address) / page_bytes() * page_bytes()), 1, &resident) == 0;
}

}  // namespace

std::size_t machine_bytes() {
  static const std::size_t bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * page_bytes();
  return bytes;
}

std::size_t allocated_bytes() {
  const regions known;
  std::size_t total = 0;
  for (const auto& [key, each] : *known) total += each.is_owned() ? each.bytes : 0;
  return total;
}

void* allocate(std::size_t bytes, memory_kind kind) noexcept {
  // Poisoning touches every page, so overcommitting would get the process killed. A sanitizer would abort sooner.
  void* pointer = nullptr;
  if (bytes > machine_bytes() || posix_memalign(&pointer, 256, bytes) != 0) return nullptr;
  std::memset(pointer, poison, bytes);
  // ASan rounds an empty allocation up to one byte.
  if (bytes == 0 && under_asan()) __asan_poison_memory_region(pointer, 1);
  try {
    regions {
    } -> insert_or_assign(~number(pointer), region{bytes, kind});
    return pointer;
  } catch (const std::bad_alloc&) {
    std::free(pointer);
    return nullptr;
  }
}

void* allocate(std::size_t bytes) noexcept { return allocate(bytes, memory_kind::library); }

bool adopt(const void* first, std::size_t bytes, memory_kind kind) {
  const regions known;
  const auto below = known->lower_bound(~(number(first) + bytes - 1));
  if (below != known->end() && ~below->first + below->second.bytes > number(first)) return false;
  known->insert_or_assign(~number(first), region{bytes, kind});
  return true;
}

bool release(void* first, std::initializer_list<memory_kind> kinds) noexcept {
  const regions known;
  const auto found = known->find(~number(first));
  if (found == known->end() || std::ranges::count(kinds, found->second.kind) == 0) return false;
  if (found->second.is_owned()) std::free(first);
  known->erase(found);
  return true;
}

void release(void* pointer) noexcept { release(pointer, {memory_kind::library}); }

void release_runtime_memory() {
  std::erase_if(*regions{}, [](const auto& entry) {
    if (entry.second.kind == memory_kind::library) return false;
    if (entry.second.is_owned()) std::free(pointer_to(~entry.first));
    return true;
  });
}

std::optional<location> locate(const void* address) {
  const regions known;
  const auto below = known->lower_bound(~number(address));
  if (below == known->end()) return std::nullopt;
  const auto& [bytes, kind] = below->second;
  const std::size_t offset = number(address) - ~below->first;
  return offset < bytes ? std::optional{location{kind, bytes - offset}} : std::nullopt;
}

bool is_static(const void* address, bool must_be_writable) {
  struct search {
    std::uintptr_t address;
    unsigned flags;
  } wanted{number(address), must_be_writable ? unsigned{PF_W} : 0};
  const auto holds = [](dl_phdr_info* module, std::size_t, void* context) {
    const auto [target, flags] = *static_cast<const search*>(context);
    for (const auto& header : std::span{module->dlpi_phdr, module->dlpi_phnum}) {
      const bool inside = target - module->dlpi_addr - header.p_vaddr < header.p_memsz;
      if (header.p_type == PT_LOAD && (header.p_flags & flags) == flags && inside) return 1;
    }
    return 0;
  };
  return dl_iterate_phdr(holds, &wanted) != 0;
}

// The byte before serves a pointer that is one past the end.
bool is_host_memory(const void* address) {
  if (address == nullptr) return false;
  for (const void* byte : {address, static_cast<const void*>(pointer_to(number(address) - 1))}) {
    if (locate(byte) || is_static(byte)) return false;
  }
  return is_mapped(address);
}

}  // namespace cohort::detail::sim
