// Selection, runs and grouping from C. tests/python takes them through many more types and shapes.
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

#include "plans.hpp"

namespace {

using pair = std::array<unsigned, 2>;

constexpr int untouched = -7;

std::vector<int> numbers_below(int limit, std::size_t count, unsigned seed = 1) {
  std::mt19937 random{seed};
  std::vector<int> numbers(count);
  for (int& each : numbers) each = static_cast<int>(random() % limit);
  return numbers;
}

// Runs of any length up to several tiles, and where they start and end.
struct runs {
  std::vector<int> keys, firsts, offsets{0};

  explicit runs(int count) {
    for (const int length : numbers_below(9, count)) {
      firsts.push_back(static_cast<int>(firsts.size() % 3) - 1);
      keys.insert(keys.end(), firsts.size() % 1000 == 7 ? 20'000 : length + 1, firsts.back());
      offsets.push_back(static_cast<int>(keys.size()));
    }
  }
};

// What an output with this much room holds.
template <class T>
std::vector<T> fitted(std::vector<T> results, std::size_t room, T rest) {
  results.resize(room, rest);
  return results;
}

template <class T>
cohort_output one(T& count) {
  return {&count, 1};
}

constexpr cohort_signature int_select{.algorithm = "select",
                                      .inputs = {{"values", COHORT_INT32}, {"keep", COHORT_BOOL}},
                                      .outputs = {{"out"}, {"count"}}};

TEST(Selection, TheSumOfEachRun) {
  // [runs]
  const int days[]{1, 1, 2, 5, 5, 5};
  const float sales[]{3, 1, 4, 1, 5, 9};
  int keys[4];
  float sums[4];
  long long count;
  const cohort_signature signature{.algorithm = "reduce_by_key",
                                   .inputs = {{"keys", COHORT_INT32}, {"values", COHORT_FLOAT32}},
                                   .outputs = {{"keys_out"}, {"out"}, {"count"}},
                                   .options = {{"pads", 1}}};
  const cohort_call call{
      .inputs = {{days, 6}, {sales, 6}}, .outputs = {{keys, 4}, {sums, 4}, {&count, 1}}, .host_arrays = 1};
  // [runs]
  must(cohort_launch(compile(signature).get(), &call));
  EXPECT_EQ(std::to_array(keys), (std::array{1, 2, 5, 0}));
  EXPECT_EQ(std::to_array(sums), (std::array{4.F, 4.F, 15.F, 0.F}));
  EXPECT_EQ(count, 3);
}

TEST(Selection, RowsByFlagsIntoOutputsOfAnySize) {
  for (const bool partitions : {false, true}) {
    for (const std::size_t columns : {1, 3}) {
      auto signature = int_select;
      signature.algorithm = partitions ? "partition" : "select";
      signature.options[0] = {"columns", static_cast<long long>(columns)};
      for (const std::size_t rows : {0, 5, 30'000}) {
        const std::vector values = numbers_below(1 << 30, rows * columns);
        std::vector<unsigned char> flags;
        for (const int each : numbers_below(3, rows)) flags.push_back(static_cast<unsigned char>(each * 127));
        std::vector<int> kept, others;
        for (std::size_t i = 0; i < values.size(); ++i) (flags[i / columns] != 0 ? kept : others).push_back(values[i]);
        const std::size_t kept_rows = kept.size() / columns;
        if (partitions) kept.insert(kept.end(), others.begin(), others.end());
        for (const std::size_t room : {std::size_t{0}, rows / 3 * columns, (rows + 2) * columns}) {
          std::vector out(room + 1, untouched);
          std::int64_t count = -1;
          launch(signature,
                 {.inputs = {input_of(values), input_of(flags)}, .outputs = {{out.data(), room}, one(count)}});
          EXPECT_EQ(out, fitted(fitted(kept, room, untouched), room + 1, untouched));
          EXPECT_EQ(count, kept_rows);
        }
      }
    }
  }
}

TEST(Selection, PositionsOfFloatFlagsArePaddedAtAnyAddress) {
  const std::vector flags{0.F, NAN, -0.F, 0.5F};
  for (std::size_t skew = 0; skew < 9; ++skew) {
    std::vector<short> out(40, untouched), expected(skew, untouched);
    unsigned char count = 0;
    launch({.algorithm = "select",
            .inputs = {{"keep", COHORT_FLOAT32}},
            .outputs = {{"out", COHORT_INT16}, {"count", COHORT_UINT8}},
            .options = {{"pads", 1}}},
           {.inputs = {input_of(flags)}, .outputs = {{out.data() + skew, 27}, one(count)}});
    expected.insert(expected.end(), {1, 3});
    EXPECT_EQ(out, fitted<short>(fitted<short>(expected, skew + 27, 0), 40, untouched));
    EXPECT_EQ(count, 2);
  }
}

TEST(Selection, WideValuesMoveWhole) {
  using wide = std::array<short, 301>;
  std::vector<wide> values(50), out(3);
  for (int first = 0; wide & each : values) std::iota(each.begin(), each.end(), static_cast<short>(first++));
  std::vector<unsigned char> flags(50);
  flags[4] = flags[49] = 1;
  auto signature = int_select;
  signature.inputs[0] = {"values", COHORT_CUSTOM, sizeof(wide), alignof(wide)};
  signature.options[0] = {"pads", 1};
  out[2] = values[1];
  std::int64_t count = 0;
  launch(signature, {.inputs = {input_of(values), input_of(flags)}, .outputs = {output_of(out), one(count)}});
  EXPECT_EQ(out, (std::vector{values[4], values[49], wide{}}));
}

TEST(Selection, APredicateOnRecordsPartitionsThem) {
  std::vector<pair> values;
  for (const int each : numbers_below(9, 20'000))
    values.push_back({static_cast<unsigned>(each), unsigned(values.size() % 7)});
  std::vector<pair> out(values.size());
  std::int64_t count = 0;
  launch(span_partition, {.inputs = {input_of(values)}, .outputs = {output_of(out), one(count)}});
  const auto others = std::ranges::stable_partition(values, [](pair span) { return span[0] < span[1]; });
  EXPECT_EQ(out, values);
  EXPECT_EQ(count, values.size() - others.size());
}

TEST(Selection, APredicateSeesBoolsAndNarrowFloatsAsNumbers) {
  cohort_signature signature{.algorithm = "select",
                             .inputs = {{"values", COHORT_BOOL}},
                             .outputs = {{"out"}, {"count"}},
                             .functions = {{"keep", "is_one", "__device__ bool is_one(float x) { return x == 1; }"}}};
  const std::vector<unsigned char> bools{0, 255, 2, 0};
  std::vector<unsigned char> kept(2);
  std::int64_t count = 0;
  launch(signature, {.inputs = {input_of(bools)}, .outputs = {output_of(kept), one(count)}});
  EXPECT_EQ(kept, (std::vector<unsigned char>{1, 1}));
  signature.inputs[0].type = COHORT_FLOAT16;
  const std::vector<std::uint16_t> halves{1, 0x3c00, 0x4000};
  launch(signature, {.inputs = {input_of(halves)}, .outputs = {{}, one(count)}});
  EXPECT_EQ(count, 1);
}

TEST(Runs, KeysAndLengthsIntoOutputsOfAnySize) {
  for (const int number : {0, 3, 3000}) {
    const runs given{number};
    std::vector<int> expected(number);
    for (int i = 0; i < number; ++i) expected[i] = given.offsets[i + 1] - given.offsets[i];
    for (const int room : {0, number / 2, number + 2}) {
      std::vector keys(room, untouched), lengths(room + 1, untouched);
      std::int64_t count = -1;
      launch({.algorithm = "run_length_encode",
              .inputs = {{"keys", COHORT_INT32}},
              .outputs = {{"keys_out"}, {"lengths", COHORT_INT32}, {"count"}}},
             {.inputs = {input_of(given.keys)}, .outputs = {output_of(keys), output_of(lengths), one(count)}});
      EXPECT_EQ(keys, fitted(given.firsts, room, untouched));
      EXPECT_EQ(lengths, fitted(expected, room + 1, untouched));
      EXPECT_EQ(count, number);
    }
  }
}

template <class T>
std::vector<T> unique(cohort_type_kind type, const std::vector<T>& keys, int equal_nan = 0) {
  std::vector<T> out(keys.size());
  std::int64_t count = 0;
  launch({.algorithm = "unique",
          .inputs = {{"keys", type}},
          .outputs = {{"out"}, {"count"}},
          .options = {{"equal_nan", equal_nan}}},
         {.inputs = {input_of(keys)}, .outputs = {output_of(out), one(count)}});
  out.resize(count);
  return out;
}

TEST(Runs, KeysAreComparedAsNumbers) {
  using bits = std::vector<std::uint16_t>;
  const bits narrow{0x8000, 0, 0x3c00, 0x7fff, 0xffff};
  EXPECT_EQ(unique(COHORT_FLOAT16, narrow), (bits{0x8000, 0x3c00, 0x7fff, 0xffff}));
  EXPECT_EQ(unique(COHORT_BFLOAT16, narrow, 1), (bits{0x8000, 0x3c00, 0x7fff}));
  EXPECT_EQ(unique<unsigned char>(COHORT_BOOL, {2, 255, 0, 1}), (std::vector<unsigned char>{1, 0, 1}));
  const std::vector<std::complex<float>> numbers{{0, 1}, {-0.F, 1}, {0, 2}, {0, NAN}, {NAN, 1}};
  EXPECT_EQ(unique(COHORT_COMPLEX64, numbers).size(), 4U);
  EXPECT_EQ(unique(COHORT_COMPLEX64, numbers, 1).size(), 3U);
}

TEST(Runs, FillFollowsTheKeys) {
  const std::vector<std::complex<double>> keys{{1, 2}, {1, 2}};
  const std::complex<double> fill{3, 4};
  alignas(16) double out[9]{};
  std::int64_t count = 0;
  launch({.algorithm = "unique",
          .inputs = {{"keys", COHORT_COMPLEX128}},
          .outputs = {{"out"}, {"count"}},
          .scalars = {{"fill"}},
          .options = {{"pads", 1}}},
         {.inputs = {input_of(keys)}, .outputs = {{out + 1, 3}, one(count)}, .scalars = {&fill}});
  EXPECT_EQ(std::to_array(out), (std::array<double, 9>{0, 1, 2, 3, 4, 3, 4, 0, 0}));
}

TEST(Runs, RecordsOfTwoTypesFoldInOrder) {
  const runs given{1100};
  std::vector<pair> keys;
  keys.reserve(given.keys.size());
  for (const int key : given.keys) keys.push_back({static_cast<unsigned>(key), static_cast<unsigned>(keys.size())});
  for (const std::size_t columns : {0, 2, 7}) {
    const std::size_t width = std::max(columns, std::size_t{1}), room = 1050;
    std::vector<pair> values, expected(room * width, {1, 0}), out(room * width), keys_out(room);
    for (const unsigned each : numbers_below(1000, keys.size() * width)) values.push_back({2 * each + 1, each});
    for (std::size_t i = 0; i < expected.size(); ++i) {
      for (int row = given.offsets[i / width]; row < given.offsets[i / width + 1]; ++row) {
        const pair next = values[row * width + i % width];
        expected[i] = {expected[i][0] * next[0], expected[i][1] * next[0] + next[1]};
      }
    }
    auto signature = affine_by_tag;
    signature.options[0] = {"columns", static_cast<long long>(columns)};
    std::int64_t count = 0;
    launch(signature, {.inputs = {input_of(keys), input_of(values)},
                       .outputs = {output_of(keys_out), output_of(out), one(count)}});
    EXPECT_EQ(out, expected);
    EXPECT_EQ(keys_out.back(), keys[given.offsets[room - 1]]);
    EXPECT_EQ(count, 1100);
  }
}

TEST(Runs, TheOptionsOfAReduce) {
  const std::vector keys{4, 4, 4, 9};
  const auto results = [&](const std::vector<float>& values, const float* init, auto change) {
    cohort_signature signature{.algorithm = "reduce_by_key",
                               .inputs = {{"keys", COHORT_INT32}, {"values", COHORT_FLOAT32}},
                               .outputs = {{"keys_out"}, {"out"}, {"count"}}};
    change(signature);
    std::vector<float> out(3, untouched);
    std::int64_t count = 0;
    launch(
        signature,
        {.inputs = {input_of(keys), input_of(values)}, .outputs = {{}, output_of(out), one(count)}, .scalars = {init}});
    return out;
  };
  const float init = 10;
  EXPECT_EQ(results({1, 2, 6, 5}, &init, [](auto& s) { s.scalars[0] = {"init"}; }),
            (std::vector<float>{19, 15, untouched}));
  EXPECT_EQ(results({1, 2, 6, 5}, nullptr, [](auto& s) { s.functions[0] = {"op", "mean"}; }),
            (std::vector<float>{3, 5, untouched}));
  const std::vector<float> cancelling{0x1p25F, 1, -0x1p25F, 5}, exact{1, 5, untouched};
  EXPECT_EQ(results(cancelling, nullptr, [](auto& s) { s.options[0] = {"reproducible", 1}; }), exact);
  EXPECT_EQ(results(cancelling, nullptr, [](auto& s) { s.options[0] = {"accumulator", COHORT_FLOAT64}; }), exact);
}

TEST(Runs, AreSegmentsOfAScan) {
  const runs given{1100};
  const std::vector values = numbers_below(100, given.keys.size());
  std::vector<int> out(values.size()), expected(values.size());
  cohort_signature signature{.algorithm = "segmented_inclusive_scan",
                             .inputs = {{"values", COHORT_INT32}, {"runs", COHORT_INT32}},
                             .outputs = {{"out"}}};
  const cohort_call call{.inputs = {input_of(values), input_of(given.keys)}, .outputs = {output_of(out)}};
  launch(signature, call);
  for (std::size_t s = 0; s < given.firsts.size(); ++s)
    std::inclusive_scan(values.begin() + given.offsets[s], values.begin() + given.offsets[s + 1],
                        &expected[given.offsets[s]]);
  EXPECT_EQ(out, expected);

  signature.algorithm = "segmented_exclusive_scan";
  signature.options[0] = {"reverse", 1};
  launch(signature, call);
  for (std::size_t s = 0; s < given.firsts.size(); ++s) {
    std::exclusive_scan(values.rend() - given.offsets[s + 1], values.rend() - given.offsets[s],
                        expected.rend() - given.offsets[s + 1], 0);
  }
  EXPECT_EQ(out, expected);
}

constexpr cohort_signature grouping{.algorithm = "group_by",
                                    .inputs = {{"ids", COHORT_INT64}},
                                    .outputs = {{"order", COHORT_INT32}, {"offsets", COHORT_INT32}}};

TEST(Grouping, IsStableAndDropsOtherIds) {
  for (const int groups : {0, 5, 70'000}) {
    std::vector<std::int64_t> ids{std::int64_t{1} << 32};
    for (const int each : numbers_below(groups + 2, 12'000)) ids.push_back(each - 1);
    std::vector<int> expected(ids.size()), starts(groups + 1);
    std::iota(expected.begin(), expected.end(), 0);
    std::erase_if(expected, [&](int i) { return ids[i] < 0 || ids[i] >= groups; });
    std::ranges::stable_sort(expected, {}, [&](int i) { return ids[i]; });
    for (const int i : expected) ++starts[ids[i] + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const std::size_t room : {std::size_t{100}, ids.size()}) {
      for (const int pads : {0, 1}) {
        auto signature = grouping;
        signature.options[0] = {"pads", pads};
        std::vector order(room, untouched), offsets(groups + 1, untouched);
        launch(signature, {.inputs = {input_of(ids)}, .outputs = {output_of(order), output_of(offsets)}});
        EXPECT_EQ(order, fitted(expected, room, pads != 0 ? -1 : untouched));
        EXPECT_EQ(offsets, starts);
      }
    }
  }
}

TEST(SelectionRefusals, ASignatureThatMakesNoSense) {
  const auto select = refusals_from(int_select);
  select("needs one of: the input 'keep'", [](auto& s) { s.inputs[1] = {}; });
  select("needs one of: the input 'keep'", [](auto& s) { s.functions[0] = span_partition.functions[0]; });
  select("no built-in function 'odd'", [](auto& s) { s.functions[0] = {"keep", "odd"}; });
  select("must be numbers", [](auto& s) { s.inputs[1] = {"keep", COHORT_CUSTOM, 4, 4}; });
  select("out must have the type of values", [](auto& s) { s.outputs[0].type = COHORT_INT64; });
  select("the type of count must be an integer", [](auto& s) { s.outputs[1].type = COHORT_BOOL; });
  const auto partition = refusals_from(span_partition);
  partition("rows are kept by the input 'keep'", [](auto& s) { s.options[0] = {"columns", 2}; });
  partition("no use for the option 'pads'", [](auto& s) { s.options[0] = {"pads", 1}; });
  partition("take no predicate", [](auto& s) { s.inputs[0] = {"values", COHORT_COMPLEX64}; });
  const auto fold = refusals_from(affine_by_tag);
  fold("need the function 'equal'", [](auto& s) { s.functions[1] = {}; });
  fold("no use for the option 'equal_nan'", [](auto& s) { s.options[0] = {"equal_nan", 1}; });
  fold("keys_out must have the type of keys", [](auto& s) { s.outputs[0].type = COHORT_INT64; });
  fold("fill needs", [](auto& s) { s.scalars[0] = {"fill"}; });
  refusals_from(grouping)("ids must be an integer", [](auto& s) { s.inputs[0].type = COHORT_FLOAT32; });
  refusals_from(named_sums)("to fold runs, call reduce_by_key", [](auto& s) { s.inputs[1].name = "runs"; });
}

TEST(SelectionRefusals, ABadCallLeavesTheOutputsAlone) {
  const std::vector values(300, 1);
  const std::vector<unsigned char> flags(300, 1);
  std::vector out(300, untouched);
  std::int64_t count = untouched;
  const auto refused = [&](const char* cause, auto change) {
    cohort_signature signature = int_select;
    cohort_call call{
        .inputs = {input_of(values), input_of(flags)}, .outputs = {output_of(out), one(count)}, .host_arrays = 1};
    change(signature, call);
    EXPECT_TRUE(failed_with(cohort_launch(compile(signature).get(), &call), COHORT_BAD_ARGUMENT, cause)) << cause;
    EXPECT_EQ(out, std::vector(300, untouched));
    EXPECT_EQ(count, untouched);
  };
  refused("keep has 299 flags", [](auto&, auto& call) { --call.inputs[1].count; });
  refused("count has 0 items", [](auto&, auto& call) { call.outputs[1] = {}; });
  refused("out overlaps values", [](auto&, auto& call) { call.inputs[0].data = call.outputs[0].data; });
  refused("count may have to hold 300", [](auto& s, auto&) { s.outputs[1].type = COHORT_UINT8; });
  refused("out may have to hold 299",
          [](auto& s, auto& call) { s.inputs[0] = {}, s.outputs[0].type = COHORT_UINT8, call.inputs[0] = {}; });
  refused("no whole number of rows of 3",
          [](auto& s, auto& call) { s.options[0] = {"columns", 3}, --call.outputs[0].count; });
}

}  // namespace
