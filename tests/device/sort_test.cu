#include <gtest/gtest.h>

#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include "device/sorting.hpp"
#include "stress/placed.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

TEST(Sort, SortsKeysAndPairs) {
  // [sort]
  co::buffer<unsigned> ages{std::vector{41U, 19U, 41U, 30U}};
  co::buffer<unsigned> sorted(4);
  co::device::sort(ages, sorted);  // 19, 30, 41, 41

  co::buffer<int> ids{std::vector{100, 101, 102, 103}};
  co::device::sort_by_key(ages, ids, ages, ids, co::descending);  // ids: 100, 102, 103, 101
  // [sort]
  EXPECT_EQ(sorted.to_host(), (std::vector{19U, 30U, 41U, 41U}));
  EXPECT_EQ(ages.to_host(), (std::vector{41U, 41U, 30U, 19U}));
  EXPECT_EQ(ids.to_host(), (std::vector{100, 102, 103, 101}));
}

TEST(Sort, InPlace) {
  co::buffer keys{std::vector{4U, 1U, 3U}};
  co::device::sort(keys, keys);
  EXPECT_EQ(keys.to_host(), (std::vector{1U, 3U, 4U}));
}

template <class Key>
void sorts_keys(int rounds, int most_bits, auto... options) {
  for (int seed = 0; seed < seeds(rounds); ++seed) {
    support::random source(seed);
    const auto keys =
        hard_keys<Key>(source, random_size(source, 3) + between(source, 0, 1 << between(source, 6, most_bits)));
    stress::placed in{source, keys};
    stress::placed other{source, hard_keys<Key>(source, std::ssize(keys))};
    auto& out = seed % 3 == 0 ? in : other;
    seed % 2 == 0 ? co::device::sort(in.view(), out.view(), options...)
                  : co::device::sort(in.view(), out.view(), co::descending, options...);
    const auto order = stable_order(keys, one_segment(keys.size()), seed % 2 == 1);
    ASSERT_TRUE(same_bits(out.to_host(), picked(keys, order, keys))) << "seed " << seed;
    if (&out != &in) {
      ASSERT_TRUE(same_bits(in.to_host(), keys));
    }
  }
}

TEST(Sort, Integers) {
  sorts_keys<unsigned>(10, is_slow ? 16 : 23);
  sorts_keys<long long>(80, 14, co::tune{tiny_sort_tiles{}});
}

TEST(Sort, FloatsKeepTheirZerosAndNansInOrder) {
  sorts_keys<float>(80, 15, co::tune{small_sort_tiles{}});
  sorts_keys<__half>(40, 13, co::tune{tiny_sort_tiles{}});
}

template <class Key>
void sorts_pairs(int rounds, int most_bits, auto... options) {
  for (int seed = 0; seed < seeds(rounds); ++seed) {
    support::random source(seed);
    const auto keys = hard_keys<Key>(source, between(source, 0, 1 << between(source, 6, most_bits)));
    stress::placed keys_in{source, keys}, other_keys{source, keys};
    stress::placed values_in{source, counting(keys.size())}, other_values{source, std::vector(keys.size(), -1)};
    auto& keys_out = seed % 2 == 0 ? keys_in : other_keys;
    auto& values_out = seed % 3 == 0 ? values_in : other_values;
    co::device::sort_by_key(keys_in.view(), values_in.view(), keys_out.view(), values_out.view(), options...);
    const auto order = stable_order(keys, one_segment(keys.size()));
    ASSERT_TRUE(same(values_out.to_host(), order)) << "seed " << seed;
    ASSERT_TRUE(same_bits(keys_out.to_host(), picked(keys, order, keys))) << "seed " << seed;
  }
}

TEST(SortByKey, IsStable) {
  sorts_pairs<unsigned>(8, is_slow ? 16 : 23);
  sorts_pairs<double>(80, 14, co::tune{small_sort_tiles{}});
  sorts_pairs<short>(30, 15, co::tune{odd_sort_tiles{}});
}

