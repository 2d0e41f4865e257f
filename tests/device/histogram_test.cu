#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "device/support.hpp"
#include "support/even_edges.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)
__extension__ using wide = __int128;

template <class Count = unsigned, class T, class... Options>
std::vector<Count> run(const std::vector<T>& samples, std::size_t bins, Options... options) {
  co::buffer<Count> counts(bins);
  co::device::histogram(co::buffer{samples}, counts, options...);
  return counts.to_host();
}

// bin_of gives a negative number for a sample that does not count.
template <class Count = unsigned, class T, class BinOf>
std::vector<Count> count_serially(const std::vector<T>& samples, std::size_t bins, BinOf bin_of) {
  std::vector<Count> counts(bins);
  for (const T sample : samples) {
    if (const std::int64_t bin = bin_of(sample); bin >= 0 && bin < static_cast<std::int64_t>(bins)) ++counts[bin];
  }
  return counts;
}

template <class T>
auto between_edges(const std::vector<T>& edges) {
  return [&edges](T x) -> std::int64_t {
    if (!(x >= edges.front() && x <= edges.back())) return -1;
    return std::upper_bound(edges.begin(), edges.end() - 1, x) - edges.begin() - 1;
  };
}

TEST(Histogram, CountsBinIndicesWithEveryKindOfCounters) {
  support::random source(1);
  for (const int bins : {1, 5, 256, 257, 5000, 16384, 58111, 58112, 150000, 300000, 1 << 24}) {
    const auto size = between(source, 30000, 70000);
    const auto skipped = between(source, 0, 3);
    std::vector<int> samples(size + skipped);
    for (int& x : samples) x = static_cast<int>(source() % 3 == 0 ? bins - 1 : between(source, -3, bins + 3));
    const co::buffer memory{samples};
    samples.erase(samples.begin(), samples.begin() + skipped);
    co::buffer<unsigned> counts(bins);
    co::device::histogram(co::view{memory.data() + skipped, size}, counts);
    ASSERT_TRUE(same(counts.to_host(), count_serially(samples, bins, [](int x) { return x; }))) << bins << " bins";
  }
}

TEST(Histogram, CountsBytesInWideCounts) {
  for (int seed = 0; seed < seeds(12); ++seed) {
    support::random source(seed);
    const auto samples = random_values<std::int8_t>(source, seed == 0 ? 0 : random_size(source, 17));
    ASSERT_TRUE(same(run<long long>(samples, 300), count_serially<long long>(samples, 300, [](int x) { return x; })));
  }
}

TEST(Histogram, DoesNotWrapWideIndices) {
  EXPECT_EQ(run(std::vector<long long>{1, (1LL << 32) + 1, -(1LL << 32)}, 2), (std::vector{0U, 1U}));
}

template <class T, class Low, class High>
void divides_integers_exactly(support::random& source, Low low, High high, int bins) {
  const wide width = wide{high} - low;
  auto samples = random_values<T>(source, 1000);
  for (int i = 0; i < 1000; ++i) {
    const wide edge = low + width * (i < 2 ? i * bins : between(source, 0, bins)) / bins;
    for (const int step : {-1, 0, 1}) samples.push_back(static_cast<T>(edge + step));
  }
  const auto bin_of = [&](T x) {
    return x < wide{low} || x > wide{high} ? -1 : std::min(static_cast<int>((x - wide{low}) * bins / width), bins - 1);
  };
  ASSERT_TRUE(same(run(samples, bins, co::even{low, high}), count_serially(samples, bins, bin_of)))
      << low << " to " << high << " in " << bins << " bins";
}

TEST(Histogram, DividesIntegersExactly) {
  if (watches_for_races) GTEST_SKIP() << "arithmetic has no races to find";
  support::random source(1);
  using limits = std::numeric_limits<std::int64_t>;
  divides_integers_exactly<int>(source, INT32_MIN, INT32_MAX, 1000);
  divides_integers_exactly<int>(source, INT32_MIN, 1LL << 31, 1000);
  divides_integers_exactly<std::int64_t>(source, limits::min(), limits::max(), 1000);
  divides_integers_exactly<std::uint64_t>(source, 0, UINT64_MAX, 999);
  divides_integers_exactly<std::uint64_t>(source, -5, 1ULL << 63, 7);
  divides_integers_exactly<std::int64_t>(source, 1ULL << 62, UINT64_MAX, 7);
  for (int round = 0; round < 12; ++round) {
    const auto low = between(source, -1, 1) * random_size(source, 61);
    divides_integers_exactly<std::int64_t>(source, low, low + 1 + random_size(source, 61),
                                           static_cast<int>(random_size(source, 12) + 1));
  }
}

template <class T>
void follows_numpy(support::random& source, double low, double high, int bins) {
  const auto edges = support::even_edges<T>(low, high, bins);
  constexpr T infinity = std::numeric_limits<T>::infinity();
  std::vector<T> samples{std::numeric_limits<T>::quiet_NaN(), infinity, -infinity};
  for (int i = 0; i < 1000; ++i) {
    const T edge = edges[i < 2 ? i * bins : between(source, 0, bins)];
    samples.insert(samples.end(), {edge, std::nextafter(edge, infinity), std::nextafter(edge, -infinity),
                                   static_cast<T>(std::uniform_real_distribution<>{low, high}(source))});
  }
  ASSERT_TRUE(same(run(samples, bins, co::even{low, high}), count_serially(samples, bins, between_edges(edges))))
      << low << " to " << high << " in " << bins << " bins";
}

