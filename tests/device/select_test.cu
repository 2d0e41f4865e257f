#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "device/selecting.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

struct is_positive {
  __device__ bool operator()(int x) const { return x > 0; }
};

TEST(Select, KeepsItemsByAPredicateOrByFlags) {
  // [select]
  co::buffer<int> values{std::vector{3, -1, 4, -1, 5}};
  co::buffer<int> out(5), count(1);
  co::device::select(values, is_positive{}, out, count);  // out starts with 3, 4, 5, and count is 3
  // [select]
  EXPECT_EQ(count.to_host()[0], 3);
  EXPECT_EQ(out.to_host()[2], 5);
  // [partition]
  co::buffer<char> keep{std::vector<char>{0, 1, 1, 0, 0}};
  co::device::partition(values, keep, out, count);  // -1, 4, and then 3, -1, 5
  // [partition]
  EXPECT_EQ(out.to_host(), (std::vector{-1, 4, 3, -1, 5}));
  EXPECT_EQ(count.to_host()[0], 2);
}

template <bool Partitions>
constexpr auto call_of() {
  if constexpr (Partitions) {
    return co::device::partition;
  } else {
    return co::device::select;
  }
}

template <bool Partitions, class T>
std::vector<T> kept_rows(const std::vector<T>& values, const std::vector<std::uint8_t>& flags, std::int64_t columns) {
  std::vector<T> out;
  for (const bool wanted : {true, false}) {
    for (std::int64_t i = 0; i < std::ssize(values) && (wanted || Partitions); ++i) {
      if ((flags[i / columns] != 0) == wanted) out.push_back(values[i]);
    }
  }
  return out;
}

std::int64_t count_set(const std::vector<std::uint8_t>& flags) {
  return std::ssize(flags) - std::ranges::count(flags, 0);
}

constexpr int most_bits = is_slow ? 15 : 21;

template <bool Partitions, class T, bool HasColumns, class... Options>
void follows_flags(Options... options) {
  for (int seed = 0; seed < seeds(is_slow ? 14 : 40); ++seed) {
    support::random source(seed);
    const std::int64_t columns = HasColumns ? std::max<std::int64_t>(random_size(source, most_bits), 1) : 1;
    const auto flags = random_flags(source, random_size(source, most_bits) / columns + (HasColumns ? seed % 4 : 0));
    const auto values = random_values<T>(source, flags.size() * columns);
    stress::placed in{source, values};
    stress::placed keep{source, flags};
    sized_output out{source, kept_rows<Partitions>(values, flags, columns), columns};
    co::buffer<long long> count(1);
    call_of<Partitions>()(in.view(), keep.view(), out.view(), count,
                          co::detail::option_if<HasColumns>(co::columns{columns}), options...);
    ASSERT_TRUE(out.is_right()) << "seed " << seed;
    ASSERT_EQ(count.to_host()[0], count_set(flags)) << "seed " << seed;
  }
}

TEST(Select, FollowsFlags) {
  follows_flags<false, int, false>();
  follows_flags<false, three_bytes, false>(co::tune{tiny_select_tiles{}});
  follows_flags<true, double, false>();
  follows_flags<true, over_aligned, false>(co::tune{tiny_select_tiles{}});
}

TEST(Select, KeepsRowsOfAnyWidth) {
  follows_flags<false, float, true>();
  follows_flags<false, std::uint8_t, true>(co::tune{tiny_select_tiles{}});
  follows_flags<true, affine, true>(co::tune{tiny_select_tiles{}});
  follows_flags<true, three_bytes, true>();
}

struct first_byte_is_odd {
  template <class T>
  __host__ __device__ int operator()(const T& item) {
    return *reinterpret_cast<const unsigned char*>(&item) & 1;
  }
};

template <bool Partitions, class T, class... Options>
void follows_a_predicate(Options... options) {
  for (int seed = 0; seed < seeds(is_slow ? 14 : 40); ++seed) {
    support::random source(seed);
    const auto flags = random_flags(source, random_size(source, most_bits - (sizeof(T) > 64 ? 4 : 0)));
    auto values = random_values<T>(source, flags.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      auto& byte = *reinterpret_cast<unsigned char*>(&values[i]);
      byte = static_cast<unsigned char>((byte & 0xfe) | (flags[i] != 0 ? 1 : 0));
    }
    stress::placed in{source, values};
    sized_output out{source, kept_rows<Partitions>(values, flags, 1)};
    co::buffer<unsigned> count(1);
    call_of<Partitions>()(in.view(), first_byte_is_odd{}, out.view(), count, options...);
    ASSERT_TRUE(out.is_right()) << "seed " << seed;
    ASSERT_EQ(count.to_host()[0], count_set(flags)) << "seed " << seed;
  }
}

