#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "device/top_k_support.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

// The outputs stay small, whatever the number of segments.
std::int64_t random_k(support::random& source, const ranges& segments) {
  return std::min<std::int64_t>(random_size(source, 10), 60000 / (std::ssize(segments.begins) + 1) + 1);
}

// Often just a few long segments, so that k can be large.
std::vector<int> mixed_offsets(support::random& source, std::int64_t size) {
  const auto first = between(source, 0, size / 8);
  auto offsets = random_offsets(source, first, size - between(source, 0, size / 8));
  if (between(source, 0, 1) == 0) {
    std::shuffle(offsets.begin(), offsets.end(), source);
    offsets.resize(std::min<std::size_t>(offsets.size(), 12));
    std::sort(offsets.begin(), offsets.end());
  }
  return offsets;
}

const auto by_offsets = [](auto in, const auto& offsets, std::int64_t k, auto out, auto at, auto... more) {
  co::device::segmented_top_k(in, offsets, k, out, at, co::ascending, co::fill{-5}, co::tune{small_top_k{}}, more...);
};

const auto by_bounds = [](auto in, const ranges& all, std::int64_t k, auto out, auto at, auto... more) {
  const co::buffer begins{all.begins}, ends{all.ends};
  co::device::segmented_top_k(in, co::bounds{begins, ends}, k, out, at, co::tune{odd_top_k{}}, more...);
};

TEST(SegmentedTopK, FollowsASortForAnyMixOfLengths) {
  for (int seed = 0; seed < seeds(70); ++seed) {
    support::random source(seed);
    const auto keys = troubling_keys<short>(source, random_size(source, 14) + seed % 2 * 9000);
    const auto offsets = mixed_offsets(source, std::ssize(keys));
    const auto segments = ranges::between_offsets(offsets);
    const auto k = random_k(source, segments);
    ASSERT_TRUE(finds_top<short>(source, keys, segments, k, least_first{}, 1, -5,
                                 [&](auto in, auto out, auto at) { by_offsets(in, co::buffer{offsets}, k, out, at); }))
        << "seed " << seed;
  }
}

TEST(SegmentedTopK, TakesBoundsThatOverlap) {
  for (int seed = 0; seed < seeds(50); ++seed) {
    support::random source(seed);
    const auto keys = troubling_keys<short>(source, random_size(source, 13) + seed % 2 * 6000);
    auto segments = random_ranges(source, static_cast<int>(keys.size()));
    if (const auto extra = std::ssize(segments.begins) - 9; seed % 4 < 2 && extra > 0) {
      segments.begins.erase(segments.begins.begin(), segments.begins.begin() + extra);
      segments.ends.erase(segments.ends.begin(), segments.ends.begin() + extra);
    }
    const auto k = random_k(source, segments);
    ASSERT_TRUE(finds_top<short>(source, keys, segments, k, greatest_first{}, 1, 1,
                                 [&](auto in, auto out, auto at) { by_bounds(in, segments, k, out, at); }))
        << "seed " << seed;
  }
}

// Reading an array back fails if anything beside it was written.
TEST(SegmentedTopK, StaysInsideWithBadOffsetsAndBounds) {
  for (int seed = 0; seed < seeds(24); ++seed) {
    support::random source(seed);
    stress::placed keys{source, troubling_keys<short>(source, 3000)};
    auto offsets = mixed_offsets(source, 3000);
    offsets.resize(std::min<std::size_t>(offsets.size(), 40));
    corrupt(source, offsets, 3000);
    const auto segments = ranges::between_offsets(offsets);
    const auto k = random_k(source, segments);
    stress::placed out{source, std::vector<short>(segments.begins.size() * k)};
    stress::placed indices{source, std::vector<long long>(segments.begins.size() * k)};
    if (seed % 2 == 0) by_offsets(keys.view(), co::buffer{offsets}, k, out.view(), indices.view());
    if (seed % 2 == 1) by_bounds(keys.view(), segments, k, out.view(), indices.view());
    EXPECT_NO_THROW(static_cast<void>(out.to_host()));
    for (const long long index : indices.to_host()) ASSERT_TRUE(index >= -1 && index < 3000) << "seed " << seed;
  }
}

// Every other segment has all keys, which is more long ones than good offsets could make.
TEST(SegmentedTopK, TrustsNoWorkspaceWhenOffsetsSwing) {
  constexpr int size = 8000, segments = watches_for_races ? 8 : 80;
  support::random source(0);
  stress::placed keys{source, random_values<short>(source, size)};
  std::vector<int> swinging;
  for (int i = 0; i <= segments; ++i) swinging.push_back(i % 2 * size);
  const co::buffer offsets{swinging};
  for (const int k : {20, 100, 200}) {
    stress::placed out{source, std::vector<short>(segments * k)};
    stress::placed indices{source, std::vector<long long>(segments * k)};
    co::buffer memory{std::vector<unsigned char>(1 << 22, 1)};
    by_offsets(keys.view(), offsets, k, out.view(), indices.view(), co::workspace{memory.data(), memory.size()});
    for (const long long index : indices.to_host()) ASSERT_TRUE(index >= -1 && index < size) << "k " << k;
  }
}

TEST(SegmentedTopK, NamesBadSegments) {
  co::buffer<short> keys(6), out(2);
  co::buffer<long long> at(2);
  const co::view in{keys.data(), 6}, to{out.data(), 2};
  const co::view indices{at.data(), 2};
  EXPECT_EQ(refusal([&] { by_offsets(in, co::buffer{std::vector{0, 4, 3}}, 1, to, indices, co::checked); }),
            "cohort: segmented_top_k: offsets[2] is descending: it is less than the offset before it");
  EXPECT_EQ(refusal([&] { by_offsets(in, co::view{reinterpret_cast<int*>(at.data()), 3}, 1, to, indices); }),
            "cohort: segmented_top_k: the output overlaps offsets");
}

}  // namespace
