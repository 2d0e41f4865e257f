// sort, sort_by_key, argsort and their segmented forms.
#include <algorithm>

#include <cohort/device/sort_launch.hpp>

#include "algorithm.hpp"
#include "parts/layouts.hpp"
#include "parts/payloads.hpp"
#include "parts/sorts.hpp"

namespace cohort::detail::capi {
namespace {

// A call that asks for the size of its workspace has no addresses, but its outputs will be plain memory all the same.
void* home_of(const operand& out, const cohort_call& call) {
  static char somewhere;
  void* data = call.outputs[out.place].data;
  return data != nullptr ? data : &somewhere;
}

template <class Item, class In, class Out>
sorted_array<Item, In, Out> paired(const input_operand<In>& in, const output_operand<Out>& out,
                                   const cohort_call& call) {
  const bool is_in_place = memory_of(in(call)).overlaps(memory_of(out(call)));
  const bool may_be_in_place = is_in_place || call.outputs[out.place].data == nullptr;
  return {in(call), out(call), {in.type.bytes, home_of(out, call), is_in_place, may_be_in_place}};
}

// A plan's segments and method. Its members describe the calls.
template <class Segments, class OrderOf>
struct sorter {
  description& plan;
  input_operand<input> keys;
  layout<Segments, absent> shape;
  OrderOf order_of;

  void keys_alone() const {
    const auto out = take_keys_out("out");
    definitions names;
    COHORT_ALIAS(names, Arrays, sort_arrays<route<input_item, input, output>, no_route, Segments>);
    declare<Arrays>(plan.kernels(), names);
    set_run([keys = keys, out](plan_launcher& launcher, const cohort_call& call, const auto&... rest) {
      sort_keys(launcher, paired<input_item>(keys, out, call), rest...);
    });
  }

  void with_values() const {
    const auto out = take_keys_out("keys_out");
    const auto values = take_values(plan, "values");
    const auto values_out = take_values_out(plan, values);
    note_output(values_out);
    const index columns = std::max(take_columns(plan), index{1});
    if (columns > 1 || values.type.bytes > widest_carried_value) return with_rows(out, values, values_out, columns);

    define_moved(plan, values.type.bytes, values.type.alignment);
    definitions names;
    COHORT_ALIAS(names, Values, route<value_item, value_input, value_output>);
    COHORT_ALIAS(names, Arrays, sort_arrays<route<input_item, input, output>, Values, Segments>);
    declare<Arrays>(plan.kernels(), names);
    set_run([=, keys = keys](plan_launcher& launcher, const cohort_call& call, const auto&... rest) {
      sort_pairs(launcher, paired<input_item>(keys, out, call), paired<value_item>(values, values_out, call), rest...);
    });
  }

  void to_indices() const {
    const index_operand indices = take_indices(plan);
    note_output(indices);
    const count_operand period =
        shape.given.size && plan.take_flag("local_indices") ? shape.given.size : count_operand{};
    for_each_origin(plan, [&]<class Origin>(kernel_group& usual, definitions names, type_is<Origin>) {
      COHORT_ALIAS(names, Values, route<Origin, positions<Origin>, index_output>);
      COHORT_ALIAS(names, Arrays, sort_arrays<route<input_item, input, absent>, Values, Segments>);
      declare<Arrays>(usual, names);
    });
    set_run([=, keys = keys](plan_launcher& launcher, const cohort_call& call, const auto&... rest) {
      const sorted_array<input_item, input, absent> read{keys(call), {}, {keys.type.bytes, nullptr, false, false}};
      const index_array<index_output> written{indices(call), indices.format(), home_of(indices, call),
                                              period ? period(launcher.name(), call) : 0};
      sort_positions<true>(launcher, read, written, rest...);
    });
  }

 private:
  void with_rows(const output_operand<output>& out, const input_operand<value_input>& values,
                 const output_operand<value_output>& values_out, index columns) const {
    for_each_origin(plan, [&]<class Origin>(kernel_group& usual, definitions names, type_is<Origin>) {
      COHORT_ALIAS(names, Values, route<Origin, positions<Origin>, Origin*>);
      COHORT_ALIAS(names, Arrays, sort_arrays<route<input_item, input, output>, Values, Segments>);
      declare<Arrays>(usual, names);
    });
    plan.kernels().include("cohort/kernel/sort/gather.hpp");
    COHORT_KERNEL(plan.kernels(), gather_bytes_entry<>);
    set_run([=, keys = keys](plan_launcher& launcher, const cohort_call& call, const auto&... rest) {
      sort_rows(launcher, paired<input_item>(keys, out, call), paired<value_item>(values, values_out, call),
                call.inputs[values.place].data, columns, rest...);
    });
  }

  // What lies in no segment is left alone.
  void note_output(const operand& out) const {
    if (!shape.given.first) plan.fills(out);
  }

  [[nodiscard]] output_operand<output> take_keys_out(std::string_view name) const {
    const auto out = plan.take_output<output>(name, keys.type);
    plan.require_type_of(keys, out);
    note_output(out);
    return out;
  }

  template <class Arrays>
  void declare(kernel_group& usual, definitions names) const {
    COHORT_ALIAS(names, Selector, selector);
    declare_sort<Selector, Arrays>(plan, usual, names, type_is<order_from<OrderOf>>{});
  }

  // start(launcher, call, segments, order, tuning) passes the last three on.
  void set_run(const auto& start) const {
    plan.run = [start, shape = shape, order_of = order_of](plan_launcher& launcher, const cohort_call& call) {
      start(launcher, call, shape.segments(launcher.name(), call), order_of(launcher.name(), call), tune{selector{}});
    };
  }
};

enum class result { keys, pairs, indices };

const policy_info& by_bits_policy = policy_info_of<sort_policy>();
const policy_info& merging_policy = policy_info_of<merge_sort_policy>();

void describe(description& plan, const segment_operands& segments, result wanted) {
  const auto keys = plan.take_input<input>("keys");
  const order by = with_key_bits(plan, take_order(plan, keys.type));
  if (by.has_comparator) {
    plan.policy = &merging_policy;
    by.define_before(plan, "directed", "natural_order<>");
  }
  with_sort_method(plan, by, [&]<class OrderOf>(const OrderOf& order_of) {
    with_segment_form(plan, segments, [&]<class Segments>(const layout<Segments, absent>& shape) {
      const sorter<Segments, OrderOf> call{plan, keys, shape, order_of};
      if (wanted == result::keys) call.keys_alone();
      if (wanted == result::pairs) call.with_values();
      if (wanted == result::indices) call.to_indices();
    });
  });
}

template <result Wanted, bool IsSegmented>
void describe(description& plan) {
  describe(plan, IsSegmented ? take_segments(plan) : segment_operands{}, Wanted);
}

const table_row rows[]{
    {"sort", by_bits_policy, describe<result::keys, false>, &merging_policy},
    {"sort_by_key", by_bits_policy, describe<result::pairs, false>, &merging_policy},
    {"argsort", by_bits_policy, describe<result::indices, false>, &merging_policy},
    {"segmented_sort", by_bits_policy, describe<result::keys, true>, &merging_policy},
    {"segmented_sort_by_key", by_bits_policy, describe<result::pairs, true>, &merging_policy},
    {"segmented_argsort", by_bits_policy, describe<result::indices, true>, &merging_policy},
};

}  // namespace
}  // namespace cohort::detail::capi
