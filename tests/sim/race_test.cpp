// Planted races, for a build with ThreadSanitizer.
#include "support.hpp"

extern "C" const char* __tsan_default_options() { return "halt_on_error=1 atexit_sleep_ms=0"; }

namespace {

template <class Kernel>
void expect_race(const shape& of, Kernel kernel) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(run(of, kernel), "ThreadSanitizer: data race");
}

/// Each thread writes, calls `between`, and reads what the thread `distance` away wrote.
template <class Between>
auto exchange(unsigned distance, Between between) {
  return [=] {
    __shared__ unsigned long long values[64];
    __syncthreads();
    values[threadIdx.x] = 1;
    between();
    const unsigned long long other = values[threadIdx.x ^ distance];
    __syncthreads();
    return other;
  };
}

TEST(Race, AMissingBlockBarrierIsFound) {
  expect_race({.block = 64}, exchange(32, [] {}));
}
TEST(Race, AMissingWarpBarrierIsFound) {
  expect_race({.block = 32}, exchange(1, [] {}));
}
TEST(Race, AWarpBarrierDoesNotOrderOtherWarps) {
  expect_race({.block = 64}, exchange(32, [] { __syncwarp(); }));
}

TEST(Race, AWarpBarrierDoesNotOrderLanesOutsideItsMask) {
  expect_race({.block = 32}, exchange(16, [] { __syncwarp(threadIdx.x < 16 ? 0xFFFF : 0xFFFF0000); }));
}

TEST(Race, ShufflesAndVotesOrderNothing) {
  expect_race({.block = 32}, exchange(1, [] { __ballot_sync(all_lanes, __shfl_xor_sync(all_lanes, 1, 1)); }));
}

TEST(Race, OneBetweenResidentBlocksIsFound) {
  unsigned long long last = 0;
  expect_race({.grid = 2, .cooperative = true}, [&] {
    grid_sync();
    last = blockIdx.x;
    grid_sync();
  });
}

TEST(Race, TheRightBarrierRemovesIt) {
  run({.grid = 8, .block = 64}, exchange(32, [] { __syncthreads(); }));
  run({.grid = 8, .block = 64}, exchange(1, [] { __syncwarp(); }));
}

TEST(Race, LaunchesAreOrderedWithTheHostAndEachOther) {
  unsigned values[512]{};
  for (unsigned round = 0; round < 3; ++round) {
    run({.grid = 8, .block = 64}, [&] { ++values[(blockIdx.x * 64 + threadIdx.x + round * 100) % 512]; });
    for (unsigned& value : values) ASSERT_EQ(value++, 2 * round + 1);
  }
}

TEST(Race, ResidentThreadsAreLimited) {
  EXPECT_EQ(sim::resident_block_limit(256), 16);
  expect_report(launch({.grid = 8, .block = 1024, .cluster = 8}, [] {}), {"under ThreadSanitizer"});
}

}  // namespace
