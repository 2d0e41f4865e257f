// Reductions with co::indices, co::weights, co::where and co::if_empty, and the statistics.
#include <cuda_bf16.h>
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <vector>

#include "device/gathering.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

constexpr unsigned every_option = by_indices | by_weights | by_flags | in_columns;
constexpr float infinity = std::numeric_limits<float>::infinity();

TEST(Gather, SumsRows) {
  reduces<form::offsets, by_indices | in_columns, float, float>(co::plus, serial_sum<float>());
  reduces<form::offsets, by_weights | in_columns, __nv_bfloat16, float>(co::plus, serial_sum<float>(),
                                                                        co::tune{tiny_segmented_tiles{}});
  reduces<form::grouped, every_option, signed char, int>(co::plus, serial_sum(7), co::if_empty{7});
  reduces<form::bounds, every_option, float, float>(co::plus, serial_sum(0.5F), co::if_empty{0.5}, co::reproducible);
}

TEST(Gather, SumsItems) {
  reduces<form::offsets, by_indices | by_weights, float, float>(co::plus, serial_sum(3.0F), co::if_empty{3},
                                                                co::reproducible);
  reduces<form::whole, by_flags | by_weights, short, long long>(co::plus, serial_sum<long long>());
}

TEST(Gather, KeepsTheOrderOfOperands) {
  const affine none{5, 6};
  reduces<form::fixed, by_indices | by_flags | in_columns, affine, affine>(compose{}, serial_fold(compose{}, none),
                                                                           co::if_empty{none});
  reduces<form::grouped, by_flags, affine, affine>(compose{}, serial_fold(compose{}, none), co::if_empty{none});
  const three_bytes odd{9};
  reduces<form::whole, by_indices | in_columns, three_bytes, three_bytes>(
      compose_records{}, serial_fold(compose_records{}, odd), co::if_empty{odd}, co::tune{tiny_segmented_tiles{}});
}

template <form Form, unsigned Uses>
void finds_rows() {
  for (int seed = 0; seed < seeds(12); ++seed) {
    support::random source(seed);
    random_sequence<float, Uses> sequence{source, 15};
    const random_segments<Form> segments{source, sequence.rows};
    const auto expected = sequence.results(segments, [](const auto& terms) {
      return terms.empty() ? -1 : std::ranges::max_element(terms, {}, [](const auto& term) { return term.value; })->row;
    });
    co::buffer<int> out(expected.size());
    call_with(co::device::segmented_argmax, sequence.options(), sequence.placed.view(), segments.argument(), out);
    ASSERT_TRUE(same(out.to_host(), expected)) << "seed " << seed;
  }
}

TEST(Gather, ArgmaxNamesRowsOfTheSequence) {
  finds_rows<form::grouped, by_indices | by_flags | in_columns>();
  finds_rows<form::bounds, by_indices | by_flags>();
}

TEST(Statistics, MatchTheirFormulas) {
  reduces<form::offsets, every_option, float, float>(co::mean, serial_mean);
  reduces<form::whole, plainly, short, double>(co::mean, serial_mean, co::reproducible);
  reduces<form::offsets, in_columns, float, float>(co::variance{1}, serial_variance(1));
  reduces<form::whole, by_flags, double, double>(
      co::standard_deviation{}, [](const auto& terms) { return std::sqrt(serial_variance(0)(terms)); });
  reduces<form::grouped, in_columns, float, float>(co::logsumexp, serial_logsumexp);
}

float reduced(const std::vector<float>& values, auto op) {
  co::buffer<float> out(1);
  co::device::reduce(co::buffer{values}, out, op);
  return out.to_host()[0];
}

