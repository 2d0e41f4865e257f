#include <cuda_fp16.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

#include "device/ordered.hpp"
#include "stress/placed.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

TEST(Search, CountsTheItemsBeforeEachNeedle) {
  // [search]
  co::buffer<int> sorted{std::vector{10, 20, 20, 30}};
  co::buffer<int> needles{std::vector{20, 5, 99}};
  co::buffer<long long> first(3), last(3);
  co::device::lower_bound(sorted, needles, first);  // 1, 0, 4
  co::device::upper_bound(sorted, needles, last);   // 3, 0, 4
  // [search]
  EXPECT_EQ(first.to_host(), (std::vector{1LL, 0LL, 4LL}));
  EXPECT_EQ(last.to_host(), (std::vector{3LL, 0LL, 4LL}));
}

// A table of 15 items, which more than 20 needles use.
template <int NodeBits>
struct small_tree {
  constexpr co::search_policy operator()(co::problem /*p*/) const { return {64, 3, 1024, 4, NodeBits, 20}; }
};

// Needles among the sorted numbers and past both ends. Some that are in order have a few that are not.
std::vector<std::int32_t> needles_for(support::random& source, const std::vector<std::int32_t>& ranks) {
  std::vector<std::int32_t> needles(random_size(source, 9) + between(source, 0, 1) * between(source, 0, 14000));
  const std::int64_t low = ranks.empty() ? 0 : ranks.front() - 2;
  const std::int64_t high = ranks.empty() ? 9 : ranks.back() + 2;
  for (auto& needle : needles) needle = static_cast<std::int32_t>(between(source, low, high));
  const auto shape = between(source, 0, 3);
  if (shape > 0) std::ranges::sort(needles);
  if (shape == 2) std::ranges::reverse(needles);
  for (int strays = shape == 3 && !needles.empty() ? 9 : 0; strays > 0; --strays) {
    needles[source() % needles.size()] = static_cast<std::int32_t>(between(source, low, high));
  }
  return needles;
}

template <bool Upper>
std::vector<int> bounds_in(const std::vector<std::int32_t>& ranks, const std::vector<std::int32_t>& needles) {
  return each_of(needles, [&](std::int32_t needle) {
    const auto found = Upper ? std::ranges::upper_bound(ranks, needle) : std::ranges::lower_bound(ranks, needle);
    return static_cast<int>(found - ranks.begin());
  });
}

// search(sorted, needles, indices) gets arrays of item(rank) and needle(rank).
template <bool Upper, class Item, class Needle, class Search>
void follows_the_standard_library(int rounds, Item item, Needle needle, Search search) {
  for (int seed = 0; seed < seeds(rounds); ++seed) {
    support::random source(seed);
    const auto ranks =
        sorted(random_ranks(source, seed % 3 == 0 ? between(source, 0, 40000) : random_size(source, 13)));
    const auto needles = needles_for(source, ranks);
    stress::placed haystack{source, each_of(ranks, item)};
    stress::placed sought{source, each_of(needles, needle)};
    stress::placed indices{source, std::vector(needles.size(), -1)};
    search(haystack.view(), sought.view(), indices.view());
    ASSERT_TRUE(same(indices.to_host(), bounds_in<Upper>(ranks, needles))) << "seed " << seed;
  }
}

std::int32_t itself(std::int32_t rank) { return rank; }
tagged_key keyed(std::int32_t rank) { return {rank, static_cast<std::uint32_t>(rank)}; }

TEST(Search, FindsLowerBounds) {
  follows_the_standard_library<false>(
      60, itself, itself, [](auto... arrays) { co::device::lower_bound(arrays..., co::tune{small_tree<2>{}}); });
}

// Takes its operands only in the order that upper_bound gives them.
struct number_before_key {
  int* saw_unreal;

  __device__ bool operator()(std::int32_t needle, const tagged_key& key) const {
    if (!key.is_real()) *saw_unreal = 1;
    return needle < key.rank;
  }
};

