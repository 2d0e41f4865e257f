#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <vector>

#include "device/ordered.hpp"
#include "stress/placed.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

TEST(Merge, PutsTheFirstArrayFirstAmongEqualKeys) {
  // [merge]
  co::buffer<int> a{std::vector{1, 4, 4}}, b{std::vector{2, 4}};
  co::buffer<int> keys(5);
  co::device::merge(a, b, keys);  // 1, 2, 4, 4, 4

  co::buffer<char> a_names{std::vector{'p', 'q', 'r'}}, b_names{std::vector{'x', 'y'}};
  co::buffer<char> names(5);
  co::device::merge_by_key(a, a_names, b, b_names, keys, names);  // p, x, q, r, y
  // [merge]
  EXPECT_EQ(keys.to_host(), (std::vector{1, 2, 4, 4, 4}));
  EXPECT_EQ(names.to_host(), (std::vector{'p', 'x', 'q', 'r', 'y'}));
}

// Up to three tiles find their own cuts.
template <int Threads, int Items>
struct small_tiles {
  constexpr co::merge_policy operator()(co::problem /*p*/) const { return {Threads, Items, 1024, 3}; }
};

template <class T, class Less = std::less<>>
std::vector<T> merged(const std::vector<T>& a, const std::vector<T>& b, Less less = {}) {
  std::vector<T> all;
  std::merge(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(all), less);
  return all;
}

struct two_runs {
  std::vector<tagged_key> a, b, all;

  explicit two_runs(support::random& source, int most_bits = 13)
      : a(sorted(random_keys(source, random_size(source, most_bits)), by_rank{})),
        b(sorted(random_keys(source, random_size(source, most_bits), 1 << 20), by_rank{})),
        all(merged(a, b, by_rank{})) {}

  [[nodiscard]] std::vector<tagged_key> blanks() const { return {all.size(), tagged_key{-1, 0}}; }
};

std::vector<tagged_key> merge_keys(support::random& source, const two_runs& runs, std::uint64_t whim) {
  stress::placed a{source, runs.a}, b{source, runs.b}, out{source, runs.blanks()};
  co::buffer saw_unreal{std::vector{0}};
  co::device::merge(a.view(), b.view(), out.view(), by_rank{saw_unreal.data(), whim}, co::tune{small_tiles<64, 3>{}});
  EXPECT_EQ(saw_unreal.to_host()[0], 0);
  return out.to_host();
}

TEST(Merge, FollowsTheStandardLibrary) {
  for (int seed = 0; seed < seeds(60); ++seed) {
    support::random source(seed);
    const two_runs runs{source};
    ASSERT_TRUE(same(merge_keys(source, runs, strict), runs.all)) << "seed " << seed;
  }
}

TEST(Merge, GivesOnlyRealKeysWhateverTheOrder) {
  for (int seed = 0; seed < seeds(24); ++seed) {
    support::random source(seed);
    two_runs runs{source};
    std::ranges::shuffle(runs.a, source);
    for (const auto key : merge_keys(source, runs, seed % 4)) ASSERT_TRUE(key.is_real() && key.rank >= 0) << seed;
  }
}

TEST(Merge, TakesBytesAtAnyAlignmentAndDescends) {
  for (int seed = 0; seed < seeds(18); ++seed) {
    support::random source(seed);
    const auto a = sorted(random_values<std::int8_t>(source, random_size(source, 15)), std::greater{});
    const auto b = sorted(random_values<std::int8_t>(source, random_size(source, 15)), std::greater{});
    stress::placed left{source, a}, right{source, b}, out{source, std::vector<std::int8_t>(a.size() + b.size())};
    co::device::merge(left.view(), right.view(), out.view(), co::descending);
    ASSERT_TRUE(same(out.to_host(), merged(a, b, std::greater{}))) << "seed " << seed;
  }
}

// Each key has a row of values that are made from its tag.
template <class Value>
void values_follow(int most_columns) {
  for (int seed = 0; seed < seeds(12); ++seed) {
    support::random source(seed);
    const two_runs runs{source, 11};
    const auto columns = between(source, 0, 1) == 0 ? 1 : between(source, 1, most_columns);
    const auto rows_for = [&](const std::vector<tagged_key>& keys) {
      std::vector<Value> rows;
      for (const auto key : keys) {
        for (int column = 0; column < columns; ++column) rows.push_back(static_cast<Value>(key.tag * 97 + column));
      }
      return rows;
    };
    stress::placed a{source, runs.a}, b{source, runs.b}, keys{source, runs.blanks()};
    stress::placed a_values{source, rows_for(runs.a)}, b_values{source, rows_for(runs.b)};
    stress::placed values{source, rows_for(runs.blanks())};
    co::device::merge_by_key(a.view(), a_values.view(), b.view(), b_values.view(), keys.view(), values.view(),
                             by_rank{}, co::columns{columns}, co::tune{small_tiles<32, 4>{}});
    ASSERT_TRUE(same(keys.to_host(), runs.all)) << "seed " << seed;
    ASSERT_TRUE(values.to_host() == rows_for(runs.all)) << "seed " << seed;
  }
}

TEST(MergeByKey, TakesValuesOfAnySize) {
  values_follow<std::uint32_t>(70);
  values_follow<record<std::uint32_t, 200>>(2);
}

