// The sorts with a comparator, which merge.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "device/ordered.hpp"
#include "stress/placed.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

// Tiles of 87 items. Past four of those, a pass merges eight runs.
struct eight_ways {
  constexpr co::merge_sort_policy operator()(co::problem /*p*/) const { return {32, 3, 1024, 3, 4}; }
};

// Two warps, and an even grain.
struct four_ways {
  constexpr co::merge_sort_policy operator()(co::problem /*p*/) const { return {64, 4, 1024, 2, 4}; }
};

const tagged_key untouched{-7, 7};

std::vector<tagged_key> sorted_within(const std::vector<tagged_key>& keys, const ranges& all,
                                      std::vector<tagged_key> out) {
  for (std::size_t s = 0; s < all.begins.size(); ++s) {
    std::copy(keys.begin() + all.begins[s], keys.begin() + all.ends[s], out.begin() + all.begins[s]);
    std::stable_sort(out.begin() + all.begins[s], out.begin() + all.ends[s], by_rank{});
  }
  return out;
}

// No comparator may see a key that lies in no segment.
void spoil_gaps(std::vector<tagged_key>& keys, const ranges& all) {
  for (auto& key : keys) ++key.seal;
  for (std::size_t s = 0; s < all.begins.size(); ++s) {
    for (int i = all.begins[s]; i < all.ends[s]; ++i) --keys[i].seal;
  }
}

// sort(in, out, less) is a call over these segments. It runs in place half of the time.
template <class Sort>
testing::AssertionResult sorts(support::random& source, std::int64_t size, const ranges& all, Sort sort) {
  auto keys = random_keys(source, size);
  spoil_gaps(keys, all);
  const bool in_place = between(source, 0, 1) == 0;
  const auto before = in_place ? keys : std::vector(size, untouched);
  stress::placed in{source, keys}, out{source, before};
  co::buffer saw_unreal{std::vector{0}};
  sort(in_place ? out.view() : in.view(), out.view(), by_rank{saw_unreal.data()});
  if (saw_unreal.to_host()[0] != 0) return testing::AssertionFailure() << "the comparator saw a key that is not real";
  return same(out.to_host(), sorted_within(keys, all, before));
}

ranges whole(std::int64_t size) { return {{0}, {static_cast<int>(size)}}; }

TEST(MergeSort, IsStableAtEveryDepth) {
  for (int seed = 0; seed < seeds(40); ++seed) {
    support::random source(seed);
    const std::int64_t size = seed % 2 == 0 ? random_size(source, 14) : (87 << seed / 2 % 8) + between(source, -1, 1);
    ASSERT_TRUE(sorts(source, size, whole(size),
                      [](auto in, auto out, by_rank less) { co::device::sort(in, out, less, co::tune{eight_ways{}}); }))
        << "seed " << seed;
  }
}

struct by_high_bits {
  __host__ __device__ bool operator()(std::uint16_t a, std::uint16_t b) const { return a >> 4 < b >> 4; }
};

TEST(MergeSort, TakesValuesAlongInBothDirections) {
  for (int seed = 0; seed < seeds(8); ++seed) {
    support::random source(seed);
    const auto keys = random_values<std::uint16_t>(source, seed == 0 ? 30000 : random_size(source, 15));
    std::vector<std::int64_t> positions(keys.size());
    std::iota(positions.begin(), positions.end(), 0);
    const auto order = sorted(positions, [&](auto i, auto j) { return by_high_bits{}(keys[j], keys[i]); });
    stress::placed both{source, keys};
    stress::placed values{source, positions}, values_out{source, positions};
    co::device::sort_by_key(both.view(), values.view(), both.view(), values_out.view(), by_high_bits{}, co::descending);
    ASSERT_TRUE(same(values_out.to_host(), order)) << "seed " << seed;
    ASSERT_TRUE(same(both.to_host(), each_of(order, [&](auto i) { return keys[i]; }))) << "seed " << seed;
  }
}

