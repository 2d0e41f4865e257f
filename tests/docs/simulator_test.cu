// The code of docs/simulator.md, from_cub.md and architecture.md, on the simulator.
#include <gtest/gtest.h>

#include <numeric>
#include <vector>

#include <cohort/cohort.hpp>

#include "mirror.hpp"
#include "scan_tiles.hpp"
#include "support/results.hpp"

namespace {

// [mistake]
__global__ void sum_of_some(int* out, int count) {
  const auto block = co::this_block<64>();
  if (block.rank() >= count) return;  // The mistake: all must call, with co::valid{count}.
  out[block.rank()] = co::sum(block, 1);
}

TEST(SumOfSome, WorksOnlyForAFullBlock) {
  co::buffer<int> out(64);
  co::launch({.block = 64}, sum_of_some, out.data(), 64);
  EXPECT_EQ(out.to_host(), std::vector(64, 64));
  EXPECT_THROW(co::launch({.block = 64}, sum_of_some, out.data(), 40), co::error);
}
// [mistake]

TEST(FromCub, ScansEachTile) {
  constexpr int count = 1300;
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), -100);
  std::vector<int> expected(count);
  for (int i = 0; i < count; ++i) expected[i] = i % 512 == 0 ? 0 : expected[i - 1] + values[i - 1];
  const co::buffer in{values};
  EXPECT_EQ(support::results(count, {.grid = 3, .block = 128}, scan_tiles<128, 4>, in.data(), count), expected);
}

__global__ void mirror_twice(int* out) {
  const auto block = co::this_block<6>();
  constexpr auto need = co::required_scratch<co::block<6>, int>(co::mirror);
  alignas(need.align) __shared__ unsigned char bytes[need.bytes];
  out[block.rank()] = co::mirror(co::partition<4>(block), co::mirror(block, block.rank(), co::scratch{bytes}));
}

TEST(Mirror, ServesBlocksAndParts) {
  EXPECT_EQ(support::results(6, {.block = 6}, mirror_twice), (std::vector{2, 3, 4, 5, 0, 1}));
}

}  // namespace
