// The kernels that a scan starts, whatever its recipe.
#pragma once

#include <cohort/device/scan.hpp>

#include "parts/layouts.hpp"

namespace cohort::detail::capi {

// Takes the flag "clears_gaps". Only offsets and bounds can leave rows in no segment.
inline clears_gaps take_scan_gaps(description& plan, const segment_operands& segments, const operand& out) {
  const clears_gaps gaps{{}, segments.first && plan.take_flag("clears_gaps")};
  if (!segments.first || gaps.is_wanted) plan.fills(out);
  return gaps;
}

// The group defines List, as the segments that the kernel gets.
template <bool Reverse, class List>
void declare_preparation(kernel_group& group) {
  if constexpr (has_offsets<List>) {
    COHORT_KERNEL(group, prepare_scan_entry<Reverse, end_to_end_of<List>>);
  } else {
    COHORT_KERNEL(group, clear_chains_entry<>);
  }
}

// The kernels of scan_by_recipe. The plan defines Arrays.
template <class Arrays, bool Exclusive, bool Reverse, class Segments, class Columns>
void declare_scan(kernel_group& group, const layout<Segments, Columns>& shape, clears_gaps gaps) {
  constexpr bool is_even = is_one_of<Segments, absent, segment_list<multiples>>;
  group.include("cohort/kernel/scan/scan.hpp");
  group.constant("Exclusive", Exclusive);
  group.constant("Reverse", Reverse);
  if constexpr (layout<Segments, Columns>::has_bounds) declare_sum_of_lengths(group);
  if (gaps.is_wanted) {
    group.include("cohort/kernel/scan/gaps.hpp");
    COHORT_KERNEL(group, clear_gaps_entry<output, Segments>);
  }
  if (is_given<Columns> || shape.has_bounds || (!is_even && shape.given.batch_rows)) {
    group.include("cohort/kernel/scan/rows.hpp");
    COHORT_ALIAS(group, List, choose<is_same<Segments, segment_list<multiples>>, absent, Segments>);
    declare_preparation<Reverse, List>(group);
    COHORT_KERNEL(group, row_scan_entry<selector, row_scan_call<Arrays, List, Exclusive, Reverse>>);
  } else if (shape.given.batch_rows) {
    COHORT_ALIAS(group, List, segment_list<multiples>);
    declare_preparation<Reverse, List>(group);
    COHORT_KERNEL(group, scan_entry<selector, scan_call<Arrays, List, Exclusive, Reverse>>);
  } else {
    COHORT_ALIAS(group, List, Segments);
    declare_preparation<Reverse, List>(group);
    if constexpr (!is_given<Segments>)
      COHORT_KERNEL(group, scan_entry<smaller_tiles<selector>, scan_call<Arrays, List, Exclusive, Reverse>>);
    COHORT_KERNEL(group, scan_entry<selector, scan_call<Arrays, List, Exclusive, Reverse>>);
  }
}

}  // namespace cohort::detail::capi
