#include "parts/picks.hpp"

namespace cohort::detail::capi {
namespace {

template <class Iterator>
void define_either_way(definitions& to, const input_operand<Iterator>& array) {
  to.alias(Iterator::stand_in_name, array ? array.type.input_spelling() : "left_out");
}

template <class Iterator>
input_operand<Iterator> take_if(description& plan, bool is_allowed, std::string_view name) {
  if (is_allowed && plan.has_input(name)) return plan.take_input<Iterator>(name);
  define_either_way<Iterator>(plan, {});
  return {};
}

template <class Iterator>
kernel_group& index_check(description& plan, const input_operand<Iterator>& subject, const segment_operands& segments) {
  if (!subject.type.is_integer()) fail(plan.name, "the type of ", subject.name, " must be an integer");
  kernel_group& check = plan.check_kernels(subject);
  check.include("cohort/kernel/gather/faults.hpp");
  define_either_way(check, segments.first);
  return check;
}

}  // namespace

pick_operands take_picks(description& plan, const segment_operands& segments, pick_choices allowed) {
  const bool has_offsets = segments.first && !segments.ends;
  plan.require(has_offsets || !plan.has_input("order"), "the input 'order' goes with the input 'offsets'");
  const pick_operands taken{
      take_if<index_array>(plan, allowed.indices, "indices"), take_if<order_array>(plan, true, "order"),
      take_if<weight_array>(plan, allowed.weights, "weights"), take_if<flag_array>(plan, allowed.flags, "where")};
  plan.include("cohort/kernel/gather/picks.hpp");
  plan.alias("plan_picks", "row_picks<index_array, order_array, weight_array, flag_array>");
  plan.require(!taken.weights || taken.weights.type.is_real(), "the weights must be real numbers");
  plan.require(!taken.flags || taken.flags.type.is_real(), "where must hold bools or real numbers");
  if (taken.order) {
    COHORT_KERNEL(index_check(plan, taken.order, segments),
                  find_fault_entry<used_indices<order_array, left_out, segment_list<offset_array>>>);
  }
  if (taken.indices) {
    kernel_group& check = index_check(plan, taken.indices, segments);
    define_either_way(check, taken.flags);
    if (has_offsets && !taken.order) {
      COHORT_KERNEL(check, find_fault_entry<used_indices<index_array, flag_array, segment_list<offset_array>>>);
    } else {
      COHORT_KERNEL(check, find_fault_entry<used_indices<index_array, flag_array, absent>>);
    }
  }
  return taken;
}

std::string masked_if_flagged(const pick_operands& picks, const std::string& recipe_type) {
  return picks.flags ? "padded<masked_recipe<" + recipe_type + ">>" : "padded<" + recipe_type + ">";
}

}  // namespace cohort::detail::capi
