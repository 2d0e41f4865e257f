// Barriers across a cooperatively launched grid, and between kernels of one stream.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/target/barriers.hpp>
#include <cohort/target/thread.hpp>

namespace cohort::detail::target {

// Every thread calls gather_grid and then release_grid. Between the two, block 0 sees what all threads wrote before,
// and after them all threads see what block 0 wrote. The pair costs little more than one sync_grid.
#if defined(__CUDACC__)

// The driver gives a cooperative launch a counter. Each barrier adds 2^31 to it in all: 1 from every block but the
// first, which adds the rest. Cooperative groups count the same way, so a kernel may use both.
class grid_counter {
 public:
  COHORT_DEVICE grid_counter() {
    unsigned high, low;
    asm("mov.u32 %0, %%envreg1; mov.u32 %1, %%envreg2;" : "=r"(high), "=r"(low));
    const auto workspace = static_cast<unsigned long long>(high) << 32 | low;
    if (workspace == 0) __trap();  // The launch is not cooperative.
    address_ = workspace + sizeof(unsigned);
  }

  COHORT_DEVICE unsigned arrive() const {
    const unsigned share = block_in_grid() == 0 ? phase_bit - others() : 1;
    unsigned before;
    asm volatile("atom.add.release.gpu.u32 %0, [%1], %2;" : "=r"(before) : "l"(address_), "r"(share) : "memory");
    return before;
  }

  COHORT_DEVICE void arrive_and_wait() const {
    const unsigned before = arrive();
    // Polls queue up with the arrivals at one address, so a large grid polls less often.
    while (((read() ^ before) & phase_bit) == 0) __nanosleep(others() / 8);
  }

  COHORT_DEVICE void wait_for_others() const {
    while ((read() & ~phase_bit) != others()) {
    }
  }

 private:
  static constexpr unsigned phase_bit = 1U << 31;

  COHORT_DEVICE static unsigned others() { return static_cast<unsigned>(grid_blocks() - 1); }

  COHORT_DEVICE unsigned read() const {
    unsigned value;
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(address_) : "memory");
    return value;
  }

  unsigned long long address_;
};

COHORT_DEVICE void sync_grid() {
  sync_block();
  if (thread_in_block() == 0) grid_counter{}.arrive_and_wait();
  sync_block();
}

COHORT_DEVICE void gather_grid() {
  if (block_in_grid() != 0) return;
  if (thread_in_block() == 0) grid_counter{}.wait_for_others();
  sync_block();
}

COHORT_DEVICE void release_grid() { sync_grid(); }

#else

inline void sync_grid() {
  sim::grid_arrive();
  sim::grid_wait();
}

inline void gather_grid() { sync_grid(); }
inline void release_grid() { sync_grid(); }

#endif

// From sm_90 on, a kernel launched to overlap may start once its predecessor's blocks have all called
// let_next_kernel_start. It calls wait_for_previous_kernel before it touches their results.
COHORT_DEVICE void let_next_kernel_start() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

COHORT_DEVICE void wait_for_previous_kernel() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

}  // namespace cohort::detail::target
