#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "device/top_k_support.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

TEST(TopK, GivesTheGreatestKeysAndTheirPositions) {
  // [top_k]
  co::buffer<float> scores{std::vector{2.F, 5.F, 1.F, 5.F, 3.F, 0.F}};
  co::buffer<float> best(4);
  co::buffer<long long> at(4);
  co::device::top_k(scores, 4, best, at);  // 5, 5, 3, 2 at 1, 3, 4, 0
  // [top_k]
  EXPECT_EQ(best.to_host(), (std::vector{5.F, 5.F, 3.F, 2.F}));
  EXPECT_EQ(at.to_host(), (std::vector{1LL, 3LL, 4LL, 0LL}));
  // [rows]
  co::device::segmented_top_k(scores, co::fixed_size{3}, 2, best, at);  // 5, 2, 5, 3 at 1, 0, 3, 4
  // [rows]
  EXPECT_EQ(best.to_host(), (std::vector{5.F, 2.F, 5.F, 3.F}));
  EXPECT_EQ(at.to_host(), (std::vector{1LL, 0LL, 3LL, 4LL}));
}

TEST(TopK, TakesNoKeysAndTooFew) {
  const co::buffer keys{std::vector{1.F, 4.F}};
  co::buffer<float> no_keys, out{std::vector(3, 9.F)};
  co::buffer<long long> no_indices, indices(3);
  co::device::top_k(keys, 0, no_keys, no_indices);
  co::device::top_k(keys, 3, out, indices);
  EXPECT_EQ(indices.to_host(), (std::vector{1LL, 0LL, -1LL}));
  EXPECT_EQ(out.to_host(), (std::vector{4.F, 1.F, 9.F}));
  co::device::top_k(no_keys, 3, out, indices);
  EXPECT_EQ(indices.to_host(), (std::vector{-1LL, -1LL, -1LL}));

  support::random source(0);
  EXPECT_TRUE(finds_top_of_rows(source, std::vector<float>{}, 1, 20000, greatest_first{}));
  EXPECT_TRUE(finds_top_of_rows(source, keys.to_host(), 1, 20000, greatest_first{}));
}

TEST(TopK, IgnoresTheSignOfANan) {
  co::buffer<float> out(2);
  co::buffer<long long> indices(2);
  co::device::top_k(co::buffer{std::vector{1.F, -NAN, 5.F, NAN}}, 2, out, indices);
  EXPECT_EQ(indices.to_host(), (std::vector{1LL, 3LL}));
  EXPECT_TRUE(std::signbit(out.to_host()[0]));
}

TEST(TopK, BreaksACrowdedThresholdByPosition) {
  support::random source(0);
  const int size = watches_for_races ? 50'000 : 1'000'000;
  std::vector<float> equal(size, 1), ascending(size), masked(size, -INFINITY);
  for (int i = 0; i < size; ++i) ascending[i] = static_cast<float>(i);
  for (int i = 0; i < size; i += 1001) masked[i] = static_cast<float>(i % 7);
  for (const auto& keys : {equal, ascending, masked}) {
    EXPECT_TRUE(finds_top_of_rows(source, keys, 1, 2048, greatest_first{}));
  }
}

TEST(TopK, FollowsASortWithTheDefaultPolicy) {
  rows_follow_a_sort<float>(is_slow ? 18 : 300, is_slow ? 16 : 21, 14, greatest_first{});
}

TEST(TopK, FollowsASortWithSmallTiles) {
  rows_follow_a_sort<float>(150, 15, 10, greatest_first{}, co::tune{small_top_k{}});
}

// Every key of the sample is better than all others, or worse, so that its bound keeps too few or too many.
TEST(TopK, RecoversFromAMisleadingSample) {
  constexpr int k = 640, stride = k / 32, size = 250 * stride;
  for (const float sampled : {1e6F, -1e6F}) {
    for (const int rows : {1, watches_for_races ? 2 : 20}) {
      support::random source(rows);
      auto keys = troubling_keys<float>(source, std::int64_t{rows} * size);
      for (int i = 0; i < rows * size / stride; ++i) {
        keys[co::detail::sample_position(i, stride)] = sampled + static_cast<float>(i % 99);
      }
      EXPECT_TRUE(finds_top_of_rows(source, keys, rows, k, greatest_first{}, co::tune{small_top_k{}}));
    }
  }
}

TEST(TopK, TakesAWorkspaceWithAnyContentsAgainAndAgain) {
  support::random source(1);
  const auto keys = troubling_keys<float>(source, 40000);
  for (const int k : {100, 1000}) {
    EXPECT_TRUE(
        finds_top(source, keys, rows_of(1, 40000), k, greatest_first{}, 0.F, 0.F, [&](auto in, auto out, auto at) {
          const co::tune small{small_top_k{}};
          const std::size_t bytes = co::device::required_workspace(co::device::top_k, in, k, out, at, small);
          co::buffer memory{random_values<unsigned char>(source, bytes)};
          for (int i = 0; i < 2; ++i) co::device::top_k(in, k, out, at, small, co::workspace{memory.data(), bytes});
        }));
  }
}

TEST(TopK, NeedsLittleWorkspace) {
  float* const nowhere = reinterpret_cast<float*>(std::uintptr_t{1} << 44);  // NOLINT(performance-no-int-to-ptr)
  for (std::size_t size = 1 << 10; size < 1ULL << 36; size *= 4) {
    for (std::size_t k = 1; k <= size; k *= 3) {
      const co::view keys{nowhere, size}, out{nowhere + size, k};
      const co::view indices{reinterpret_cast<long long*>(nowhere + 2 * size), k};
      if (k > 1 << 28) break;
      EXPECT_LE(co::device::required_workspace(co::device::top_k, keys, k, out, indices), size * 4 / 20 + 80 * k + 2048)
          << size << ' ' << k;
    }
  }
}

TEST(TopK, RefusesBadArgumentsAndLeavesTheOutputs) {
  co::buffer<float> keys(6), two{std::vector{7.F, 7.F}};
  co::buffer<long long> at{std::vector{7LL, 7LL}}, three(3);
  EXPECT_EQ(refusal([&] { co::device::top_k(keys, -1, two, at); }), "cohort: top_k: k is -1, but must be at least 0");
  EXPECT_EQ(refusal([&] { co::device::top_k(keys, 3, two, three); }),
            "cohort: top_k: keys_out has 2 items, but k is 3");
  EXPECT_EQ(refusal([&] { co::device::top_k(keys, 2, two, three); }), "cohort: top_k: indices has 3 items, but k is 2");
  EXPECT_EQ(refusal([&] { co::device::segmented_top_k(keys, co::fixed_size{2}, 2, two, at); }),
            "cohort: segmented_top_k: keys_out has 2 items, but k is 2 for each of 3 segments");
  EXPECT_EQ(refusal([&] { co::device::top_k(keys, 2, co::view{keys.data() + 4, 2}, at); }),
            "cohort: top_k: the output overlaps keys");
  EXPECT_EQ(refusal([&] { co::device::top_k(keys, 2, co::view{reinterpret_cast<float*>(at.data()), 2}, at); }),
            "cohort: top_k: indices overlaps keys_out");
  EXPECT_EQ(two.to_host(), (std::vector{7.F, 7.F}));
  EXPECT_EQ(at.to_host(), (std::vector{7LL, 7LL}));
}

}  // namespace
