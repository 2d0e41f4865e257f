#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <vector>

#include "device/selecting.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

TEST(Runs, AreFoundCountedFoldedAndScanned) {
  // [runs]
  co::buffer<int> keys{std::vector{7, 7, 2, 7, 7, 7}};
  co::buffer<float> values{std::vector{1.F, 2.F, 3.F, 4.F, 5.F, 6.F}};
  co::buffer<int> firsts(3), lengths(3), count(1);
  co::buffer<float> sums(3), running(6);
  co::device::unique(keys, firsts, count);                                          // 7, 2, 7
  co::device::run_length_encode(keys, firsts, lengths, count);                      // 2, 1, 3
  co::device::reduce_by_key(keys, values, firsts, sums, count, co::plus);           // 3, 3, 15
  co::device::segmented_inclusive_scan(values, co::runs{keys}, running, co::plus);  // 1, 3, 3, 4, 9, 15
  // [runs]
  EXPECT_EQ(firsts.to_host(), (std::vector{7, 2, 7}));
  EXPECT_EQ(lengths.to_host(), (std::vector{2, 1, 3}));
  EXPECT_EQ(sums.to_host(), (std::vector{3.F, 3.F, 15.F}));
  EXPECT_EQ(running.to_host(), (std::vector{1.F, 3.F, 3.F, 4.F, 9.F, 15.F}));
  EXPECT_EQ(count.to_host()[0], 3);
}

constexpr int most_bits = is_slow ? 15 : 21;
constexpr int rounds = seeds(is_slow ? 14 : 40);

struct same_bytes {
  template <class T>
  __host__ __device__ bool operator()(const T& a, const T& b) {
    bool is_same = true;
    for (std::size_t i = 0; i < sizeof(T); ++i)
      is_same = is_same && reinterpret_cast<const char*>(&a)[i] == reinterpret_cast<const char*>(&b)[i];
    return is_same;
  }
};

template <class Key>
struct keyed {
  std::vector<Key> keys, firsts;
  std::vector<int> offsets{0}, lengths;

  keyed(support::random& source, std::int64_t size) {
    const auto cuts = random_offsets(source, 0, size);
    for (std::size_t s = 0; s + 1 < cuts.size(); ++s) keys.resize(cuts[s + 1], random_value<Key>(source));
    for (int i = 0; i < size; ++i) {
      if (i + 1 < size && keys[i] == keys[i + 1]) continue;
      firsts.push_back(keys[offsets.back()]);
      lengths.push_back(i + 1 - offsets.back());
      offsets.push_back(i + 1);
    }
  }
};

template <class Key, class... Options>
void finds_runs(Options... options) {
  for (int seed = 0; seed < rounds; ++seed) {
    support::random source(seed);
    const keyed<Key> runs{source, random_size(source, most_bits - (sizeof(Key) > 64 ? 4 : 0))};
    stress::placed keys{source, runs.keys};
    sized_output only{source, runs.firsts}, firsts{source, runs.firsts};
    sized_output lengths{source, runs.lengths};
    co::buffer<int> counts(2);
    co::device::unique(keys.view(), only.view(), co::view{counts.data(), 1}, options...);
    co::device::run_length_encode(keys.view(), firsts.view(), lengths.view(), co::view{counts.data() + 1, 1},
                                  options...);
    ASSERT_TRUE(only.is_right()) << "seed " << seed;
    ASSERT_TRUE(firsts.is_right()) << "seed " << seed;
    ASSERT_TRUE(lengths.is_right()) << "seed " << seed;
    ASSERT_EQ(counts.to_host(), std::vector(2, static_cast<int>(runs.firsts.size()))) << "seed " << seed;
  }
}

TEST(Runs, FollowALoop) {
  finds_runs<int>();
  finds_runs<std::uint8_t>();
  finds_runs<double>(co::tune{tiny_select_tiles{}});
  finds_runs<three_bytes>(same_bytes{}, co::tune{tiny_select_tiles{}});
  finds_runs<record<std::uint32_t, 32>>(same_bytes{});
}

