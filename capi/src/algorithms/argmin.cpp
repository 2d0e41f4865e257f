// argmin, argmax and their segmented forms.
#include <cohort/device/argmin.hpp>

#include "algorithm.hpp"
#include "parts/folds.hpp"
#include "parts/picks.hpp"
#include "parts/reductions.hpp"

namespace cohort::detail::capi {
namespace {

// The stand-in for the recipe with positions of 64 bits.
struct wide_recipe : recipe {};

// The plan defines Input. picks(call) gives what a C++ caller's options would.
template <class Input, class Segments, class Columns>
void describe_kernels(description& plan, const input_operand<input>& values, const output_operand<output>& out,
                      const auto& picks, const layout<Segments, Columns>& shape) {
  constexpr bool MayHaveOrder = is_same<Input, picked<input, plan_picks>>;
  plan.constant("MayHaveOrder", MayHaveOrder);
  COHORT_ALIAS(plan, Output, choose<MayHaveOrder, rows_output<output, order_array>, output>);
  {
    COHORT_ALIAS(plan.kernels(), Arrays, arrays<Input, Output, recipe>);
    declare_reduction<Arrays>(plan, plan.kernels(), values.type.bytes, shape);
  }
  kernel_group& wide = plan.rare_kernels();
  COHORT_ALIAS(wide, Arrays, arrays<Input, Output, wide_recipe>);
  declare_reduction<Arrays>(plan, wide, values.type.bytes, shape);
  const index_format indices{out.type.bytes, out.type.family == family::signed_integer};
  plan.run = [=](plan_launcher& launcher, const cohort_call& call) {
    find_positions<recipe, wide_recipe>(launcher, values(call), picks(call), shape.segments(launcher.name(), call),
                                        out(call), indices, tune{selector{}}, shape.columns,
                                        shape.batches(launcher.name(), call));
  };
}

// A shard's partials hold places, so it must do without the output that looks those up in an order.
template <class Columns>
void describe_masked_shard(description& plan, const input_operand<input>& values, const output_operand<output>& out,
                           const pick_operands& picks, const layout<absent, Columns>& shape) {
  COHORT_ALIAS(plan, Input, picked<input, row_picks<left_out, left_out, left_out, flag_array>>);
  const auto flags_alone = [picks](const cohort_call& call) {
    const auto none = array_in(absent{});
    return given_picks<left_out, left_out, left_out, flag_array>{none, none, none, picks(call).flags};
  };
  describe_kernels<Input>(plan, values, out, flags_alone, shape);
}

void describe(description& plan, const segment_operands& segments, bool greatest) {
  const pick_operands picks = take_picks(plan, segments, {.indices = true, .flags = true});
  const auto values = plan.take_input<input>("values");
  const auto out = plan.take_output<output>("out", type_of(COHORT_INT64));
  plan.require(values.type.is_real(), "the values must be real numbers");
  plan.require(out.type.is_integer(), "the results are indices, so the output's type must be an integer");
  plan.fills(out);
  plan.constant("Greatest", greatest);
  plan.alias("recipe", masked_if_flagged(picks, "position_recipe<Greatest, unsigned>"));
  plan.alias("wide_recipe", masked_if_flagged(picks, "position_recipe<Greatest, index>"));
  if (plan.is_sharded && picks) {
    return with_columns(plan, layout<absent, absent>{},
                        [&](const auto& shape) { describe_masked_shard(plan, values, out, picks, shape); });
  }
  with_layout(plan, with_batches(plan, segments), [&](const auto& shape) {
    with_input(plan, picks, static_cast<bool>(picks), [&]<class Input>(type_is<Input>, const auto& given) {
      describe_kernels<Input>(plan, values, out, given, shape);
    });
  });
}

const table_row rows[]{
    {"argmin", policy_info_of<reduce_policy>(), [](description& plan) { describe(plan, {}, false); }},
    {"argmax", policy_info_of<reduce_policy>(), [](description& plan) { describe(plan, {}, true); }},
    {"segmented_argmin", policy_info_of<segmented_reduce_policy>(),
     [](description& plan) { describe(plan, take_segments(plan), false); }},
    {"segmented_argmax", policy_info_of<segmented_reduce_policy>(),
     [](description& plan) { describe(plan, take_segments(plan), true); }},
};

}  // namespace
}  // namespace cohort::detail::capi