// The items, again and again over many tiles.
std::vector<float> repeated(const std::vector<float>& items) {
  std::vector<float> all;
  while (all.size() < 100'000) all.insert(all.end(), items.begin(), items.end());
  return all;
}

TEST(Statistics, VarianceLosesNothingFarFromZero) {
  const std::vector<float> far{1e6F + 1, 1e6F + 2, 1e6F + 3};
  EXPECT_NEAR(reduced(far, co::variance{}), 2.0 / 3, 1e-6);
  EXPECT_NEAR(reduced(repeated(far), co::variance{}), 2.0 / 3, 1e-6);
  EXPECT_EQ(reduced(repeated({0.1F}), co::variance{}), 0);

  auto with_outlier = repeated({1, -1});
  with_outlier.insert(with_outlier.begin(), 1e4F);
  const auto count = static_cast<double>(with_outlier.size());
  EXPECT_NEAR(reduced(with_outlier, co::variance{}) / ((1e8 + count - 1) / count - std::pow(1e4 / count, 2)), 1, 1e-5);

  EXPECT_TRUE(std::isnan(reduced({}, co::variance{-1})));
  EXPECT_TRUE(std::isnan(reduced({2}, co::variance{1})));
  EXPECT_TRUE(std::isnan(reduced({infinity}, co::variance{})));
  EXPECT_TRUE(std::isnan(reduced({1, infinity}, co::variance{})));
  EXPECT_TRUE(says(refusal([] { return co::variance{infinity}; }), "ddof"));
}

TEST(Statistics, LogsumexpTakesInfinitiesAndGiants) {
  EXPECT_EQ(reduced({-infinity, -infinity}, co::logsumexp), -infinity);
  EXPECT_EQ(reduced(repeated({-infinity}), co::logsumexp), -infinity);
  EXPECT_EQ(reduced({}, co::logsumexp), -infinity);
  EXPECT_EQ(reduced({infinity, 1, infinity}, co::logsumexp), infinity);
  EXPECT_NEAR(reduced({1000, -infinity, 1000}, co::logsumexp), 1000 + std::log(2), 1e-4);
  EXPECT_TRUE(std::isnan(reduced({1, std::nanf(""), 2}, co::logsumexp)));
}

TEST(Gather, IgnoresIndicesPastTheLastOffset) {
  const co::buffer<float> values{{2, 4, 50}};
  const co::buffer<int> offsets{{0, 2}}, picks{{0, 1, 2, -1}};
  co::buffer<float> out(1);
  const auto result = [&](auto op) {
    co::device::segmented_reduce(values, offsets, out, op, co::indices{picks}, co::columns{1}, co::checked);
    return out.to_host()[0];
  };
  EXPECT_EQ(result(co::plus), 6);
  EXPECT_EQ(result(co::mean), 3);
  EXPECT_EQ(result(co::maximum), 4);
}

TEST(Gather, IfEmptyIsNotFoldedIn) {
  const co::buffer<float> values{{2, 4}};
  const co::buffer<int> offsets{{0, 0, 2}};
  co::buffer<float> out(2);
  co::device::segmented_reduce(values, offsets, out, co::plus, co::init{10}, co::if_empty{-1});
  EXPECT_TRUE(same(out.to_host(), {-1, 16}));
}

TEST(Gather, BadIndicesAndOffsetsStayInsideTheArrays) {
  for (int seed = 0; seed < seeds(12); ++seed) {
    support::random source(seed);
    const int columns = random_width(source);
    const int rows = 20'000 / columns;
    const co::buffer values{random_values<signed char>(source, static_cast<std::size_t>(rows) * columns)};
    const co::buffer weights{random_values<signed char>(source, rows)};
    const co::buffer flags{random_values<unsigned char>(source, rows)};
    const co::buffer wild{random_values<int>(source, rows)};
    auto offsets = random_offsets(source, 0, rows);
    if (!watches_for_races) corrupt(source, offsets, rows);
    const co::buffer starts{offsets};
    EXPECT_TRUE(stays_inside((offsets.size() - 1) * columns, [&](auto out) {
      co::device::segmented_reduce(values, co::grouped{wild, starts}, out, co::plus, co::indices{wild},
                                   co::weights{weights}, co::where{flags}, co::columns{columns}, co::if_empty{7});
    }));
  }
}

TEST(Gather, ArgminStaysInsideTheOrderWithBadOffsets) {
  if (watches_for_races) GTEST_SKIP() << "bad offsets may name a result twice";
  std::vector<int> rows(15'804);
  std::iota(rows.begin(), rows.end(), 0);
  const co::buffer order{rows};
  const co::buffer<int> offsets{
      {3031, 5495, 6632, 9531, 9953, 7318, 4312, 2202, 910, 12747, 8904, 5792, 5887, 2211, 7331, 3634, 9923}};
  EXPECT_TRUE(stays_inside(offsets.size() - 1, [&](auto out) {
    co::device::segmented_argmin(co::buffer{std::vector(rows.size(), 1.0F)}, co::grouped{order, offsets}, out);
  }));
}

TEST(Gather, NamesWhatIsWrongAndWritesNothing) {
  const co::buffer<signed char> values{{1, 2, 3, 4, 5, 6}}, three{{1, 1, 1}}, nine(9);
  const co::buffer<unsigned char> flags{{1, 1, 1}};
  const co::buffer<int> order{{0, 1, 2}}, offsets{{0, 3}}, large{{0, 3, 1}}, negative{{0, 1, -1}};
  co::buffer<int> out{{77, 77}};
  const auto cause = [&](const auto& rows, const auto& picks, const auto& factors, std::size_t flag_count = 3) {
    return refusal([&] {
      co::device::segmented_reduce(values, co::grouped{rows, offsets}, out, co::plus, co::indices{picks},
                                   co::weights{factors}, co::where{co::view{flags.data(), flag_count}}, co::columns{2},
                                   co::if_empty{7}, co::checked);
    });
  };
  EXPECT_TRUE(says(cause(order, large, three), "indices[1] is too large: there are 3 rows"));
  EXPECT_TRUE(says(cause(order, negative, three), "indices[2] is negative"));
  EXPECT_TRUE(says(cause(large, order, three), "order[1] is too large"));
  EXPECT_TRUE(says(cause(offsets, order, three), "order has 2 items, but there are 3 rows"));
  EXPECT_TRUE(says(cause(order, order, three, 2), "where has 2 items, but there are 3 rows"));
  EXPECT_TRUE(says(cause(order, order, co::view{three.data(), 2}), "weights has 2 items"));
  EXPECT_TRUE(says(cause(order, order, nine), "3 weights for each row, which does not divide 2 columns"));
  EXPECT_TRUE(same(out.to_host(), {77, 77}));
}

struct product {
  __host__ __device__ float operator()(float a, int b, short c) const { return a * static_cast<float>(b + c); }
};

struct is_positive_pair {
  __host__ __device__ bool operator()(co::zipped_item<float, int> pair) const {
    const auto [a, b] = pair;
    return a > 0 && b > 0;
  }
};

TEST(Zipped, PassesItsPartsAsArguments) {
  co::buffer<float> a{{1, -2, 3}};
  const co::buffer<int> b{{4, 5, 6}};
  const co::buffer<short> c{{1, 0, -1}};
  co::buffer<float> out(1);
  const auto products = co::transformed(co::zipped(a, b, c), product{});
  co::device::reduce(products, out, co::plus);
  EXPECT_TRUE(same(out.to_host(), {10}));

  co::buffer<co::zipped_item<float, int>> kept(3);
  co::buffer<int> count(1);
  co::device::select(co::zipped(a, b), is_positive_pair{}, kept, count);
  EXPECT_TRUE(same(count.to_host(), {2}));
  EXPECT_EQ(kept.to_host()[1].get<1>(), 6);

  EXPECT_TRUE(says(refusal([&] { return co::zipped(a, out); }), "one array has 3 items, but another has 1"));
  EXPECT_TRUE(says(refusal([&] { co::device::reduce(products, co::view{a.data(), 1}, co::plus); }), "overlaps"));
}

}  // namespace
