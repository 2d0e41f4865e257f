// The kernels that device/reduce_launch.hpp starts, whatever the recipe.
#pragma once

#include <cohort/device/reduce.hpp>

#include "parts/layouts.hpp"

namespace cohort::detail::capi {

// Columns without segments are one segment, so they take that policy.
template <class Arrays, class Segments, class Columns>
void declare_reduction(description& plan, kernel_group& group, const layout<Segments, Columns>& shape) {
  group.include("cohort/kernel/reduce/whole.hpp");
  group.include("cohort/kernel/reduce/segmented.hpp");
  if constexpr (!is_given<Segments> && !is_given<Columns>) {
    COHORT_KERNEL(group, reduce_entry<selector, reduce_call<Arrays>>);
  } else {
    constexpr bool has_bounds = layout<Segments, Columns>::has_bounds;
    plan.policy = &policy_info_of<segmented_reduce_policy>();
    COHORT_ALIAS(group, List, choose<is_given<Segments>, Segments, segment_list<multiples>>);
    if constexpr (has_bounds) declare_sum_of_lengths(group);
    if constexpr (is_given<Columns>) {
      if (has_bounds || shape.columns.count > most_tiled_columns) {
        group.include("cohort/kernel/reduce/columns.hpp");
        COHORT_KERNEL(group, column_reduce_entry<selector, column_call<Arrays, List>>);
        COHORT_KERNEL(group, column_seams_entry<column_call<Arrays, List>>);
        return;
      }
    }
    if constexpr (!has_bounds) {
      COHORT_KERNEL(group, segmented_reduce_entry<selector, tiled_call<Arrays, List>>);
    } else if constexpr (!is_given<Columns>) {
      group.include("cohort/kernel/reduce/bounds.hpp");
      COHORT_KERNEL(group, bounds_reduce_entry<selector, bounds_call<Arrays, List>>);
    }
  }
}

}  // namespace cohort::detail::capi
