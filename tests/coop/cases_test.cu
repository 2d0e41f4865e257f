// Kinds of fault that users of other libraries have reported, each with its right result written out.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "support/results.hpp"
#include "support/values.hpp"

namespace {

using support::affine;
using support::results;

__global__ void running_maximum(int* out) {
  const auto block = co::this_block<64>();
  const int r = block.rank();
  const co::items<int, 2> x{2 * r, -(2 * r + 1)};
  const auto [values, aggregate] = co::inclusive_scan(block, x, co::maximum, co::init{1}, co::with_aggregate);
  co::store(block, out, values);
  co::store(block, out + 128, aggregate);
}

TEST(Cases, InclusiveScanWithInit) {
  std::vector<int> expected(128 + 64, 126);
  for (int i = 0; i < 128; ++i) expected[i] = i < 2 ? 1 : i / 2 * 2;
  EXPECT_EQ(results(expected.size(), {.block = 64}, running_maximum), expected);
}

// [scan]
__global__ void count_from_three(int* out) {
  const auto warp = co::this_warp();
  const auto [value, aggregate] = co::inclusive_scan(warp, 1, co::plus, co::init{3}, co::with_aggregate);
  co::store(warp, out, value);
  co::store(warp, out + 32, aggregate);
}
// [scan]

TEST(Cases, AggregateLeavesOutInit) {
  std::vector<int> expected(64, 32);
  std::iota(expected.begin(), expected.begin() + 32, 4);
  EXPECT_EQ(results(64, {.block = 32}, count_from_three), expected);
}

template <int Threads>
__global__ void sum_ranks(int* out) {
  const auto block = co::this_block<Threads>();
  out[block.rank()] = co::sum(block, block.rank());
}

TEST(Cases, BlockThatIsNoMultipleOf32) {
  EXPECT_EQ(results(100, {.block = 100}, sum_ranks<100>), std::vector(100, 4950));
}

TEST(Cases, BlockSizeKnownAtRunTime) {
  EXPECT_EQ(results(1, {.block = 1}, sum_ranks<0>), std::vector(1, 0));
  EXPECT_EQ(results(33, {.block = 33}, sum_ranks<0>), std::vector(33, 528));
  EXPECT_EQ(results(1024, {.block = 1024}, sum_ranks<0>), std::vector(1024, 523776));
}

TEST(Cases, BlocksOfTwoAndThreeDimensions) {
  EXPECT_EQ(results(96, {.block = {8, 4, 3}}, sum_ranks<96>), std::vector(96, 4560));
  EXPECT_EQ(results(96, {.block = {8, 4, 3}}, sum_ranks<0>), std::vector(96, 4560));
  EXPECT_EQ(results(96, {.block = {3, 32}}, sum_ranks<96>), std::vector(96, 4560));
}

// [parts]
__global__ void sum_fives(int* out) {
  const auto warp = co::this_warp();
  out[warp.rank()] = co::sum(co::partition<5>(warp), warp.rank());
}
// [parts]

TEST(Cases, OddPartsOfAWarp) {
  const std::vector sums{10, 35, 60, 85, 110, 135, 61};
  const auto out = results(32, {.block = 32}, sum_fives);
  for (int lane = 0; lane < 32; ++lane) EXPECT_EQ(out[lane], sums[lane / 5]);
}

__global__ void sum_halves(int* out) {
  const auto block = co::this_block<256>();
  out[block.rank()] = co::sum(co::partition<128>(block), block.rank());
}

TEST(Cases, PartsOfSeveralWarps) {
  std::vector expected(128, 8128);
  expected.resize(256, 24512);
  EXPECT_EQ(results(256, {.block = 256}, sum_halves), expected);
}

// [reduce]
__global__ void greatest_of_three(int* out) {
  const auto block = co::this_block<64>();
  out[block.rank()] = co::reduce(block, -1 - block.rank(), co::maximum, co::valid{3});
}
// [reduce]

TEST(Cases, PaddingStaysOutOfTheResult) {
  EXPECT_EQ(results(64, {.block = 64}, greatest_of_three), std::vector(64, -1));
}

__global__ void sum_in_a_loop(int* wrong, int rounds) {
  const auto block = co::this_block<64>();
  int count = 0;
  for (int i = 0; i < rounds; ++i) count += co::sum(block, block.rank() * i) == 2016 * i ? 0 : 1;
  wrong[block.rank()] = count;
}

TEST(Cases, ScratchIsSafeInALoop) { EXPECT_EQ(results(64, {.block = 64}, sum_in_a_loop, 1000), std::vector(64, 0)); }

// [order]
__global__ void compose_three(affine* out) {
  const auto warp = co::this_warp();
  const affine maps[] = {{2, 1}, {3, 0}, {1, 5}};
  out[warp.rank()] = co::reduce(warp, maps[warp.rank() % 3], support::compose{}, co::valid{3});
}
// [order]

TEST(Cases, OperandsKeepTheirOrder) {
  EXPECT_EQ(results(32, {.block = 32}, compose_three), std::vector(32, affine{6, 8}));
}

// [accumulate]
__global__ void sum_bytes(std::uint64_t* out) {
  const auto block = co::this_block<250>();
  const co::items<std::uint8_t, 4> x{255, 255, 255, 255};
  co::store(block, out, co::inclusive_sum(block, x, co::accumulate<std::uint64_t>));
}
// [accumulate]

TEST(Cases, NarrowInputAndWideOutput) {
  const auto out = results(1000, {.block = 250}, sum_bytes);
  for (std::uint64_t i = 0; i < 1000; ++i) EXPECT_EQ(out[i], 255 * (i + 1));
}

__global__ void sum_from_literal(float* out) {
  *out = co::sum(co::this_thread(), co::items<float, 2>{0.5F, 0.25F}, co::init{0});
}

TEST(Cases, IntegerLiteralAsInit) { EXPECT_EQ(results(1, {}, sum_from_literal)[0], 0.75F); }

template <class T>
__global__ void extremes(T* out, T infinity, T nan) {
  const auto block = co::this_block();
  const int r = block.rank();
  out[2 * r] = co::reduce(block, infinity, co::minimum, co::valid{1});
  out[2 * r + 1] = co::reduce(block, r == 1 ? nan : static_cast<T>(r == 0 ? 1 : 2), co::maximum, co::valid{3});
}

template <class T>
void check_extremes() {
  const auto out = results(2 * 70, {.block = 70}, extremes<T>, T{INFINITY}, T{NAN});
  for (int r = 0; r < 70; ++r) {
    EXPECT_EQ(out[2 * r], INFINITY);
    EXPECT_TRUE(std::isnan(out[2 * r + 1]));
  }
}

TEST(Cases, InfinityAndNaN) {
  check_extremes<float>();
  check_extremes<double>();
}

__global__ void count_partial_tile(unsigned* out) {
  const auto block = co::this_block<128>();
  const int r = block.rank();
  co::store(block, out, co::histogram<128>(block, co::items<int, 4>{r, r / 2, r / 3, 0}, co::valid{130}));
}

TEST(Cases, PartialHistogramTile) {
  const auto out = results(128, {.block = 128}, count_partial_tile);
  EXPECT_EQ(std::accumulate(out.begin(), out.end(), 0U), 130U);
}

// [histogram]
__global__ void count_five_bins(unsigned* out) {
  const auto block = co::this_block<64>();
  co::store(block, out, co::histogram<5>(block, block.rank() % 5));
}
// [histogram]

TEST(Cases, FewerBinsThanThreads) {
  std::vector<unsigned> expected{13, 13, 13, 13, 12};
  expected.resize(64);
  EXPECT_EQ(results(64, {.block = 64}, count_five_bins), expected);
}

}  // namespace
