// Moving data ahead of its use: prefetches, and copies from global to shared memory that pass no register.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail::target {

// Asks for the 16-byte pieces within [first, last) to be brought to the L2 cache. One thread asks for all of them.
COHORT_DEVICE void prefetch([[maybe_unused]] const void* first, [[maybe_unused]] const void* last) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  const size_t begin = round_up(address_of(first), widest_access);
  const size_t end = address_of(last) / widest_access * widest_access;
  if (begin < end) {
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(begin), "r"(static_cast<unsigned>(end - begin)));
  }
#endif
}

// Asks for the one cache line.
COHORT_DEVICE void prefetch_line([[maybe_unused]] const void* address) {
#if defined(__CUDA_ARCH__)
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

#ifndef COHORT_X_HINT
#define COHORT_X_HINT 0
#endif

// Starts to copy Width bytes, aligned to their size. They have arrived when the same thread calls wait_for_copies.
template <size_t Width>
COHORT_DEVICE void start_copy(void* to_shared, const void* from) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(to_shared));
  if constexpr (Width == widest_access) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
  } else if constexpr (Width >= 4) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(to), "l"(from), "n"(Width) : "memory");
  } else
#endif
    write_piece(to_shared, read_piece<Width>(from));
}

COHORT_DEVICE void wait_for_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

// Writes 16 bytes that the kernel will not read, so the caches need not keep them.
COHORT_DEVICE void write_through(void* to, const piece<widest_access>& value) {
#if defined(__CUDA_ARCH__)
  if constexpr (COHORT_X_HINT & 2)
    __stcs(static_cast<uint4*>(to), from_bytes<uint4>(value));
  else
#endif
    write_piece(to, value);
}

}  // namespace cohort::detail::target
