// segmented_dot.
#include <cohort/device/dot.hpp>

#include "algorithm.hpp"
#include "parts/products.hpp"
#include "parts/spreads.hpp"

namespace cohort::detail::capi {
namespace {

void describe(description& plan) {
  const segment_operands segments = take_segments(plan);
  const pick_operands picks = take_picks(plan, segments, {.indices = true});
  const product_operands given = take_product(plan);
  const index columns = max_of(take_columns(plan), index{1});
  const clears_gaps gaps = take_gaps(plan, given.out);
  plan.include("cohort/kernel/expand/dot.hpp");
  with_ragged_form(plan, segments, [&]<class Segments>(const layout<Segments, absent>& shape) {
    COHORT_ALIAS(plan, Task, dot_task<factor_array, input, index_array, output, number>);
    COHORT_ALIAS(plan, TaskColumns, index);
    declare_spread<Task, Segments, TaskColumns>(plan, gaps);
    plan.run = [=](plan_launcher& launcher, const cohort_call& call) {
      start_dots<number>(launcher, given.a(call), given.b(call), picks(call), shape.segments(launcher.name(), call),
                         given.out(call), columns, tune{selector{}}, gaps);
    };
  });
}

const table_row row{"segmented_dot", policy_info_of<expand_policy>(), describe};

}  // namespace
}  // namespace cohort::detail::capi
