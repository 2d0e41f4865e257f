// Every combination of a scan's options. They meet above the levels, so two groups stand for all.
#include <gtest/gtest.h>

#include "folds.hpp"
#include "support/results.hpp"

namespace {

using namespace folds;

template <class Group, unsigned Form, int N>
void from_each_start() {
  check<Group, Form | init, N>();
  if constexpr (Form & inclusive) check<Group, Form, N>();
  if constexpr (Form & exclusive) check<Group, Form, N, unsigned>(co::plus, 0U);
  if constexpr ((Form & exclusive) && (Form & restart)) {
    check<Group, Form | prefix, N, unsigned>(co::plus, 0U);
  } else {
    check<Group, Form | prefix, N>();
  }
}

template <unsigned Form>
void both_ways() {
  from_each_start<co::block<70>, Form | valid | aggregate, 3>();
  from_each_start<co::block<70>, Form | valid | aggregate | reverse, 3>();
  check<co::part<7, co::warp>, Form | valid | reverse | init, 1>();
}

TEST(Options, Inclusive) { both_ways<inclusive>(); }
TEST(Options, Exclusive) { both_ways<exclusive>(); }
TEST(Options, InclusiveWithRestarts) { both_ways<inclusive | restart>(); }
TEST(Options, ExclusiveWithRestarts) { both_ways<exclusive | restart>(); }

TEST(Options, RestartsAmongMoreItemsThanAWordHasBits) {
  check<co::part<2, co::warp>, inclusive | restart, 35, unsigned>(co::plus, 0U);
  check<co::part<2, co::warp>, inclusive | restart | reverse, 35, unsigned>(co::plus, 0U);
}

// [restart]
__global__ void count_in_threes(int* out) {
  const auto warp = co::this_warp();
  co::store(warp, out, co::inclusive_sum(warp, 1, co::restart_at{warp.rank() % 3 == 0}));
}
// [restart]

TEST(Options, RestartsOfSingleValues) {
  const auto out = support::results(32, {.block = 32}, count_in_threes);
  for (int i = 0; i < 32; ++i) EXPECT_EQ(out[i], i % 3 + 1);
}

__global__ void restart_at_array(int* out) {
  const auto warp = co::this_warp();
  const int ones[3] = {1, 1, 1};
  const bool heads[3] = {false, warp.rank() % 2 == 1, false};
  co::store(warp, out, co::inclusive_sum(warp, ones, co::restart_at{heads}));
}

TEST(Options, RestartsAtPlainArray) {
  const auto out = support::results(96, {.block = 32}, restart_at_array);
  for (int i = 0; i < 96; ++i) EXPECT_EQ(out[i], i < 4 ? i + 1 : (i - 4) % 6 + 1);
}

// More flags than a word holds. Lane l has its one head at item 2l, so the later lanes have none.
constexpr int long_grain = 35;

__global__ void restart_in_long_grains(int* out, bool reverse) {
  const auto warp = co::this_warp();
  co::items<int, long_grain> ones{};
  co::items<bool, long_grain> heads{};
  for (int i = 0; i < long_grain; ++i) ones[i] = 1, heads[i] = i == 2 * warp.rank();
  if (reverse) {
    co::store(warp, out, co::inclusive_sum(warp, ones, co::restart_at{heads}, co::reverse));
  } else {
    co::store(warp, out, co::inclusive_sum(warp, ones, co::restart_at{heads}));
  }
}

TEST(Options, RestartsInGrainsLongerThanAWord) {
  constexpr int size = 32 * long_grain;
  const auto up = support::results(size, {.block = 32}, restart_in_long_grains, false);
  const auto down = support::results(size, {.block = 32}, restart_in_long_grains, true);
  const auto is_head = [](int i) { return i % long_grain == 2 * (i / long_grain); };
  for (int i = 0; i < size; ++i) {
    EXPECT_EQ(up[i], i == 0 || is_head(i) ? 1 : up[i - 1] + 1) << i;
    EXPECT_EQ(down[i], i == size - 1 || is_head(i) ? 1 : down[i + 1] + 1) << i;
  }
}

struct running_total {
  int total = 0;
  __device__ int operator()(int aggregate) { return (total += aggregate) - aggregate; }
};

__global__ void count_two_tiles(int* out) {
  const auto warp = co::this_warp();
  co::prefix carry{running_total{}};
  co::store(warp, out, co::exclusive_sum(warp, 1, carry));
  co::store(warp, out + 32, co::exclusive_scan(warp, 1, co::plus, carry));
}

TEST(Options, NamedPrefixKeepsTheStateThatItOwns) {
  const auto out = support::results(64, {.block = 32}, count_two_tiles);
  for (int i = 0; i < 64; ++i) EXPECT_EQ(out[i], i);
}

TEST(Options, RestartsAcrossAGrid) { check<co::grid, exclusive | restart | reverse | init | valid, 2>(); }

}  // namespace
