// Gathering, scattering and ragged rows. tests/python takes them through many more types and shapes.
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "plans.hpp"

namespace {

using ints = std::vector<int>;
using floats = std::vector<float>;
using bytes = std::vector<unsigned char>;
using affine = std::array<unsigned, 2>;

affine then(affine f, affine g) { return {f[0] * g[0], f[1] * g[0] + g[1]}; }

template <class T>
std::vector<T> random_below(unsigned limit, std::size_t count) {
  std::mt19937 random{limit};
  std::vector<T> numbers(count);
  for (T& number : numbers) number = static_cast<T>(random() % limit);
  return numbers;
}

TEST(Gathering, PicksWeighsAndMasksTheRowsOfGroups) {
  constexpr std::size_t rows = 3000, sources = 50, columns = 6, heads = 2;
  const ints offsets{0, 1, 1, 8, 2500, rows};
  const auto values = random_below<float>(17, sources * columns), weights = random_below<float>(5, rows * heads);
  const auto indices = random_below<int>(sources, rows);
  auto where = random_below<unsigned char>(3, rows);
  std::vector<long long> order(rows);
  for (std::size_t place = 0; place < rows; ++place) order[place] = static_cast<long long>((place * 7 + 5) % rows);
  where[order[0]] = 0;
  const float if_empty = -1;

  floats expected((offsets.size() - 1) * columns, if_empty), out(expected.size());
  for (std::size_t at = 0; at < expected.size(); ++at) {
    const std::size_t segment = at / columns, column = at % columns;
    float sum = 0;
    for (int place = offsets[segment]; place < offsets[segment + 1]; ++place) {
      const auto row = static_cast<std::size_t>(order[place]);
      if (where[row] == 0) continue;
      sum += weights[row * heads + column / (columns / heads)] * values[indices[row] * columns + column];
      expected[at] = sum;
    }
  }
  launch({.algorithm = "segmented_reduce",
          .inputs = {{"values", COHORT_FLOAT32},
                     {"offsets", COHORT_INT32},
                     {"order", COHORT_INT64},
                     {"indices", COHORT_INT32},
                     {"weights", COHORT_FLOAT32},
                     {"where", COHORT_BOOL}},
          .outputs = {{"out"}},
          .scalars = {{"if_empty"}},
          .options = {{"columns", columns}}},
         {.inputs = {input_of(values), input_of(offsets), input_of(order), input_of(indices), input_of(weights),
                     input_of(where)},
          .outputs = {output_of(out)},
          .scalars = {&if_empty}});
  EXPECT_EQ(out, expected);
}

TEST(Gathering, GivesAVarianceAndNamesABadIndex) {
  // [neighbours]
  const float heights[]{1, 3, 5, 9};
  int neighbours[]{1, 2, 0, 2, 3};
  const int offsets[]{0, 2, 2, 5};
  const double ddof = 1;
  const float none = -1;
  float spreads[3];  // 2, -1 and 16
  const cohort_signature signature{
      .algorithm = "segmented_reduce",
      .inputs = {{"values", COHORT_FLOAT32}, {"indices", COHORT_INT32}, {"offsets", COHORT_INT32}},
      .outputs = {{"out"}},
      .scalars = {{"ddof"}, {"if_empty"}},
      .functions = {{"op", "variance"}}};
  cohort_call call{.inputs = {{heights, 4}, {neighbours, 5}, {offsets, 4}},
                   .outputs = {{spreads, 3}},
                   .scalars = {&ddof, &none},
                   .host_arrays = 1};
  // [neighbours]
  const auto plan = compile(signature);
  must(cohort_launch(plan.get(), &call));
  EXPECT_FLOAT_EQ(spreads[0], 2);
  EXPECT_EQ(spreads[1], none);
  EXPECT_FLOAT_EQ(spreads[2], 16);

  const double no_number = NAN;
  call.scalars[0] = &no_number;
  EXPECT_TRUE(failed_with(cohort_launch(plan.get(), &call), COHORT_BAD_ARGUMENT, "ddof must be finite"));
  call.scalars[0] = &ddof;
  neighbours[3] = 4;
  call.check = COHORT_CHECKED;
  EXPECT_TRUE(failed_with(cohort_launch(plan.get(), &call), COHORT_BAD_ARGUMENT, "indices[3] is too large"));
}

template <class T>
std::vector<T> fold_pair_and_nothing(cohort_operand type, cohort_function op, const std::vector<T>& pair, T init,
                                     T if_empty) {
  const ints offsets{0, 2, 2};
  std::vector<T> out(2);
  launch({.algorithm = "segmented_reduce",
          .inputs = {type, {"offsets", COHORT_INT32}},
          .outputs = {{"out"}},
          .scalars = {{"init"}, {"if_empty"}},
          .functions = {op}},
         {.inputs = {input_of(pair), input_of(offsets)}, .outputs = {output_of(out)}, .scalars = {&init, &if_empty}});
  return out;
}

TEST(IfEmpty, StandsBesideInitForACustomType) {
  const affine init{2, 1}, first{3, 4}, second{5, 6}, if_empty{7, 8};
  EXPECT_EQ(fold_pair_and_nothing<affine>({"values", COHORT_CUSTOM, 8, 4}, {"op", "then", affine_source},
                                          {first, second}, init, if_empty),
            (std::vector{then(then(init, first), second), if_empty}));
}

TEST(IfEmpty, StandsBesideInitForBfloat16) {
  const std::uint16_t one = 0x3f80, two = 0x4000, four = 0x4080, seven = 0x40e0, minus_one = 0xbf80;
  EXPECT_EQ(fold_pair_and_nothing<std::uint16_t>({"values", COHORT_BFLOAT16}, {}, {two, four}, one, minus_one),
            (std::vector{seven, minus_one}));
}

constexpr cohort_signature affine_scatter{.algorithm = "scatter_reduce",
                                          .inputs = {{"values", COHORT_CUSTOM, 8, 4}, {"ids", COHORT_INT16}},
                                          .outputs = {{"out"}},
                                          .scalars = {{"init"}},
                                          .functions = {{"op", "then", affine_source}}};

TEST(Scattering, FoldsInOrderAndDropsOtherIds) {
  const affine init{3, 1};
  auto ids = random_below<short>(22, 5000);
  std::vector<affine> values, expected(20, init), out(expected.size());
  for (unsigned i = 0; short& id : ids) {
    values.push_back({2 * i + 1, i});
    ++i;
    --id;
    if (id >= 0 && id < 20) expected[id] = then(expected[id], values.back());
  }
  launch(affine_scatter,
         {.inputs = {input_of(values), input_of(ids)}, .outputs = {output_of(out)}, .scalars = {&init}});
  EXPECT_EQ(out, expected);
}

constexpr cohort_signature weighted_bins{.algorithm = "histogram",
                                         .inputs = {{"values", COHORT_FLOAT64}, {"weights", COHORT_FLOAT32}},
                                         .outputs = {{"out"}},
                                         .scalars = {{"low"}, {"high"}}};

TEST(Scattering, AHistogramSumsWeights) {
  const std::vector<double> samples{0.5, 2.5, -1, 0, 7, 2.25};
  const floats weights{1, 2, 4, 0.5, 8, -16};
  const double low = 0, high = 3;
  floats out(3, -1);
  launch(weighted_bins,
         {.inputs = {input_of(samples), input_of(weights)}, .outputs = {output_of(out)}, .scalars = {&low, &high}});
  EXPECT_EQ(out, (floats{1.5, 0, -14}));
}

constexpr cohort_signature cut_expansion{.algorithm = "expand",
                                         .inputs = {{"values", COHORT_INT32}, {"offsets", COHORT_INT32}},
                                         .outputs = {{"out"}},
                                         .options = {{"columns", 2}, {"cuts", 1}, {"clears_gaps", 1}}};

TEST(RaggedRows, AnExpansionIsCutOrPadded) {
  const ints values{1, 2, 3, 4, 5, 6}, offsets{1, 3, 3, 5}, padded{0, 0, 1, 2, 1, 2, 5, 6, 5, 6, 0, 0};
  for (const int size : {12, 8}) {
    ints out(padded.size(), -1), expected{padded.begin(), padded.begin() + size};
    expected.resize(out.size(), -1);
    launch(cut_expansion, {.inputs = {input_of(values), input_of(offsets)},
                           .outputs = {{out.data(), static_cast<std::size_t>(size)}}});
    EXPECT_EQ(out, expected);
  }
}

constexpr cohort_signature ids_of_bounds{
    .algorithm = "segment_ids", .inputs = {{"begins", COHORT_INT32}, {"ends", COHORT_INT32}}, .outputs = {{"out"}}};

TEST(RaggedRows, IdsLeaveTheGapsAlone) {
  const ints begins{4, 2, 0}, ends{6, 2, 3};
  std::vector<long long> out(7, -1);
  launch(ids_of_bounds, {.inputs = {input_of(begins), input_of(ends)}, .outputs = {output_of(out)}});
  EXPECT_EQ(out, (std::vector<long long>{2, 2, 2, -1, 0, 0, -1}));
}

constexpr cohort_signature masked_softmax{
    .algorithm = "segmented_softmax",
    .inputs = {{"values", COHORT_FLOAT32}, {"offsets", COHORT_INT32}, {"where", COHORT_BOOL}},
    .outputs = {{"out"}}};

TEST(RaggedRows, ASoftmaxDoesNotOverflowAndGivesAbsentRowsZero) {
  const floats values{1000, 5000, 1001, -3};
  const ints offsets{0, 3, 3, 4};
  const bytes where{1, 0, 1, 1};
  floats out(4, -1);
  launch(masked_softmax,
         {.inputs = {input_of(values), input_of(offsets), input_of(where)}, .outputs = {output_of(out)}});
  const float lesser = 1 / (1 + std::exp(1.F));
  const floats expected{lesser, 0, 1 - lesser, 1};
  for (std::size_t i = 0; i < out.size(); ++i) EXPECT_NEAR(out[i], expected[i], 1e-6) << i;
}

constexpr cohort_signature scores{
    .algorithm = "segmented_dot",
    .inputs = {{"a", COHORT_FLOAT32}, {"b", COHORT_INT32}, {"offsets", COHORT_INT32}, {"indices", COHORT_INT32}},
    .outputs = {{"out"}},
    .options = {{"columns", 4}}};

TEST(RaggedRows, ADotProductHasAResultForEachHead) {
  const floats a{1, 2, 3, 4, 0.5, 0, -1, 1};
  const ints b{1, 0, 0, 1, 5, 6, 7, 9}, offsets{0, 2, 3}, indices{1, 0, 1};
  floats out(6);
  launch(scores,
         {.inputs = {input_of(a), input_of(b), input_of(offsets), input_of(indices)}, .outputs = {output_of(out)}});
  EXPECT_EQ(out, (floats{17, 57, 1, 4, 2.5, 2}));
}

constexpr cohort_signature returns{.algorithm = "linear_recurrence",
                                   .inputs = {{"a", COHORT_FLOAT32}, {"b", COHORT_FLOAT32}},
                                   .outputs = {{"out"}},
                                   .scalars = {{"init"}},
                                   .options = {{"reverse", 1}}};

TEST(Recurrence, TakesAFactorForEachItemOrOneForAll) {
  const auto run = [](const floats& a) {
    const floats b{1, 2, 3};
    const float init = 8;
    floats out(b.size());
    launch(returns, {.inputs = {input_of(a), input_of(b)}, .outputs = {output_of(out)}, .scalars = {&init}});
    return out;
  };
  EXPECT_EQ(run({2, -1, 0.25}), (floats{-5, -3, 5}));
  EXPECT_EQ(run({0.5}), (floats{3.75, 5.5, 7}));
}

TEST(GatherRefusals, PicksThatAReductionCannotTake) {
  const auto refused = refusals_from(named_sums);
  refused("the type of indices must be an integer", [](auto& s) { s.inputs[2] = {"indices", COHORT_FLOAT32}; });
  refused("the type of order must be an integer", [](auto& s) { s.inputs[2] = {"order", COHORT_BOOL}; });
  refused("'order' goes with the input 'offsets'",
          [](auto& s) { s.inputs[1].name = "order", s.scalars[0] = {"segment_size"}; });
  refused("the weights must be real", [](auto& s) { s.inputs[2] = {"weights", COHORT_COMPLEX64}; });
  refused("where must hold bools", [](auto& s) { s.inputs[2] = {"where", COHORT_CUSTOM, 1, 1}; });
  for (const char* op : {"maximum", "variance"}) {
    refused("weights are for sums and means",
            [op](auto& s) { s.inputs[2] = {"weights", COHORT_INT32}, s.functions[0] = {"op", op}; });
  }
  refused("no use for the input 'weights'",
          [](auto& s) { s.algorithm = "segmented_argmin", s.inputs[2] = {"weights", COHORT_INT32}; });
  refused("no use for the input 'indices'",
          [](auto& s) { s.algorithm = "segmented_inclusive_scan", s.inputs[2] = {"indices", COHORT_INT32}; });
  refused("no use for the scalar 'ddof'", [](auto& s) { s.scalars[0] = {"ddof"}; });
  refused("if_empty", [](auto& s) { s.scalars[0] = {"if_empty", COHORT_INT64}; });
}

TEST(GatherRefusals, AStatisticThatMakesNoSense) {
  auto variance = named_sums;
  variance.functions[0] = {"op", "variance"};
  const auto refused = refusals_from(variance);
  refused("no initial value", [](auto& s) { s.scalars[0] = {"init"}; });
  refused("cannot be integers", [](auto& s) { s.outputs[0].type = COHORT_INT64; });
  refused("needs real numbers", [](auto& s) { s.inputs[0].type = COHORT_COMPLEX64; });
  refused("ddof is a COHORT_FLOAT64", [](auto& s) { s.scalars[0] = {"ddof", COHORT_INT32}; });
  refused("reproducible is for sums", [](auto& s) { s.options[0] = {"reproducible", 1}; });
  refused("no built-in operator 'variance'", [](auto& s) { s.algorithm = "segmented_inclusive_scan"; });
}

TEST(GatherRefusals, ABadScatter) {
  const auto refused = refusals_from(affine_scatter);
  refused("the input 'ids' is missing", [](auto& s) { s.inputs[1] = {}; });
  refused("the type of ids must be an integer", [](auto& s) { s.inputs[1].type = COHORT_FLOAT32; });
  refused("needs an initial value", [](auto& s) { s.scalars[0] = {}; });
  refused("at most 512 bytes together", [](auto& s) { s.inputs[0].size = 260, s.scalars[1] = {"if_empty"}; });
  refusals_from(weighted_bins)("the weights must be real", [](auto& s) { s.inputs[1].type = COHORT_COMPLEX64; });
  refusals_from(weighted_bins)("has no most_passes", [](auto& s) { s.policy[0] = {"most_passes", 2}; });
}

TEST(GatherRefusals, BadRaggedRowsOrProducts) {
  refusals_from(cut_expansion)("needs one of", [](auto& s) { s.inputs[1] = {}; });
  refusals_from(cut_expansion)("type", [](auto& s) { s.outputs[0].type = COHORT_INT64; });
  refusals_from(ids_of_bounds)("integer", [](auto& s) { s.outputs[0].type = COHORT_FLOAT32; });
  refusals_from(ids_of_bounds)("no use for the option 'columns'", [](auto& s) { s.options[0] = {"columns", 2}; });
  refusals_from(masked_softmax)("the results floats", [](auto& s) { s.outputs[0].type = COHORT_INT32; });
  refusals_from(masked_softmax)("the accumulator is", [](auto& s) { s.options[0] = {"accumulator", COHORT_FLOAT16}; });
  refusals_from(scores)("must be real numbers", [](auto& s) { s.inputs[0].type = COHORT_COMPLEX64; });
  refusals_from(scores)("no use for the input 'where'", [](auto& s) { s.inputs[3].name = "where"; });
  refusals_from(returns)("16-bit float", [](auto& s) { s.options[1] = {"accumulator", COHORT_BFLOAT16}; });
  refusals_from(returns)("must be a real number", [](auto& s) { s.scalars[0].type = COHORT_COMPLEX64; });
}

}  // namespace
