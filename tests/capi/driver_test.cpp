// The GPU's back end, with the real NVRTC and nvJitLink and a mock driver. No kernel runs, so no result is checked.
#include <nvrtc.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "mock_driver.hpp"
#include "plans.hpp"
#include "same_policy.hpp"

namespace {

class Driver : public testing::Test {
 protected:
  void SetUp() override { driver = {}; }

  void TearDown() override {
    EXPECT_EQ(driver.pushed_contexts, 0);
    EXPECT_TRUE(driver.allocations.empty());
    EXPECT_FALSE(driver.freed_while_busy);
    EXPECT_FALSE(driver.capture_is_ruined);
    EXPECT_EQ(driver.capture_mode, 0);
  }

  // Enough segments of 16 items to need every kernel.
  cohort_arguments call_for(const cohort_description& description) {
    const std::size_t columns = std::max(description.columns, std::size_t{1});
    const bool is_scan = description.algorithm == COHORT_INCLUSIVE_SCAN;
    const std::size_t items = values.size() / columns / 16 * 16 * columns;
    const std::size_t segments = description.segments == COHORT_NO_SEGMENTS ? 1 : items / columns / 16;
    cohort_arguments call{.values = {values.data(), items}, .out = {out.data(), is_scan ? items : segments * columns}};
    if (description.segments == COHORT_OFFSETS) call.offsets = {offsets.data(), segments + 1};
    if (description.segments == COHORT_BOUNDS) call.offsets = call.ends = {offsets.data(), segments};
    if (description.segments == COHORT_FIXED_SIZE) call.segment_size = 16;
    if (description.algorithm == COHORT_HISTOGRAM) call.out.count = 40'000;
    call.stream = this;
    return call;
  }

  cohort_call call_of_sums() {
    const cohort_arguments arrays = call_for(segment_sums);
    return {.inputs = {arrays.values, arrays.offsets}, .outputs = {arrays.out}, .stream = this};
  }

  void expect_launches(const cohort_description& description) {
    const auto call = call_for(description);
    driver.launches.clear();
    must(cohort_run(build(description).get(), &call));
    EXPECT_FALSE(driver.launches.empty());
    for (const mock::launch& launch : driver.launches) EXPECT_EQ(launch.stream, this) << launch.kernel;
    EXPECT_EQ(driver.waits, 0);
  }

  void expect_code_for(int arch, bool is_ptx) {
    for (const mock::launch& launch : driver.launches) {
      EXPECT_EQ(launch.arch, arch) << launch.kernel;
      EXPECT_EQ(launch.is_ptx, is_ptx) << launch.kernel;
    }
  }

  mock::state& driver = mock::driver();
  std::vector<double> values = std::vector<double>(1 << 20), out = values, offsets = values;
  std::vector<char> allocated;
};

void* allocate_in_vector(void* allocator, std::size_t bytes) {
  return (*static_cast<std::vector<char>*>(allocator) = std::vector<char>(bytes)).data();
}

constexpr const char* larger_source = R"(
  extern "C" __device__ void larger(const void* left, const void* right, void* result) {
    *(long long*)result = max(*(const long long*)left, *(const long long*)right);
  })";

cohort_description on_gpu(int device, cohort_description description = segment_sums) {
  description.device = device;
  return description;
}

int newest_arch_of_nvrtc() {
  int count = 0;
  nvrtcGetNumSupportedArchs(&count);
  std::vector<int> archs(count);
  nvrtcGetSupportedArchs(archs.data());
  return std::ranges::max(archs);
}

std::string lto_ir_of(const char* source, int arch) {
  const std::string target = "-arch=sm_" + std::to_string(arch);
  nvrtcProgram program = nullptr;
  const char* options[]{target.c_str(), "-dlto", "-rdc=true"};
  std::size_t size = 0;
  nvrtcCreateProgram(&program, source, "operator.cu", 0, nullptr, nullptr);
  EXPECT_EQ(nvrtcCompileProgram(program, std::size(options), options), NVRTC_SUCCESS);
  nvrtcGetLTOIRSize(program, &size);
  std::string code(size, '\0');
  nvrtcGetLTOIR(program, code.data());
  nvrtcDestroyProgram(&program);
  return code;
}

