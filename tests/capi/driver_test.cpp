// What libcohort asks of the driver: contexts, memory, captures and architectures.
#include "driver.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "same_policy.hpp"

namespace {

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
