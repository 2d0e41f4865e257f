// inclusive_scan, exclusive_scan and their segmented forms.
#include <cohort/device/scan.hpp>

#include "algorithm.hpp"
#include "parts/folds.hpp"
#include "parts/scans.hpp"

namespace cohort::detail::capi {
namespace {

template <bool Exclusive, bool Reverse, class Segments, class Columns>
void describe_kernels(description& plan, const fold& folded, const layout<Segments, Columns>& shape, clears_gaps gaps) {
  COHORT_ALIAS(plan, Arrays, arrays<input, output, recipe>);
  declare_scan<Arrays, Exclusive, Reverse>(plan.kernels(), shape, gaps);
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
  const clears_gaps gaps = take_scan_gaps(plan, segments, folded.out);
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
