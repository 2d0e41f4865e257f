// group_by.
#include <cohort/device/group_by.hpp>

#include "algorithm.hpp"
#include "parts/counts.hpp"
#include "parts/grouping.hpp"
#include "parts/payloads.hpp"

namespace cohort::detail::capi {
namespace {

void describe(description& plan) {
  const auto ids = plan.take_input<input>("ids");
  plan.require(ids.type.is_integer(), "the type of ids must be an integer");
  const auto order = take_integers<index_output>(plan, "order");
  const auto offsets = take_integers<count_output>(plan, "offsets");
  plan.fills(offsets);
  padding rest{plan};
  rest.add(plan, order, 1, 0xff);

  COHORT_ALIAS(plan, GroupSelector, selector);
  COHORT_ALIAS(plan, Ids, input);
  COHORT_ALIAS(plan, Order, index_output);
  COHORT_ALIAS(plan, Offsets, count_output);
  COHORT_KERNEL(plan.kernels(), clear_chains_entry<>);
  for_each_origin(plan, []<class Origin>(kernel_group& group, const definitions& names, type_is<Origin>) {
    group.adopt(names);
    declare_grouping<GroupSelector, Ids, Order, Offsets, Origin>(group);
  });
  plan.run = [=](plan_launcher& launcher, const cohort_call& call) {
    group_ids<true>(launcher, ids(call), order.integers(call), offsets.integers(call), tune{selector{}});
    rest.start(launcher, call, offsets);
  };
}

const table_row row{"group_by", policy_info_of<group_by_policy>(), describe};

}  // namespace
}  // namespace cohort::detail::capi
