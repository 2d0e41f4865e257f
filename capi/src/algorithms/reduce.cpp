// reduce and segmented_reduce.
#include <cohort/device/reduce.hpp>

#include "algorithm.hpp"
#include "parts/folds.hpp"
#include "parts/reductions.hpp"

namespace cohort::detail::capi {
namespace {

// A mean is a sum into an output that divides: see `means` in jit/parts.hpp.
struct mean_output : mean_place {
  static constexpr const char* stand_in_name = "mean_output";
  using value_type = index;
};

template <class Segments, class Columns>
void describe_mean(description& plan, const fold& sum, const layout<Segments, Columns>& shape) {
  plan.require(!sum.init, "a mean is a reduce with no initial value");
  plan.require(!sum.widest.is_integral() && !sum.out.type.is_integral(),
               "a mean's accumulator and output cannot be integers");
  plan.alias("mean_output", "means<output_item, " + shape.given.first.type.spelling + ", is_given<Columns>>");
  COHORT_ALIAS(plan, Arrays, arrays<input, mean_output, recipe, Columns>);
  declare_reduction<Arrays>(plan, plan.kernels(), shape);
  plan.run = [=](plan_launcher& launcher, const cohort_call& call) {
    const auto values = sum.values(call);
    const auto out = sum.out(call);
    const auto& [first, ends, size] = shape.given;
    const index columns = count_of(columns_in(shape.columns));
    mean_output place{{call.outputs[sum.out.place].data, nullptr, nullptr, 0, columns, 0}};
    place.segment_size = size ? size(launcher.name(), call) : rows_of(launcher.name(), values, columns);
    if (first) place.begins = call.inputs[first.place].data;
    if (place.begins != nullptr) {
      place.ends = ends ? call.inputs[ends.place].data : static_cast<const char*>(place.begins) + first.type.bytes;
    }
    reduce_by_recipe(launcher, values, shape.segments(launcher.name(), call),
                     view<mean_output>{place, out.size(), memory_of(out)}, recipe{}, tune{selector{}}, shape.columns);
  };
}

template <class Segments, class Columns>
void describe_fold(description& plan, const fold& folded, const layout<Segments, Columns>& shape) {
  COHORT_ALIAS(plan, Arrays, arrays<input, output, recipe, Columns>);
  declare_reduction<Arrays>(plan, plan.kernels(), shape);
  plan.run = [=](plan_launcher& launcher, const cohort_call& call) {
    reduce_by_recipe(launcher, folded.values(call), shape.segments(launcher.name(), call), folded.out(call),
                     recipe{folded.init, call}, tune{selector{}}, shape.columns);
  };
}

void describe(description& plan, const segment_operands& segments) {
  const auto values = plan.take_input<input>("values");
  function op = plan.take_function("op", "plus");
  const bool is_mean = op.is_built_in() && op.name == "mean";
  if (is_mean) op.name = "plus";
  const fold folded =
      take_fold(plan, values, op, is_mean && values.type.is_integral() ? type_of(COHORT_FLOAT64) : values.type);
  const bool is_reproducible = plan.take_flag("reproducible");
  plan.require(!is_reproducible || (folded.is_sum && folded.widest.family == family::floating),
               "reproducible is for sums of real floats");
  require_start(plan, folded);
  plan.fills(folded.out);
  plan.alias("recipe", is_reproducible ? "padded<reproducible_recipe<initial, accumulator>>"
                                       : "padded<fold_recipe<operation, initial, accumulator>>");
  with_layout(plan, segments, [&](const auto& shape) {
    is_mean ? describe_mean(plan, folded, shape) : describe_fold(plan, folded, shape);
  });
}

const table_row rows[]{
    {"reduce", policy_info_of<reduce_policy>(), [](description& plan) { describe(plan, {}); }},
    {"segmented_reduce", policy_info_of<segmented_reduce_policy>(),
     [](description& plan) { describe(plan, take_segments(plan)); }},
};

}  // namespace
}  // namespace cohort::detail::capi