template <class Key, class T, class Out, bool HasColumns, class Op, class... Options>
void folds_runs(Op op, Options... options) {
  for (int seed = 0; seed < rounds; ++seed) {
    support::random source(seed);
    const std::int64_t columns = HasColumns ? 1 + random_size(source, 6) : 1;
    const keyed<Key> runs{source, random_size(source, most_bits) / columns};
    const auto values = random_values<T>(source, runs.keys.size() * columns);
    std::vector<Out> expected;
    for (std::int64_t i = 0; i < std::ssize(runs.firsts) * columns; ++i) {
      const auto at = [&](std::int64_t row) { return static_cast<Out>(values[row * columns + i % columns]); };
      expected.push_back(at(runs.offsets[i / columns]));
      for (int row = runs.offsets[i / columns] + 1; row < runs.offsets[i / columns + 1]; ++row)
        expected.back() = op(expected.back(), at(row));
    }
    stress::placed keys{source, runs.keys};
    stress::placed in{source, values};
    sized_output firsts{source, runs.firsts};
    sized_output out{source, expected, columns};
    co::buffer<long long> count(1);
    co::device::reduce_by_key(keys.view(), in.view(), firsts.view(), out.view(), count, op,
                              co::detail::option_if<HasColumns>(co::columns{columns}), options...);
    ASSERT_TRUE(firsts.is_right()) << "seed " << seed;
    ASSERT_TRUE(out.is_right()) << "seed " << seed;
    ASSERT_EQ(count.to_host()[0], std::ssize(runs.firsts)) << "seed " << seed;
  }
}

TEST(ReduceByKey, KeepsOperandsInOrder) {
  folds_runs<int, affine, affine, false>(compose{});
  folds_runs<short, affine, affine, false>(compose{}, co::tune{tiny_select_tiles{}});
  folds_runs<three_bytes, twenty_four_bytes, twenty_four_bytes, false>(compose_records{}, same_bytes{});
  folds_runs<long long, over_aligned, over_aligned, false>(compose_records{});
}

TEST(ReduceByKey, ComputesInTheWiderType) {
  folds_runs<unsigned, float, float, false>(co::plus);
  folds_runs<std::uint8_t, std::int8_t, long long, false>(co::plus);
}

TEST(ReduceByKey, TakesRowsAndReproducibleSums) {
  folds_runs<int, affine, affine, true>(compose{}, co::tune{tiny_select_tiles{}});
  folds_runs<int, std::int8_t, long long, true>(co::plus);
  folds_runs<int, float, float, false>(co::plus, co::reproducible);
}

void with_lambdas() {
  const co::buffer keys{std::vector{10, 11, 25}};
  co::buffer<int> firsts(2), count(1);
  co::buffer<double> out(2);
  const auto halves = co::transformed(keys, [] __device__(int key) { return 0.5 * key; });
  co::device::reduce_by_key(
      keys, halves, firsts, out, count, co::plus, [] __device__(int a, int b) { return a / 10 == b / 10; },
      co::init{100});
  EXPECT_EQ(firsts.to_host(), (std::vector{10, 25}));
  EXPECT_EQ(out.to_host(), (std::vector{110.5, 112.5}));
}

TEST(ReduceByKey, FoldsInitIntoEachRunAndTakesLambdas) { with_lambdas(); }

TEST(ReduceByKey, GivesTheSameBitsOnEveryRun) {
  support::random source(1);
  const keyed<int> runs{source, 1 << (most_bits + 1)};
  std::vector<float> numbers(runs.keys.size());
  for (float& x : numbers)
    x = std::ldexp(static_cast<float>(between(source, -999, 999)), static_cast<int>(between(source, -20, 20)));
  const co::buffer keys{runs.keys};
  const co::buffer values{numbers};
  const auto sums = [&] {
    co::buffer<int> firsts(0), count(1);
    co::buffer<float> out(runs.firsts.size());
    co::device::reduce_by_key(keys, values, firsts, out, count, co::plus, co::tune{tiny_select_tiles{}});
    return out.to_host();
  };
  const auto first = sums();
  for (int round = 0; round < (is_slow ? 1 : 20); ++round) ASSERT_TRUE(same(sums(), first));
}

struct tiny_scan_tiles {
  constexpr co::scan_policy operator()(co::problem /*p*/) const { return {64, 3, 64}; }
};

template <class Key, bool Exclusive, bool Reverse, bool HasColumns, class... Options>
void scans_runs(Options... options) {
  for (int seed = 0; seed < rounds; ++seed) {
    support::random source(seed);
    const std::int64_t columns = HasColumns ? between(source, 1, 5) : 1;
    const keyed<Key> runs{source, random_size(source, most_bits) / columns};
    const auto values = random_values<affine>(source, runs.keys.size() * columns);
    const affine start{3, 5};
    auto expected = values;
    for (std::int64_t i = 0; i < std::ssize(runs.firsts) * columns; ++i) {
      affine running = start;
      for (int step = 0; step < runs.lengths[i / columns]; ++step) {
        const int row = Reverse ? runs.offsets[i / columns + 1] - 1 - step : runs.offsets[i / columns] + step;
        const affine next = compose{}(running, values[row * columns + i % columns]);
        expected[row * columns + i % columns] = Exclusive ? running : next;
        running = next;
      }
    }
    stress::placed keys{source, runs.keys};
    stress::placed both{source, values};
    const auto scan = [&](auto call) {
      call(both.view(), co::runs{keys.view(), same_bytes{}}, both.view(), compose{}, co::init{start},
           co::detail::option_if<Reverse>(co::reverse), co::detail::option_if<HasColumns>(co::columns{columns}),
           options...);
    };
    if constexpr (Exclusive) {
      scan(co::device::segmented_exclusive_scan);
    } else {
      scan(co::device::segmented_inclusive_scan);
    }
    ASSERT_TRUE(same(both.to_host(), expected)) << "seed " << seed;
  }
}

