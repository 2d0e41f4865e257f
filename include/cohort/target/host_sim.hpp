// The host half of the target on the simulator, where every call has finished when it returns.
#pragma once

#include <cstddef>
#include <cstring>
#include <string>

#include <cohort/sim/host.hpp>
#include <cohort/sim/kernel.hpp>
#include <cohort/target/launch_shape.hpp>

namespace cohort::detail::target {

inline status allocate(void*& pointer, std::size_t bytes) {
  pointer = sim::allocate(bytes);
  return pointer != nullptr ? "" : "out of memory";
}

inline void release(void* pointer) { sim::release(pointer); }

inline status synchronize(stream /*queue*/) { return sim::take_fault(); }

inline status synchronize_device() { return sim::take_fault(); }

inline status copy(void* to, const void* from, std::size_t bytes, stream /*queue*/) {
  std::memcpy(to, from, bytes);
  return {};
}

inline status fill_bytes(void* to, int byte, std::size_t bytes, stream /*queue*/) {
  std::memset(to, byte, bytes);
  return {};
}

inline bool is_busy(stream /*queue*/) { return false; }

inline bool is_capturing(stream /*queue*/) { return false; }

struct ordered_memory {
  void* pointer = nullptr;
  stream queue = nullptr;

  status allocate(std::size_t bytes) { return target::allocate(pointer, bytes); }
  void release() const { target::release(pointer); }
};

inline constexpr int newest_arch_here = COHORT_ARCH;

inline status oldest_linked_arch(int& arch, const void* /*kernel*/) {
  arch = COHORT_ARCH;
  return {};
}

template <class Entry>
auto kernel_of() {
  return Entry::kernel();
}

template <class Entry>
status compiled_arch(int& arch) {
  arch = COHORT_ARCH;
  return {};
}

inline status resident_blocks(int& blocks, const void* /*kernel*/, int threads, std::size_t /*shared_bytes*/) {
  blocks = sim::resident_block_limit(threads);
  return {};
}

// The same on every machine, so that results are too. It is small, so that small tests reach the paths of large inputs.
inline status blocks_to_fill(int& blocks, const void* /*kernel*/, int /*threads*/, std::size_t /*shared_bytes*/) {
  blocks = 8;
  return {};
}

inline status most_shared_bytes(int& bytes) {
  bytes = 227 * 1024;
  return {};
}

inline status device_name(std::string& name) {
  name = "CPU simulator";
  return {};
}

template <class... Parameters>
status launch(const launch_shape& shape, void (*kernel)(Parameters...), Parameters... arguments) {
  const sim::launch_shape simulated{{shape.grid[0], shape.grid[1], shape.grid[2]},
                                    {shape.block[0], shape.block[1], shape.block[2]},
                                    {shape.cluster[0], shape.cluster[1], shape.cluster[2]},
                                    shape.shared_bytes,
                                    shape.cooperative};
  return sim::run_kernel<Parameters...>(simulated, kernel, arguments...);
}

}  // namespace cohort::detail::target
