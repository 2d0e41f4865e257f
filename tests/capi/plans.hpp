// What the tests of libcohort share.
#pragma once

#include <cohort/cohort.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <gtest/gtest.h>

using plan_pointer = std::unique_ptr<cohort_plan, void (*)(cohort_plan*)>;

inline void must(cohort_status status) {
  if (status != COHORT_OK) throw std::runtime_error{cohort_message()};
}

inline plan_pointer build(const cohort_description& description) {
  cohort_plan* plan = nullptr;
  must(cohort_build(&description, &plan));
  return {plan, cohort_destroy};
}

inline testing::AssertionResult failed_with(cohort_status status, cohort_status expected, const std::string& cause) {
  if (status == expected && std::string{cohort_message()}.find(cause) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "the status is " << status << ", and the last message: " << cohort_message();
}

template <class T>
cohort_input input_of(const std::vector<T>& items) {
  return {items.data(), items.size()};
}

template <class T>
cohort_output output_of(std::vector<T>& items) {
  return {items.data(), items.size()};
}

inline constexpr cohort_description segment_sums{
    .algorithm = COHORT_REDUCE, .segments = COHORT_OFFSETS, .input_type = COHORT_INT32, .offset_type = COHORT_INT32};

// [operator]
inline constexpr const char* affine_source = R"(
  struct affine { unsigned scale, shift; };
  __device__ affine then(affine f, affine g) { return {f.scale * g.scale, f.shift * g.scale + g.shift}; }
)";

inline constexpr cohort_description affine_scan{.algorithm = COHORT_INCLUSIVE_SCAN,
                                                .input_type = COHORT_CUSTOM,
                                                .custom_size = 8,
                                                .custom_alignment = 4,
                                                .op = {.kind = COHORT_SOURCE, .name = "then", .code = affine_source}};
// [operator]
