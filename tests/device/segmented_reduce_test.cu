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
  for (int seed = 0; seed < rounds; ++seed) {
    support::random source(seed);
    const auto size = random_size(source, most_bits);
    const auto skipped = between(source, 0, 3);
    auto values = random_values<T>(source, size + skipped);
    const co::buffer memory{values};
    values.erase(values.begin(), values.begin() + skipped);
    const auto first = between(source, 0, 1) * between(source, 0, size / 2);
    const auto offsets = random_offsets<Offset>(source, first, size - between(source, 0, 1) * between(source, 0, size / 2));
    co::buffer<Out> out(offsets.size() - 1);
    segmented_reduce(co::view{memory.data() + skipped, size}, co::buffer{offsets}, out, op, options...);
    ASSERT_TRUE(same(out.to_host(), reduce_segments(values, offsets, op, init))) << "seed " << seed;
  }
}

struct tiny_tiles {
  constexpr co::segmented_reduce_policy operator()(co::problem p) const {
    auto policy = co::default_segmented_reduce_policy(p);
    policy.block_threads = 32;
    policy.items_per_thread = 3;
    policy.segments_per_thread = 2;
    policy.tiles_per_block = 1;
    return policy;
  }
};

TEST(SegmentedReduce, SumsInts) { matches_serial_loop<int, int>(60, 18, co::plus, 0); }

TEST(SegmentedReduce, KeepsOperandsInOrderAndFoldsInitFirst) {
  matches_serial_loop<affine, std::uint64_t>(40, 17, compose{}, affine{3, 5}, co::init{affine{3, 5}});
}

TEST(SegmentedReduce, IsRightWithTinyTiles) {
  matches_serial_loop<affine, unsigned>(80, 14, compose{}, affine{3, 5}, co::init{affine{3, 5}}, co::tune{tiny_tiles{}});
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
  const auto found = run<float>(std::vector{1.0F, NAN, 2.0F, INFINITY}, std::vector{0, 3, 4}, co::maximum, co::init{-1});
  EXPECT_TRUE(std::isnan(found[0]));
  EXPECT_EQ(found[1], INFINITY);
}

TEST(SegmentedReduce, TakesNothingAtAll) {
  EXPECT_EQ(run<int>(std::vector<int>{}, std::vector{0, 0, 0}, co::plus), (std::vector{0, 0}));
  EXPECT_EQ(run<int>(std::vector{1, 2}, std::vector{0}, co::plus), std::vector<int>{});
  EXPECT_EQ(run<int>(std::vector<int>{}, std::vector<int>{}, co::plus), std::vector<int>{});
}

TEST(SegmentedReduce, StaysInsideItsArraysWithBadOffsets) {
  for (int seed = 0; seed < 60; ++seed) {
    support::random source(seed);
    const auto size = random_size(source, 16);
    auto offsets = random_offsets(source, 0, size);
    for (auto faults = random_size(source, 12) + 1; faults > 0; --faults) {
      const int bad[] = {static_cast<int>(source()), static_cast<int>(between(source, -size, 2 * size)),
                         std::numeric_limits<int>::min(), std::numeric_limits<int>::max()};
      offsets[source() % offsets.size()] = bad[source() % (seed % 4 + 1)];
    }
    co::buffer out{std::vector(offsets.size() + 1, 77)};
    segmented_reduce(co::buffer<int>(size), co::buffer{offsets}, co::view{out.data() + 1, offsets.size() - 1}, co::plus);
    const auto found = out.to_host();
    ASSERT_TRUE(found.front() == 77 && found.back() == 77) << "seed " << seed;
  }
}

}  // namespace