TEST_F(Driver, CAndCppChooseAlike) { expect_policies_of_cpp(COHORT_ON_GPU, 90); }

TEST_F(Driver, AQueueHasAStreamAndMemoryWithOrWithoutPools) {
  driver.another_captures = true;
  for (const int device : {0, mock::gpu_without_pools}) {
    cohort_queue queue{};
    void* memory = nullptr;
    must(cohort_open_queue(COHORT_AUTOMATIC, device, &queue));
    EXPECT_EQ(queue.back_end, COHORT_ON_GPU);
    EXPECT_NE(queue.stream, nullptr);
    must(cohort_allocate(&queue, 100, &memory));
    EXPECT_EQ(driver.allocations.at(memory), 100U);
    must(cohort_fill(&queue, memory, 0, 100));
    must(cohort_copy(&queue, out.data(), memory, 100));
    driver.busy_streams.insert(queue.stream);
    must(cohort_free(&queue, memory));
    must(cohort_wait(&queue));
    must(cohort_close_queue(&queue));
    EXPECT_EQ(driver.open_streams, 0);
  }
}

TEST_F(Driver, AQueueDoesNotWaitWhileItIsCaptured) {
  const cohort_queue queue{.stream = this};
  driver.is_capturing = true;
  EXPECT_TRUE(failed_with(cohort_wait(&queue), COHORT_BAD_ARGUMENT, "the stream is being captured"));
}

TEST_F(Driver, EachArchitectureCompilesAndLaunches) {
  for (int device = 0; device < mock::ordinary_gpus; ++device) {
    const int arch = mock::architectures[device];
    const auto description = on_gpu(device);
    expect_launches(description);
    expect_code_for(arch, false);
    expect_same(policy_of(description),
                cohort::default_segmented_reduce_policy(
                    {arch, 4, 4, 4, 4, cohort::operator_kind::addition, cohort::segment_kind::by_offsets}));
  }
}

TEST_F(Driver, AGpuThatNvrtcDoesNotKnowRunsFromPtx) {
  for (const auto& [device, expected] :
       {std::pair{mock::gpu_of_the_future, newest_arch_of_nvrtc()}, {mock::gpu_between_known_ones, 90}}) {
    int arch = 0;
    must(cohort_get_arch(device, &arch));
    EXPECT_EQ(arch, expected);
    expect_launches(on_gpu(device));
    expect_code_for(arch, true);
    expect_same(policy_of(on_gpu(device)),
                cohort::default_segmented_reduce_policy(
                    {arch, 4, 4, 4, 4, cohort::operator_kind::addition, cohort::segment_kind::by_offsets}));

    const std::string code = lto_ir_of(larger_source, arch);
    auto linked = on_gpu(device, affine_scan);
    linked.op = {COHORT_LTO_IR, "larger", code.data(), code.size()};
    expect_launches(linked);
    expect_code_for(arch, true);
  }
}

TEST_F(Driver, EachKindOfKernelCompilesAndLaunches) {
  expect_launches(affine_scan);
  expect_launches({.algorithm = COHORT_HISTOGRAM, .input_type = COHORT_UINT8});
  expect_launches({.algorithm = COHORT_ARGMAX, .segments = COHORT_FIXED_SIZE, .input_type = COHORT_BFLOAT16});
  expect_launches({.segments = COHORT_BOUNDS, .input_type = COHORT_FLOAT32, .offset_type = COHORT_INT64});
  expect_launches({.input_type = COHORT_FLOAT32, .op = {COHORT_MEAN}, .columns = 64});
  expect_launches({.input_type = COHORT_FLOAT64, .reproducible = 1});
  expect_launches({.algorithm = COHORT_INCLUSIVE_SCAN, .input_type = COHORT_BOOL, .output_type = COHORT_INT32});
}

