// NVRTC compiles each algorithm's kernels, and only when they are needed.
#include <algorithm>
#include <string>

#include "driver.hpp"

namespace {

TEST_F(Driver, EachKindOfKernelCompilesAndLaunches) {
  expect_launches(affine_scan);
  expect_launches({.algorithm = COHORT_HISTOGRAM, .input_type = COHORT_UINT8});
  expect_launches({.algorithm = COHORT_ARGMAX, .segments = COHORT_FIXED_SIZE, .input_type = COHORT_BFLOAT16});
  expect_launches({.segments = COHORT_BOUNDS, .input_type = COHORT_FLOAT32, .offset_type = COHORT_INT64});
  expect_launches({.input_type = COHORT_FLOAT32, .op = {COHORT_MEAN}, .columns = 64});
  expect_launches({.input_type = COHORT_FLOAT64, .reproducible = 1});
  expect_launches({.algorithm = COHORT_INCLUSIVE_SCAN, .input_type = COHORT_BOOL, .output_type = COHORT_INT32});
}

TEST_F(Driver, AnOperatorMayTakeSixteenBitFloats) {
  cohort_description description{.algorithm = COHORT_INCLUSIVE_SCAN, .input_type = COHORT_FLOAT16};
  description.op = {COHORT_SOURCE, "f", "__device__ __half f(__half a, __half b) { return a + b; }"};
  expect_launches(description);
}

TEST_F(Driver, NvrtcComparesFields) {
  constexpr cohort_type_kind same[]{COHORT_UINT32, COHORT_UINT32, {}}, others[]{COHORT_UINT32, COHORT_FLOAT32, {}};
  auto signature = named_affine_scan;
  const char*& source = signature.functions[0].source;
  source = "struct affine { struct { unsigned x[2]; } y; }; affine then(affine f, affine) { return f; }";
  signature.inputs[0].fields = same;
  EXPECT_NO_THROW(compile(signature));
  signature.inputs[0].fields = others;
  cohort_plan* plan = nullptr;
  EXPECT_TRUE(failed_with(cohort_compile(&signature, &plan), COHORT_COMPILE_FAILED, "hold unsigned, float"));
  source = "struct affine { int x; union { int y; float z; }; }; affine then(affine f, affine) { return f; }";
  EXPECT_NO_THROW(compile(signature));
}

TEST_F(Driver, NvrtcCompilesSteps) {
  const auto plan = compile({.algorithm = "histogram",
                             .inputs = {{"values", COHORT_BOOL}},
                             .outputs = {{"out"}},
                             .scalars = {{"low"}, {"high"}, {"step"}},
                             .options = {{"edge_type", COHORT_FLOAT16}, {"comparison_type", COHORT_FLOAT16}}});
  double low = 0, high = 1, step = 0.25;
  const cohort_call call{.inputs = {input_of(values)}, .outputs = {{out.data(), 4}}, .scalars = {&low, &high, &step}};
  EXPECT_EQ(cohort_launch(plan.get(), &call), COHORT_OK);
  step = 0;
  EXPECT_TRUE(failed_with(cohort_launch(plan.get(), &call), COHORT_BAD_ARGUMENT, "step"));
}

// The mock reads no array, so their addresses need only lie apart.
TEST_F(Driver, RareKernelsAreCompiledByTheCallThatNeedsThem) {
  const auto plan = compile({.algorithm = "argmax", .inputs = {{"values", COHORT_INT8}}, .outputs = {{"out"}}});
  double pair[2]{};
  cohort_call call{.inputs = {{&pair[1], 8}}, .outputs = {{&pair[0], 1}}};
  must(cohort_launch(plan.get(), &call));
  call.inputs[0].count = std::size_t{1} << 33;
  must(cohort_launch(plan.get(), &call));
  ASSERT_EQ(driver.launches.size(), 2U);
  EXPECT_NE(driver.launches[0].kernel, driver.launches[1].kernel);
}

TEST_F(Driver, ASmallSortCompilesAndLaunchesOneKernelAndALargeOneIsCooperative) {
  for (const int device : {0, 1}) {
    driver.loaded_kernels = 0;
    const auto plan = compile(
        {.algorithm = "argsort", .inputs = {{"keys", COHORT_BFLOAT16}}, .outputs = {{"indices"}}, .device = device});
    EXPECT_EQ(launches_of(plan, {100}, {100}).size(), 1U);
    EXPECT_EQ(driver.loaded_kernels, 1);
    driver.is_capturing = true;
    EXPECT_EQ(std::ranges::count_if(launches_of(plan, {many}, {many}), &mock::launch::is_cooperative), 1);
    driver.is_capturing = false;
  }
}

// Segments bring in more headers, whose templates NVRTC can take a member of the same name for.
TEST_F(Driver, NvrtcCompilesBothKernelsOfASegmentedSort) {
  const auto plan = compile({.algorithm = "segmented_sort",
                             .inputs = {{"keys", COHORT_UINT8}, {"offsets", COHORT_INT32}},
                             .outputs = {{"out"}}});
  EXPECT_EQ(launches_of(plan, {many, 10}, {many}).size(), 2U);
}

TEST_F(Driver, AComparatorInLtoIrIsLinked) {
  const std::string code = lto_ir_of(R"(
    extern "C" __device__ void odd_first(const void* left, const void* right, void* result) {
      *(bool*)result = (*(const int*)left & 1) > (*(const int*)right & 1);
    })",
                                     90);
  auto signature = span_sort;
  signature.functions[0] = {"less", "odd_first", nullptr, code.data(), code.size()};
  const auto plan = compile(signature);
  EXPECT_GT(launches_of(plan, {many}, {many}).size(), 2U);
  const cohort_field* fields = nullptr;
  must(cohort_plan_policy(plan.get(), &fields));
  while (fields->name != nullptr && std::string{fields->name} != "levels_per_pass") ++fields;
  EXPECT_GT(fields->value, 0);
}