template <int Step>
struct multiple_of {
  __device__ int operator()(long long i) const { return static_cast<int>(i * Step); }
};

TEST(MergeByKey, ReadsViewsAndConvertsToTheOutputs) {
  constexpr int size = 9000;
  co::buffer<double> keys(2 * size);
  co::buffer<long long> values(2 * size);
  co::device::merge_by_key(co::tabulated(size, multiple_of<2>{}), co::tabulated(size, multiple_of<1>{}),
                           co::tabulated(size, multiple_of<3>{}), co::tabulated(size, multiple_of<-1>{}), keys, values);
  std::vector<long long> expected;
  for (int key = 0; key < 3 * size; ++key) {
    if (key % 2 == 0 && key < 2 * size) expected.push_back(key / 2);
    if (key % 3 == 0) expected.push_back(-key / 3);
  }
  EXPECT_TRUE(same(values.to_host(), expected));
  EXPECT_TRUE(
      same(keys.to_host(), each_of(expected, [](auto i) { return static_cast<double>(i * (i < 0 ? -3 : 2)); })));
}

TEST(Merge, PutsNanLastAndKeepsTheSignsOfZeros) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const co::buffer a{std::vector{0.0F, 2.0F, nan}}, b{std::vector{-1.0F, -0.0F, 3.0F, -nan}};
  co::buffer<float> out(7);
  co::device::merge(a, b, out);
  const auto bits = [](float x) { return co::detail::from_bytes<std::uint32_t>(x); };
  EXPECT_EQ(each_of(out.to_host(), bits), each_of(std::vector{-1.0F, 0.0F, -0.0F, 2.0F, 3.0F, nan, -nan}, bits));
}

TEST(Merge, ComparesMixedTypesExactly) {
  constexpr std::int64_t big = std::int64_t{1} << 60;
  const co::buffer a{std::vector<std::int64_t>{-3, 1, big - 1, big, big + 1}};
  const co::buffer b{std::vector{-3.5F, 0.5F, 0x1p60F}};
  co::buffer<std::int64_t> out(8);
  co::device::merge(a, b, out);
  EXPECT_EQ(out.to_host(), (std::vector<std::int64_t>{-3, -3, 0, 1, big - 1, big, big, big + 1}));
}

// nvcc hides the result of a lambda with no trailing return type from the host.
std::vector<short> merge_lambdas() {
  co::buffer<short> out(5);
  co::device::merge(co::tabulated(3, [] __device__(long long i) { return static_cast<short>(4 - 2 * i); }),
                    co::tabulated(2, [] __device__(long long i) { return static_cast<short>(3 - 2 * i); }), out,
                    [] __device__(short a, short b) { return a > b; });
  return out.to_host();
}

TEST(Merge, TakesLambdas) { EXPECT_EQ(merge_lambdas(), (std::vector<short>{4, 3, 2, 1, 0})); }

TEST(Merge, LooksOnlyAtTheKeyBits) {
  const co::buffer a{std::vector<std::uint8_t>{0x1f, 0x21}}, b{std::vector<std::uint8_t>{0x10, 0x20}};
  co::buffer<std::uint8_t> out(4);
  co::device::merge(a, b, out, co::key_bits{4, 8});
  EXPECT_EQ(out.to_host(), (std::vector<std::uint8_t>{0x1f, 0x10, 0x21, 0x20}));
  co::device::merge(a, b, out, co::key_bits{0, 0});
  EXPECT_EQ(out.to_host(), (std::vector<std::uint8_t>{0x1f, 0x21, 0x10, 0x20}));
  EXPECT_EQ(refusal([&] { co::device::merge(a, b, out, co::key_bits{4, 9}); }),
            "cohort: merge: co::key_bits is not a range of the key's 8 bits");
}

TEST(Merge, RefusesBadArrays) {
  co::buffer<int> two(2), three(3), five(5);
  co::buffer<char> names(10);
  const auto part = [&](int first, int count) { return co::view{names.data() + first, count}; };
  EXPECT_EQ(refusal([&] { co::device::merge(two, two, five); }),
            "cohort: merge: out has 5 items, but a and b have 2 and 2");
  EXPECT_EQ(refusal([&] { co::device::merge(two, co::view{five.data() + 2, 3}, five); }),
            "cohort: merge: the output overlaps b");
  EXPECT_EQ(refusal([&] { co::device::merge_by_key(two, part(0, 2), three, part(2, 2), five, part(5, 5)); }),
            "cohort: merge_by_key: b_values has 2 items, but b has 3");
  EXPECT_EQ(refusal([&] { co::device::merge_by_key(two, part(0, 2), three, part(2, 3), five, part(5, 4)); }),
            "cohort: merge_by_key: values_out has 4 items, but keys_out has 5");
  EXPECT_EQ(refusal([&] { co::device::merge_by_key(two, part(0, 2), three, part(2, 3), five, part(4, 5)); }),
            "cohort: merge_by_key: the output overlaps b_values");
  const co::view over_keys{reinterpret_cast<char*>(five.data()), 5};
  EXPECT_EQ(refusal([&] { co::device::merge_by_key(two, part(0, 2), three, part(2, 3), five, over_keys); }),
            "cohort: merge_by_key: keys_out overlaps values_out");
}

}  // namespace
