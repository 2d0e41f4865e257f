// The calls that take names. They run on the GPU if there is one. tests/python takes every algorithm through them.
#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "plans.hpp"

namespace {

cohort_signature on_simulator(cohort_signature signature) {
  signature.back_end = COHORT_ON_SIMULATOR;
  return signature;
}

std::map<std::string, int> values_of(const cohort_field* field) {
  std::map<std::string, int> values;
  for (; field->name != nullptr; ++field) values[field->name] = field->value;
  return values;
}

TEST(Queues, HoldTheArraysOfACall) {
  const segments data{2, 50};
  std::vector<int> sums(data.sums.size(), -1);
  const std::size_t bytes = sums.size() * sizeof(int);
  // [queue]
  cohort_queue queue;
  must(cohort_open_queue(COHORT_AUTOMATIC, 0, &queue));
  const auto upload = [&](const std::vector<int>& items) {
    void* memory = nullptr;
    must(cohort_allocate(&queue, items.size() * sizeof(int), &memory));
    must(cohort_copy(&queue, memory, items.data(), items.size() * sizeof(int)));
    return memory;
  };
  // [queue]
  void *values = upload(data.values), *offsets = upload(data.offsets), *out = upload(sums);
  const cohort_call call{.inputs = {{values, data.values.size()}, {offsets, data.offsets.size()}},
                         .outputs = {{out, sums.size()}},
                         .stream = queue.stream};
  must(cohort_launch(compile(named_sums).get(), &call));
  must(cohort_fill(&queue, out, 0, sizeof(int)));
  must(cohort_copy(&queue, sums.data(), out, bytes));
  for (void* memory : {values, offsets, out}) must(cohort_free(&queue, memory));
  must(cohort_wait(&queue));
  must(cohort_close_queue(&queue));
  std::vector<int> expected = data.sums;
  expected[0] = 0;
  EXPECT_EQ(sums, expected);
}

TEST(Queues, NameWhatIsWrong) {
  const cohort_queue queue{COHORT_ON_SIMULATOR}, unknown{static_cast<cohort_back_end>(3)};
  int item = 0;
  void* memory = &item;
  EXPECT_TRUE(failed_with(cohort_allocate(&queue, SIZE_MAX, &memory), COHORT_OUT_OF_MEMORY, "cannot allocate"));
  EXPECT_EQ(memory, nullptr);
  EXPECT_TRUE(failed_with(cohort_allocate(&queue, 1, nullptr), COHORT_BAD_ARGUMENT, "memory is a null pointer"));
  EXPECT_TRUE(failed_with(cohort_copy(&queue, &item, nullptr, 1), COHORT_BAD_ARGUMENT, "from is a null pointer"));
  EXPECT_TRUE(failed_with(cohort_fill(&queue, nullptr, 0, 1), COHORT_BAD_ARGUMENT, "to is a null pointer"));
  EXPECT_TRUE(failed_with(cohort_wait(nullptr), COHORT_BAD_ARGUMENT, "queue is a null pointer"));
  EXPECT_TRUE(failed_with(cohort_wait(&unknown), COHORT_BAD_ARGUMENT, "back_end"));
  EXPECT_EQ(cohort_copy(&queue, nullptr, nullptr, 0), COHORT_OK);
  EXPECT_EQ(cohort_free(&queue, nullptr), COHORT_OK);
}

TEST(NamedCalls, ThreadsShareAPlanWhileItsCheckIsCompiled) {
  const auto plan = compile(named_sums);
  std::vector<std::jthread> threads;
  for (const int count : {0, 1, 8, 3000}) {
    threads.emplace_back([&plan, count] {
      const segments data{1, count};
      std::vector<int> out;
      auto call = data.call_into(out);
      call.check = COHORT_CHECKED;
      EXPECT_EQ(cohort_launch(plan.get(), &call), COHORT_OK);
      EXPECT_EQ(out, data.sums) << count;
    });
  }
}

TEST(NamedCalls, OperandsStandInAnyPlace) {
  const std::vector<short> values{5, 1, 2, 7}, begins{2, 0, 1}, ends{4, 2, 1};
  const signed char init = 3;
  std::vector<long long> out(3);
  launch({.algorithm = "segmented_reduce",
          .inputs = {{"ends", COHORT_INT16}, {}, {"values", COHORT_INT16}, {"begins", COHORT_INT16}},
          .outputs = {{}, {"out", COHORT_INT64}},
          .scalars = {{}, {"init", COHORT_INT8}},
          .functions = {{}, {"op", "maximum"}}},
         {.inputs = {input_of(ends), {}, input_of(values), input_of(begins)},
          .outputs = {{}, output_of(out)},
          .scalars = {nullptr, &init}});
  EXPECT_EQ(out, (std::vector{7LL, 5LL, 3LL}));
}

TEST(NamedCalls, ASizeIsAScalarOfAnyIntegerType) {
  const std::vector values{1, 10, 2, 20, 3, 30, 5, 50};
  std::vector<double> out(4);
  std::int8_t size = 2;
  const auto plan = compile({.algorithm = "segmented_reduce",
                             .inputs = {{"values", COHORT_INT32}},
                             .outputs = {{"out"}},
                             .scalars = {{"segment_size", COHORT_INT8}},
                             .functions = {{"op", "mean"}},
                             .options = {{"columns", 2}}});
  const cohort_call call{
      .inputs = {input_of(values)}, .outputs = {output_of(out)}, .scalars = {&size}, .host_arrays = 1};
  must(cohort_launch(plan.get(), &call));
  EXPECT_EQ(out, (std::vector{1.5, 15., 4., 40.}));
  size = -2;
  EXPECT_TRUE(failed_with(cohort_launch(plan.get(), &call), COHORT_BAD_ARGUMENT, "segment_size is -2"));
}

TEST(NamedCalls, AScanRunsInPlaceAndLeavesGapsAlone) {
  std::vector values{1, 2, 3, 4, 5};
  const std::vector offsets{1, 4};
  const auto plan = compile({.algorithm = "segmented_exclusive_scan",
                             .inputs = {{"values", COHORT_INT32}, {"offsets", COHORT_INT32}},
                             .outputs = {{"out"}},
                             .options = {{"reverse", 1}}});
  cohort_call call{.inputs = {input_of(values), input_of(offsets)}, .outputs = {output_of(values)}, .host_arrays = 1};
  must(cohort_launch(plan.get(), &call));
  EXPECT_EQ(values, (std::vector{1, 7, 4, 0, 5}));
  call.inputs[0] = {values.data(), 4};
  call.outputs[0] = {values.data() + 1, 4};
  EXPECT_TRUE(failed_with(cohort_launch(plan.get(), &call), COHORT_BAD_ARGUMENT, "is not the same array"));
}

TEST(NamedCalls, AHistogramTakesARangeOrEdges) {
  const std::vector values{0.0, 0.5, 1.0, 3.5, 4.0, 9.0}, edges{0.0, 0.75, 10.0};
  const double low = 0, high = 4, step = 2;
  std::vector<long long> out(2);
  cohort_signature signature{.algorithm = "histogram",
                             .inputs = {{"values", COHORT_FLOAT64}},
                             .outputs = {{"out"}},
                             .scalars = {{"high"}, {"low"}}};
  launch(signature, {.inputs = {input_of(values)}, .outputs = {output_of(out)}, .scalars = {&high, &low}});
  EXPECT_EQ(out, (std::vector{3LL, 2LL}));

  out = {0, 0};
  signature.scalars[2] = {"step"};
  launch(signature, {.inputs = {input_of(values)}, .outputs = {output_of(out)}, .scalars = {&high, &low, &step}});
  EXPECT_EQ(out, (std::vector{3LL, 2LL}));

  launch({.algorithm = "histogram",
          .inputs = {{"values", COHORT_FLOAT64}, {"edges", COHORT_FLOAT64}},
          .outputs = {{"out"}}},
         {.inputs = {input_of(values), input_of(edges)}, .outputs = {output_of(out)}, .check = COHORT_CHECKED});
  EXPECT_EQ(out, (std::vector{2LL, 4LL}));
}

TEST(NamedCalls, AnOperatorInSourceKeepsItsOperandsInOrder) {
  using affine = std::array<unsigned, 2>;
  std::vector<affine> values{{2, 1}, {3, 5}, {7, 0}};
  launch(named_affine_scan, {.inputs = {input_of(values)}, .outputs = {output_of(values)}});
  EXPECT_EQ(values, (std::vector<affine>{{2, 1}, {6, 8}, {42, 56}}));
}

TEST(NamedCalls, AnyByteButZeroIsTrue) {
  const std::vector<unsigned char> mask{2, 0, 255};
  const unsigned char init = 4;
  std::vector<int> out(3);
  launch({.algorithm = "inclusive_scan",
          .inputs = {{"values", COHORT_BOOL}},
          .outputs = {{"out", COHORT_INT32}},
          .scalars = {{"init", COHORT_BOOL}}},
         {.inputs = {input_of(mask)}, .outputs = {output_of(out)}, .scalars = {&init}});
  EXPECT_EQ(out, (std::vector{2, 2, 3}));
}

TEST(NamedCalls, TheWorkspacesSizeNeedsOnlyCounts) {
  const auto plan = compile(on_simulator(named_sums));
  const segments data{5, 2000};
  std::vector<int> out;
  auto call = data.call_into(out);
  auto counts = call;
  counts.inputs[0].data = out.data();
  counts.inputs[1].data = nullptr;
  must(cohort_workspace_size(plan.get(), &counts, &call.workspace_bytes));
  ASSERT_GT(call.workspace_bytes, 0U);
  std::vector<char> memory(call.workspace_bytes);
  call.workspace = memory.data();
  must(cohort_launch(plan.get(), &call));
  EXPECT_EQ(out, data.sums);
  call.workspace = const_cast<int*>(data.values.data());
  EXPECT_TRUE(failed_with(cohort_launch(plan.get(), &call), COHORT_BAD_ARGUMENT, "the workspace overlaps"));
}

TEST(NamedCalls, AnAllocatorIsAskedOnceAndOnlyIfNeeded) {
  const auto plan = compile(on_simulator(named_sums));
  using loans = std::vector<std::vector<char>>;
  for (const int count : {2, 2000}) {
    for (const cohort_check check : {COHORT_UNCHECKED, COHORT_CHECKED_UNLESS_CAPTURED}) {
      const segments data{5, count};
      std::vector<int> out;
      loans lent;
      auto call = data.call_into(out);
      call.check = check;
      call.allocator = &lent;
      call.allocate = [](void* allocator, std::size_t bytes) -> void* {
        return static_cast<loans*>(allocator)->emplace_back(bytes + 4, 'x').data() + 3;
      };
      must(cohort_launch(plan.get(), &call));
      EXPECT_EQ(out, data.sums);
      ASSERT_EQ(lent.size(), count > 2 || check != COHORT_UNCHECKED ? 1U : 0U);
      if (lent.empty()) continue;
      EXPECT_EQ(lent[0].back(), 'x');
      call.allocate = [](void* /*allocator*/, std::size_t /*bytes*/) -> void* { return nullptr; };
      EXPECT_TRUE(failed_with(cohort_launch(plan.get(), &call), COHORT_OUT_OF_MEMORY, "allocator"));
    }
  }
}

TEST(NamedCalls, EveryAlgorithmIsListedOnce) {
  std::map<std::string, int> seen;
  for (size_t i = 0; const char* name = cohort_algorithm_name(i); ++i) {
    const cohort_field* fields = nullptr;
    must(cohort_algorithm_policy(name, &fields));
    EXPECT_EQ(++seen[name], 1) << name;
  }
  EXPECT_TRUE(seen.contains("argmax") && seen.contains("segmented_reduce"));
}

TEST(NamedCalls, TheFieldsOfAllPoliciesAreListedOnce) {
  std::map<std::string, int> seen;
  for (const cohort_field* field = cohort_policy_fields(); field->name != nullptr; ++field) {
    EXPECT_EQ(++seen[field->name], 1) << field->name;
  }
  EXPECT_TRUE(seen.contains("evicts_input") && seen.contains("levels_per_pass"));
}

TEST(NamedCalls, PolicyFieldsAreListedSetAndReadByName) {
  const cohort_field* fields = nullptr;
  must(cohort_algorithm_policy("segmented_argmin", &fields));
  EXPECT_EQ(values_of(fields).at("segments_per_thread"), 4);
  for (const cohort_field* field = fields; field->name != nullptr; ++field) {
    EXPECT_EQ(field->is_flag != 0, std::string{field->name} == "evicts_input") << field->name;
  }

  const auto usual = compile(named_sums);
  must(cohort_plan_policy(usual.get(), &fields));
  auto expected = values_of(fields);
  expected.at("block_threads") = 64;
  expected.at("evicts_input") = 0;
  auto signature = named_sums;
  signature.policy[0] = {"evicts_input", 0};
  signature.policy[5] = {"block_threads", 64};
  const auto tuned = compile(signature);
  must(cohort_plan_policy(tuned.get(), &fields));
  EXPECT_EQ(values_of(fields), expected);
}

}  // namespace