TEST(Search, FindsUpperBoundsByAComparatorOfTwoTypes) {
  co::buffer saw_unreal{std::vector{0}};
  follows_the_standard_library<true>(42, keyed, itself, [&](auto... arrays) {
    co::device::upper_bound(arrays..., number_before_key{saw_unreal.data()}, co::tune{small_tree<3>{}});
  });
  EXPECT_EQ(saw_unreal.to_host()[0], 0);
}

struct negated {
  __device__ double operator()(std::int32_t x) const { return -x; }
};

TEST(Search, TakesViewsThatDescend) {
  follows_the_standard_library<false>(24, itself, itself, [](auto haystack, auto needles, auto indices) {
    co::device::lower_bound(co::transformed(haystack, negated{}), co::transformed(needles, negated{}), indices,
                            co::descending, co::tune{small_tree<1>{}});
  });
}

// nvcc hides the result of a lambda with no trailing return type from the host.
std::vector<int> search_lambdas(int count) {
  co::buffer<int> indices(count);
  co::device::upper_bound(
      co::tabulated(count, [] __device__(long long i) { return static_cast<short>(2 * i); }),
      co::tabulated(count, [=] __device__(long long i) { return 2.0F * static_cast<float>(i * 7 % count); }), indices,
      co::tune{small_tree<2>{}});
  return indices.to_host();
}

TEST(Search, TakesLambdas) {
  const auto indices = search_lambdas(1000);
  for (int i = 0; i < 1000; ++i) ASSERT_EQ(indices[i], i * 7 % 1000 + 1);
}

TEST(Search, TakesManyNeedlesByDefault) {
  support::random source(1);
  const auto ranks = sorted(random_values<std::int32_t>(source, 300000));
  auto needles = random_values<std::int32_t>(source, watches_for_races ? 3000 : 540000);
  std::sort(needles.begin(), needles.begin() + std::ssize(needles) / 2);
  co::buffer<long long> indices(needles.size());
  co::device::lower_bound(co::buffer{ranks}, co::buffer{needles}, indices);
  EXPECT_TRUE(
      same(each_of(indices.to_host(), [](auto i) { return static_cast<int>(i); }), bounds_in<false>(ranks, needles)));
}

TEST(Search, StaysInsideWhateverTheOrder) {
  for (int seed = 0; seed < seeds(18); ++seed) {
    support::random source(seed);
    const auto keys = random_keys(source, random_size(source, 14));
    const auto needles = random_keys(source, random_size(source, 12));
    stress::placed haystack{source, keys}, sought{source, needles};
    stress::placed indices{source, std::vector(needles.size(), -1)};
    co::buffer saw_unreal{std::vector{0}};
    co::device::lower_bound(haystack.view(), sought.view(), indices.view(),
                            by_rank{saw_unreal.data(), static_cast<std::uint64_t>(seed % 4)},
                            co::tune{small_tree<2>{}});
    ASSERT_EQ(saw_unreal.to_host()[0], 0) << "seed " << seed;
    for (const int i : indices.to_host()) ASSERT_TRUE(i >= 0 && i <= std::ssize(keys)) << "seed " << seed;
  }
}

template <class Item, class Needle, class... Options>
std::vector<int> lower_bounds(const std::vector<Item>& items, const std::vector<Needle>& needles, Options... options) {
  co::buffer<int> indices(needles.size());
  co::device::lower_bound(co::buffer{items}, co::buffer{needles}, indices, options...);
  return indices.to_host();
}

TEST(Search, TakesNanForTheGreatest) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_EQ(lower_bounds(std::vector{1.0F, 2.0F}, std::vector{nan}), std::vector{2});
  EXPECT_EQ(lower_bounds(std::vector{-0.0F, 1.0F, nan, nan}, std::vector{0.0F, 5.0F, -nan}), (std::vector{0, 2, 2}));
}