TEST(Runs, AreSegmentsOfScans) {
  scans_runs<int, false, false, false>();
  scans_runs<std::uint8_t, true, true, false>();
  scans_runs<three_bytes, false, true, true>(co::tune{tiny_scan_tiles{}});
  scans_runs<long long, true, false, false>(co::tune{tiny_scan_tiles{}});
}

// Keys are 1, 2, 3 and so on. It notes operands that are not neighbours in that order.
struct checks_neighbours {
  int size;
  int* wrong;

  __device__ bool operator()(long long earlier, long long later) const {
    if (earlier < 1 || later != earlier + 1 || later > size) *wrong = 1;
    return later % 5 != 0;
  }
};

// Values are 1.
struct checks_counts {
  int* wrong;

  __device__ int operator()(int a, int b) const {
    if (a < 1 || b < 1 || a > 5 || b > 5 - a) *wrong = 1;
    return a + b;
  }
};

struct from_one {
  __device__ long long operator()(long long i) const { return i + 1; }
};

TEST(Runs, ShowFunctionsOnlyRealItems) {
  for (const int size : {1, 3, 191, 192, 193, 20'000}) {
    co::buffer wrong{std::vector{0}};
    co::buffer<int> firsts(size), out(size), count(1);
    const co::buffer ones{std::vector(size, 1)};
    const auto keys = co::tabulated(size, from_one{});
    const checks_neighbours equal{size, wrong.data()};
    const checks_counts add{wrong.data()};
    co::device::reduce_by_key(keys, ones, firsts, out, count, add, equal, co::tune{tiny_select_tiles{}});
    EXPECT_EQ(count.to_host()[0], size / 5 + 1);
    co::device::segmented_inclusive_scan(ones, co::runs{keys, equal}, out, add, co::reverse);
    EXPECT_EQ(out.to_host()[0], std::min(size, 4));
    EXPECT_EQ(wrong.to_host()[0], 0) << size;
  }
}

TEST(Runs, HaveTheirFirstKeyAndNoNanEqualsAnother) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  constexpr int copies = 5000;
  std::vector<float> numbers;
  for (int i = 0; i < copies; ++i) numbers.insert(numbers.end(), {-0.F, 0.F, 1.F, nan, nan});
  const co::buffer keys{numbers};
  co::buffer<float> firsts(4 * copies);
  co::buffer<int> lengths(4 * copies), count(1);
  co::device::run_length_encode(keys, firsts, lengths, count);
  ASSERT_EQ(count.to_host()[0], 4 * copies);
  const auto found = firsts.to_host();
  const auto sizes = lengths.to_host();
  for (int i = 0; i < 4 * copies; i += 4) {
    ASSERT_TRUE(std::signbit(found[i]) && found[i + 1] == 1 && std::isnan(found[i + 2]) && std::isnan(found[i + 3]));
    ASSERT_EQ(std::vector(&sizes[i], &sizes[i] + 4), (std::vector{2, 1, 1, 1}));
  }
}

TEST(Runs, RefuseBadArrays) {
  co::buffer<int> four(4), three(3), out(4), count(1), many(200);
  co::buffer<std::int8_t> narrow(200);
  EXPECT_EQ(refusal([&] { co::device::unique(four, four, count); }), "cohort: unique: out overlaps keys");
  EXPECT_EQ(refusal([&] { co::device::run_length_encode(four, out, out, count); }),
            "cohort: run_length_encode: lengths overlaps keys_out");
  EXPECT_EQ(refusal([&] { co::device::run_length_encode(many, out, narrow, count); }),
            "cohort: run_length_encode: lengths may have to hold 200, but its items hold at most 127");
  EXPECT_EQ(refusal([&] { co::device::reduce_by_key(four, three, many, out, count, co::plus); }),
            "cohort: reduce_by_key: values has 3 items, but keys has 4");
  EXPECT_EQ(refusal([&] { co::device::segmented_inclusive_scan(four, co::runs{three}, out, co::plus); }),
            "cohort: segmented_inclusive_scan: keys has 3 items, but there are 4 values or rows");
  EXPECT_EQ(refusal([&] { co::device::segmented_inclusive_scan(four, co::runs{out}, out, co::plus); }),
            "cohort: segmented_inclusive_scan: the output overlaps keys");
}

}  // namespace