using widest = record<std::uint64_t, 64>;

struct by_last_word {
  __host__ __device__ bool operator()(const widest& a, const widest& b) const {
    return a.words[63] % 50 < b.words[63] % 50;
  }
};

TEST(MergeSort, TakesTheWidestKeys) {
  support::random source(1);
  const auto keys = random_values<widest>(source, 300);
  stress::placed both{source, keys};
  co::device::sort(both.view(), both.view(), by_last_word{});
  EXPECT_TRUE(both.to_host() == sorted(keys, by_last_word{}));
}

// Stretches of segments that are empty, short, about as long as a small tile, and many times longer.
std::vector<int> mixed_offsets(support::random& source, std::int64_t size) {
  const std::int64_t first = between(source, 0, 1) * between(source, 0, size / 4);
  const std::int64_t last = size - between(source, 0, 1) * between(source, 0, size / 4);
  std::vector offsets{static_cast<int>(first)};
  const std::int64_t longest[] = {0, 1, 3, 16, 90, 260, 1100, size};
  while (offsets.back() < last) {
    const std::int64_t most = longest[between(source, 0, 7)];
    for (auto count = between(source, 1, 600 / (most + 1) + 1); count > 0; --count) {
      offsets.push_back(static_cast<int>(std::min(offsets.back() + between(source, most / 2, most), last)));
    }
  }
  return offsets;
}

// Some of the segments between the offsets, in any order.
ranges scattered(support::random& source, const std::vector<int>& offsets) {
  std::vector<std::size_t> order(offsets.size() - 1);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, source);
  order.resize(order.size() - between(source, 0, std::ssize(order) / 2));
  return {each_of(order, [&](auto s) { return offsets[s]; }), each_of(order, [&](auto s) { return offsets[s + 1]; })};
}

template <class Out>
void sort_by_offsets(co::view<tagged_key*> in, const std::vector<int>& offsets, Out out, by_rank less) {
  co::device::segmented_sort(in, co::buffer{offsets}, out, less, co::tune{four_ways{}});
}

TEST(SegmentedMergeSort, TakesAnyMixOfLengths) {
  for (int seed = 0; seed < seeds(40); ++seed) {
    support::random source(seed);
    const std::int64_t size = seed % 2 == 0 ? random_size(source, 10) : between(source, 0, 12000);
    const auto offsets = mixed_offsets(source, size);
    ASSERT_TRUE(sorts(source, size, ranges::between_offsets(offsets),
                      [&](auto in, auto out, by_rank less) { sort_by_offsets(in, offsets, out, less); }))
        << "seed " << seed;
  }
}

TEST(SegmentedMergeSort, TakesSegmentsOfOneSize) {
  for (const int length : {1, 2, 3, 29, 43, 44, 87, 88, 174, 175, 800}) {
    support::random source(length);
    std::vector offsets{0};
    for (auto count = between(source, 1, 2000 / length); count > 0; --count) offsets.push_back(offsets.back() + length);
    ASSERT_TRUE(sorts(source, offsets.back(), ranges::between_offsets(offsets),
                      [&](auto in, auto out, by_rank less) {
                        co::device::segmented_sort(in, co::fixed_size{length}, out, less, co::tune{eight_ways{}});
                      }))
        << "length " << length;
  }
}

// Notes a key in no segment, as a comparator would.
struct watched {
  int* saw_unreal;

  __device__ tagged_key operator()(tagged_key key) const {
    if (!key.is_real()) *saw_unreal = 1;
    return key;
  }
};

// An argsort of a view, which has no place of its own for keys or positions.
std::vector<std::int64_t> order_by_bounds(support::random& source, const std::vector<tagged_key>& keys,
                                          const ranges& all, std::uint64_t whim = strict) {
  const co::buffer in{keys};
  const co::buffer begins{all.begins}, ends{all.ends};
  co::buffer saw_unreal{std::vector{0}};
  stress::placed out{source, std::vector<std::int64_t>(keys.size(), untouched.tag)};
  co::device::segmented_argsort(co::transformed(in, watched{saw_unreal.data()}), co::bounds{begins, ends}, out.view(),
                                by_rank{nullptr, whim}, co::tune{eight_ways{}});
  EXPECT_EQ(saw_unreal.to_host()[0], 0);
  return out.to_host();
}

