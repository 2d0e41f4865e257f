// scatter_reduce.
#include "algorithm.hpp"
#include "parts/reduction_recipe.hpp"
#include "parts/scatters.hpp"

namespace cohort::detail::capi {
namespace {

COHORT_STAND_IN(id_array);

void describe(description& plan) {
  const pick_operands picks = take_picks(plan, {}, {.indices = true, .weights = true, .flags = true});
  const reduction folded = take_reduction(plan, picks, {.may_divide_output = false});
  const auto ids = plan.take_input<id_array>("ids");
  plan.require(ids.type.is_integer(), "the type of ids must be an integer");
  plan.fills(folded.out);
  COHORT_ALIAS(plan, Values, input);
  COHORT_ALIAS(plan, Indices, index_array);
  COHORT_ALIAS(plan, Weights, weight_array);
  COHORT_ALIAS(plan, Flags, flag_array);
  COHORT_ALIAS(plan, Ids, id_array);
  with_columns(
      plan, layout<absent, absent>{with_batches(plan, {}), {}},
      [&]<class Columns>(const layout<absent, Columns>& shape) {
        declare_scatter<Values, Indices, Weights, Flags, Ids, Columns>(plan, static_cast<bool>(shape.given.batch_rows));
        plan.run = [=](plan_launcher& launcher, const cohort_call& call) {
          const auto all = picks(call);
          const given_picks<Indices, left_out, Weights, Flags> unordered{all.indices, array_in(absent{}), all.weights,
                                                                         all.flags};
          scatter_by_recipe(launcher, folded.values(call), unordered, ids(call), folded.out(call), folded.recipe(call),
                            tune{selector{}}, shape.columns, shape.batches(launcher.name(), call));
        };
      });
}

const table_row row{"scatter_reduce", policy_info_of<scatter_reduce_policy>(), describe};

}  // namespace
}  // namespace cohort::detail::capi
