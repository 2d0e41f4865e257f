// argmin, argmax and their segmented forms.
#include <cohort/device/argmin.hpp>

#include "algorithm.hpp"
#include "parts/folds.hpp"
#include "parts/reductions.hpp"

namespace cohort::detail::capi {
namespace {

// The stand-in for the recipe with positions of 64 bits.
struct wide_recipe : recipe {};

void describe(description& plan, const segment_operands& segments, bool greatest) {
  const auto values = plan.take_input<input>("values");
  const auto out = plan.take_output<output>("out", type_of(COHORT_INT64));
  plan.require(values.type.is_real(), "the values must be real numbers");
  plan.require(out.type.is_integer(), "the results are indices, so the output's type must be an integer");
  plan.fills(out);
  plan.constant("Greatest", greatest);
  plan.alias("recipe", "padded<position_recipe<Greatest, unsigned>>");
  plan.alias("wide_recipe", "padded<position_recipe<Greatest, index>>");
  const index_format indices{out.type.bytes, out.type.family == family::signed_integer};

  with_layout(plan, with_batches(plan, segments),
              [&]<class Segments, class Columns>(const layout<Segments, Columns>& shape) {
                {
                  COHORT_ALIAS(plan.kernels(), Arrays, arrays<input, output, recipe>);
                  declare_reduction<Arrays>(plan, plan.kernels(), values.type.bytes, shape);
                }
                kernel_group& wide = plan.rare_kernels();
                COHORT_ALIAS(wide, Arrays, arrays<input, output, wide_recipe>);
                declare_reduction<Arrays>(plan, wide, values.type.bytes, shape);
                plan.run = [=](plan_launcher& launcher, const cohort_call& call) {
                  find_positions<recipe, wide_recipe>(launcher, values(call), shape.segments(launcher.name(), call),
                                                      out(call), indices, tune{selector{}}, shape.columns,
                                                      shape.batches(launcher.name(), call));
                };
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
