// reduce and segmented_reduce.
#include <cohort/device/reduce.hpp>

#include "algorithm.hpp"
#include "parts/reduction_recipe.hpp"
#include "parts/reductions.hpp"

namespace cohort::detail::capi {
namespace {

template <class Segments, class Columns>
void describe_mean(description& plan, const fold& sum, const layout<Segments, Columns>& shape) {
  plan.alias("mean_output", "means<output_item, " + shape.given.first.type.spelling + ", is_given<Columns>>");
  COHORT_ALIAS(plan, Arrays, arrays<input, mean_output, recipe>);
  declare_reduction<Arrays>(plan, plan.kernels(), sum.values.type.bytes, shape);
  plan.run = [=](plan_launcher& launcher, const cohort_call& call) {
    const auto values = sum.values(call);
    const auto& [first, ends, size, runs, batch_rows] = shape.given;
    const batches stacked = shape.batches(launcher.name(), call);
    const row_shape whole = shape_in(launcher.name(), values, shape.columns, stacked);
    mean_place place{.columns = whole.columns};
    place.segment_size = size ? size(launcher.name(), call) : whole.rows;
    if (first && batch_rows) place.segments = static_cast<index>(first(call).size()) - (ends ? 0 : 1);
    if (first) place.begins = call.inputs[first.place].data;
    if (place.begins != nullptr) {
      place.ends = ends ? call.inputs[ends.place].data : static_cast<const char*>(place.begins) + first.type.bytes;
    }
    reduce_by_recipe(launcher, values, picks_in(absent{}), shape.segments(launcher.name(), call),
                     means_in(sum.out, call, place), recipe{}, tune{selector{}}, shape.columns, stacked);
  };
}

// The plan defines Input. picks(call) gives what a C++ caller's options would.
template <class Input, class Segments, class Columns>
void describe_fold(description& plan, const reduction& folded, const auto& picks,
                   const layout<Segments, Columns>& shape) {
  COHORT_ALIAS(plan, Arrays, arrays<Input, output, recipe>);
  declare_reduction<Arrays>(plan, plan.kernels(), folded.values.type.bytes, shape);
  plan.run = [=](plan_launcher& launcher, const cohort_call& call) {
    reduce_by_recipe(launcher, folded.values(call), picks(call), shape.segments(launcher.name(), call),
                     folded.out(call), folded.recipe(call), tune{selector{}}, shape.columns,
                     shape.batches(launcher.name(), call));
  };
}

void describe(description& plan, const segment_operands& segments) {
  const pick_operands picks = take_picks(plan, segments, {.indices = true, .weights = true, .flags = true});
  const reduction folded = take_reduction(plan, picks);
  plan.fills(folded.out);
  with_layout(plan, with_batches(plan, segments), [&](const auto& shape) {
    if (folded.divides_output) return describe_mean(plan, folded, shape);
    const bool takes_lanes = folded.is_statistic && segments.first && !segments.ends && !shape.given.batch_rows &&
                             statistic_takes_lanes(count_of(columns_in(shape.columns)));
    with_input(plan, picks, picks || takes_lanes, [&]<class Input>(type_is<Input>, const auto& given) {
      describe_fold<Input>(plan, folded, given, shape);
    });
  });
}

const table_row rows[]{
    {"reduce", policy_info_of<reduce_policy>(), [](description& plan) { describe(plan, {}); }},
    {"segmented_reduce", policy_info_of<segmented_reduce_policy>(),
     [](description& plan) { describe(plan, take_segments(plan)); }},
};

}  // namespace
}  // namespace cohort::detail::capi
