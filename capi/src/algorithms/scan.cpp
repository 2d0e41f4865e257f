// inclusive_scan, exclusive_scan and their segmented forms.
#include <cohort/device/scan.hpp>

#include "algorithm.hpp"
#include "parts/folds.hpp"
#include "parts/layouts.hpp"

namespace cohort::detail::capi {
namespace {

// The group defines List, as the segments that the kernel gets.
template <bool Reverse, class List>
void declare_preparation(kernel_group& group) {
  if constexpr (has_offsets<List>) {
    COHORT_KERNEL(group, prepare_scan_entry<Reverse, end_to_end_of<List>>);
  } else {
    COHORT_KERNEL(group, clear_chains_entry<>);
  }
}

// The kernels of start_any_scan.
template <bool Exclusive, bool Reverse, class Segments, class Columns>
void declare_scan(kernel_group& group, const layout<Segments, Columns>& shape) {
  constexpr bool is_even = is_one_of<Segments, absent, segment_list<multiples>>;
  COHORT_ALIAS(group, Arrays, arrays<input, output, recipe>);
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

template <bool Exclusive, bool Reverse, class Segments, class Columns>
void describe_kernels(description& plan, const fold& folded, const layout<Segments, Columns>& shape, clears_gaps gaps) {
  kernel_group& group = plan.kernels();
  group.include("cohort/kernel/scan/scan.hpp");
  group.constant("Exclusive", Exclusive);
  group.constant("Reverse", Reverse);
  if constexpr (layout<Segments, Columns>::has_bounds) declare_sum_of_lengths(group);
  if (gaps.is_wanted) {
    group.include("cohort/kernel/scan/gaps.hpp");
    COHORT_KERNEL(group, clear_gaps_entry<output, Segments>);
  }
  declare_scan<Exclusive, Reverse>(group, shape);
  plan.run = [=](plan_launcher& launcher, const cohort_call& call) {
    scan_by_recipe<Exclusive>(launcher, folded.values(call), shape.segments(launcher.name(), call), folded.out(call),
                              recipe{folded.init, call}, tune{selector{}}, shape.columns,
                              shape.batches(launcher.name(), call), gaps,
                              choose<Reverse, option<kind::reverse>, absent>{});
  };
}

template <bool Exclusive>
void describe(description& plan, const segment_operands& given) {
  const segment_operands segments = with_batches(plan, given);
  const auto values = plan.take_input<input>("values");
  const fold folded = take_fold(plan, values, plan.take_function("op", "plus"), values.type);
  if (Exclusive) require_start(plan, folded);
  // Only offsets and bounds can leave rows in no segment.
  const clears_gaps gaps{{}, segments.first && plan.take_flag("clears_gaps")};
  if (!segments.first || gaps.is_wanted) plan.fills(folded.out);
  plan.alias("recipe", "padded<fold_recipe<operation, initial, accumulator>>");
  const bool is_reversed = plan.take_flag("reverse");
  const auto describe_layout = [&](const auto& shape) {
    is_reversed ? describe_kernels<Exclusive, true>(plan, folded, shape, gaps)
                : describe_kernels<Exclusive, false>(plan, folded, shape, gaps);
  };
  if (!segments.runs) return with_layout(plan, segments, describe_layout);
  plan.include("cohort/kernel/segments/runs.hpp");
  COHORT_ALIAS(plan, Segments, key_runs<key_input, same_key>);
  with_columns(plan, layout<Segments, absent>{segments, {}}, describe_layout);
}

segment_operands take_segments_or_runs(description& plan) {
  if (!plan.has_input("runs")) return take_segments(plan);
  segment_operands taken;
  taken.runs = take_run_keys(plan, "runs");
  return taken;
}

const policy_info& policy = policy_info_of<scan_policy>();

const table_row rows[]{
    {"inclusive_scan", policy, [](description& plan) { describe<false>(plan, {}); }},
    {"exclusive_scan", policy, [](description& plan) { describe<true>(plan, {}); }},
    {"segmented_inclusive_scan", policy, [](description& plan) { describe<false>(plan, take_segments_or_runs(plan)); }},
    {"segmented_exclusive_scan", policy, [](description& plan) { describe<true>(plan, take_segments_or_runs(plan)); }},
};

}  // namespace
}  // namespace cohort::detail::capi
