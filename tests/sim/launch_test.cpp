// Shapes, limits, failures, seeds and device memory.
#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <thread>
#include <vector>

#include "support.hpp"

// It has external linkage so that the executable exports its name.
__global__ void __launch_bounds__(32) trapping_kernel(const __grid_constant__ int /*unused*/) { __trap(); }

namespace {

void nothing() {}

TEST(Launch, RunsEveryThreadOnce) {
  for (const char* seed : {"", "1", "2"}) {
    const scoped_variable order{"COHORT_SIM_SEED", seed};
    std::vector<int> visits(std::size_t{4} * 3 * 2 * 5 * 7 * 3);
    run({.grid = {4, 3, 2}, .block = {5, 7, 3}, .cluster = {2, 1, 2}}, [&] {
      const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
      const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
      REQUIRE(sim::lane() == static_cast<int>(thread) % warpSize && gridDim.z == 2);
      ++visits.at(block * blockDim.x * blockDim.y * blockDim.z + thread);
    });
    EXPECT_EQ(visits, std::vector<int>(visits.size(), 1));
  }
}

TEST(Launch, RefusesWhatAGpuRefuses) {
  expect_report(launch({.grid = 0}, nothing), {"launch ", "grid.x must be from 1"});
  expect_report(launch({.grid = 0x80000000}, nothing), {"grid.x must be from 1 to 2147483647"});
  expect_report(launch({.grid = {1, 65536}}, nothing), {"grid.y must be from 1 to 65535, not 65536"});
  expect_report(launch({.block = {1, 1, 65}}, nothing), {"block.z must be from 1 to 64"});
  expect_report(launch({.block = {33, 32}}, nothing), {"at most 1024, not 1056"});
  expect_report(launch({.cluster = 0}, nothing), {"cluster.x"});
  expect_report(launch({.grid = {3, 3}, .cluster = {3, 3}}, nothing), {"at most 8, not 9"});
  expect_report(launch({.grid = 3, .cluster = 2}, nothing), {"must divide the grid"});
  expect_report(launch({.shared_bytes = 232449}, nothing), {"shared_bytes must be at most 232448"});
  run({.block = {16, 1, 64}, .shared_bytes = 232448}, nothing);
}

TEST(Launch, HoldsAsManyCooperativeBlocksAsItSays) {
  const auto limit = static_cast<unsigned>(sim::resident_block_limit(256));
  EXPECT_GE(limit, 16U);
  unsigned arrived = 0;
  run({.grid = limit, .block = 256, .cooperative = true}, [&] {
    if (threadIdx.x == 0) atomicAdd(&arrived, 1);
    grid_sync();
    REQUIRE(arrived == limit);
  });
  expect_report(launch({.grid = limit + 1, .block = 256, .cooperative = true}, nothing), {"cooperative", "at most"});
  EXPECT_EQ(sim::resident_block_limit(0), 0);
  EXPECT_EQ(sim::resident_block_limit(1025), 0);
}

TEST(Launch, NamesTheKernelInAReport) {
  const auto* address = reinterpret_cast<const void*>(&trapping_kernel);
  expect_report(launch(
                    {.grid = 2, .block = {4, 2}}, [] { trapping_kernel(0); }, address),
                {" of trapping_kernel(int) (grid 2x1x1, block 4x2x1): block (", "__trap"});
}

TEST(Launch, TurnsExceptionsIntoReports) {
  const auto kernel = [] {
    if (threadIdx.y == 1) throw std::runtime_error{"planted"};
  };
  expect_report(launch({.block = {1, 2}}, kernel), {"thread (0, 1, 0): the kernel threw an exception: planted"});
  expect_report(launch({}, [] { throw 1; }), {"threw an exception"});
  expect_report(launch({}, [] { return launch({}, nothing); }), {"cannot launch another"});
}

TEST(Launch, StopsAHugeGridAtTheFirstFailure) {
  expect_report(launch({.grid = {0x7FFFFFFF, 65535, 65535}}, [] { sim::fail("100%s"); }), {"100%s"});
}

TEST(Launch, WorksFromSeveralHostThreadsAndAfterFailures) {
  const auto host = [] {
    for (int round = 0; round < 20; ++round) {
      const auto failing = [] { threadIdx.x == 39 ? __trap() : __syncthreads(); };
      expect_report(launch({.grid = 3, .block = 40}, failing), {"__trap"});
      run({.grid = 3, .block = 40}, [] { REQUIRE(__syncthreads_count(1) == 40); });
    }
  };
  const std::jthread first{host}, second{host}, third{host};
}

TEST(Launch, WorksInAForkedChild) {
  const auto needs_workers = [] { return launch({.grid = 4, .cooperative = true}, grid_sync); };
  ASSERT_EQ(needs_workers(), "");
  EXPECT_EXIT(std::_Exit(needs_workers().empty() ? 0 : 1), testing::ExitedWithCode(0), "");
}

TEST(Launch, GivesEachThreadARoomyStack) {
  run({.block = 2}, [] {
    volatile unsigned char local[512 * 1024];
    for (std::size_t i = 0; i < sizeof local; i += 512) local[i] = static_cast<unsigned char>(threadIdx.x);
    __syncthreads();
    for (std::size_t i = 0; i < sizeof local; i += 512) REQUIRE(local[i] == threadIdx.x);
  });
}

std::vector<unsigned> thread_order(const char* seed) {
  const scoped_variable order{"COHORT_SIM_SEED", seed};
  std::vector<unsigned> ranks(96);
  unsigned next = 0;
  run({.block = 96}, [&] { ranks[atomicAdd(&next, 1)] = threadIdx.x; });
  return ranks;
}

TEST(Seed, ShufflesThreadsRepeatably) {
  EXPECT_TRUE(std::ranges::is_sorted(thread_order("")));
  EXPECT_EQ(thread_order("1"), thread_order("1"));
  EXPECT_NE(thread_order("1"), thread_order("2"));
  EXPECT_NE(thread_order("0"), thread_order(""));
}

TEST(Seed, ShufflesBlocks) {
  unsigned latest_start = 0;
  for (const char* seed : {"1", "2", "3", "4"}) {
    const scoped_variable order{"COHORT_SIM_SEED", seed};
    unsigned next = 0;
    run({.grid = 1000}, [&] {
      if (atomicAdd(&next, 1) == 0) latest_start = max(latest_start, blockIdx.x);
    });
  }
  EXPECT_GT(latest_start, 100U);
}

TEST(Settings, MalformedValuesAreReported) {
  for (const char* seed : {"x", "-1", "1.5", "18446744073709551616"}) {
    const scoped_variable variable{"COHORT_SIM_SEED", seed};
    expect_report(launch({}, nothing), {"COHORT_SIM_SEED must be", seed});
  }
  for (const char* time : {"soon", "0", "-2", "nan", "3s"}) {
    const scoped_variable variable{"COHORT_SIM_TIMEOUT", time};
    expect_report(launch({}, nothing), {"COHORT_SIM_TIMEOUT must be", time});
  }
}

TEST(Memory, IsAlignedAndPoisoned) {
  auto* bytes = static_cast<unsigned char*>(sim::allocate(1000));
  ASSERT_NE(bytes, nullptr);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(bytes) % 256, 0U);
  EXPECT_EQ(std::count(bytes, bytes + 1000, sim::poison), 1000);
  sim::release(bytes);
  EXPECT_EQ(sim::allocate(SIZE_MAX), nullptr);
}

}  // namespace
