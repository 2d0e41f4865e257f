// The calls of release 0.1. They run on the GPU if there is one.
#include <array>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

#include "plans.hpp"

namespace {

TEST(Calls, OnePlanServesEverySize) {
  const auto plan = build(segment_sums);
  for (const int count : {0, 1, 8, 3000, 2}) {
    const segments data{1, count};
    std::vector<int> out;
    const auto call = data.into(out);
    must(cohort_run(plan.get(), &call));
    EXPECT_EQ(out, data.sums) << count;
  }
}

TEST(Calls, ThreadsShareAPlanAndKeepTheirOwnMessages) {
  const auto plan = build(segment_sums);
  std::vector<std::jthread> threads;
  for (const unsigned seed : {1, 2, 3, 4}) {
    threads.emplace_back([&plan, seed] {
      const auto own = build(segment_sums);
      const segments data{seed, 300};
      std::vector<int> out;
      auto call = data.into(out);
      call.checked = 1;
      EXPECT_EQ(cohort_run(plan.get(), &call), COHORT_OK);
      EXPECT_EQ(out, data.sums);
      call.out.count = 100 + seed;
      EXPECT_TRUE(failed_with(cohort_run(own.get(), &call), COHORT_BAD_ARGUMENT, std::to_string(100 + seed)));
    });
  }
}

TEST(Calls, AWorkspaceOfTheStatedSizeServesAtAnyAddress) {
  auto description = segment_sums;
  description.back_end = COHORT_ON_SIMULATOR;
  const auto plan = build(description);
  const segments data{5, 2000};
  std::vector<int> out;
  auto call = data.into(out);
  must(cohort_required_workspace(plan.get(), &call, &call.workspace_bytes));
  ASSERT_GT(call.workspace_bytes, 0U);
  std::vector<char> memory(call.workspace_bytes + 4, 'x');
  call.workspace = memory.data() + 3;
  must(cohort_run(plan.get(), &call));
  EXPECT_EQ(out, data.sums);
  EXPECT_EQ(memory.back(), 'x');
  call.workspace_bytes = 1;
  EXPECT_TRUE(failed_with(cohort_run(plan.get(), &call), COHORT_BAD_ARGUMENT, "workspace"));
}

// Programs that were compiled against release 0.1 pass structs of these sizes.
static_assert(sizeof(cohort_description) == 248 && sizeof(cohort_arguments) == 208);

TEST(Calls, AnOperatorInSourceKeepsItsOperandsInOrder) {
  using affine = std::array<unsigned, 2>;
  std::mt19937 random{6};
  std::vector<affine> values(30'000), expected(values.size());
  for (affine& f : values) f = {static_cast<unsigned>(random() | 1), static_cast<unsigned>(random())};
  std::partial_sum(values.begin(), values.end(), expected.begin(),
                   [](affine f, affine g) { return affine{f[0] * g[0], f[1] * g[0] + g[1]}; });
  const cohort_arguments in_place{.values = input_of(values), .out = output_of(values), .host_arrays = 1};
  must(cohort_run(build(affine_scan).get(), &in_place));
  EXPECT_EQ(values, expected);
}

TEST(Calls, BadArgumentsLeaveTheOutputAlone) {
  const auto plan = build(segment_sums);
  std::vector values{1, 2, 3, 4}, out{-1, -1};
  const std::vector offsets{0, 1, 4}, descending{0, 3, 2};
  const auto refused = [&](const char* cause, auto change) {
    cohort_arguments call{input_of(values), output_of(out), input_of(offsets)};
    call.host_arrays = call.checked = 1;
    change(call);
    EXPECT_TRUE(failed_with(cohort_run(plan.get(), &call), COHORT_BAD_ARGUMENT, cause)) << cause;
    EXPECT_EQ(out, (std::vector{-1, -1}));
  };
  refused("out has 2 items", [](auto& call) { call.offsets.count = 2; });
  refused("offsets[2]", [&](auto& call) { call.offsets = input_of(descending); });
  refused("values is a null pointer", [](auto& call) { call.values.data = nullptr; });
  refused("values is not aligned", [&](auto& call) { call.values = {reinterpret_cast<char*>(values.data()) + 1, 3}; });
  refused("overlaps values", [&](auto& call) { call.out.data = values.data(); });
  refused("init is given", [&](auto& call) { call.init = values.data(); });
  refused("edges is given", [&](auto& call) { call.edges = input_of(offsets); });
  refused("may be at most", [](auto& call) { call.values.count = ~std::size_t{0}; });
  refused("reserved", [](auto& call) { call.reserved[0] = 1; });
  EXPECT_TRUE(failed_with(cohort_run(plan.get(), nullptr), COHORT_BAD_ARGUMENT, "arguments is a null pointer"));
}

}  // namespace