TEST_F(Driver, AnOperatorInLtoIrIsLinked) {
  const std::string code = lto_ir_of(larger_source, 90);
  auto description = affine_scan;
  description.op = {COHORT_LTO_IR, "larger", code.data(), code.size()};
  expect_launches(description);
  cohort_plan* plan = nullptr;
  description.op.name = "smaller";
  EXPECT_TRUE(failed_with(cohort_build(&description, &plan), COHORT_COMPILE_FAILED, "smaller"));
  description.op = {COHORT_LTO_IR, "larger", "no LTO-IR", 9};
  EXPECT_TRUE(failed_with(cohort_build(&description, &plan), COHORT_COMPILE_FAILED, "nvJitLink"));
}

TEST_F(Driver, AnOperatorMayTakeSixteenBitFloats) {
  cohort_description description{.algorithm = COHORT_INCLUSIVE_SCAN, .input_type = COHORT_FLOAT16};
  description.op = {COHORT_SOURCE, "f", "__device__ __half f(__half a, __half b) { return a + b; }"};
  expect_launches(description);
}

TEST_F(Driver, TheMessageHoldsTheLogOfNvrtc) {
  auto description = affine_scan;
  description.op.code = "#include <misspelt>";
  cohort_plan* plan = nullptr;
  EXPECT_TRUE(failed_with(cohort_build(&description, &plan), COHORT_COMPILE_FAILED, "misspelt"));
}

TEST_F(Driver, OnlyACallThatDoesNotWaitCanBeCaptured) {
  const auto plan = build(segment_sums);
  auto call = call_for(segment_sums);
  driver.is_capturing = true;
  EXPECT_EQ(cohort_run(plan.get(), &call), COHORT_OK);
  call.checked = 1;
  EXPECT_TRUE(failed_with(cohort_run(plan.get(), &call), COHORT_BAD_ARGUMENT, "cannot be captured"));
  driver.is_capturing = false;
  EXPECT_EQ(cohort_run(plan.get(), &call), COHORT_OK);
  EXPECT_EQ(driver.waits, 1);
}

// No other test opens the spare GPU, so its set-up happens during the capture too.
TEST_F(Driver, AnotherThreadsCaptureSurvivesEveryKindOfCall) {
  driver.another_captures = true;
  for (const int device : {mock::spare_gpu, mock::gpu_without_pools}) {
    const auto plan = build(on_gpu(device));
    for (const auto flag : {&cohort_arguments::waits, &cohort_arguments::checked, &cohort_arguments::host_arrays}) {
      auto call = call_for(segment_sums);
      EXPECT_EQ(cohort_run(plan.get(), &call), COHORT_OK) << cohort_message();
      call.*flag = 1;
      EXPECT_EQ(cohort_run(plan.get(), &call), COHORT_OK) << cohort_message();
    }
  }
}

TEST_F(Driver, AGpuWithoutPoolsAllocatesPlainly) {
  const auto plan = build(on_gpu(mock::gpu_without_pools));
  const auto call = call_for(segment_sums);
  must(cohort_run(plan.get(), &call));
  EXPECT_FALSE(driver.launches.empty());
  driver.is_full = true;
  EXPECT_TRUE(failed_with(cohort_run(plan.get(), &call), COHORT_OUT_OF_MEMORY, "allocate"));
}

TEST_F(Driver, AGpuWithoutPoolsNeedsAWorkspaceForACapture) {
  const auto plan = build(on_gpu(mock::gpu_without_pools));
  auto call = call_for(segment_sums);
  driver.is_capturing = true;
  EXPECT_TRUE(failed_with(cohort_run(plan.get(), &call), COHORT_BAD_ARGUMENT, "pass a workspace"));
  EXPECT_TRUE(driver.launches.empty());
  must(cohort_required_workspace(plan.get(), &call, &call.workspace_bytes));
  std::vector<char> workspace(call.workspace_bytes);
  call.workspace = workspace.data();
  EXPECT_EQ(cohort_run(plan.get(), &call), COHORT_OK);
  EXPECT_EQ(driver.waits, 0);
}

