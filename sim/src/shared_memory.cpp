#include "shared_memory.hpp"

#include <link.h>

#include <cohort/sim/host.hpp>
#include <cstdint>
#include <cstring>
#include <new>
#include <span>

// From the ELF ABI: the address of an offset in a module's thread-local storage, which it allocates on first use.
extern "C" void* __tls_get_addr(const std::size_t* module_and_offset);

namespace cohort::detail::sim {
namespace {

struct tls_module {
  std::size_t number, bytes;
};

std::vector<tls_module> tls_modules() {
  std::vector<tls_module> found;
  const auto visit = [](dl_phdr_info* module, std::size_t, void* result) {
    for (const auto& header : std::span{module->dlpi_phdr, module->dlpi_phnum}) {
      if (header.p_type != PT_TLS || header.p_memsz == 0) continue;
      static_cast<std::vector<tls_module>*>(result)->push_back({module->dlpi_tls_modid, header.p_memsz});
    }
    return 0;
  };
  dl_iterate_phdr(visit, &found);
  return found;
}

}  // namespace

shared_memory::shared_memory(std::size_t dynamic_bytes, bool locate_variables)
    : dynamic_{allocate(dynamic_bytes), release} {
  if (!dynamic_) throw std::bad_alloc{};
  segments_.push_back({0, static_cast<const std::byte*>(dynamic()), dynamic_bytes});
  if (!locate_variables) return;
  for (const tls_module& module : tls_modules()) {
    const std::size_t start[]{module.number, 0};
    segments_.push_back({module.number, static_cast<const std::byte*>(__tls_get_addr(start)), module.bytes});
  }
}

void shared_memory::poison_dynamic() { std::memset(dynamic(), poison, segments_.front().bytes); }

const void* shared_memory::translate(const void* own, const shared_memory& other) const {
  for (const segment& mine : segments_) {
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(own) - reinterpret_cast<std::uintptr_t>(mine.first);
    if (offset >= mine.bytes) continue;
    for (const segment& theirs : other.segments_) {
      if (theirs.module == mine.module) return theirs.first + offset;
    }
  }
  return nullptr;
}

std::size_t thread_local_bytes() {
  std::size_t total = 0;
  for (const tls_module& module : tls_modules()) total += module.bytes;
  return total;
}

}  // namespace cohort::detail::sim
