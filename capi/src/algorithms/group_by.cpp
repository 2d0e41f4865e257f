// group_by.
#include <cohort/device/group_by.hpp>

#include "algorithm.hpp"
#include "parts/counts.hpp"
#include "parts/payloads.hpp"

namespace cohort::detail::capi {
namespace {

template <class Origin>
void declare_grouping(kernel_group& group) {
  COHORT_ALIAS(group, Call, group_by_call<input, index_output, Origin>);
  COHORT_ALIAS(group, Sums, sum_arrays<const Origin*, Origin*>);
  COHORT_KERNEL(group, scan_entry<default_selector_for<scan_policy>, scan_call<Sums, absent, true, false>>);
  COHORT_KERNEL(group, group_offsets_entry<count_output, Origin>);
  COHORT_KERNEL(group, count_digits_entry<selector, digit_count_call<Call>>);
  COHORT_KERNEL(group, scatter_digits_entry<selector, digit_scatter_call<Call>>);
}

void describe(description& plan) {
  const auto ids = plan.take_input<input>("ids");
  plan.require(ids.type.is_integer(), "the type of ids must be an integer");
  const auto order = take_integers<index_output>(plan, "order");
  const auto offsets = take_integers<count_output>(plan, "offsets");
  plan.fills(offsets);
  padding rest{plan};
  rest.add(plan, order, 1, 0xff);

  plan.include("cohort/kernel/group_by/count.hpp");
  plan.include("cohort/kernel/group_by/offsets.hpp");
  plan.include("cohort/kernel/group_by/scatter.hpp");
  plan.include("cohort/kernel/recipes/fold.hpp");
  plan.include("cohort/kernel/scan/scan.hpp");
  COHORT_KERNEL(plan.kernels(), clear_chains_entry<>);
  for_each_origin(plan, []<class Origin>(kernel_group& group, const definitions& names, type_is<Origin>) {
    group.adopt(names);
    declare_grouping<Origin>(group);
  });
  plan.run = [=](plan_launcher& launcher, const cohort_call& call) {
    group_ids<true>(launcher, ids(call), order.integers(call), offsets.integers(call), tune{selector{}});
    rest.start(launcher, call, offsets);
  };
}

const table_row row{"group_by", policy_info_of<group_by_policy>(), describe};

}  // namespace
}  // namespace cohort::detail::capi
