// Cohort in one file, and in one kernel, with CUB, Thrust and cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <gtest/gtest.h>
#include <thrust/device_vector.h>

#include <cub/cub.cuh>
#include <numeric>
#include <vector>

// Their names must not hide those that Cohort uses. Thrust is left out: its `cuda` breaks cooperative groups.
using namespace cooperative_groups;
using namespace cub;

#include <cohort/cohort.hpp>

namespace co = cohort;

namespace {

constexpr int threads = 128;

// Each call takes the result of another library, with no barrier in between.
__global__ void take_turns(const int* values, int* out) {
  using scan = BlockScan<int, threads>;
  __shared__ scan::TempStorage storage;
  const auto block = co::this_block<threads>();
  int x = co::inclusive_sum(block, values[block.rank()]);
  scan(storage).InclusiveSum(x, x);
  x += reduce(tiled_partition<32>(this_thread_block()), block.rank(), cooperative_groups::greater<int>{});
  out[block.rank()] = co::reduce(block, x, cuda::maximum<>{}) - x;
}

TEST(Neighbours, ShareAKernel) {
  std::vector<int> expected(threads);
  for (int i = 0; i < threads; ++i) expected[i] = i * i % 17;
  const co::buffer<int> values{expected};
  std::partial_sum(expected.begin(), expected.end(), expected.begin());
  std::partial_sum(expected.begin(), expected.end(), expected.begin());
  for (int i = 0; i < threads; ++i) expected[i] += i | 31;
  for (int& x : expected) x = expected.back() - x;

  co::buffer<int> out(threads);
  co::launch({.block = threads}, take_turns, values.data(), out.data());
  EXPECT_EQ(out.to_host(), expected);
}

// As a payload and an operator, CUB's types bring its functions into every unqualified call of Cohort's.
TEST(Neighbours, LendTheirTypes) {
  using item = KeyValuePair<int, int>;
  const thrust::device_vector<item> values{{0, 5}, {1, 1}, {2, 7}, {3, 2}};
  const thrust::device_vector<int> offsets{0, 1, 4};
  thrust::device_vector<item> best(2);
  co::device::segmented_reduce(values, offsets, best, ArgMax{}, co::init{item{-1, 0}});
  EXPECT_EQ(item{best[0]}.key, 0);
  EXPECT_EQ(item{best[1]}.key, 2);
}

}  // namespace
