#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "device/support.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)
using co::device::segmented_reduce;

template <class Out, class T, class Offset, class Op, class... Options>
std::vector<Out> run(const std::vector<T>& values, const std::vector<Offset>& offsets, Op op, Options... options) {
  co::buffer<Out> out(offsets.empty() ? 0 : offsets.size() - 1);
  segmented_reduce(co::buffer{values}, co::buffer{offsets}, out, op, options...);
  return out.to_host();
}

// Offsets need not start at 0 or end at the last value, and the values need not start where their allocation does.
template <class T, class Offset, class Out, class Op, class... Options>
void matches_serial_loop(int rounds, int most_bits, Op op, Out init, Options... options) {
  for (int seed = 0; seed < seeds(rounds); ++seed) {
    support::random source(seed);
    const auto size = random_size(source, most_bits);
    const auto skipped = between(source, 0, 3);
    auto values = random_values<T>(source, size + skipped);
    const co::buffer memory{values};
    values.erase(values.begin(), values.begin() + skipped);
    const auto first = between(source, 0, 1) * between(source, 0, size / 2);
    const auto offsets =
        random_offsets<Offset>(source, first, size - between(source, 0, 1) * between(source, 0, size / 2));
    co::buffer<Out> out(offsets.size() - 1);
    segmented_reduce(co::view{memory.data() + skipped, size}, co::buffer{offsets}, out, op, options...);
    ASSERT_TRUE(same(out.to_host(), reduce_segments(values, offsets, op, init))) << "seed " << seed;
  }
}

TEST(SegmentedReduce, SumsInts) { matches_serial_loop<int, int>(60, 18, co::plus, 0); }

TEST(SegmentedReduce, KeepsOperandsInOrderAndFoldsInitFirst) {
  matches_serial_loop<affine, std::uint64_t>(40, 17, compose{}, affine{3, 5}, co::init{affine{3, 5}});
}

TEST(SegmentedReduce, IsRightWithTinyTiles) {
  matches_serial_loop<affine, unsigned>(80, 14, compose{}, affine{3, 5}, co::init{affine{3, 5}},
                                        co::tune{tiny_segmented_tiles{}});
}

// A block's share is then long enough to be split, and its cuts may move past whole segments.
struct long_shares {
  constexpr co::segmented_reduce_policy operator()(co::problem p) const {
    auto policy = tiny_segmented_tiles{}(p);
    policy.tiles_per_block = 1024;
    return policy;
  }
};

TEST(SegmentedReduce, IsRightWithLargeSharesThatTaper) {
  const int size = is_slow ? 70'000 : 30'000'000;
  for (int seed = 0; seed < seeds(4); ++seed) {
    support::random source(seed);
    const auto values = random_values<affine>(source, size);
    const auto offsets = random_offsets<unsigned>(source, seed, size);
    ASSERT_TRUE(same(run<affine>(values, offsets, compose{}, co::init{affine{3, 5}}, co::tune{long_shares{}}),
                     reduce_segments(values, offsets, compose{}, affine{3, 5})))
        << "seed " << seed;
  }
}

TEST(SegmentedReduce, StaysInsideItsArraysWithBadOffsetsInLargeShares) {
  if (watches_for_races) GTEST_SKIP() << "with bad offsets, two blocks may write the same unspecified result";
  const int size = is_slow ? 70'000 : 30'000'000;
  for (int seed = 0; seed < 4; ++seed) {
    support::random source(seed);
    auto bad = random_offsets(source, 0, size);
    corrupt(source, bad, size);
    ASSERT_TRUE(stays_inside(bad.size() - 1,
                             [&](auto out) {
                               segmented_reduce(co::buffer<int>(size), co::buffer{bad}, out, co::plus,
                                                co::tune{long_shares{}});
                             }))
        << "seed " << seed;
  }
}

TEST(SegmentedReduce, WidensNarrowInput) {
  matches_serial_loop<std::uint8_t, long long>(20, 17, co::plus, std::uint64_t{0});
}

TEST(SegmentedReduce, TakesUserTypes) {
  matches_serial_loop<three_bytes, int>(12, 16, compose_records{}, three_bytes{7}, co::init{three_bytes{7}});
  matches_serial_loop<over_aligned, int>(12, 13, compose_records{}, over_aligned{7}, co::init{over_aligned{7}});
}

TEST(SegmentedReduce, GivesInitToEmptySegments) {
  EXPECT_EQ(run<float>(std::vector{4.0F, 9.0F}, std::vector{0, 0, 2, 2}, co::maximum, co::init{-1}),
            (std::vector{-1.0F, 9.0F, -1.0F}));
}