TEST(Select, FollowsAPredicate) {
  follows_a_predicate<false, unsigned>();
  follows_a_predicate<false, std::uint8_t>();
  follows_a_predicate<false, twenty_four_bytes>(co::tune{tiny_select_tiles{}});
  follows_a_predicate<false, record<std::uint32_t, 128>>();
  follows_a_predicate<true, short>(co::tune{tiny_select_tiles{}});
  follows_a_predicate<true, long long>();
}

struct itself {
  __device__ long long operator()(long long i) const { return i; }
};

// Notes a position that is not below `size`, or that is no multiple of `step`.
struct checks_position {
  int size, step;
  int* wrong;

  __device__ long long operator()(long long i) const {
    if (i < 0 || i >= size || i % step != 0) *wrong = 1;
    return i;
  }
};

struct is_multiple_of_three {
  checks_position check;

  __device__ bool operator()(long long i) const { return check(i) % 3 == 0; }
};

TEST(Select, ComputesOnlyRealItemsAndOnlyTheValuesThatItKeeps) {
  constexpr int size = 20'000;
  co::buffer wrong{std::vector{0}};
  co::buffer<int> out(size / 3 + 1), count(1);
  std::vector<int> expected;
  for (int i = 0; i < size; i += 3) expected.push_back(i);
  const is_multiple_of_three keep{{size, 1, wrong.data()}};
  co::device::select(co::tabulated(size, itself{}), keep, out, count);
  EXPECT_TRUE(same(out.to_host(), expected));
  out = co::buffer<int>(out.size());
  co::device::select(co::tabulated(size, checks_position{size, 3, wrong.data()}), co::tabulated(size, keep), out,
                     count);
  EXPECT_TRUE(same(out.to_host(), expected));
  EXPECT_EQ(wrong.to_host()[0], 0);
}

void with_lambdas() {
  const co::buffer values{std::vector<short>{1, 2, 3, 4}};
  co::buffer<double> out(2);
  co::buffer<std::uint8_t> count(1);
  const auto halves = co::transformed(values, [] __device__(short x) { return 0.5F * x; });
  co::device::partition(halves, [] __device__(float x) { return x > 1.75F; }, out, count);
  EXPECT_EQ(out.to_host(), (std::vector{2.0, 0.5}));
  EXPECT_EQ(count.to_host()[0], 1);
}

TEST(Select, TakesLambdasAndConverts) { with_lambdas(); }

TEST(Select, CountsWithNoOutputAndWithNoInput) {
  const co::buffer values{std::vector{1, 0, 2}};
  co::buffer<int> none(0), count{std::vector{9}};
  co::device::select(values, values, none, count);
  EXPECT_EQ(count.to_host()[0], 2);
  co::device::partition(none, is_positive{}, none, count);
  EXPECT_EQ(count.to_host()[0], 0);
}

TEST(Select, NeedsLittleWorkspace) {
  const co::view bytes{reinterpret_cast<std::uint8_t*>(0x10000000000), 1LL << 33};  // NOLINT(performance-no-int-to-ptr)
  co::buffer<std::uint8_t> out(1);
  co::buffer<long long> count(1);
  EXPECT_LE(co::device::required_workspace(co::device::partition, bytes, bytes, out, count), bytes.size() / 100);
}

TEST(Select, RefusesBadArrays) {
  co::buffer<int> four(4), three(3), count(1), many(300);
  co::buffer<std::uint8_t> narrow(1);
  EXPECT_EQ(refusal([&] { co::device::select(four, three, many, count); }),
            "cohort: select: keep has 3 flags, but values has 4 items");
  EXPECT_EQ(refusal([&] { co::device::select(four, is_positive{}, four, count); }),
            "cohort: select: out overlaps values");
  EXPECT_EQ(refusal([&] { co::device::select(four, is_positive{}, count, count); }),
            "cohort: select: count overlaps out");
  EXPECT_EQ(refusal([&] { co::device::partition(four, is_positive{}, many, three); }),
            "cohort: partition: count has 3 items, but must have one");
  EXPECT_EQ(refusal([&] { co::device::select(many, is_positive{}, four, narrow); }),
            "cohort: select: count may have to hold 300, but its items hold at most 255");
  EXPECT_EQ(refusal([&] { co::device::select(many, three, four, count, co::columns{100}); }),
            "cohort: select: out has 4 items, which is no whole number of rows of 100 columns");
}

}  // namespace
