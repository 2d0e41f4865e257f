// Barriers within a block.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/target/thread.hpp>

namespace cohort::detail::target {

COHORT_DEVICE void sync_lanes(unsigned mask) { __syncwarp(mask); }

COHORT_DEVICE void sync_block() { __syncthreads(); }

// Also gives the number of the block's threads that vote true.
COHORT_DEVICE int sync_and_count(bool vote) { return __syncthreads_count(vote); }

// Hardware barrier 0 is the block's own.
inline constexpr int last_named_barrier = 15;

// Waits at hardware barrier First + `offset` for `threads` threads, a multiple of 32. The id is an immediate in each
// branch, because one in a register reserves all 16 barriers and limits a multiprocessor to 4 blocks.
template <int First, int Count>
COHORT_DEVICE void sync_named(int offset, int threads) {
#if defined(__CUDACC__)
  if constexpr (Count == 1) {
    asm volatile("barrier.sync %0, %1;" ::"n"(First), "r"(threads) : "memory");
  } else if (offset < Count / 2) {
    sync_named<First, Count / 2>(offset, threads);
  } else {
    sync_named<First + Count / 2, Count - Count / 2>(offset - Count / 2, threads);
  }
#else
  sim::named_barrier(First + offset, threads);
#endif
}

// A barrier in shared memory, for groups that the hardware's barriers do not reach.
struct alignas(8) memory_barrier {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  unsigned long long state;
  unsigned long long prepared_by;

  COHORT_DEVICE unsigned address() { return static_cast<unsigned>(__cvta_generic_to_shared(&state)); }

  // PTX wants a live mbarrier invalidated before it is initialised again, and forbids that of any other memory. Shared
  // memory starts with any contents, so a live one is told by a number that only this block of this launch has.
  COHORT_DEVICE void prepare(int threads) {
    unsigned long long launch;
    asm("mov.u64 %0, %%gridid;" : "=l"(launch));
    const unsigned long long own = ~(launch << 32 | static_cast<unsigned>(block_in_grid())) * 0x9e3779b97f4a7c15;
    if (prepared_by == own) asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(address()) : "memory");
    prepared_by = own;
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(address()), "r"(threads) : "memory");
  }

  COHORT_DEVICE void sync(int /*threads*/) {
    unsigned long long phase;
    asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(phase) : "r"(address()) : "memory");
    for (unsigned done = 0; done == 0;) {
      asm volatile("{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                   : "=r"(done)
                   : "r"(address()), "l"(phase)
                   : "memory");
    }
  }
#else
  unsigned long long arrivals;

  COHORT_DEVICE void prepare(int /*threads*/) { arrivals = 0; }

  COHORT_DEVICE void sync(int threads) {
    const auto round = static_cast<unsigned long long>(threads);
    __threadfence_block();
    const unsigned long long goal = (atomicAdd(&arrivals, 1ULL) / round + 1) * round;
    while (atomicAdd(&arrivals, 0ULL) < goal) __nanosleep(20);
    __threadfence_block();
  }
#endif
};

}  // namespace cohort::detail::target