TEST_F(Driver, NvrtcCompilesTopKForSmallAndLargeK) {
  const auto plan = compile({.algorithm = "top_k",
                             .inputs = {{"keys", COHORT_FLOAT16}},
                             .outputs = {{"keys_out"}, {"indices"}},
                             .scalars = {{"k", COHORT_UINT64}, {"fill"}}});
  for (const std::size_t k : {50, 100'000}) {
    EXPECT_FALSE(launches_of(plan, {many}, {k, k}, {.scalars = {&k, values.data()}}).empty());
  }
}

TEST_F(Driver, NvrtcCompilesMergesAndSearches) {
  const auto merge = compile(
      {.algorithm = "merge", .inputs = {{"a", COHORT_COMPLEX64}, {"b", COHORT_COMPLEX64}}, .outputs = {{"out"}}});
  EXPECT_FALSE(launches_of(merge, {many, many}, {2 * many}).empty());
  const auto search = compile({.algorithm = "upper_bound",
                               .inputs = {{"sorted", COHORT_BOOL}, {"needles", COHORT_FLOAT16}},
                               .outputs = {{"indices"}}});
  EXPECT_EQ(launches_of(search, {many, 100}, {100}).size(), 1U);
  EXPECT_GT(launches_of(search, {many, many}, {many}).size(), 1U);
}

TEST_F(Driver, NvrtcCompilesEachFormOfSelection) {
  EXPECT_EQ(launches_of(compile(span_partition), {many}, {many, 1}).size(), 3U);
  cohort_signature signature{.algorithm = "select",
                             .inputs = {{"keep", COHORT_FLOAT16}},
                             .outputs = {{"out"}, {"count"}},
                             .options = {{"pads", 1}}};
  EXPECT_EQ(launches_of(compile(signature), {many}, {many, 1}).size(), 3U);
  signature.inputs[0].type = COHORT_BOOL;
  signature.inputs[1] = {"values", COHORT_COMPLEX64};
  for (const int columns : {1, 3}) {
    signature.options[0] = {"columns", columns};
    EXPECT_EQ(launches_of(compile(signature), {many, many * columns}, {0, 1}).size(), 2U);
  }
  const auto code = lto_ir_of(R"(
    extern "C" __device__ void is_odd(const void* item, void* result) { *(bool*)result = *(const int*)item & 1; })",
                              90);
  signature = span_partition;
  signature.functions[0] = {"keep", "is_odd", nullptr, code.data(), code.size()};
  EXPECT_FALSE(launches_of(compile(signature), {many}, {many, 1}).empty());
}

