// Holds the policies of plans against the C++ selectors.
#pragma once

#include <map>
#include <string>

#include <cohort/tuning/histogram.hpp>
#include <cohort/tuning/reduce.hpp>
#include <cohort/tuning/scan.hpp>
#include <cohort/tuning/segmented_reduce.hpp>

#include "plans.hpp"

inline cohort_policy policy_of(const cohort_description& description) {
  cohort_policy policy{};
  must(cohort_get_policy(build(description).get(), &policy));
  return policy;
}

template <class Policy>
void expect_same(const cohort_policy& found, Policy expected) {
  std::map<std::string, int> fields{{"block_threads", found.block_threads},
                                    {"items_per_thread", found.items_per_thread},
                                    {"resident_threads", found.resident_threads},
                                    {"tiles_per_block", found.tiles_per_block},
                                    {"segments_per_thread", found.segments_per_thread},
                                    {"most_passes", found.most_passes},
                                    {"evicts_input", found.evicts_input}};
  for_each_field(cohort::detail::fields{}, expected, [&]<class T>(const char* name, T value) {
    EXPECT_EQ(fields.extract(name).mapped(), (std::is_same_v<T, bool> && !value ? -1 : int{value})) << name;
  });
  for (const auto& [name, value] : fields) EXPECT_EQ(value, 0) << name;
}

inline void expect_policies_of_cpp(cohort_back_end back_end, int arch) {
  namespace co = cohort;
  using enum co::operator_kind;
  const auto chosen = [&](cohort_description description) {
    description.back_end = back_end;
    return policy_of(description);
  };
  expect_same(chosen(segment_sums),
              co::default_segmented_reduce_policy({arch, 4, 4, 4, 4, addition, co::segment_kind::by_offsets}));
  expect_same(chosen(affine_scan), co::default_scan_policy({arch, 8, 8, 8}));
  expect_same(chosen({.input_type = COHORT_FLOAT16, .op = {COHORT_MAXIMUM}}),
              co::default_reduce_policy({arch, 2, 4, 2, 0, extremum}));
  expect_same(chosen({.algorithm = COHORT_HISTOGRAM, .input_type = COHORT_UINT8}),
              co::default_histogram_policy({arch, 1, 1, 8, 0, addition}));
}
