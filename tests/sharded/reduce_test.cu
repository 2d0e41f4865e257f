// The reductions whose results every rank has a part of, and the histogram.
#include <cmath>
#include <cstdint>

#include "recorder.hpp"
#include "shards.hpp"

namespace support {
namespace {

TEST_ON_RANKS(Reduce, KeepsTheOrderAndFoldsInitOnce) {
  for_each_split(ranks, 12000, [&](const split& shards, random& source) {
    const auto maps = random_values<affine>(source, shards.rows());
    auto out = stale<affine>(1);
    call(co::sharded::reduce, ranks, co::buffer{shards.own(maps)}, out, then{}, co::init{first_map});
    EXPECT_TRUE(has_bits(out, {fold_of(maps, 0, maps.size())}));
  });
}

TEST_ON_RANKS(Reduce, TakesStatistics) {
  for_each_split(ranks, 2000, [&](const split& shards, random& source) {
    const auto values = drawn<float>(source, shards.rows(), 10000, 10020);
    double sum = 0, squares = 0, powers = 0;
    for (const double value : values) sum += value, powers += std::exp(value - 10000);
    for (const double value : values) squares += std::pow(value - sum / static_cast<double>(values.size()), 2);

    const co::buffer own{shards.own(values)};
    auto spread = stale<float>(1), log_sum = stale<float>(1);
    call(co::sharded::reduce, ranks, own, spread, co::variance{0.5}, co::if_empty{-1});
    call(co::sharded::reduce, ranks, own, log_sum, co::logsumexp);
    if (values.empty()) {
      EXPECT_TRUE(has_bits(spread, {-1.0F}));
      EXPECT_TRUE(has_bits(log_sum, {-std::numeric_limits<float>::infinity()}));
    } else {
      EXPECT_NEAR(spread.to_host()[0], squares / (static_cast<double>(values.size()) - 0.5), 1e-3);
      EXPECT_NEAR(log_sum.to_host()[0], 10000 + std::log(powers), 5e-3);
    }
  });
}

// The first least or greatest of the rows that are present, or the first NaN.
long long best_row(const std::vector<float>& values, float sign, const std::vector<char>& flags, std::size_t columns,
                   std::size_t column) {
  long long best = -1;
  for (std::size_t row = 0; row < flags.size(); ++row) {
    const float value = values[row * columns + column];
    if (flags[row] == 0) continue;
    if (std::isnan(value)) return static_cast<long long>(row);
    if (best < 0 || sign * value > sign * values[best * columns + column]) best = static_cast<long long>(row);
  }
  return best;
}

TEST_ON_RANKS(Argmin, TakesTheFirstTieOrNan) {
  for_each_split(ranks, 3000, [&](const split& shards, random& source) {
    const auto values = tied_floats(source, shards.rows());
    auto out = stale<long long>(1);
    call(co::sharded::argmin, ranks, co::buffer{shards.own(values)}, out);
    EXPECT_TRUE(has_bits(out, {best_row(values, -1, std::vector<char>(values.size(), 1), 1, 0)}));
  });
}

TEST_ON_RANKS(Argmax, TakesColumnsAndFlags) {
  for_each_split(ranks, 300, [&](const split& shards, random& source) {
    constexpr std::size_t columns = 3;
    const auto values = tied_floats(source, shards.rows() * columns);
    const auto flags = drawn<char>(source, shards.rows(), 0, 1);
    std::vector<short> expected(columns);
    for (std::size_t i = 0; i < columns; ++i) expected[i] = static_cast<short>(best_row(values, 1, flags, columns, i));
    auto out = stale<short>(columns);
    const co::buffer own_flags{shards.own(flags)};
    call(co::sharded::argmax, ranks, co::buffer{shards.own(values, columns)}, out, co::columns{columns},
         co::where{own_flags});
    EXPECT_TRUE(has_bits(out, expected));
  });
}

TEST_ON_RANKS(SeveralRanks, RefuseIndicesThatHoldOnlyAShard) {
  if (ranks.size() == 1) GTEST_SKIP() << "there is one rank";
  const co::buffer values{std::vector<float>(20000)};
  const co::buffer flags{std::vector<char>(values.size())};
  auto out = stale<short>(1);
  EXPECT_EQ(
      refusal([&] { call(co::sharded::argmax, recorder{ranks, true}, values, out, co::columns{1}, co::where{flags}); }),
      "cohort: sharded::argmax: an index may be as large as " + std::to_string(20000 * ranks.size() - 1) +
          ", but the items of out hold at most 32767");
}

void check_scatter(const communicator& ranks, const split& shards, random& source, int groups) {
  const auto maps = random_values<affine>(source, shards.rows());
  const auto ids = drawn<int>(source, shards.rows(), -1, groups);
  std::vector<affine> expected(groups, first_map);
  for (std::size_t i = 0; i < maps.size(); ++i) {
    if (ids[i] >= 0 && ids[i] < groups) expected[ids[i]] = compose{}(expected[ids[i]], maps[i]);
  }
  auto out = stale<affine>(groups);
  call(co::sharded::scatter_reduce, ranks, co::buffer{shards.own(maps)}, co::buffer{shards.own(ids)}, out, then{},
       co::init{first_map});
  EXPECT_TRUE(has_bits(out, expected));
}

TEST_ON_RANKS(ScatterReduce, KeepsTheOrderAndFoldsInitOnce) {
  for_each_split(ranks, 2000, [&](const split& shards, random& source) {
    check_scatter(ranks, shards, source, static_cast<int>(between(source, 0, 6)));
  });
}

TEST_ON_RANKS(ScatterReduce, JoinsALargeResultInSlices) {
  constexpr std::size_t groups = 7919;
  random source{1};
  const recorder counted{ranks};
  check_scatter(counted, split_of(ranks, [](int rank) { return rank % 3 == 1 ? 0 : 3000; }), source, groups);
  if (ranks.size() <= 2) return;
  // No rank gets all partials of another.
  EXPECT_EQ(counted.seen.gathered_bytes, 0U);
  EXPECT_LT(counted.seen.sent_bytes, groups * (sizeof(affine) + 4));
  EXPECT_EQ(counted.seen.reduced_bytes, groups * sizeof(affine));
}

TEST_ON_RANKS(Histogram, CountsAllSamples) {
  for_each_split(ranks, 3000, [&](const split& shards, random& source) {
    const auto bins = static_cast<int>(between(source, 1, 50));
    const auto samples = drawn<int>(source, shards.rows(), -2, bins + 1);
    std::vector<long long> expected(bins);
    for (const int sample : samples) {
      if (sample >= 0 && sample < bins) ++expected[sample];
    }
    auto counts = stale<long long>(bins);
    call(co::sharded::histogram, ranks, co::buffer{shards.own(samples)}, counts);
    EXPECT_TRUE(has_bits(counts, expected));
  });
}

TEST_ON_RANKS(Histogram, SumsWeights) {
  for_each_split(ranks, 1000, [&](const split& shards, random& source) {
    const auto samples = drawn<int>(source, shards.rows(), -3, 22);
    const auto weights = random_values<float>(source, shards.rows());
    std::vector<float> expected(5);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (samples[i] >= 0 && samples[i] <= 20) expected[std::min(samples[i] / 4, 4)] += weights[i];
    }
    auto sums = stale<float>(5);
    const co::buffer own_weights{shards.own(weights)};
    call(co::sharded::histogram, ranks, co::buffer{shards.own(samples)}, sums, co::even{0, 20},
         co::weights{own_weights});
    EXPECT_EQ(sums.to_host(), expected);
  });
}

}  // namespace
}  // namespace support
