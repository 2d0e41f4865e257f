// The calls that have a result for each row of a segment.
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <vector>

#include "device/gathering.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

constexpr int rounds = seeds(is_slow ? 14 : 40);
constexpr int most_bits = is_slow ? 15 : 18;

struct tiny_tiles {
  constexpr co::expand_policy operator()(co::problem /*p*/) const {
    return {.block_threads = 96, .items_per_thread = 3, .rows_at_once = 2};
  }
};

// Calls f(segment, row) for each row in a segment.
void for_rows(const auto& segments, auto f) {
  for (int s = 0; const std::vector<int>& rows : segments.rows) {
    for (const int row : rows) f(s, row);
    ++s;
  }
}

template <form Form, class T, class Out>
void expands(auto... options) {
  for (int seed = 0; seed < rounds; ++seed) {
    support::random source(seed);
    const int columns = random_width(source);
    const auto rows = static_cast<int>(between(source, 0, 1 << most_bits)) / columns;
    const random_segments<Form> segments{source, rows, false};
    const auto values = random_values<T>(source, segments.rows.size() * columns);
    auto expected = random_values<Out>(source, static_cast<std::size_t>(rows) * columns);
    stress::placed input{source, values};
    stress::placed out{source, expected};
    for_rows(segments, [&](int s, int row) {
      std::copy_n(values.begin() + s * columns, columns, expected.begin() + row * columns);
    });
    co::device::expand(input.view(), segments.argument(), out.view(), co::columns{columns}, co::checked, options...);
    ASSERT_TRUE(same(out.to_host(), expected)) << "seed " << seed;
  }
}

TEST(Expand, CopiesEachSegmentsRow) {
  expands<form::offsets, float, float>();
  expands<form::grouped, short, int>(co::tune{tiny_tiles{}});
  expands<form::bounds, three_bytes, three_bytes>();
  expands<form::fixed, unsigned char, unsigned char>();
}

struct note_segment {
  int* segments;

  __device__ void operator()(long long item, long long segment) const {
    atomicAdd(segments + item, static_cast<int>(segment) + 1);
  }
};

template <form Form>
void numbers_items() {
  for (int seed = 0; seed < rounds; ++seed) {
    support::random source(seed);
    const auto rows = static_cast<int>(random_size(source, most_bits + 1));
    const random_segments<Form> segments{source, rows, false};
    std::vector expected(rows, -1);
    co::buffer ids{expected}, visits{expected};
    for_rows(segments, [&](int s, int row) { expected[row] = s; });
    co::device::segment_ids(segments.argument(), ids, co::checked);
    ASSERT_TRUE(same(ids.to_host(), expected)) << "seed " << seed;

    const auto limit = seed % 2 == 0 ? rows : between(source, 0, rows);
    std::fill(expected.begin() + limit, expected.end(), -1);
    co::device::for_each_item(segments.argument(), limit, note_segment{visits.data()}, co::checked);
    ASSERT_TRUE(same(visits.to_host(), expected)) << "seed " << seed;
  }
}

TEST(Expand, NumbersAndVisitsEachItemOnce) {
  numbers_items<form::offsets>();
  numbers_items<form::fixed>();
  numbers_items<form::bounds>();
  numbers_items<form::grouped>();
}

TEST(Expand, CutsASegmentOfAnySize) {
  co::buffer<int> visits{{0, 0, 0}};
  co::device::for_each_item(co::fixed_size{std::numeric_limits<long long>::max()}, 2, note_segment{visits.data()});
  EXPECT_TRUE(same(visits.to_host(), {1, 1, 0}));
}

