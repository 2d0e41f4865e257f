// The sharded sorts and top-k.
#include <algorithm>

#include <cohort/sharded/orders.hpp>
#include <cohort/tuning/top_k.hpp>

#include "parts/layouts.hpp"
#include "parts/shards.hpp"
#include "parts/sorts.hpp"

namespace cohort::detail::capi {
namespace {

// The stand-in for the type of the items in `index_output`.
struct index_output_item {};

void describe_top_k(description& plan) {
  const host_code own = describe_shard(plan);
  kernel_group& group = plan.kernels();
  declare_starts(group);
  group.include("cohort/kernel/sharded/top_k.hpp");
  COHORT_KERNEL(group, merge_top_k_entry<input_item, index_output_item, before>);
  plan.run = [=, keys = input_named(plan, "keys"), out = output_named(plan, "keys_out"),
              indices = output_named(plan, "indices")](plan_launcher& launcher, const cohort_call& call) {
    top_k_of_shards<input_item, index_output_item>(
        launcher, ranks_with_rows(launcher, keys, call), plain_output_of(out, call), plain_output_of(indices, call),
        {indices.type.bytes, indices.type.family == family::signed_integer}, before{}, [&] { own(launcher, call); });
  };
}

// An array of a sort, and the one that it goes to. Neither is given for the values of a sort that has none.
struct way {
  operand in, out;

  void redirect(cohort_call& call, void* const* from, void* const* to) const {
    if (in && from != nullptr) call.inputs[in.place].data = *from;
    if (in && to != nullptr) call.outputs[out.place].data = *to;
  }
};

void describe_sort(description& plan) {
  const host_code own = describe_shard(plan);
  plan.always_waits = true;
  const operand values_in = input_named(plan, "values");
  const way keys{input_named(plan, "keys"), output_named(plan, values_in ? "keys_out" : "out")};
  const way values{values_in, output_named(plan, "values_out")};
  const auto columns = static_cast<std::size_t>(values_in ? std::max(take_columns(plan), index{1}) : 0);
  kernel_group& group = plan.kernels();
  declare_starts(group);
  group.include("cohort/kernel/sharded/cuts.hpp");

  // The plain sort has defined its order. A second reading gives the values of that.
  description again{plan.signature(), *plan.policy};
  const order by = with_key_bits(again, take_order(again, keys.in.type));
  with_sort_method(again, by, [&]<class OrderOf>(const OrderOf& order_of) {
    using Order = decltype(comparing(some<order_from<OrderOf>>()));
    COHORT_KERNEL(group, propose_cuts_entry<input_item>);
    COHORT_KERNEL(group, count_cuts_entry<input_item, Order>);
    COHORT_KERNEL(group, narrow_cuts_entry<>);
    plan.run = [=](plan_launcher& launcher, const cohort_call& call) {
      peers& ranks = ranks_with_rows(launcher, keys.in, call);
      const key_bits range = by.bits(launcher.name(), call);
      ranks.state("the range of bits", range.begin, " to ", range.end);
      const sorted_shard shard{static_cast<index>(call.inputs[keys.in.place].count), keys.in.type.bytes,
                               values.in.type.bytes * columns};
      sort_shards<input_item>(
          launcher, ranks, shard, comparing(order_of(launcher.name(), call)),
          [&](const pair_memory* from, const pair_memory* to) {
            cohort_call step = call;
            keys.redirect(step, from != nullptr ? &from->keys : nullptr, to != nullptr ? &to->keys : nullptr);
            values.redirect(step, from != nullptr ? &from->values : nullptr, to != nullptr ? &to->values : nullptr);
            own(launcher, step);
          });
    };
  });
}

const table_row rows[]{
    {"sharded_top_k", policy_info_of<top_k_policy>(), describe_top_k},
    {"sharded_sort", policy_info_of<sort_policy>(), describe_sort, &policy_info_of<merge_sort_policy>()},
    {"sharded_sort_by_key", policy_info_of<sort_policy>(), describe_sort, &policy_info_of<merge_sort_policy>()},
};

}  // namespace
}  // namespace cohort::detail::capi
