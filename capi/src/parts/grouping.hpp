// The kernels that start_grouping starts.
#pragma once

#include <cohort/device/group_by.hpp>

#include "description.hpp"

namespace cohort::detail::capi {

// The group defines each of the template's parameters. Some group must also declare clear_chains_entry.
template <class GroupSelector, class Ids, class Order, class Offsets, class Origin>
void declare_grouping(kernel_group& group) {
  group.include("cohort/kernel/group_by/count.hpp");
  group.include("cohort/kernel/group_by/offsets.hpp");
  group.include("cohort/kernel/group_by/scatter.hpp");
  group.include("cohort/kernel/scan/scan.hpp");
  COHORT_ALIAS(group, Call, group_by_call<Ids, Order, Origin>);
  COHORT_ALIAS(group, Sums, sum_arrays<const Origin*, Origin*>);
  COHORT_KERNEL(group, scan_entry<default_selector_for<scan_policy>, scan_call<Sums, absent, true, false>>);
  COHORT_KERNEL(group, group_offsets_entry<Offsets, Origin>);
  COHORT_KERNEL(group, count_digits_entry<GroupSelector, digit_count_call<Call>>);
  COHORT_KERNEL(group, scatter_digits_entry<GroupSelector, digit_scatter_call<Call>>);
}

}  // namespace cohort::detail::capi