TEST_F(Driver, ACheckMayGiveWayToACapture) {
  const auto plan = compile(named_sums);
  auto call = call_of_sums();
  call.check = COHORT_CHECKED_UNLESS_CAPTURED;
  driver.is_capturing = true;
  EXPECT_EQ(cohort_launch(plan.get(), &call), COHORT_OK);
  EXPECT_EQ(driver.waits, 0);
  driver.is_capturing = false;
  EXPECT_EQ(cohort_launch(plan.get(), &call), COHORT_OK);
  EXPECT_EQ(driver.waits, 1);
}

TEST_F(Driver, AnAllocatorStandsInForAFullPoolInACheckToo) {
  const auto plan = compile(named_sums);
  auto call = call_of_sums();
  driver.is_full = true;
  call.check = COHORT_CHECKED;
  call.allocator = &allocated;
  call.allocate = allocate_in_vector;
  EXPECT_EQ(cohort_launch(plan.get(), &call), COHORT_OK);
}

TEST_F(Driver, RanksAgreeInTheAllocatorsMemoryAndHearOfCopiesThatFindNone) {
  const auto plan =
      compile({.algorithm = "sharded_reduce", .inputs = {{"values", COHORT_FLOAT64}}, .outputs = {{"out"}}});
  std::string last_sent;
  cohort_communicator twins{.rank = 0, .size = 2, .context = &last_sent};
  twins.all_gather = [](void* context, const void* sent, void* received, std::size_t bytes, void* /*stream*/) {
    const auto& own = static_cast<std::string*>(context)->assign(static_cast<const char*>(sent), bytes);
    std::ranges::copy(own + own, static_cast<char*>(received));
    return 0;
  };
  twins.all_reduce = [](auto, auto, auto, auto, auto) { return 1; };
  twins.all_to_all = [](auto, auto, auto, auto, auto, auto) { return 1; };
  cohort_call call{.inputs = {input_of(values)},
                   .outputs = {{out.data(), 1}},
                   .stream = this,
                   .allocate = allocate_in_vector,
                   .allocator = &allocated,
                   .check = COHORT_CHECKED,
                   .communicator = &twins};
  driver.is_full = true;
  EXPECT_EQ(cohort_launch(plan.get(), &call), COHORT_OK) << cohort_message();
  call.host_arrays = 1;
  EXPECT_EQ(cohort_launch(plan.get(), &call), COHORT_OUT_OF_MEMORY);
  EXPECT_NE(last_sent.find("cannot allocate"), std::string::npos);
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

// The mock reads no array, so these only lie apart.
cohort_output far_array(std::size_t number, std::size_t count) {
  return {reinterpret_cast<void*>((number + 1) << 50), count};  // NOLINT(performance-no-int-to-ptr)
}

// Gives the launches of a call whose inputs and outputs have these sizes.
std::vector<mock::launch> launches_of(const plan_pointer& plan, const std::vector<std::size_t>& inputs,
                                      const std::vector<std::size_t>& outputs, cohort_call call = {}) {
  for (std::size_t i = 0; i < inputs.size(); ++i) call.inputs[i] = {far_array(i, 0).data, inputs[i]};
  for (std::size_t i = 0; i < outputs.size(); ++i) call.outputs[i] = far_array(COHORT_MOST_OPERANDS + i, outputs[i]);
  mock::driver().launches.clear();
  must(cohort_launch(plan.get(), &call));
  EXPECT_EQ(mock::driver().waits, 0);
  return mock::driver().launches;
}

constexpr std::size_t many = 1 << 24;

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

TEST_F(Driver, AWorkspaceStandsInForAFullPool) {
  const auto plan = build(segment_sums);
  auto call = call_for(segment_sums);
  driver.is_full = true;
  EXPECT_TRUE(failed_with(cohort_run(plan.get(), &call), COHORT_OUT_OF_MEMORY, "allocate"));
  EXPECT_TRUE(driver.launches.empty());
  must(cohort_required_workspace(plan.get(), &call, &call.workspace_bytes));
  std::vector<char> workspace(call.workspace_bytes);
  call.workspace = workspace.data();
  EXPECT_EQ(cohort_run(plan.get(), &call), COHORT_OK);
}

}  // namespace
