// Sorting, top-k, merging and searching from C. tests/python takes them through many more types and shapes.
#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <numeric>
#include <random>
#include <vector>

#include "plans.hpp"

namespace {

using span = std::array<int, 2>;

bool is_shorter(span a, span b) { return a[1] - a[0] < b[1] - b[0]; }

std::vector<int> few_numbers(std::size_t count, unsigned seed = 1) {
  std::mt19937 random{seed};
  std::vector<int> numbers(count);
  for (int& each : numbers) each = static_cast<int>(random() % 2000) - 1000;
  return numbers;
}

// The positions from `begin` to `end`, in the stable order of their keys.
template <class Before = std::less<>>
std::vector<int> order_of(const std::vector<int>& keys, int begin, int end, Before before = {}) {
  std::vector<int> order(end - begin);
  std::iota(order.begin(), order.end(), begin);
  std::ranges::stable_sort(order, before, [&](int i) { return keys[i]; });
  return order;
}

constexpr cohort_signature int_sort{.algorithm = "sort", .inputs = {{"keys", COHORT_INT32}}, .outputs = {{"out"}}};

TEST(Sorting, TheBestOfEachRow) {
  // [best]
  const float scores[]{3, 1, 3, 2, 0, 9, 5, 7};
  const long long k = 2, width = 4;
  float best[4];
  int places[4];
  const cohort_signature signature{.algorithm = "segmented_top_k",
                                   .inputs = {{"keys", COHORT_FLOAT32}},
                                   .outputs = {{"keys_out"}, {"indices", COHORT_INT32}},
                                   .scalars = {{"k"}, {"segment_size"}},
                                   .options = {{"local_indices", 1}}};
  const cohort_call call{
      .inputs = {{scores, 8}}, .outputs = {{best, 4}, {places, 4}}, .scalars = {&k, &width}, .host_arrays = 1};
  // [best]
  must(cohort_launch(compile(signature).get(), &call));
  EXPECT_EQ(std::to_array(best), (std::array{3.F, 3.F, 9.F, 7.F}));
  EXPECT_EQ(std::to_array(places), (std::array{0, 2, 1, 3}));
}

TEST(Sorting, KeysSortInPlaceInEitherDirection) {
  for (const std::size_t count : {0, 3, 40'000}) {
    std::vector keys = few_numbers(count), expected = keys;
    auto signature = int_sort;
    launch(signature, {.inputs = {input_of(keys)}, .outputs = {output_of(keys)}});
    std::ranges::sort(expected);
    EXPECT_EQ(keys, expected);
    signature.options[0] = {"descending", 1};
    launch(signature, {.inputs = {input_of(keys)}, .outputs = {output_of(keys)}});
    std::ranges::reverse(expected);
    EXPECT_EQ(keys, expected);
  }
}

TEST(Sorting, KeyBitsMayChangeWithEachCall) {
  const auto plan = compile({.algorithm = "sort",
                             .inputs = {{"keys", COHORT_UINT8}},
                             .outputs = {{"out"}},
                             .scalars = {{"begin_bit", COHORT_INT32}, {"end_bit", COHORT_INT32}}});
  const std::vector<std::uint8_t> keys{0x21, 0x1F, 0x20};
  std::vector<std::uint8_t> out(3);
  const auto by_bits = [&](int begin, int end) {
    const cohort_call call{
        .inputs = {input_of(keys)}, .outputs = {output_of(out)}, .scalars = {&begin, &end}, .host_arrays = 1};
    return cohort_launch(plan.get(), &call);
  };
  must(by_bits(0, 0));
  EXPECT_EQ(out, keys);
  must(by_bits(4, 8));
  EXPECT_TRUE(failed_with(by_bits(4, 9), COHORT_BAD_ARGUMENT, "no range"));
  EXPECT_TRUE(failed_with(by_bits(-1, 8), COHORT_BAD_ARGUMENT, "begin_bit is -1"));
  EXPECT_EQ(out, (std::vector<std::uint8_t>{0x1F, 0x21, 0x20}));
}

TEST(Sorting, AValueMayHaveAnySize) {
  using wide = std::array<short, 333>;
  std::vector keys = few_numbers(700);
  std::vector<wide> values(keys.size()), expected;
  for (short next = 0; wide & each : values) std::iota(each.begin(), each.end(), next++);
  for (const int i : order_of(keys, 0, 700)) expected.push_back(values[i]);
  launch({.algorithm = "sort_by_key",
          .inputs = {{"keys", COHORT_INT32}, {"values", COHORT_CUSTOM, sizeof(wide), alignof(wide)}},
          .outputs = {{"keys_out"}, {"values_out"}}},
         {.inputs = {input_of(keys), input_of(values)}, .outputs = {output_of(keys), output_of(values)}});
  EXPECT_TRUE(std::ranges::is_sorted(keys));
  EXPECT_EQ(values, expected);
}

TEST(Sorting, ItemsInNoSegmentAreLeftAlone) {
  const std::vector keys = few_numbers(30'000), begins{20'000, 5}, ends{29'000, 70};
  std::vector<int> indices(keys.size(), -7), expected = indices;
  for (const int s : {0, 1}) std::ranges::copy(order_of(keys, begins[s], ends[s]), expected.begin() + begins[s]);
  launch({.algorithm = "segmented_argsort",
          .inputs = {{"keys", COHORT_INT32}, {"begins", COHORT_INT32}, {"ends", COHORT_INT32}},
          .outputs = {{"indices", COHORT_INT32}}},
         {.inputs = {input_of(keys), input_of(begins), input_of(ends)},
          .outputs = {output_of(indices)},
          .check = COHORT_CHECKED});
  EXPECT_EQ(indices, expected);
}

TEST(Sorting, RecordsSortMergeAndAreFoundByAComparator) {
  std::vector<span> spans;
  for (const int number : few_numbers(9000)) spans.push_back({number, number + static_cast<int>(spans.size() % 17)});
  std::vector expected = spans, merged = spans;
  std::ranges::stable_sort(expected, is_shorter);
  std::vector<span> a{spans.begin(), spans.begin() + 6000}, b{spans.begin() + 6000, spans.end()};
  for (auto* part : {&a, &b}) launch(span_sort, {.inputs = {input_of(*part)}, .outputs = {output_of(*part)}});

  auto signature = span_sort;
  signature.algorithm = "merge";
  signature.inputs[1] = signature.inputs[0];
  signature.inputs[0].name = "a", signature.inputs[1].name = "b";
  launch(signature, {.inputs = {input_of(a), input_of(b)}, .outputs = {output_of(merged)}});
  EXPECT_EQ(merged, expected);

  std::vector<long long> found(b.size());
  signature.algorithm = "upper_bound";
  signature.inputs[0].name = "sorted", signature.inputs[1].name = "needles", signature.outputs[0].name = "indices";
  launch(signature, {.inputs = {input_of(a), input_of(b)}, .outputs = {output_of(found)}});
  for (std::size_t i = 0; i < b.size(); ++i) {
    ASSERT_EQ(found[i], std::ranges::upper_bound(a, b[i], is_shorter) - a.begin()) << i;
  }
}

TEST(Sorting, TopKFillsWithTheBitsOfANan) {
  for (const auto type : {COHORT_FLOAT16, COHORT_BFLOAT16}) {
    const std::vector<unsigned short> keys{1};
    const int k = 2;
    const unsigned short fill = 0xffc5;
    std::vector<unsigned short> out(2);
    std::vector<long long> indices(2);
    launch({.algorithm = "top_k",
            .inputs = {{"keys", type}},
            .outputs = {{"keys_out"}, {"indices"}},
            .scalars = {{"k", COHORT_INT32}, {"fill"}}},
           {.inputs = {input_of(keys)}, .outputs = {output_of(out), output_of(indices)}, .scalars = {&k, &fill}});
    EXPECT_EQ(out, (std::vector<unsigned short>{1, fill}));
  }
}

TEST(Sorting, TopKFillsOnlyIfAsked) {
  const std::vector keys{4, 1};
  const int k = 3, fill = 77;
  std::vector<int> out(3, 9);
  std::vector<long long> indices(3);
  cohort_signature signature{.algorithm = "top_k",
                             .inputs = {{"keys", COHORT_INT32}},
                             .outputs = {{"keys_out"}, {"indices"}},
                             .scalars = {{"k", COHORT_INT32}}};
  cohort_call call{.inputs = {input_of(keys)}, .outputs = {output_of(out), output_of(indices)}, .scalars = {&k}};
  launch(signature, call);
  EXPECT_EQ(out, (std::vector{4, 1, 9}));
  EXPECT_EQ(indices, (std::vector{0LL, 1LL, -1LL}));
  signature.scalars[1] = {"fill"}, call.scalars[1] = &fill;
  signature.options[0] = {"ascending", 1};
  launch(signature, call);
  EXPECT_EQ(out, (std::vector{1, 4, 77}));
}

TEST(Sorting, MergeByKeyMovesRows) {
  const std::vector a{1, 3}, b{1, 2};
  const std::vector<short> a_rows{10, 11, 12, 30, 31, 32}, b_rows{13, 14, 15, 20, 21, 22};
  std::vector<int> keys(4);
  std::vector<short> rows(12);
  launch({.algorithm = "merge_by_key",
          .inputs = {{"a", COHORT_INT32}, {"b", COHORT_INT32}, {"a_values", COHORT_INT16}, {"b_values", COHORT_INT16}},
          .outputs = {{"keys_out"}, {"values_out"}},
          .options = {{"columns", 3}}},
         {.inputs = {input_of(a), input_of(b), input_of(a_rows), input_of(b_rows)},
          .outputs = {output_of(keys), output_of(rows)}});
  EXPECT_EQ(keys, (std::vector{1, 1, 2, 3}));
  EXPECT_EQ(rows, (std::vector<short>{10, 11, 12, 13, 14, 15, 20, 21, 22, 30, 31, 32}));
}

TEST(Sorting, ASearchDoesNotRoundThroughDouble) {
  constexpr long long large = 1LL << 60;
  const std::vector<unsigned long long> sorted{large, large + 1, large + 2};
  const std::vector needles{large + 2, -1LL};
  std::vector<signed char> found(2);
  launch({.algorithm = "lower_bound",
          .inputs = {{"sorted", COHORT_UINT64}, {"needles", COHORT_INT64}},
          .outputs = {{"indices", COHORT_INT8}}},
         {.inputs = {input_of(sorted), input_of(needles)}, .outputs = {output_of(found)}});
  EXPECT_EQ(found, (std::vector<signed char>{2, 0}));
}

TEST(Sorting, TheWorkspacesSizeNeedsOnlyCountsAndServesInPlaceToo) {
  auto signature = int_sort;
  signature.back_end = COHORT_ON_SIMULATOR;
  const auto plan = compile(signature);
  std::vector keys = few_numbers(200'000), out = keys;
  cohort_call call{.inputs = {{nullptr, keys.size()}}, .outputs = {{nullptr, keys.size()}}};
  must(cohort_workspace_size(plan.get(), &call, &call.workspace_bytes));
  EXPECT_LT(call.workspace_bytes, keys.size() * sizeof(int) * 3 / 2);
  std::vector<char> memory(call.workspace_bytes, 'x');
  call.workspace = memory.data();
  call.inputs[0] = input_of(keys);
  for (auto* target : {&out, &keys}) {
    call.outputs[0] = output_of(*target);
    must(cohort_launch(plan.get(), &call));
    EXPECT_TRUE(std::ranges::is_sorted(*target));
  }
}

// The kernels with positions of 64 bits are compiled by this question.
TEST(Sorting, PositionsWidenPastFourBillionKeys) {
  const auto plan = compile({.algorithm = "argsort", .inputs = {{"keys", COHORT_UINT8}}, .outputs = {{"indices"}}});
  constexpr std::size_t count = (std::size_t{1} << 32) + 5;
  const cohort_call call{.inputs = {{nullptr, count}}, .outputs = {{nullptr, count}}};
  std::size_t bytes = 0;
  must(cohort_workspace_size(plan.get(), &call, &bytes));
  EXPECT_GT(bytes, 0U);
  EXPECT_LT(bytes, 2 * count * sizeof(long long));
}

TEST(SortingRefusals, ASignatureThatMakesNoSense) {
  const auto refused = refusals_from(int_sort);
  refused("the input 'keys' is missing", [](auto& s) { s.inputs[0].name = "values"; });
  refused("out must have the type of keys", [](auto& s) { s.outputs[0].type = COHORT_UINT32; });
  refused("no built-in comparator 'greater'", [](auto& s) { s.functions[0] = {"less", "greater"}; });
  refused("contradict", [](auto& s) { s.options[0] = {"ascending", 1}, s.options[1] = {"descending", 1}; });
  refused("the scalar 'end_bit' is missing", [](auto& s) { s.scalars[0] = {"begin_bit"}; });
  refused("no use for the option 'columns'", [](auto& s) { s.options[0] = {"columns", 2}; });
  refused("no use for the option 'local_indices'",
          [](auto& s) { s.algorithm = "argsort", s.outputs[0] = {"indices"}, s.options[0] = {"local_indices", 1}; });
  refused("must be an integer", [](auto& s) { s.algorithm = "argsort", s.outputs[0] = {"indices", COHORT_FLOAT32}; });
  refused("the scalar 'k' is missing",
          [](auto& s) { s.algorithm = "top_k", s.outputs[0] = {"keys_out"}, s.outputs[1] = {"indices"}; });
  const auto merge_with = [](cohort_type_kind kind) {
    return [kind](auto& s) { s.algorithm = "merge", s.inputs[0].name = "a", s.inputs[1] = {"b", kind}; };
  };
  refused("b must have the type of a", merge_with(COHORT_COMPLEX64));
  refused("the output 'out' has no type", merge_with(COHORT_INT64));

  const auto refused_records = refusals_from(span_sort);
  refused_records("need the function 'less'", [](auto& s) { s.functions[0] = {}; });
  refused_records("keys.size is 516", [](auto& s) { s.inputs[0].size = 516; });
  refused_records("and no comparator", [](auto& s) { s.scalars[0] = {"begin_bit"}, s.scalars[1] = {"end_bit"}; });
  refused_records("take no comparator", [](auto& s) { s.inputs[0] = {"keys", COHORT_COMPLEX64}; });
}

TEST(SortingRefusals, AComparatorForOtherRecordsDoesNotCompile) {
  auto signature = span_sort;
  signature.inputs[0].size = 12;
  cohort_plan* plan = nullptr;
  EXPECT_TRUE(failed_with(cohort_compile(&signature, &plan), COHORT_COMPILE_FAILED, "comparator's type does not have"));
}

TEST(SortingRefusals, ABadCallLeavesTheOutputAlone) {
  const auto plan = compile(int_sort);
  std::vector memory{4, 1, 3, 2};
  const auto refused = [&](const char* cause, cohort_input keys, cohort_output out) {
    const cohort_call call{.inputs = {keys}, .outputs = {out}, .host_arrays = 1};
    EXPECT_TRUE(failed_with(cohort_launch(plan.get(), &call), COHORT_BAD_ARGUMENT, cause)) << cause;
    EXPECT_EQ(memory, (std::vector{4, 1, 3, 2}));
  };
  refused("has 1 items", {memory.data(), 3}, {&memory[3], 1});
  refused("is not the same array", {memory.data(), 3}, {&memory[1], 3});
  refused("out is a null pointer", {memory.data(), 4}, {nullptr, 4});
}

}  // namespace