TEST(SegmentedReduce, PropagatesNaN) {
  const auto found =
      run<float>(std::vector{1.0F, NAN, 2.0F, INFINITY}, std::vector{0, 3, 4}, co::maximum, co::init{-1});
  EXPECT_TRUE(std::isnan(found[0]));
  EXPECT_EQ(found[1], INFINITY);
}

TEST(SegmentedReduce, TakesNothingAtAll) {
  EXPECT_EQ(run<int>(std::vector<int>{}, std::vector{0, 0, 0}, co::plus), (std::vector{0, 0}));
  EXPECT_EQ(run<int>(std::vector{1, 2}, std::vector{0}, co::plus), std::vector<int>{});
  EXPECT_EQ(run<int>(std::vector<int>{}, std::vector<int>{}, co::plus), std::vector<int>{});
}

TEST(SegmentedReduce, StaysInsideItsArraysWithBadOffsets) {
  for (int seed = 0; seed < seeds(60); ++seed) {
    support::random source(seed);
    const auto size = random_size(source, 16);
    auto offsets = random_offsets(source, 0, size);
    corrupt(source, offsets, size);
    ASSERT_TRUE(
        stays_inside(offsets.size() - 1,
                     [&](auto out) { segmented_reduce(co::buffer<int>(size), co::buffer{offsets}, out, co::plus); }))
        << "seed " << seed;
  }
}

TEST(SegmentedReduce, BalancesOneGiantAmongShortSegments) {
  support::random source(1);
  const int giant = is_slow ? 1'000'000 : 100'000'000;
  std::vector<int> offsets{0};
  for (int s = 0; s < giant / 50; ++s) {
    offsets.push_back(offsets.back() + (s == giant / 200 ? giant : static_cast<int>(between(source, 1, 3))));
  }
  const auto values = random_values<int>(source, offsets.back());
  EXPECT_TRUE(same(run<int>(values, offsets, co::plus), reduce_segments(values, offsets, co::plus, 0)));
}

// Counts the operands that are not `real`.
struct watchful_sum {
  static constexpr long long real = 1LL << 40;
  unsigned* strangers;

  __device__ long long operator()(long long a, long long b) const {
    if (a / real != 1 || b / real != 1) atomicAdd(strangers, 1U);
    return a + b - real;
  }
};

void watch_for_strangers() {
  constexpr long long real = watchful_sum::real;
  co::buffer strangers{std::vector{0U}};
  const auto lift = [count = strangers.data()] __device__(int x) -> long long {
    if (x != 1) atomicAdd(count, 1U);
    return real + x;
  };
  for (int seed = 0; seed < seeds(20); ++seed) {
    support::random source(seed);
    const auto size = random_size(source, 16) + 10;
    const auto offsets = random_offsets(source, 5, size - 3);
    std::vector values(size, -9);
    std::fill(values.begin() + 5, values.end() - 3, 1);
    const co::buffer memory{values};
    co::buffer<long long> out(offsets.size() - 1);
    segmented_reduce(co::transformed(memory, lift), co::buffer{offsets}, out, watchful_sum{strangers.data()},
                     co::init{real});
    ASSERT_TRUE(same(out.to_host(), reduce_segments(values, offsets, co::plus, real))) << "seed " << seed;
  }
  EXPECT_EQ(strangers.to_host()[0], 0U);
}

TEST(SegmentedReduce, ShowsMapsAndOperatorsOnlyItemsOfSegments) { watch_for_strangers(); }

void sum_tabulated_halves() {
  const auto halves = co::tabulated(50000, [] __device__(long long i) { return 0.5F * static_cast<float>(i % 4); });
  const auto offsets = co::tabulated(501, [] __device__(long long s) { return 100 * s; });
  co::buffer<float> out(500);
  segmented_reduce(halves, offsets, out, co::plus);
  EXPECT_EQ(out.to_host(), std::vector(500, 75.0F));
}

TEST(SegmentedReduce, TakesTabulatedValuesAndOffsets) { sum_tabulated_halves(); }

TEST(SegmentedReduce, TakesBools) {
  for (int seed = 0; seed < seeds(10); ++seed) {
    support::random source(seed);
    const auto values = random_values<bool>(source, random_size(source, 15));
    const auto offsets = random_offsets(source, 0, static_cast<int>(values.size()));
    ASSERT_EQ(run<bool>(values, offsets, co::bit_xor), reduce_segments(values, offsets, co::bit_xor, false));
  }
}

}  // namespace