TEST(SegmentedMergeSort, LeavesTheGapsBetweenBoundsAlone) {
  for (int seed = 0; seed < seeds(30); ++seed) {
    support::random source(seed);
    const std::int64_t size = seed % 2 == 0 ? random_size(source, 9) : between(source, 0, 6000);
    const auto all = scattered(source, mixed_offsets(source, size));
    auto keys = random_keys(source, size);
    spoil_gaps(keys, all);
    const auto expected = sorted_within(keys, all, std::vector(size, untouched));
    ASSERT_TRUE(
        same(order_by_bounds(source, keys, all), each_of(expected, [](auto key) { return std::int64_t{key.tag}; })))
        << "seed " << seed;
  }
}

TEST(MergeSort, GivesOnlyRealKeysWhateverTheComparatorSays) {
  for (int seed = 0; seed < seeds(12); ++seed) {
    support::random source(seed);
    const std::int64_t size = between(source, 8, seed % 3 == 0 ? 340 : 7000);
    const auto keys = random_keys(source, size);
    const std::uint64_t whim = 1 + seed % 4;
    stress::placed in{source, keys}, out{source, std::vector(size, untouched)};
    co::buffer saw_unreal{std::vector{0}};
    co::device::sort(in.view(), out.view(), by_rank{saw_unreal.data(), whim}, co::tune{eight_ways{}});
    ASSERT_EQ(saw_unreal.to_host()[0], 0) << "seed " << seed;
    for (const auto key : out.to_host()) ASSERT_EQ(key, keys.at(key.tag)) << "seed " << seed;

    const auto all = scattered(source, mixed_offsets(source, size));
    const auto order = order_by_bounds(source, keys, all, whim);
    for (std::size_t s = 0; s < all.begins.size(); ++s) {
      const auto is_inside = [&](std::int64_t i) { return i >= all.begins[s] && i < all.ends[s]; };
      ASSERT_TRUE(std::all_of(order.begin() + all.begins[s], order.begin() + all.ends[s], is_inside))
          << "seed " << seed;
    }
  }
}

TEST(SegmentedMergeSort, StaysInsideWithBadSegments) {
  if (watches_for_races) GTEST_SKIP() << "segments that overlap race for their outputs";
  for (int seed = 0; seed < 16; ++seed) {
    support::random source(seed);
    const std::int64_t size = random_size(source, 12);
    const auto keys = random_keys(source, size);
    auto offsets = mixed_offsets(source, size);
    corrupt(source, offsets, size);
    stress::placed in{source, keys}, out{source, keys};
    sort_by_offsets(in.view(), offsets, out.view(), by_rank{});
    ASSERT_NO_THROW(static_cast<void>(out.to_host())) << "seed " << seed;

    auto all = random_ranges(source, static_cast<int>(size));
    corrupt(source, all.ends, size);
    ASSERT_NO_THROW(order_by_bounds(source, keys, all)) << "seed " << seed;
  }
}

TEST(MergeSort, TakesLittleMoreWorkspaceThanOneCopy) {
  std::uint16_t first = 0;
  const auto bytes_for = [&](std::size_t size) {
    const co::view keys{&first, size};
    const co::view values{reinterpret_cast<std::int64_t*>(std::uintptr_t{1} << 60), size};  // NOLINT(*-no-int-to-ptr)
    return co::device::required_workspace(co::device::sort_by_key, keys, values, keys, values, by_high_bits{},
                                          co::descending);
  };
  EXPECT_EQ(bytes_for(2000), 0U);
  EXPECT_LE(bytes_for(1 << 26), std::size_t{1 << 26} * 10 * 101 / 100);
}

}  // namespace