TEST_F(Driver, NvrtcCompilesEachCallOnRuns) {
  for (const cohort_type_kind type : {COHORT_BOOL, COHORT_INT64, COHORT_FLOAT16, COHORT_COMPLEX128}) {
    cohort_signature signature{.algorithm = "unique",
                               .inputs = {{"keys", type}},
                               .outputs = {{"out"}, {"count"}},
                               .options = {{"equal_nan", 1}}};
    EXPECT_EQ(launches_of(compile(signature), {many}, {many, 1}).size(), 2U);
    signature.algorithm = "run_length_encode";
    signature.outputs[0] = {"keys_out"};
    signature.outputs[2] = {"lengths"};
    EXPECT_EQ(launches_of(compile(signature), {many}, {many, 1, many}).size(), 2U);
  }
  EXPECT_EQ(launches_of(compile(affine_by_tag), {many, many}, {many, many, 1}).size(), 2U);
  for (const int columns : {2, 9}) {
    const auto means = compile({.algorithm = "reduce_by_key",
                                .inputs = {{"keys", COHORT_INT8}, {"values", COHORT_BFLOAT16}},
                                .outputs = {{"keys_out"}, {"out"}, {"count"}},
                                .functions = {{"op", "mean"}},
                                .options = {{"columns", columns}}});
    EXPECT_GT(launches_of(means, {many, many * columns}, {90, 90, 1}).size(), 2U);
  }
  const auto scan = compile({.algorithm = "segmented_exclusive_scan",
                             .inputs = {{"values", COHORT_FLOAT32}, {"runs", COHORT_BOOL}},
                             .outputs = {{"out"}}});
  EXPECT_EQ(launches_of(scan, {many, many}, {many}).size(), 2U);
}

TEST_F(Driver, GroupingCompilesWidePositionsOnlyForLongArrays) {
  const auto plan =
      compile({.algorithm = "group_by", .inputs = {{"ids", COHORT_INT16}}, .outputs = {{"order"}, {"offsets"}}});
  const int at_first = driver.loaded_kernels;
  EXPECT_FALSE(launches_of(plan, {many}, {many, 1000}).empty());
  EXPECT_EQ(driver.loaded_kernels, at_first);
  const std::size_t huge = std::size_t{1} << 33;
  EXPECT_FALSE(launches_of(plan, {huge}, {huge, 3}).empty());
  EXPECT_GT(driver.loaded_kernels, at_first);
}

TEST_F(Driver, NvrtcCompilesEachCheck) {
  const cohort_description bounded{.algorithm = COHORT_INCLUSIVE_SCAN,
                                   .segments = COHORT_BOUNDS,
                                   .input_type = COHORT_BOOL,
                                   .offset_type = COHORT_UINT16,
                                   .reverse = 1};
  auto call = call_for(bounded);
  call.checked = 1;
  must(cohort_run(build(bounded).get(), &call));
  call = {.values = input_of(values), .out = {out.data(), 4}, .edges = {offsets.data(), 5}, .checked = 1};
  const auto plan = build(
      {.algorithm = COHORT_HISTOGRAM, .bins = COHORT_EDGES, .input_type = COHORT_FLOAT32, .edge_type = COHORT_FLOAT16});
  must(cohort_run(plan.get(), &call));
  EXPECT_EQ(driver.waits, 2);
}

}  // namespace