TEST(Expand, BadOffsetsStayInsideTheArrays) {
  if (watches_for_races) GTEST_SKIP() << "bad offsets may name an item twice";
  for (int seed = 0; seed < rounds; ++seed) {
    support::random source(seed);
    auto offsets = random_offsets(source, 0, 20'000);
    corrupt(source, offsets, 20'000);
    const co::buffer starts{offsets}, order{random_values<int>(source, 20'000)};
    const co::buffer values{random_values<short>(source, offsets.size() - 1)};
    EXPECT_TRUE(stays_inside(20'000, [&](auto out) {
      co::device::expand(values, co::grouped{order, starts}, out, co::columns{1}, co::tune{tiny_tiles{}});
    }));
    const co::buffer scores{random_values<float>(source, 20'000)};
    EXPECT_TRUE(stays_inside<float>(20'000, [&](auto out) { co::device::segmented_softmax(scores, starts, out); }));
  }
}

TEST(Expand, NamesWhatIsWrong) {
  const co::buffer<int> offsets{{0, 2, 5}};
  co::buffer<float> values(3), out(4);
  const auto cause = [&](int rows) {
    return refusal(
        [&] { co::device::expand(co::view{values.data(), rows}, offsets, out, co::columns{1}, co::checked); });
  };
  EXPECT_TRUE(says(cause(3), "values has 3 rows, but there are 2 segments"));
  EXPECT_TRUE(says(cause(2), "offsets[2] is too large"));
}

template <form Form, unsigned Uses>
void takes_softmax() {
  for (int seed = 0; seed < rounds; ++seed) {
    support::random source(seed);
    random_sequence<float, Uses> sequence{source, most_bits};
    const random_segments<Form> segments{source, sequence.rows, false};
    const int columns = sequence.columns;
    const auto before = random_values<float>(source, static_cast<std::size_t>(sequence.rows) * columns);
    constexpr bool in_place = (Uses & by_indices) == 0;
    std::vector<double> expected(before.begin(), before.end());
    if (in_place) expected.assign(sequence.values.begin(), sequence.values.end());
    const auto logs = sequence.results(segments, serial_logsumexp);
    for_rows(segments, [&](int s, int row) {
      for (int column = 0; column < columns; ++column) {
        const auto own = sequence.terms({row}, column);
        expected[row * columns + column] = own.empty() ? 0 : std::exp(own[0].value - logs[s * columns + column]);
      }
    });
    stress::placed apart{source, before};
    auto& out = in_place ? sequence.placed : apart;
    call_with(co::device::segmented_softmax, sequence.options(co::checked), sequence.placed.view(), segments.argument(),
              out.view());
    ASSERT_TRUE(near(out.to_host(), expected, 2e-6)) << "seed " << seed;
  }
}

TEST(Softmax, MatchesItsFormula) {
  takes_softmax<form::offsets, by_flags>();
  takes_softmax<form::grouped, by_indices | by_flags | in_columns>();
  takes_softmax<form::fixed, in_columns>();
  takes_softmax<form::bounds, in_columns>();
}

// Their first tiles and chunks hold nothing but minus infinity, and runs of empty segments lie between them.
TEST(Softmax, CarriesLongSegments) {
  constexpr int length = 30'000, masked = 20'000;
  for (const int columns : {1, 3, 8}) {
    std::vector<float> values;
    std::vector<double> expected;
    std::vector<int> offsets{0};
    for (int segment = 0; segment < 2; ++segment) {
      for (int at = 0; at < length * columns; ++at) {
        const bool is_masked = at / columns < masked;
        values.push_back(is_masked ? -std::numeric_limits<float>::infinity()
                                   : 1000.0F * static_cast<float>(at % columns - segment));
        expected.push_back(is_masked ? 0 : 1.0 / (length - masked));
      }
      offsets.insert(offsets.end(), 3000, offsets.back() + length);
    }
    co::buffer<float> in_place{values};
    co::device::segmented_softmax(in_place, co::buffer<int>{offsets}, in_place, co::columns{columns});
    ASSERT_TRUE(near(in_place.to_host(), expected, 2e-7)) << columns << " columns";
  }
}

struct many_rows_at_once {
  constexpr co::expand_policy operator()(co::problem /*p*/) const { return {.block_threads = 32, .rows_at_once = 64}; }
};

// The last of a team's lanes is idle.
TEST(Softmax, KeepsAbsentRowsOutUnderAnyPolicy) {
  constexpr int rows = 6000, columns = 12;
  std::vector<unsigned char> flags(rows);
  std::vector<double> expected;
  for (int row = 0; row < rows; ++row) {
    flags[row] = row % 3 == 0 ? 0 : 1;
    expected.insert(expected.end(), columns, flags[row] / (rows * 2 / 3.0));
  }
  const co::buffer present{flags};
  co::buffer<float> in_place{std::vector(expected.size(), 1.0F)};
  co::device::segmented_softmax(in_place, co::buffer<int>{{0, rows}}, in_place, co::columns{columns},
                                co::where{present}, co::tune{many_rows_at_once{}});
  EXPECT_TRUE(near(in_place.to_host(), expected, 2e-7));
}

TEST(Softmax, IgnoresAMaskedGiant) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const co::buffer<float> values{{0, 0, 1000, 1000, -infinity, 1000, -infinity, 5, infinity, 1}};
  const co::buffer<unsigned char> flags{{1, 1, 0, 1, 1, 1, 1, 0, 1, 1}};
  co::buffer<float> out(10);
  co::device::segmented_softmax(values, co::buffer<int>{{0, 3, 6, 7, 8, 10}}, out, co::where{flags});
  const double nan = std::nan("");
  EXPECT_TRUE(near(out.to_host(), {0.5, 0.5, 0, 0.5, 0, 0.5, nan, 0, nan, nan}, 0));
}

template <form Form, unsigned Uses, class T, class Sum>
void takes_dots() {
  for (int seed = 0; seed < rounds; ++seed) {
    support::random source(seed);
    random_sequence<T, Uses> b{source, most_bits};
    const random_segments<Form> segments{source, b.rows, false};
    const auto a = random_values<float>(source, segments.rows.size() * b.columns);
    auto expected = random_values<Sum>(source, static_cast<std::size_t>(b.rows) * b.heads);
    stress::placed out{source, expected};
    for_rows(segments, [&](int s, int row) {
      std::fill_n(expected.begin() + row * b.heads, b.heads, 0);
      for (int column = 0; column < b.columns; ++column)
        expected[row * b.heads + column / (b.columns / b.heads)] +=
            a[s * b.columns + column] * b.terms({row}, column)[0].value;
    });
    call_with(co::device::segmented_dot, b.options(co::checked), co::buffer{a}, b.placed.view(), segments.argument(),
              out.view());
    ASSERT_TRUE(same(out.to_host(), expected)) << "seed " << seed;
  }
}

TEST(SegmentedDot, TakesEachHeadByItself) {
  takes_dots<form::offsets, by_indices | in_columns, float, float>();
  takes_dots<form::grouped, in_columns, signed char, double>();
}

TEST(LinearRecurrence, MatchesASerialLoop) {
  for (int seed = 0; seed < rounds; ++seed) {
    support::random source(seed);
    const int columns = random_width(source);
    const auto rows = static_cast<int>(between(source, 1, 1 << most_bits)) / columns;
    const random_segments<form::offsets> segments{source, rows};
    auto expected = random_values<unsigned>(source, static_cast<std::size_t>(rows) * columns);
    auto a = random_values<unsigned>(source, seed % 3 == 0 ? 1 : expected.size());
    for (unsigned& factor : a) factor |= 1;
    co::buffer b{expected};
    for (const std::vector<int>& segment : segments.rows) {
      for (int column = 0; column < columns; ++column) {
        unsigned h = 5;
        for (std::size_t i = segment.size(); i-- > 0;) {
          const std::size_t at = static_cast<std::size_t>(segment[i]) * columns + column;
          h = expected[at] = a[at % a.size()] * h + expected[at];
        }
      }
    }
    co::device::segmented_linear_recurrence(co::buffer{a}, b, segments.argument(), b, co::columns{columns}, co::init{5},
                                            co::reverse);
    ASSERT_TRUE(same(b.to_host(), expected)) << "seed " << seed;
  }
}

TEST(LinearRecurrence, SurvivesAProductOfFactorsThatOverflows) {
  std::vector<float> b(50'000);
  b.back() = 3;
  co::buffer<float> out(b.size());
  co::device::linear_recurrence(co::buffer{std::vector{2.0F}}, co::buffer{b}, out);
  EXPECT_TRUE(same(out.to_host(), b));
}

}  // namespace