TEST(Histogram, PutsFloatsOnTheSameSideOfAnEdgeAsNumPy) {
  if (watches_for_races) GTEST_SKIP() << "arithmetic has no races to find";
  support::random source(1);
  follows_numpy<float>(source, 0, 1, 1000);
  follows_numpy<float>(source, -3e38, 3e38, 10);
  follows_numpy<float>(source, 0, 1e-42, 10);
  follows_numpy<float>(source, 1e6, 1e6 + 1, 100);
  follows_numpy<float>(source, 0, 1, 1 << 20);
  follows_numpy<double>(source, -1e307, 1e307, 33);
  follows_numpy<double>(source, 0, 1e-320, 33);
  for (int round = 0; round < 8; ++round) {
    const double low =
        std::ldexp(static_cast<double>(between(source, -999, 999)), static_cast<int>(between(source, -12, 4)));
    const double high = low + static_cast<double>(between(source, 1, 9999)) / 77;
    follows_numpy<float>(source, low, high, static_cast<int>(random_size(source, 13) + 1));
    follows_numpy<double>(source, low, high, static_cast<int>(random_size(source, 13) + 1));
  }
}

TEST(Histogram, KeepsBinsThatAreNarrowerThanTheSpacingOfItsSamples) {
  using counts = std::vector<unsigned>;
  EXPECT_EQ(run(std::vector{0.0F, 0.0F, 1.0F}, 2, co::even{1e-60, 2e-60}), (counts{0, 0}));
  EXPECT_EQ(run(std::vector{0.0F, 0.0F, 1.0F}, 4, co::even{-1e-60, 3e-60}), (counts{0, 2, 0, 0}));
  EXPECT_EQ(run(std::vector{1.0F}, 2, co::even{1 + 1e-12, 1 + 2e-12}), (counts{0, 0}));
  EXPECT_EQ(run(std::vector{1.0F}, 2, co::even{1 - 2e-12, 1 - 1e-12}), (counts{0, 0}));
  EXPECT_EQ(run(std::vector{0x1p24F, 0x1p24F + 2, 0x1p24F + 4}, 8, co::even{0x1p24, 0x1p24 + 4}),
            (counts{1, 0, 0, 0, 1, 0, 0, 1}));
}

TEST(Histogram, MixesIntegersAndFloats) {
  EXPECT_EQ(run(std::vector{0, 1, 2, 3}, 2, co::even{0.5, 3.0}), (std::vector{1U, 2U}));
  EXPECT_EQ(run(std::vector{-0.5F, 1.5F, 2.0F, 4.0F}, 2, co::even{0, 4}), (std::vector{1U, 2U}));
  const co::buffer edges{std::vector{-1, 2, 5}};
  EXPECT_EQ(run(std::vector{0U, 2U, 5U, ~0U}, 2, co::edges{edges}), (std::vector{1U, 2U}));
}

TEST(Histogram, TakesEdges) {
  for (int seed = 0; seed < seeds(10); ++seed) {
    support::random source(seed);
    auto edges = random_values<float>(source, random_size(source, 5) + 2);
    std::ranges::sort(edges);
    auto samples = random_values<float>(source, random_size(source, 15));
    samples.insert(samples.end(), {NAN, 0.5F, INFINITY});
    const co::buffer memory{edges};
    const auto bins = edges.size() - 1;
    ASSERT_TRUE(
        same(run(samples, bins, co::edges{memory}, co::checked), count_serially(samples, bins, between_edges(edges))));
  }
}

// Enough samples that each block fills its tables.
constexpr int many = on_simulator ? 1'100'000 : watches_for_races ? 8'000'000 : 40'000'000;
constexpr bool under_tsan = watches_for_races && on_simulator;
constexpr const char* too_many = "ThreadSanitizer takes minutes for so many atomics";

