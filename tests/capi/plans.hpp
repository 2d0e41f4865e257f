// What the tests of libcohort share.
#pragma once

#include <cohort/cohort.h>

#include <memory>
#include <random>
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

inline plan_pointer compile(const cohort_signature& signature) {
  cohort_plan* plan = nullptr;
  must(cohort_compile(&signature, &plan));
  return {plan, cohort_destroy};
}

inline void launch(const cohort_signature& signature, cohort_call call) {
  call.host_arrays = 1;
  must(cohort_launch(compile(signature).get(), &call));
}

inline testing::AssertionResult failed_with(cohort_status status, cohort_status expected, const std::string& cause) {
  if (status == expected && std::string{cohort_message()}.find(cause) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "the status is " << status << ", and the last message: " << cohort_message();
}

// Gives refused(cause, change), which expects that a changed copy of a good signature does not compile.
inline auto refusals_from(const cohort_signature& good) {
  return [&good](const char* cause, auto change) {
    cohort_signature signature = good;
    change(signature);
    auto* plan = reinterpret_cast<cohort_plan*>(&signature);
    EXPECT_TRUE(failed_with(cohort_compile(&signature, &plan), COHORT_BAD_ARGUMENT, cause)) << cause;
    EXPECT_EQ(plan, nullptr);
  };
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

struct segments {
  std::vector<int> values, offsets{0}, sums;

  segments(unsigned seed, int count) {
    std::mt19937 random{seed};
    for (int s = 0; s < count; ++s) {
      const auto length = random() % (s % 100 == 7 ? 20'000 : 9);
      sums.push_back(0);
      for (unsigned i = 0; i < length; ++i) sums.back() += values.emplace_back(random() % 100);
      offsets.push_back(static_cast<int>(values.size()));
    }
  }

  cohort_arguments into(std::vector<int>& out) const {
    out.assign(sums.size(), -1);
    return {.values = input_of(values), .out = output_of(out), .offsets = input_of(offsets), .host_arrays = 1};
  }

  cohort_call call_into(std::vector<int>& out) const {
    out.assign(sums.size(), -1);
    return {.inputs = {input_of(values), input_of(offsets)}, .outputs = {output_of(out)}, .host_arrays = 1};
  }
};

inline constexpr cohort_signature named_sums{.algorithm = "segmented_reduce",
                                             .inputs = {{"values", COHORT_INT32}, {"offsets", COHORT_INT32}},
                                             .outputs = {{"out"}}};

// [operator]
inline constexpr const char* affine_source = R"(
  struct affine { unsigned scale, shift; };
  __device__ affine then(affine f, affine g) { return {f.scale * g.scale, f.shift * g.scale + g.shift}; }
)";

inline constexpr cohort_signature named_affine_scan{
    .algorithm = "inclusive_scan",
    .inputs = {{.name = "values", .type = COHORT_CUSTOM, .size = 8, .alignment = 4}},
    .outputs = {{"out"}},
    .functions = {{.role = "op", .name = "then", .source = affine_source}}};
// [operator]

// [comparator]
inline constexpr const char* span_source = R"(
  struct span { int begin, end; };
  __device__ bool shorter(span a, span b) { return a.end - a.begin < b.end - b.begin; }
)";

inline constexpr cohort_signature span_sort{
    .algorithm = "sort",
    .inputs = {{.name = "keys", .type = COHORT_CUSTOM, .size = 8, .alignment = 4}},
    .outputs = {{"out"}},
    .functions = {{.role = "less", .name = "shorter", .source = span_source}}};
// [comparator]

// [predicate]
inline constexpr const char* has_items_source = R"(
  struct span { int begin, end; };
  __device__ bool has_items(span s) { return s.begin < s.end; }
)";

inline constexpr cohort_signature span_partition{
    .algorithm = "partition",
    .inputs = {{.name = "values", .type = COHORT_CUSTOM, .size = 8, .alignment = 4}},
    .outputs = {{"out"}, {"count"}},
    .functions = {{.role = "keep", .name = "has_items", .source = has_items_source}}};
// [predicate]

inline constexpr const char* tagged_source = R"(
  struct affine { unsigned scale, shift; };
  __device__ affine then(affine f, affine g) { return {f.scale * g.scale, f.shift * g.scale + g.shift}; }
  struct tagged { int tag, position; };
  __device__ bool same_tag(const tagged& a, const tagged& b) { return a.tag == b.tag; }
)";

inline constexpr cohort_signature affine_by_tag{
    .algorithm = "reduce_by_key",
    .inputs = {{"keys", COHORT_CUSTOM, 8, 4}, {"values", COHORT_CUSTOM, 8, 4}},
    .outputs = {{"keys_out"}, {"out"}, {"count"}},
    .functions = {{"op", "then", tagged_source}, {"equal", "same_tag", tagged_source}}};

inline constexpr cohort_description affine_scan{.algorithm = COHORT_INCLUSIVE_SCAN,
                                                .input_type = COHORT_CUSTOM,
                                                .custom_size = 8,
                                                .custom_alignment = 4,
                                                .op = {.kind = COHORT_SOURCE, .name = "then", .code = affine_source}};
