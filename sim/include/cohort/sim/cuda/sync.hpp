// Barriers, fences and other ways to stop.
#pragma once

#include <cohort/sim/device.hpp>

inline void __syncthreads(cohort::detail::sim::call_site site = cohort::detail::sim::call_site::here()) {
  cohort::detail::sim::block_barrier(false, site);
}

inline int __syncthreads_count(int predicate,
                               cohort::detail::sim::call_site site = cohort::detail::sim::call_site::here()) {
  return cohort::detail::sim::block_barrier(predicate != 0, site);
}

inline int __syncthreads_and(int predicate,
                             cohort::detail::sim::call_site site = cohort::detail::sim::call_site::here()) {
  return cohort::detail::sim::block_barrier(predicate == 0, site) == 0 ? 1 : 0;
}

inline int __syncthreads_or(int predicate,
                            cohort::detail::sim::call_site site = cohort::detail::sim::call_site::here()) {
  return cohort::detail::sim::block_barrier(predicate != 0, site) != 0 ? 1 : 0;
}

inline void __syncwarp(unsigned mask = ~0U) { cohort::detail::sim::warp_barrier(mask); }

inline void __threadfence_block() { cohort::detail::sim::block_fence(); }
inline void __threadfence() { cohort::detail::sim::device_fence(); }
inline void __threadfence_system() { cohort::detail::sim::device_fence(); }

inline void __nanosleep(unsigned /*nanoseconds*/) { cohort::detail::sim::yield(); }

[[noreturn]] inline void __trap() { cohort::detail::sim::fail("the kernel called __trap"); }