TEST(Search, DoesNotRoundThroughDouble) {
  constexpr std::uint64_t big = std::uint64_t{1} << 60;
  EXPECT_EQ(lower_bounds(std::vector{big, big + 1, big + 2}, std::vector<std::int64_t>{big + 2, -1}),
            (std::vector{2, 0}));
}

// A long double holds every value of every type. Some of these become NaN or infinite in a float, and some are left out
// of an integer.
template <class T>
std::vector<T> edge_values() {
  std::vector<T> values;
  for (const int power : {0, 7, 8, 11, 15, 24, 31, 32, 53, 63, 64}) {
    for (const long double offset : {-1.0L, -0.5L, 0.0L, 1.0L}) {
      for (const long double x : {std::ldexp(1.0L, power) + offset, -std::ldexp(1.0L, power) - offset}) {
        if constexpr (std::is_same_v<T, __half>) {
          values.push_back(__float2half(static_cast<float>(x)));
        } else if (x >= std::numeric_limits<T>::lowest() && x <= std::numeric_limits<T>::max()) {
          values.push_back(static_cast<T>(x));
        }
      }
    }
  }
  if constexpr (std::is_floating_point_v<T>) values.push_back(-std::numeric_limits<T>::quiet_NaN());
  return values;
}

template <class T>
long double exactly(T x) {
  if constexpr (std::is_same_v<T, __half>) {
    return __half2float(x);
  } else {
    return static_cast<long double>(x);
  }
}

template <class A, class B>
__global__ void compare_all(const A* a, const B* b, int* answers) {
  const co::detail::exact_order less;
  const A& x = a[blockIdx.x];
  const B& y = b[threadIdx.x];
  answers[blockIdx.x * blockDim.x + threadIdx.x] = (less(x, y) ? 1 : 0) + (less(y, x) ? 2 : 0);
}

template <class A, class B>
void orders_exactly() {
  const auto a = edge_values<A>();
  const auto b = edge_values<B>();
  const co::buffer left{a};
  const co::buffer right{b};
  co::buffer<int> answers(a.size() * b.size());
  co::launch({.grid = a.size(), .block = b.size()}, compare_all<A, B>, left.data(), right.data(), answers.data());
  const auto less = [](long double x, long double y) { return x < y || (std::isnan(y) && !std::isnan(x)); };
  const auto found = answers.to_host();
  for (std::size_t i = 0; i < found.size(); ++i) {
    const long double x = exactly(a[i / b.size()]), y = exactly(b[i % b.size()]);
    ASSERT_EQ(found[i], (less(x, y) ? 1 : 0) + (less(y, x) ? 2 : 0)) << x << " and " << y;
  }
}

TEST(Search, ComparesAnyTwoNumbersByTheirValues) {
  orders_exactly<std::int64_t, std::uint64_t>();
  orders_exactly<std::int8_t, std::uint32_t>();
  orders_exactly<std::int32_t, float>();
  orders_exactly<std::int64_t, double>();
  orders_exactly<std::uint64_t, float>();
  orders_exactly<std::int16_t, __half>();
  orders_exactly<std::int64_t, __half>();
  orders_exactly<float, double>();
}

TEST(Search, RefusesBadArrays) {
  co::buffer<int> four(4), three(3), many(128);
  co::buffer<std::int8_t> narrow(3);
  EXPECT_EQ(refusal([&] { co::device::lower_bound(many, four, three); }),
            "cohort: lower_bound: indices has 3 items, but needles has 4");
  EXPECT_EQ(refusal([&] { co::device::lower_bound(many, four, four); }),
            "cohort: lower_bound: the output overlaps needles");
  EXPECT_EQ(refusal([&] { co::device::lower_bound(many, four, co::view{many.data() + 9, 4}); }),
            "cohort: lower_bound: the output overlaps sorted");
  EXPECT_EQ(refusal([&] { co::device::upper_bound(many, three, narrow); }),
            "cohort: upper_bound: an index may be as large as 128, but the items of out hold at most 127");
}

}  // namespace
