// Promises to the optimiser, which the simulator checks instead.
#pragma once

#include <cohort/sim/device.hpp>

namespace cohort::detail::sim {

[[noreturn]] void fail_assumption(const char* builtin, call_site site);

constexpr void assume(bool condition, call_site site = call_site::here()) {
  if (!condition) fail_assumption("__builtin_assume", site);
}

inline void* assume_aligned(const void* pointer, std::size_t alignment, std::size_t offset = 0,
                            call_site site = call_site::here()) {
  if (((reinterpret_cast<std::uintptr_t>(pointer) - offset) & (alignment - 1)) != 0) {
    fail_assumption("__builtin_assume_aligned", site);
  }
  return const_cast<void*>(pointer);
}

}  // namespace cohort::detail::sim

// Only a macro can replace a compiler's own builtin.
#if !defined(__builtin_assume) && __has_builtin(__builtin_assume)
#define __builtin_assume(...) ::cohort::detail::sim::assume(__VA_ARGS__)
#elif !defined(__builtin_assume)
template <class = void>
constexpr void __builtin_assume(bool condition,
                                cohort::detail::sim::call_site site = cohort::detail::sim::call_site::here()) {
  cohort::detail::sim::assume(condition, site);
}
#endif

#if !defined(__builtin_assume_aligned)
#define __builtin_assume_aligned(...) ::cohort::detail::sim::assume_aligned(__VA_ARGS__)
#endif
