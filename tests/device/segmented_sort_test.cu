#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

#include "device/sorting.hpp"
#include "stress/placed.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

TEST(SegmentedSort, SortsEachSegment) {
  // [segments]
  co::buffer<int> neighbours{std::vector{7, 2, 5, 9, 1}};
  co::buffer<int> offsets{std::vector{0, 3, 3, 5}};
  co::device::segmented_sort(neighbours, offsets, neighbours);  // 2, 5, 7, 1, 9
  // [segments]
  EXPECT_EQ(neighbours.to_host(), (std::vector{2, 5, 7, 1, 9}));
}

TEST(SegmentedSort, LeavesItemsInNoSegmentAlone) {
  co::buffer keys{std::vector{9, 5, 4, 1}};
  co::device::segmented_sort(keys, co::buffer{std::vector{1, 3}}, keys);
  EXPECT_EQ(keys.to_host(), (std::vector{9, 4, 5, 1}));
}

std::vector<int> offsets_within(support::random& source, std::int64_t size) {
  const auto margin = [&] { return between(source, 0, 1) * between(source, 0, size / 3); };
  const std::int64_t first = margin();
  return random_offsets(source, first, size - margin());
}

// Some of those segments, in any order.
ranges bounds_within(support::random& source, std::int64_t size) {
  const auto offsets = offsets_within(source, size);
  auto numbers = counting(offsets.size() - 1);
  std::ranges::shuffle(numbers, source);
  numbers.resize(between(source, std::ssize(numbers) / 2, std::ssize(numbers)));
  ranges some;
  for (const int s : numbers) some.begins.push_back(offsets[s]), some.ends.push_back(offsets[s + 1]);
  return some;
}

template <class Key>
void sorts_by_offsets(int rounds, int most_bits, auto... options) {
  for (int seed = 0; seed < seeds(rounds); ++seed) {
    support::random source(seed);
    const auto keys = hard_keys<Key>(source, between(source, 0, 1 << between(source, 6, most_bits)));
    const auto offsets = offsets_within(source, std::ssize(keys));
    const auto before = seed % 2 == 0 ? keys : hard_keys<Key>(source, std::ssize(keys));
    stress::placed in{source, keys}, other{source, before};
    auto& out = seed % 2 == 0 ? in : other;
    co::device::segmented_sort(in.view(), co::buffer{offsets}, out.view(), options...);
    const auto order = stable_order(keys, ranges::between_offsets(offsets));
    ASSERT_TRUE(same_bits(out.to_host(), picked(keys, order, before))) << "seed " << seed;
  }
}

TEST(SegmentedSort, Offsets) {
  sorts_by_offsets<int>(is_slow ? 5 : 12, is_slow ? 15 : 23);
  sorts_by_offsets<float>(60, 13, co::tune{tiny_sort_tiles{}});
}

// Segments of up to 24 keys skip the bins. Each round of exchanges finishes stretches that are 8 keys longer.
TEST(SegmentedSort, StretchesInReverseOfEveryLength) {
  for (int length = 1; length <= 90; ++length) {
    std::vector offsets{length % 3};
    std::vector<float> keys(offsets.back(), 7);
    for (int segment = 0; segment < 4; ++segment) {
      // A far key leaves the others one bin.
      if (length > 25) keys.push_back(1e9F);
      for (int i = length; i > 0; --i) keys.push_back(static_cast<float>(i - segment));
      offsets.push_back(static_cast<int>(keys.size()));
    }
    keys.push_back(-9);
    co::buffer both{keys};
    co::device::segmented_sort(both, co::buffer{offsets}, both, co::tune{tiny_sort_tiles{}});
    ASSERT_TRUE(same(both.to_host(), picked(keys, stable_order(keys, ranges::between_offsets(offsets)), keys)))
        << length;
  }
}

void sort_by_bounds(auto keys, auto values, const ranges& segments, auto keys_out, auto values_out) {
  const co::buffer begins{segments.begins}, ends{segments.ends};
  co::device::segmented_sort_by_key(keys, values, co::bounds{begins, ends}, keys_out, values_out, co::descending,
                                    co::tune{small_sort_tiles{}});
}

TEST(SegmentedSortByKey, BoundsWithGapsInAnyOrder) {
  for (int seed = 0; seed < seeds(80); ++seed) {
    support::random source(seed);
    const auto keys = seed % 2 == 0 ? hard_keys<std::uint64_t>(source, between(source, 0, 1 << between(source, 8, 14)))
                                    : frequent_among_rare<std::uint64_t>(source, seed % 7);
    const auto segments = bounds_within(source, std::ssize(keys));
    stress::placed both{source, keys};
    stress::placed values{source, counting(keys.size())}, values_out{source, std::vector(keys.size(), -1)};
    sort_by_bounds(both.view(), values.view(), segments, both.view(), values_out.view());
    const auto order = stable_order(keys, segments, true);
    ASSERT_TRUE(same(values_out.to_host(), order)) << "seed " << seed;
    ASSERT_TRUE(same(both.to_host(), picked(keys, order, keys))) << "seed " << seed;
  }
}

