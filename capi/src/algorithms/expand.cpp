// expand and segment_ids.
#include <cohort/device/expand.hpp>

#include "algorithm.hpp"
#include "parts/counts.hpp"
#include "parts/spreads.hpp"

namespace cohort::detail::capi {
namespace {

void describe_expand(description& plan) {
  const segment_operands segments = take_segments(plan);
  const auto order = take_picks(plan, segments, {}).order;
  const auto values = plan.take_input<input>("values");
  const auto out = plan.take_output<output>("out", values.type);
  plan.require_type_of(values, out);
  const clears_gaps gaps = take_gaps(plan, out);
  const bool cuts = plan.take_flag("cuts");
  plan.include("cohort/kernel/expand/tasks.hpp");
  with_ragged_form(plan, segments, [&](const auto& plain) {
    with_columns(plan, plain, [&]<class Segments, class Columns>(const layout<Segments, Columns>& shape) {
      COHORT_ALIAS(plan, Task, expand_task<input, output>);
      COHORT_ALIAS(plan, TaskColumns, Columns);
      declare_spread<Task, Segments, TaskColumns>(plan, gaps);
      plan.run = [=](plan_launcher& launcher, const cohort_call& call) {
        expand_rows(launcher, values(call), shape.segments(launcher.name(), call), if_given(order, call), out(call),
                    cuts, tune{selector{}}, shape.columns, gaps);
      };
    });
  });
}

void describe_ids(description& plan) {
  const segment_operands segments = take_segments(plan);
  const auto order = take_picks(plan, segments, {}).order;
  const auto out = take_integers<output>(plan, "out");
  const clears_gaps gaps = take_gaps(plan, out);
  const bool cuts = plan.take_flag("cuts");
  plan.include("cohort/kernel/expand/tasks.hpp");
  with_ragged_form(plan, segments, [&]<class Segments>(const layout<Segments, absent>& shape) {
    COHORT_ALIAS(plan, Task, number_task<output>);
    COHORT_ALIAS(plan, TaskColumns, absent);
    declare_spread<Task, Segments, TaskColumns>(plan, gaps);
    plan.run = [=](plan_launcher& launcher, const cohort_call& call) {
      number_rows(launcher, shape.segments(launcher.name(), call), if_given(order, call), out.integers(call), cuts,
                  tune{selector{}}, gaps);
    };
  });
}

const table_row rows[]{
    {"expand", policy_info_of<expand_policy>(), describe_expand},
    {"segment_ids", policy_info_of<expand_policy>(), describe_ids},
};

}  // namespace
}  // namespace cohort::detail::capi
