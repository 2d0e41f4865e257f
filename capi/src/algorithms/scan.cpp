// inclusive_scan, exclusive_scan and their segmented forms.
#include <cohort/device/scan.hpp>

#include "algorithm.hpp"
#include "parts/folds.hpp"
#include "parts/layouts.hpp"

namespace cohort::detail::capi {
namespace {

template <bool Exclusive, bool Reverse, class Segments, class Columns>
void describe_kernels(description& plan, const fold& folded, const layout<Segments, Columns>& shape) {
  kernel_group& group = plan.kernels();
  group.include("cohort/kernel/scan/scan.hpp");
  group.constant("Exclusive", Exclusive);
  group.constant("Reverse", Reverse);
  if constexpr (layout<Segments, Columns>::has_bounds) {
    group.include("cohort/kernel/segments/rerouted.hpp");
    declare_sum_of_lengths(group);
    COHORT_ALIAS(group, Arrays, arrays<rerouted<input, Segments>, rerouted<output, Segments>, recipe, Columns>);
    COHORT_KERNEL(group, prepare_scan_entry<Reverse, segment_list<const index*>>);
    COHORT_KERNEL(group, scan_entry<selector, scan_call<Arrays, segment_list<const index*>, Exclusive, Reverse>>);
  } else {
    COHORT_ALIAS(group, Arrays, arrays<input, output, recipe, Columns>);
    if constexpr (is_given<Segments> && !is_key_runs<Segments>) {
      COHORT_KERNEL(group, prepare_scan_entry<Reverse, Segments>);
    } else {
      COHORT_KERNEL(group, clear_chains_entry<>);
    }
    COHORT_KERNEL(group, scan_entry<selector, scan_call<Arrays, Segments, Exclusive, Reverse>>);
  }
  plan.run = [=](plan_launcher& launcher, const cohort_call& call) {
    scan_by_recipe<Exclusive>(launcher, folded.values(call), shape.segments(launcher.name(), call), folded.out(call),
                              recipe{folded.init, call}, tune{selector{}}, shape.columns,
                              choose<Reverse, option<kind::reverse>, absent>{});
  };
}

template <bool Exclusive>
void describe(description& plan, const segment_operands& segments) {
  const auto values = plan.take_input<input>("values");
  const fold folded = take_fold(plan, values, plan.take_function("op", "plus"), values.type);
  if (Exclusive) require_start(plan, folded);
  // What lies in no segment is left alone.
  if (!segments.first) plan.fills(folded.out);
  plan.alias("recipe", "padded<fold_recipe<operation, initial, accumulator>>");
  const bool is_reversed = plan.take_flag("reverse");
  const auto describe_layout = [&](const auto& shape) {
    is_reversed ? describe_kernels<Exclusive, true>(plan, folded, shape)
                : describe_kernels<Exclusive, false>(plan, folded, shape);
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