TEST(Histogram, GuidesTheSearchOfEdgesThatAreEvenCrowdedOrInfinite) {
  if (under_tsan) GTEST_SKIP() << too_many;
  for (int seed = 0; seed < seeds(16); ++seed) {
    support::random source(seed);
    const auto draw = [&] {
      const double x = std::uniform_real_distribution<>{}(source);
      const double spreads[] = {x - 0.5, std::exp(60 * x - 30), std::round(40 * x), 1e38 * (6 * x - 3)};
      return static_cast<float>(spreads[seed % 4]);
    };
    std::vector<float> edges(seed < 12 ? random_size(source, 13) + 5 : 70'000);
    std::ranges::generate(edges, draw);
    if (seed % 3 == 0) edges[0] = edges[1] = -INFINITY, edges[2] = INFINITY;
    std::ranges::sort(edges);
    std::vector<float> samples(many / 4);
    std::ranges::generate(samples, [&] { return source() % 4 == 0 ? edges[source() % edges.size()] : draw(); });
    samples.insert(samples.end(), {NAN, -0.0F, INFINITY, -INFINITY});
    const co::buffer memory{edges};
    const auto bins = edges.size() - 1;
    ASSERT_TRUE(same(run(samples, bins, co::edges{memory}), count_serially(samples, bins, between_edges(edges))))
        << "seed " << seed;
  }
}

TEST(Histogram, StaysInsideItsArraysWithUnsortedEdges) {
  support::random source(1);
  const co::buffer edges{random_values<int>(source, 301)};
  const co::buffer samples{random_values<int>(source, 100'000)};
  EXPECT_TRUE(stays_inside(300, [&](auto counts) { co::device::histogram(samples, counts, co::edges{edges}); }));
}

template <class T>
void counts_narrow_samples() {
  support::random source(1);
  const auto samples = random_values<T>(source, many);
  const auto even_bin = [](int x) { return x < -100 || x > 120 ? -1 : std::min((x + 100) * 33 / 220, 32); };
  EXPECT_TRUE(same(run(samples, 33, co::even{-100, 120}), count_serially(samples, 33, even_bin)));
  const std::vector edges{-20000, -7, 0, 0, 1, 90, 30000};
  const co::buffer memory{edges};
  EXPECT_TRUE(same(run(samples, 6, co::edges{memory}), count_serially(samples, 6, between_edges(edges))));
}

TEST(Histogram, FindsTheBinOfEachValueOfANarrowTypeOnce) {
  if (under_tsan) GTEST_SKIP() << too_many;
  counts_narrow_samples<std::int8_t>();
  counts_narrow_samples<std::int16_t>();
}

TEST(Histogram, CountsManyBinsBySlicesOrElseWithoutWorkspace) {
  if (under_tsan) GTEST_SKIP() << too_many;
  support::random source(1);
  for (const int bins : {300'000, (1 << 20) + 1, 1 << 24}) {
    std::vector<int> samples(many / 4 * 3 + 1);
    const auto common = between(source, 0, bins - 1);
    for (int& x : samples) x = static_cast<int>(source() % 3 == 0 ? common : between(source, -3, bins + 3));
    const co::buffer memory{samples};
    const int skipped = bins % 2;
    const co::view in{memory.data() + skipped, samples.size() - skipped};
    samples.erase(samples.begin(), samples.begin() + skipped);
    const auto expected = count_serially<long long>(samples, bins, [](int x) { return x; });
    co::buffer<long long> counts(bins);
    ASSERT_GT(co::device::required_workspace(co::device::histogram, in, counts), samples.size());
    co::device::histogram(in, counts);
    ASSERT_TRUE(same(counts.to_host(), expected)) << bins << " bins";
    co::device::histogram(in, counts, co::workspace{nullptr, 0});
    ASSERT_TRUE(same(counts.to_host(), expected)) << bins << " bins";
  }
}

void count_remainders() {
  co::buffer<unsigned> counts(4);
  co::device::histogram(co::tabulated(100001, [] __device__(long long i) { return i % 4; }), counts);
  EXPECT_EQ(counts.to_host(), (std::vector{25001U, 25000U, 25000U, 25000U}));
}

TEST(Histogram, TakesTabulatedSamples) { count_remainders(); }

TEST(Histogram, RefusesBadBinsAndLeavesTheCountsAlone) {
  const co::buffer samples{std::vector{1.0F}};
  co::buffer counts{std::vector{7U, 7U}};
  const auto with = [&](auto... options) {
    return refusal([&] { co::device::histogram(samples, counts, options...); });
  };
  const auto with_edges = [&](const std::vector<float>& edges) {
    const co::buffer memory{edges};
    return with(co::edges{memory}, co::checked);
  };
  EXPECT_EQ(with(co::even{3, 3}), "cohort: histogram: co::even has an empty range: low is 3 and high is 3");
  EXPECT_EQ(with(co::even{2.0, 1.0}), "cohort: histogram: co::even has an empty range: low is not less than high");
  EXPECT_EQ(with(co::even{0.0, std::nan("")}),
            "cohort: histogram: co::even needs a finite range, with a width that a double holds");
  EXPECT_EQ(with_edges({0, 1}), "cohort: histogram: edges has 2 items, but 2 bins take 3");
  EXPECT_EQ(with_edges({0, 2, 1}), "cohort: histogram: edges[2] is unsorted: it is less than the edge before it");
  EXPECT_EQ(with_edges({0, NAN, 1}), "cohort: histogram: edges[1] is NaN");

  const co::buffer indices{std::vector{1}};
  const auto with_sizes = [&](long long items, int bins) {
    return refusal([&] { co::device::histogram(co::view{indices.data(), items}, co::view{counts.data(), bins}); });
  };
  EXPECT_EQ(with_sizes(1, 0), "cohort: histogram: the number of bins is 0, but must be at least 1");
  EXPECT_EQ(with_sizes(1, (1 << 24) + 1),
            "cohort: histogram: the number of bins is 16777217, but may be at most 16777216");
  EXPECT_EQ(counts.to_host(), (std::vector{7U, 7U}));
}

}  // namespace
