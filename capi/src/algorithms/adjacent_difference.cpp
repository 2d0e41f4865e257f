// adjacent_difference.
#include <cohort/device/adjacent_difference.hpp>

#include "algorithm.hpp"
#include "parts/folds.hpp"
#include "parts/layouts.hpp"
#include "parts/operators.hpp"

namespace cohort::detail::capi {
namespace {

template <bool Reverse, class Segments, class Columns>
void describe_kernel(description& plan, const input_operand<input>& values, const output_operand<output>& out,
                     const layout<Segments, Columns>& shape) {
  plan.constant("Reverse", Reverse);
  COHORT_ALIAS(plan, Call, difference_call<arrays<input, output, recipe>, Columns, Reverse>);
  COHORT_KERNEL(plan.kernels(), adjacent_difference_entry<selector, Call>);
  plan.run = [=](plan_launcher& launcher, const cohort_call& call) {
    start_differences(launcher, values(call), out(call), recipe{}, tune{selector{}}, shape.columns,
                      option_if<Reverse>(reverse));
  };
}

void describe(description& plan) {
  plan.include("cohort/kernel/adjacent_difference.hpp");
  const auto values = plan.take_input<input>("values");
  const auto out = plan.take_output<output>("out", values.type);
  const function op = plan.take_function("op", "subtract");
  const item_type widest = take_accumulator(plan, values.type, out.type);
  define_operator(plan, op, values.type, "accumulator");
  plan.require(widest.family != family::complex || op.is_default, "complex numbers take only the default operator");
  plan.require(!is_bitwise(op) || widest.is_integral(), "a bitwise operator needs integers");
  plan.alias("recipe", "padded<fold_recipe<operation, absent, accumulator>>");
  plan.fills(out);
  const bool is_reversed = plan.take_flag("reverse");
  with_layout(plan, {}, [&](const auto& shape) {
    is_reversed ? describe_kernel<true>(plan, values, out, shape) : describe_kernel<false>(plan, values, out, shape);
  });
}

const table_row row{"adjacent_difference", policy_info_of<adjacent_difference_policy>(), describe};

}  // namespace
}  // namespace cohort::detail::capi
