// Barriers, votes and shuffles go on without the threads that have returned.
#include <cooperative_groups.h>

#include <cstdlib>
#include <random>

#include "checked.hpp"

namespace cg = cooperative_groups;

namespace {

constexpr unsigned all_lanes = ~0U;

// A GPU ignores the variable.
void set_exited(const char* mode) { setenv("COHORT_SIM_EXITED", mode, 1); }

// Thread t leaves before round `last[t]`, so some leave before others wait, and some while they do.
__global__ void dwindle(tally* seen, const int* last, int rounds) {
  __shared__ int notes[128];
  const unsigned rank = threadIdx.x, first = rank / 32 * 32;
  for (int round = 0; round < rounds; ++round) {
    if (round >= last[rank]) return;
    int left = 0, odd = 0, warp_sum = 0;
    unsigned lanes = 0, lowest = rank, highest = rank;
    for (unsigned other = 0; other < blockDim.x; ++other) {
      if (round >= last[other]) continue;
      ++left;
      odd += static_cast<int>(other % 2);
      if (other > highest) highest = other;
      if (other / 32 != rank / 32) continue;
      lanes |= 1U << other % 32;
      warp_sum += value_of(other);
      if (other < lowest) lowest = other;
    }

    notes[rank] = value_of(rank) + round;
    __syncwarp();
    CHECK(notes[lowest] == value_of(lowest) + round);
    __syncthreads();
    CHECK(notes[highest] == value_of(highest) + round);
    CHECK(__syncthreads_count(1) == left);
    CHECK(__syncthreads_and(1) != 0);
    CHECK((__syncthreads_and(rank % 2 == 1) != 0) == (odd == left));
    CHECK((__syncthreads_or(rank % 2 == 1) != 0) == (odd > 0));

    int same = 0;
    CHECK(__ballot_sync(all_lanes, 1) == lanes);
    CHECK(__all_sync(all_lanes, 1) != 0);
    CHECK(__any_sync(all_lanes, 0) == 0);
    CHECK(__match_any_sync(all_lanes, rank % 2) == (lanes & 0x55555555U << rank % 2));
    CHECK(__match_all_sync(all_lanes, round, &same) == lanes);
    CHECK(same != 0);
    CHECK(__shfl_sync(all_lanes, value_of(rank), static_cast<int>(lowest - first)) == value_of(lowest));
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
    CHECK(__reduce_add_sync(all_lanes, value_of(rank)) == warp_sum);
#endif
  }
}

TEST(Exited, AreExcusedInABlockAndAWarp) {
  set_exited("excuse");
  std::mt19937 random{1};
  for (const int threads : {5, 32, 77, 128}) {
    std::vector<int> last(threads);
    for (int rank = 0; rank < threads; ++rank) last[rank] = static_cast<int>(random() % (rank / 32 == 1 ? 3 : 6));
    const cohort::buffer on_device{last};
    expect_passes({.grid = 3, .block = threads}, dwindle, on_device.data(), 4);
  }
}

// [guarded]
__global__ void sum_by_warps(const int* values, int count, int* total) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i >= count) return;
  int sum = values[i];
  for (int distance = 16; distance > 0; distance /= 2) {
    const int other = __shfl_down_sync(0xffffffff, sum, distance);
    if (i + distance < count) sum += other;  // Without this test, the sum is undefined on a GPU too.
  }
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}
// [guarded]

TEST(Exited, MayBeReadIfTheValueIsDropped) {
  set_exited("poison");
  const cohort::buffer values{std::vector(128, 3)};
  for (const int count : {1, 20, 64, 107}) {
    cohort::buffer total{std::vector{0}};
    cohort::launch({.grid = 2, .block = 64}, sum_by_warps, values.data(), count, total.data());
    EXPECT_EQ(total.to_host()[0], 3 * count);
  }
}

__global__ void meet_in_grid(tally* seen, int* arrivals) {
  if (threadIdx.x >= 20) return;
  atomicAdd(arrivals, 1);
  cg::this_grid().sync();
  CHECK(atomicAdd(arrivals, 0) == 60);
}

TEST(Exited, AreExcusedInAGrid) {
  set_exited("excuse");
  cohort::buffer arrivals{std::vector{0}};
  expect_passes({.grid = 3, .block = 64, .cooperative = true}, meet_in_grid, arrivals.data());
}

__global__ void meet_in_cluster([[maybe_unused]] tally* seen, [[maybe_unused]] int* arrivals) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
  if (blockIdx.x == 1 || threadIdx.x < 44) return;
  atomicAdd(arrivals, 1);
  cg::this_cluster().sync();
  CHECK(atomicAdd(arrivals, 0) == 60);
#endif
}

TEST(Exited, AreExcusedInACluster) {
  if (!has_clusters) GTEST_SKIP() << "clusters need sm_90";
  set_exited("excuse");
  cohort::buffer arrivals{std::vector{0}};
  expect_passes({.grid = 4, .block = 64, .cluster = 4}, meet_in_cluster, arrivals.data());
}

}  // namespace
