// linear_recurrence and its segmented form.
#include <cohort/device/recurrence.hpp>

#include "algorithm.hpp"
#include "parts/folds.hpp"
#include "parts/products.hpp"
#include "parts/scans.hpp"

namespace cohort::detail::capi {
namespace {

template <bool Reverse, class Segments, class Columns>
void describe_kernels(description& plan, const product_operands& given, const scalar_operand& init,
                      const layout<Segments, Columns>& shape, clears_gaps gaps) {
  COHORT_ALIAS(plan, Arrays, arrays<recurrence_steps<factor_array, input, number>, output, recipe>);
  declare_scan<Arrays, false, Reverse>(plan.kernels(), shape, gaps);
  plan.run = [=](plan_launcher& launcher, const cohort_call& call) {
    start_recurrence<number>(launcher, given.a(call), given.b(call), shape.segments(launcher.name(), call),
                             given.out(call), recipe{init, call}, tune{selector{}}, shape.columns,
                             shape.batches(launcher.name(), call), gaps, option_if<Reverse>(reverse));
  };
}

void describe(description& plan, const segment_operands& plain) {
  const segment_operands segments = with_batches(plan, plain);
  const product_operands given = take_product(plan);
  const scalar_operand init = plan.has_scalar("init") ? plan.take_scalar("init", given.out.type) : scalar_operand{};
  plan.require(!init || init.type.is_real(), "the initial value must be a real number");
  const clears_gaps gaps = take_scan_gaps(plan, segments, given.out);
  plan.include("cohort/kernel/recipes/recurrence.hpp");
  plan.alias("initial", init ? "stored_init<" + init.type.spelling + ", number>" : "absent");
  plan.alias("recipe", "padded<recurrence_recipe<initial, number>>");
  const bool is_reversed = plan.take_flag("reverse");
  with_layout(plan, segments, [&](const auto& shape) {
    is_reversed ? describe_kernels<true>(plan, given, init, shape, gaps)
                : describe_kernels<false>(plan, given, init, shape, gaps);
  });
}

const table_row rows[]{
    {"linear_recurrence", policy_info_of<scan_policy>(), [](description& plan) { describe(plan, {}); }},
    {"segmented_linear_recurrence", policy_info_of<scan_policy>(),
     [](description& plan) { describe(plan, take_segments(plan)); }},
};

}  // namespace
}  // namespace cohort::detail::capi
