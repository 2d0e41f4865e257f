// Kernels that compare their own results with a serial loop's.
#pragma once

#include <gtest/gtest.h>

#include <vector>

#include <cohort/host/buffer.hpp>
#include <cohort/host/launch.hpp>

inline constexpr bool has_clusters = cohort::detail::target::newest_arch_here >= 90;

struct tally {
  int checks, first_wrong_line;
};

// For a kernel whose first parameter is `tally* seen`.
#define CHECK(...) note(seen, (__VA_ARGS__), __LINE__)

__device__ inline void note(tally* seen, bool holds, int line) {
  atomicAdd(&seen->checks, 1);
  if (!holds) atomicCAS(&seen->first_wrong_line, 0, line);
}

// The same on every back end, with both signs.
__device__ inline int value_of(unsigned rank) { return static_cast<int>((rank + 1) * 0x9E3779B9U >> 20) - 2048; }

template <class... Parameters, class... Arguments>
void expect_passes(const cohort::launch_config& config, void (*kernel)(tally*, Parameters...), Arguments... arguments) {
  cohort::buffer seen{std::vector<tally>(1)};
  cohort::launch(config, kernel, seen.data(), arguments...);
  const tally found = seen.to_host()[0];
  EXPECT_GT(found.checks, 0);
  EXPECT_EQ(found.first_wrong_line, 0);
}
