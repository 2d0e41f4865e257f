// merge and merge_by_key.
#include <algorithm>

#include <cohort/device/merge.hpp>

#include "algorithm.hpp"
#include "parts/layouts.hpp"
#include "parts/pair_orders.hpp"
#include "parts/payloads.hpp"

namespace cohort::detail::capi {
namespace {

struct key_operands {
  input_operand<input> a;
  input_operand<second_input> b;
  output_operand<output> out;

  auto operator()(const cohort_call& call) const { return merge_views{a(call), b(call), out(call)}; }
};

struct value_operands {
  input_operand<value_input> a, b;
  output_operand<value_output> out;

  // With `parts` items in the place of each. The sizes have been checked if that is not 1.
  auto operator()(const cohort_call& call, std::size_t parts = 1) const {
    return merge_views{in_parts(a(call), parts), in_parts(b(call), parts), in_parts(out(call), parts)};
  }
};

key_operands take_keys(description& plan, std::string_view out_name) {
  const auto a = plan.take_input<input>("a");
  const auto b = plan.take_input<second_input>("b");
  if (!a.type.is_real() || !b.type.is_real()) plan.require_type_of(a, b);
  const auto out = plan.take_output<output>(out_name, a.type == b.type ? a.type : item_type{});
  if (!a.type.is_real() || !out.type.is_real()) plan.require_type_of(a, out);
  plan.fills(out);
  return {a, b, out};
}

template <class Values, class Before>
void declare_merge(description& plan) {
  plan.include("cohort/kernel/merge/merge.hpp");
  COHORT_ALIAS(plan, Call, merge_call<merging<input, second_input, output>, Values, Before>);
  COHORT_KERNEL(plan.kernels(), cut_merge_entry<Call>);
  COHORT_KERNEL(plan.kernels(), merge_entry<selector, Call>);
}

void describe_merge(description& plan) {
  const key_operands keys = take_keys(plan, "out");
  with_pair_order(plan, keys.a, keys.b, [&]<class BeforeOf>(const BeforeOf& before_of) {
    COHORT_ALIAS(plan, Values, absent);
    declare_merge<Values, order_from<BeforeOf>>(plan);
    plan.run = [=](plan_launcher& launcher, const cohort_call& call) {
      start_merge(launcher, keys(call), absent{}, before_of(launcher.name(), call), tune{selector{}});
    };
  });
}

void describe_merge_by_key(description& plan) {
  const key_operands keys = take_keys(plan, "keys_out");
  value_operands values{take_values(plan, "a_values"), take_values(plan, "b_values"), {}};
  plan.require_type_of(values.a, values.b);
  values.out = take_values_out(plan, values.a);
  plan.fills(values.out);
  const index count = std::max(take_columns(plan), index{1});
  const std::size_t parts = define_moved_in_parts(plan, values.a.type);

  with_pair_order(plan, keys.a, keys.b, [&]<class BeforeOf>(const BeforeOf& before_of) {
    COHORT_ALIAS(plan, Values, merging<value_input, value_input, value_output>);
    declare_merge<Values, order_from<BeforeOf>>(plan);
    plan.run = [=](plan_launcher& launcher, const cohort_call& call) {
      // A refusal counts the caller's items, not their parts.
      if (parts > 1) check_merge_values(launcher.name(), keys(call), values(call), count);
      start_merge(launcher, keys(call), values(call, parts), before_of(launcher.name(), call), tune{selector{}},
                  columns{count * static_cast<index>(parts)});
    };
  });
}

const table_row rows[]{
    {"merge", policy_info_of<merge_policy>(), describe_merge},
    {"merge_by_key", policy_info_of<merge_policy>(), describe_merge_by_key},
};

}  // namespace
}  // namespace cohort::detail::capi
