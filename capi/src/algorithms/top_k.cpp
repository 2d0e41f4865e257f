// top_k and segmented_top_k.
#include <cohort/device/top_k.hpp>

#include "algorithm.hpp"
#include "parts/folds.hpp"
#include "parts/layouts.hpp"
#include "parts/payloads.hpp"
#include "parts/sorts.hpp"

namespace cohort::detail::capi {
namespace {

template <class Segments>
void declare_top_k(description& plan) {
  definitions names;
  names.include("cohort/kernel/top_k/sift.hpp");
  COHORT_ALIAS(names, List, choose<is_given<Segments>, Segments, segment_list<multiples>>);
  COHORT_ALIAS(names, Arrays, top_k_arrays<input, output, index_output, recipe, List>);
  plan.kernels().adopt(names);
  COHORT_KERNEL(plan.kernels(), long_top_k_entry<selector, long_top_k_call<Arrays>>);
  kernel_group& by_warps = List::kind == segment_kind::by_size ? plan.rare_kernels(names) : plan.kernels();
  COHORT_KERNEL(by_warps, short_top_k_entry<selector, short_top_k_call<Arrays>>);

  kernel_group& large_k = plan.rare_kernels(names);
  large_k.include("cohort/kernel/top_k/keep.hpp");
  COHORT_KERNEL(large_k, keep_top_k_entry<keep_step::sample, selector, keep_top_k_call<Arrays>>);
  COHORT_KERNEL(large_k, keep_top_k_entry<keep_step::count, selector, keep_top_k_call<Arrays>>);
  COHORT_KERNEL(large_k, keep_top_k_entry<keep_step::gather, selector, keep_top_k_call<Arrays>>);
  COHORT_KERNEL(large_k, keep_top_k_entry<keep_step::write, selector, keep_top_k_call<Arrays>>);
}

// For a large k, the keys that are kept are sorted, with the sort's default policy.
template <class Order>
void declare_sort_of_kept(description& plan, definitions names) {
  COHORT_ALIAS(names, Keys, route<input_item, const input_item*, input_item*>);
  COHORT_ALIAS(names, Positions, route<index, const index*, index*>);
  COHORT_ALIAS(names, Arrays, sort_arrays<Keys, Positions, segment_bounds<const index*, const index*>>);
  constexpr bool Merges = is_same<Order, by_comparison<before>>;
  names.constant("Merges", Merges);
  names.include("cohort/tuning/merge.hpp");
  names.include("cohort/tuning/sort.hpp");
  COHORT_ALIAS(names, Selector, default_selector_for<choose<Merges, merge_sort_policy, sort_policy>>);
  declare_sort<Selector, Arrays>(plan, plan.rare_kernels(), names, type_is<Order>{});
}

// A ranking is laid out as a recipe, with the fill in the place of the initial value.
scalar_operand take_fill(description& plan, const operand& keys) {
  const scalar_operand fill = plan.has_scalar("fill") ? plan.take_scalar("fill", keys.type) : scalar_operand{};
  if (fill) plan.require_type_of(keys, fill);
  const char* stored =
      keys.type.is_narrow_float() ? "stored_narrow_float<input_item>" : "stored_init<input_item, input_item>";
  plan.alias("Fill", fill ? stored : "absent");
  plan.alias("recipe", "padded<ranking<before, Fill>>");
  return fill;
}

void describe(description& plan, const segment_operands& segments) {
  plan.include("cohort/kernel/top_k/call.hpp");
  const auto keys = plan.take_input<input>("keys");
  const auto out = plan.take_output<output>("keys_out", keys.type);
  plan.require_type_of(keys, out);
  const index_operand indices = take_indices(plan);
  const count_operand k = plan.take_count("k");
  const bool is_local = segments.size && plan.take_flag("local_indices");
  const order by = take_order(plan, keys.type, true);
  by.define_before(plan, "directed", "natural_order<>");
  const scalar_operand fill = take_fill(plan, keys);
  plan.fills(indices);
  if (fill) plan.fills(out);

  definitions sort_names;
  with_sort_method(sort_names, by, [&]<class OrderOf>(const OrderOf& order_of) {
    declare_sort_of_kept<order_from<OrderOf>>(plan, sort_names);
    with_segment_form(plan, segments, [&]<class Segments>(const layout<Segments, absent>& shape) {
      declare_top_k<Segments>(plan);
      plan.run = [=](plan_launcher& launcher, const cohort_call& call) {
        const auto sort_kept = [&](kept_keys& kept, index count, std::size_t key_bytes) {
          start_sort(launcher, task_for_kept<input_item>(kept, count, key_bytes), order_of(launcher.name(), call));
        };
        const index wanted = checked_size(k(launcher.name(), call), launcher.name(), "k", 0, longest_array);
        find_top_k(launcher, keys(call), shape.segments(launcher.name(), call), out(call), indices(call),
                   {wanted, indices.format(), is_local}, recipe{fill, call}, sort_kept, tune{selector{}});
      };
    });
  });
}

const table_row rows[]{
    {"top_k", policy_info_of<top_k_policy>(), [](description& plan) { describe(plan, {}); }},
    {"segmented_top_k", policy_info_of<top_k_policy>(), [](description& plan) { describe(plan, take_segments(plan)); }},
};

}  // namespace
}  // namespace cohort::detail::capi