// Both take curved buckets, whose ends also get the keys that no sample shows.
TEST(Sort, BellsAndPowerLaws) {
  for (int seed = 0; seed < seeds(8); ++seed) {
    support::random source(seed);
    std::vector<float> bell(6000);
    std::vector<long long> sizes(bell.size());
    const int mean = seed / 2;
    for (float& key : bell) key = std::normal_distribution<float>{static_cast<float>(mean), 1}(source);
    for (long long& key : sizes) key = static_cast<long long>(source() >> between(source, 20, 63)) - seed;
    using limits = std::numeric_limits<float>;
    for (const float key : {limits::infinity(), limits::quiet_NaN(), limits::max(), limits::denorm_min(), 0.0F}) {
      for (int copy = 0; copy < seed * seed; ++copy) bell[source() % bell.size()] = copy % 2 == 0 ? key : -key;
    }
    sizes.front() = std::numeric_limits<long long>::min(), sizes.back() = std::numeric_limits<long long>::max();
    const auto sorts = [&](const auto& keys, auto policy) {
      co::buffer all{keys};
      seed % 2 == 0 ? co::device::sort(all, all, policy) : co::device::sort(all, all, co::descending, policy);
      return same_bits(all.to_host(), picked(keys, stable_order(keys, one_segment(keys.size()), seed % 2 == 1), keys));
    };
    ASSERT_TRUE(sorts(bell, co::tune{small_sort_tiles{}})) << "seed " << seed;
    ASSERT_TRUE(sorts(sizes, co::tune{tiny_sort_tiles{}})) << "seed " << seed;
  }
}

TEST(Sort, FrequentKeysAmongRareOnes) {
  for (int seed = 0; seed < seeds(60); ++seed) {
    support::random source(seed);
    auto keys = frequent_among_rare<unsigned>(source, seed % 10);
    co::buffer all{keys};
    seed % 2 == 0 ? co::device::sort(all, all) : co::device::sort(all, all, co::tune{small_sort_tiles{}});
    std::ranges::sort(keys);
    ASSERT_TRUE(same(all.to_host(), keys)) << "seed " << seed;
  }
}

TEST(SortByKey, FrequentKeysAmongRareOnes) {
  for (int seed = 0; seed < seeds(60); ++seed) {
    support::random source(seed);
    const auto keys = frequent_among_rare<unsigned>(source, seed % 10);
    co::buffer all{keys};
    co::buffer positions{counting(keys.size())};
    co::device::sort_by_key(all, positions, all, positions);
    const auto order = stable_order(keys, one_segment(keys.size()));
    ASSERT_TRUE(same(positions.to_host(), order)) << "seed " << seed;
    ASSERT_TRUE(same(all.to_host(), picked(keys, order, keys))) << "seed " << seed;
  }
}

