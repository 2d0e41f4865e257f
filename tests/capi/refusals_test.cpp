#include <cstring>

#include "plans.hpp"

namespace {

template <class Change>
void expect_refused(cohort_description description, cohort_status status, const char* cause, Change change) {
  change(description);
  auto* plan = reinterpret_cast<cohort_plan*>(&description);
  EXPECT_TRUE(failed_with(cohort_build(&description, &plan), status, cause)) << cause;
  EXPECT_EQ(plan, nullptr);
}

TEST(Refusals, ADescriptionThatMakesNoSense) {
  const auto refused = [](const char* cause, auto change) {
    expect_refused(segment_sums, COHORT_BAD_ARGUMENT, cause, change);
  };
  refused("algorithm is -1", [](auto& d) { std::memset(&d.algorithm, 0xff, sizeof d.algorithm); });
  refused("input_type is not set", [](auto& d) { d.input_type = COHORT_DEFAULT_TYPE; });
  refused("must be an integer", [](auto& d) { d.offset_type = COHORT_FLOAT32; });
  refused("only a scan", [](auto& d) { d.reverse = 1; });
  refused("sums of real floats", [](auto& d) { d.reproducible = 1; });
  refused("no segments", [](auto& d) { d.algorithm = COHORT_HISTOGRAM; });
  refused("needs integers", [](auto& d) { d.input_type = COHORT_FLOAT32, d.op.kind = COHORT_BIT_OR; });
  refused("has no most_passes", [](auto& d) { d.policy.most_passes = 2; });
  refused("block_threads is -32", [](auto& d) { d.policy.block_threads = -32; });
  refused("reserved", [](auto& d) { d.reserved[0] = 1; });
}

TEST(Refusals, ABadCustomTypeOrOperator) {
  const auto refused = [](const char* cause, auto change) {
    expect_refused(affine_scan, COHORT_BAD_ARGUMENT, cause, change);
  };
  refused("custom_size is 513", [](auto& d) { d.custom_size = 513; });
  refused("power of two", [](auto& d) { d.custom_alignment = 3; });
  refused("operator of its own", [](auto& d) { d.op = {}; });
  refused("identifier", [](auto& d) { d.op.name = "then(); int x"; });
  refused("no code", [](auto& d) { d.op.code = nullptr; });
  refused("needs an initial value", [](auto& d) { d.algorithm = COHORT_REDUCE; });
}

TEST(Refusals, TheMessageHoldsTheCompilersLog) {
  expect_refused(affine_scan, COHORT_COMPILE_FAILED, "misspelt", [](auto& d) { d.op.code = "#include <misspelt>"; });
  expect_refused(affine_scan, COHORT_COMPILE_FAILED, "does not have the 12 bytes", [](auto& d) { d.custom_size = 12; });
}

TEST(Refusals, WhatIsMissingIsNamed) {
  expect_refused(affine_scan, COHORT_UNAVAILABLE, "LTO-IR needs a GPU", [](auto& d) {
    d.back_end = COHORT_ON_SIMULATOR;
    d.op = {COHORT_LTO_IR, "then", "bytes", 5};
  });
  int arch = 0;
  const bool has_gpu = cohort_get_arch(0, &arch) == COHORT_OK;
  expect_refused(segment_sums, COHORT_UNAVAILABLE, has_gpu ? "no GPU 99" : "driver", [](auto& d) {
    d.back_end = COHORT_ON_GPU;
    d.device = 99;
  });
}

}  // namespace
