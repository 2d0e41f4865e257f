// lower_bound and upper_bound.
#include <cohort/device/search.hpp>

#include "algorithm.hpp"
#include "parts/pair_orders.hpp"
#include "parts/payloads.hpp"

namespace cohort::detail::capi {
namespace {

template <bool Upper, class Before>
void declare_search(description& plan) {
  plan.include("cohort/kernel/search/tree.hpp");
  plan.constant("Upper", Upper);
  COHORT_ALIAS(plan, Call, search_call<input, second_input, index_output, Upper, Before>);
  plan.kernels().include("cohort/kernel/search/binary.hpp");
  COHORT_KERNEL(plan.kernels(), binary_search_entry<Call>);
  COHORT_KERNEL(plan.kernels(), search_tree_entry<selector, Call>);

  kernel_group& many_needles = plan.rare_kernels();
  many_needles.include("cohort/kernel/search/nearby.hpp");
  COHORT_KERNEL(many_needles, search_nearby_entry<Call>);
  COHORT_KERNEL(many_needles, grow_tree_entry<Call>);
}

template <bool Upper>
void describe(description& plan) {
  const auto sorted = plan.take_input<input>("sorted");
  const auto needles = plan.take_input<second_input>("needles");
  const index_operand indices = take_indices(plan);
  plan.fills(indices);
  with_pair_order(plan, sorted, needles, [&]<class BeforeOf>(const BeforeOf& before_of) {
    declare_search<Upper, order_from<BeforeOf>>(plan);
    plan.run = [=](plan_launcher& launcher, const cohort_call& call) {
      start_search<Upper>(launcher, sorted(call), needles(call), indices(call), indices.format(),
                          before_of(launcher.name(), call), tune{selector{}});
    };
  });
}

const table_row rows[]{
    {"lower_bound", policy_info_of<search_policy>(), describe<false>},
    {"upper_bound", policy_info_of<search_policy>(), describe<true>},
};

}  // namespace
}  // namespace cohort::detail::capi
