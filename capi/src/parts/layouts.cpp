#include "parts/layouts.hpp"

#include <cohort/device/scan.hpp>

namespace cohort::detail::capi {

segment_operands take_segments(description& plan) {
  plan.require(!plan.has_input("runs"),
               "the input 'runs' is for the segmented scans; to fold runs, call reduce_by_key");
  const bool has_bounds = plan.has_input("begins") || plan.has_input("ends");
  const bool has_size = plan.has_scalar("segment_size");
  plan.require(int{plan.has_input("offsets")} + int{has_bounds} + int{has_size} == 1,
               "it needs one of: the input 'offsets', the inputs 'begins' and 'ends', or the scalar 'segment_size'");
  segment_operands taken;
  if (has_size) {
    taken.size = plan.take_count("segment_size");
    return taken;
  }
  taken.first = plan.take_input<offset_array>(has_bounds ? "begins" : "offsets");
  plan.require(taken.first.type.is_integer(), "the type of offsets or bounds must be an integer");
  kernel_group& check = plan.check_kernels(taken.first);
  check.include("cohort/kernel/check/find_fault.hpp");
  if (has_bounds) {
    taken.ends = plan.take_input<offset_array>("ends");
    plan.require(taken.ends.type == taken.first.type, "begins and ends must have one type");
    COHORT_KERNEL(check, find_fault_entry<segment_bounds<offset_array, offset_array>>);
  } else {
    COHORT_KERNEL(check, find_fault_entry<segment_list<offset_array>>);
  }
  return taken;
}

segment_operands with_batches(description& plan, segment_operands segments) {
  if (plan.has_scalar("batch_rows")) segments.batch_rows = plan.take_count("batch_rows");
  return segments;
}

void declare_sum_of_lengths(kernel_group& group) {
  group.include("cohort/kernel/scan/scan.hpp");
  COHORT_ALIAS(group, Lengths, mapped<counter, length_of<segment_bounds<offset_array, offset_array>>>);
  COHORT_ALIAS(group, Sums, sum_arrays<Lengths, index*>);
  COHORT_KERNEL(group, clear_chains_entry<>);
  COHORT_KERNEL(group, scan_entry<default_selector_for<scan_policy>, scan_call<Sums, absent, true, false>>);
}

}  // namespace cohort::detail::capi