TEST(SegmentedArgsort, FixedSizes) {
  for (int seed = 0; seed < seeds(40); ++seed) {
    support::random source(seed);
    const int edges[] = {1, 575, 576, 577, 288, 289};
    const auto size = static_cast<int>(seed < 6 ? edges[seed] : 1 + random_size(source, 12));
    std::vector offsets{0};
    for (auto rows = between(source, 0, 8000 / size + 2); rows > 0; --rows) offsets.push_back(offsets.back() + size);
    const auto keys = hard_keys<__nv_bfloat16>(source, offsets.back());
    stress::placed in{source, keys};
    stress::placed indices{source, std::vector<long long>(keys.size(), -1)};
    co::device::segmented_argsort(in.view(), co::fixed_size{size}, indices.view(), co::tune{small_sort_tiles{}});
    const auto order = stable_order(keys, ranges::between_offsets(offsets));
    ASSERT_TRUE(same(indices.to_host(), std::vector<long long>(order.begin(), order.end()))) << "seed " << seed;
  }
}

struct unchanged {
  template <class T>
  __host__ __device__ T operator()(const T& value) const {
    return value;
  }
};

template <class Value, bool HasColumns, bool IsView>
void moves_wide_values() {
  for (int seed = 0; seed < seeds(10); ++seed) {
    support::random source(seed);
    const auto keys = hard_keys<int>(source, between(source, 0, 2000));
    const auto offsets = offsets_within(source, std::ssize(keys));
    const std::size_t columns = HasColumns ? 1 + random_size(source, 5) : 1;
    const auto values = random_values<Value>(source, keys.size() * columns);
    const auto before = seed % 2 == 0 ? values : random_values<Value>(source, values.size());
    co::buffer both{keys};
    stress::placed in{source, values}, other{source, before};
    auto& out = seed % 2 == 0 ? in : other;
    const auto sort = [&](const auto& input) {
      co::device::segmented_sort_by_key(both, input, co::buffer{offsets}, both, out.view(), co::tune{tiny_sort_tiles{}},
                                        co::detail::option_if<HasColumns>(co::columns{columns}));
    };
    if constexpr (IsView) {
      sort(co::transformed(in.view(), unchanged{}));
    } else {
      sort(in.view());
    }
    const auto order = stable_order(keys, ranges::between_offsets(offsets));
    ASSERT_TRUE(same(out.to_host(), picked(values, order, before))) << "seed " << seed;
    ASSERT_TRUE(same(both.to_host(), picked(keys, order, keys))) << "seed " << seed;
  }
}

TEST(SegmentedSortByKey, ValuesOfAnySize) {
  moves_wide_values<twenty_four_bytes, false, false>();
  moves_wide_values<record<std::uint8_t, 1001>, false, false>();
  moves_wide_values<short, true, false>();
  moves_wide_values<twenty_four_bytes, true, true>();
}

TEST(SegmentedSort, BadSegmentsStayWithinTheArrays) {
  if (watches_for_races) GTEST_SKIP() << "blocks race for the items of segments that overlap";
  for (int seed = 0; seed < 24; ++seed) {
    support::random source(seed);
    const auto size = static_cast<int>(between(source, 1, 8000));
    auto offsets = random_offsets(source, 0, size);
    corrupt(source, offsets, size);
    stress::placed floats{source, hard_keys<float>(source, size)};
    co::device::segmented_sort(floats.view(), co::buffer{offsets}, floats.view(), co::tune{tiny_sort_tiles{}});
    EXPECT_NO_THROW(static_cast<void>(floats.to_host()));

    auto segments = random_ranges(source, size);
    if (seed % 2 == 0) corrupt(source, segments.ends, size);
    stress::placed keys{source, hard_keys<std::uint64_t>(source, size)};
    stress::placed values{source, counting(size)};
    sort_by_bounds(keys.view(), values.view(), segments, keys.view(), values.view());
    EXPECT_NO_THROW(static_cast<void>(keys.to_host()));
    EXPECT_NO_THROW(static_cast<void>(values.to_host()));
  }
}

TEST(SegmentedSort, RefusesBeforeItWrites) {
  co::buffer keys{std::vector{3, 2, 1, 0}};
  const co::buffer offsets{std::vector{0, 3, 2, 4}};
  EXPECT_EQ(refusal([&] { co::device::segmented_sort(keys, offsets, keys, co::checked); }),
            "cohort: segmented_sort: offsets[2] is descending: it is less than the offset before it");
  EXPECT_EQ(refusal([&] { co::device::segmented_sort(keys, keys, keys); }),
            "cohort: segmented_sort: the output overlaps offsets");
  EXPECT_EQ(keys.to_host(), (std::vector{3, 2, 1, 0}));
}

}  // namespace
