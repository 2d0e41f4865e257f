#include "parts/shards.hpp"

#include <algorithm>
#include <string>

#include <cohort/sharded/folds.hpp>

namespace cohort::detail::capi {
namespace {

operand named(const auto& list, std::string_view name) {
  const auto found = std::ranges::find_if(list, [&](const operand& each) { return each && each.name == name; });
  return found != list.end() ? *found : operand{};
}

}  // namespace

host_code describe_shard(description& plan, std::string_view plain) {
  for (const char* input : {"indices", "order", "begins", "ends"}) {
    plan.require(!plan.has_input(input), std::string{"a sharded call takes no "} + input);
  }
  for (const char* scalar : {"batch_rows", "segment_size"}) {
    plan.require(!plan.has_scalar(scalar), std::string{"a sharded call takes no "} + scalar);
  }
  plan.is_sharded = true;
  const std::string name{plain.empty() ? plan.name.substr(plan.name.find('_') + 1) : plain};
  const algorithm& own = find_algorithm(name.c_str());
  plan.policy = own.policy;
  own.describe(plan);
  return plan.run;
}

operand input_named(const description& plan, std::string_view name) { return named(plan.operands.inputs, name); }
operand output_named(const description& plan, std::string_view name) { return named(plan.operands.outputs, name); }

plain_output plain_output_of(const operand& out, const cohort_call& call) {
  const auto [data, count] = call.outputs[out.place];
  return {data, checked_size(count, out.name, "its size", 0, longest_array), out.type.bytes, out.type.alignment};
}

void declare_starts(kernel_group& group) {
  group.include("cohort/kernel/sharded/starts.hpp");
  COHORT_KERNEL(group, note_rows_entry<>);
  COHORT_KERNEL(group, sum_rows_entry<>);
}

peers& ranks_with_rows(const plan_launcher& launcher, const operand& values, const cohort_call& call, index columns,
                       bool is_reproducible) {
  peers& ranks = *launcher.machine().ranks;
  ranks.state_rows(checked_size(call.inputs[values.place].count, launcher.name(), values.name, 0, longest_array) /
                   columns);
  if (is_reproducible) require_reproducible_room(launcher.name(), ranks);
  return ranks;
}

}  // namespace cohort::detail::capi