TEST(Sort, AnOutlierPutsAllOtherKeysInOneBin) {
  std::vector<unsigned> keys(600, 4'000'000'000);
  std::iota(keys.begin(), keys.end() - 1, 0);
  co::buffer all{keys};
  co::device::sort(all, all);
  EXPECT_TRUE(same(all.to_host(), keys));
}

// Each pass's sample sees only the bulk, whose ordinals shrink slowly, so the last passes go without one.
TEST(Sort, EndsOnKeysThatDefeatItsSamples) {
  support::random source(1);
  std::vector<long long> keys(3000, 0);
  for (int bit = 0; bit < 63; ++bit) std::fill_n(keys.begin() + 40 * bit, 40, 1LL << bit);
  std::ranges::shuffle(keys, source);
  co::buffer all{keys};
  co::device::sort(all, all, co::tune{tiny_sort_tiles{}});
  std::ranges::sort(keys);
  EXPECT_TRUE(same(all.to_host(), keys));
}

std::vector<std::uint8_t> sorted_by_bits(const std::vector<std::uint8_t>& keys, int begin, int end) {
  const co::buffer in{keys};
  co::buffer<std::uint8_t> out(keys.size());
  co::device::sort(in, out, co::key_bits{begin, end}, co::tune{small_sort_tiles{}});
  return out.to_host();
}

TEST(Sort, LooksOnlyAtKeyBits) {
  using bytes = std::vector<std::uint8_t>;
  EXPECT_EQ(sorted_by_bits({3, 1, 2}, 0, 0), (bytes{3, 1, 2}));
  EXPECT_EQ(sorted_by_bits({0x21, 0x1f, 0x20}, 4, 8), (bytes{0x1f, 0x21, 0x20}));
  for (int seed = 0; seed < seeds(30); ++seed) {
    support::random source(seed);
    const auto keys = hard_keys<std::uint8_t>(source, between(source, 0, 9000));
    const auto begin = static_cast<int>(between(source, 0, 8));
    const auto end = seed == 0 ? begin : static_cast<int>(between(source, begin, 8));
    const auto digit = [&](int key) { return key % (1 << end) >> begin; };
    const auto order =
        stable_order(keys, one_segment(keys.size()), false, [&](int a, int b) { return digit(a) < digit(b); });
    ASSERT_TRUE(same(sorted_by_bits(keys, begin, end), picked(keys, order, keys))) << "seed " << seed;
  }
  EXPECT_EQ(refusal([] { sorted_by_bits({1}, 4, 9); }), "cohort: sort: key_bits is no range within the key's 8 bits");
  EXPECT_NE(refusal([] { sorted_by_bits({1}, 4, 3); }), "");
}

struct remainder_of {
  __host__ __device__ short operator()(int value) const { return static_cast<short>(value % 1000); }
};

TEST(Argsort, TakesAnyViewAndAnyIndexType) {
  for (int seed = 0; seed < seeds(12); ++seed) {
    support::random source(seed);
    const auto values = hard_keys<int>(source, random_size(source, 14));
    std::vector<short> keys(values.size());
    std::ranges::transform(values, keys.begin(), remainder_of{});
    const co::buffer in{values};
    stress::placed indices{source, std::vector(keys.size(), -1)};
    co::device::argsort(co::transformed(in, remainder_of{}), indices.view(), co::descending,
                        co::tune{tiny_sort_tiles{}});
    ASSERT_TRUE(same(indices.to_host(), stable_order(keys, one_segment(keys.size()), true))) << "seed " << seed;
  }
}

TEST(Sort, RefusesBeforeItWrites) {
  co::buffer keys{std::vector{3U, 2U, 1U, 0U}};
  co::buffer values{std::vector{0, 1, 2, 3}};
  co::buffer<unsigned> out{std::vector{9U, 9U, 9U, 9U}};
  const co::view front{keys.data(), 3};
  const co::view back{keys.data() + 1, 3};
  const co::view three{values.data(), 3};
  const co::view as_values{reinterpret_cast<int*>(out.data()), 4};
  EXPECT_EQ(refusal([&] { co::device::sort(front, out); }), "cohort: sort: out has 4 items, but keys has 3");
  EXPECT_EQ(refusal([&] { co::device::sort(front, back); }),
            "cohort: sort: the output overlaps keys, but is not the same array");
  EXPECT_EQ(refusal([&] { co::device::sort_by_key(keys, three, out, values); }),
            "cohort: sort_by_key: values has 3 items, but keys has 4");
  EXPECT_EQ(refusal([&] { co::device::sort_by_key(keys, values, out, three); }),
            "cohort: sort_by_key: values_out has 3 items, but keys has 4");
  EXPECT_EQ(refusal([&] { co::device::sort_by_key(keys, values, out, as_values); }),
            "cohort: sort_by_key: keys_out overlaps values_out");
  EXPECT_EQ(refusal([&] { co::device::sort_by_key(keys, as_values, out, values); }),
            "cohort: sort_by_key: keys_out overlaps values");
  EXPECT_EQ(keys.to_host(), (std::vector{3U, 2U, 1U, 0U}));
  EXPECT_EQ(values.to_host(), (std::vector{0, 1, 2, 3}));
  EXPECT_EQ(out.to_host(), (std::vector{9U, 9U, 9U, 9U}));
}

TEST(Sort, NeedsLittleMoreWorkspaceThanItsInput) {
  for (const std::size_t size : {1000, 100'000, 1'000'000}) {
    co::buffer<unsigned> keys(size);
    const std::size_t bytes = co::device::required_workspace(co::device::sort, keys, keys);
    EXPECT_LE(bytes, size <= 4096 ? 0 : size * 4 * 113 / 100) << size;
  }
}

TEST(Sort, TakesAWorkspaceWithAnyContents) {
  support::random source(2);
  auto keys = random_values<unsigned>(source, 30'000);
  co::buffer all{keys};
  co::buffer memory{random_values<char>(source, co::device::required_workspace(co::device::sort, all, all))};
  co::device::sort(all, all, co::workspace{memory.data(), memory.size()});
  std::ranges::sort(keys);
  EXPECT_TRUE(same(all.to_host(), keys));
}

}  // namespace
