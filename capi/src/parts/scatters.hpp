// The kernels that scatter_by_recipe starts.
#pragma once

#include <cohort/device/scatter_reduce.hpp>

#include "parts/folds.hpp"
#include "parts/grouping.hpp"
#include "parts/reductions.hpp"

namespace cohort::detail::capi {

template <class Ids, class Origin>
void declare_grouping_of_ids(kernel_group& group) {
  COHORT_ALIAS(group, GroupSelector, default_selector_for<group_by_policy>);
  COHORT_ALIAS(group, Order, Origin*);
  COHORT_ALIAS(group, Offsets, index*);
  declare_grouping<GroupSelector, Ids, Order, Offsets, Origin>(group);
}

// The plan defines `recipe` and each of the template's parameters. Groups that do not fit on chip take kernels that are
// compiled when first needed.
template <class Values, class Indices, class Weights, class Flags, class Ids, class Columns>
void declare_scatter(description& plan, bool has_batches = false) {
  plan.policy = &policy_info_of<scatter_reduce_policy>();
  plan.include("cohort/tuning/scatter_reduce.hpp");
  kernel_group& on_chip = plan.kernels();
  on_chip.include("cohort/kernel/scatter/tables.hpp");
  COHORT_ALIAS(on_chip, Input, picked<Values, row_picks<Indices, left_out, Weights, Flags>>);
  COHORT_ALIAS(on_chip, Call, scatter_call<arrays<Input, output, recipe>, Ids, Columns>);
  COHORT_KERNEL(on_chip, join_tables_entry<Call>);
  COHORT_KERNEL(on_chip, fill_tables_entry<selector, Call>);

  kernel_group& narrow = plan.rare_kernels();
  narrow.alias("Origin", "unsigned");
  declare_grouping_of_ids<Ids, unsigned>(narrow);
  COHORT_KERNEL(narrow, clear_chains_entry<>);
  kernel_group& wide = plan.rare_kernels();
  wide.alias("Origin", "index");
  declare_grouping_of_ids<Ids, index>(wide);

  kernel_group& folds = plan.rare_kernels();
  folds.include("cohort/kernel/scatter/order.hpp");
  folds.include("cohort/tuning/segmented_reduce.hpp");
  COHORT_ALIAS(folds, Arrays, arrays<picked<Values, row_picks<Indices, stored_order, Weights, Flags>>, output, recipe>);
  COHORT_ALIAS(folds, List, segment_list<const index*>);
  COHORT_ALIAS(folds, Selector, default_selector_for<segmented_reduce_policy>);
  declare_picked_reduction<Selector, Arrays, List, Columns>(folds, has_batches);
}

}  // namespace cohort::detail::capi
