#include "parts/payloads.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace cohort::detail::capi {
namespace {

// With the longest array, no count of bytes overflows.
constexpr std::size_t largest_value = std::size_t{1} << 22;

}  // namespace

input_operand<value_input> take_values(description& plan, std::string_view wanted) {
  return {plan.place_input(wanted, largest_value)};
}

output_operand<value_output> take_values_out(description& plan, const operand& values, std::string_view wanted) {
  const operand out = plan.place_output(wanted, values.type, largest_value);
  plan.require_type_of(values, out);
  return {out};
}

void define_moved(description& plan, std::size_t bytes, std::size_t alignment) {
  const bool is_word = bytes == alignment && bytes <= 8;
  plan.alias("value_item",
             is_word ? fmt::format("unsigned_of_size<{}>", bytes) : fmt::format("opaque<{}, {}>", bytes, alignment));
  plan.alias(value_input::stand_in_name, "const value_item*");
  plan.alias(value_output::stand_in_name, "value_item*");
}

std::size_t define_moved_in_parts(description& plan, const item_type& type) {
  constexpr std::size_t widest_whole = 16;
  const std::size_t bytes = type.bytes <= widest_whole ? type.bytes : std::min(type.alignment, widest_whole);
  define_moved(plan, bytes, std::min(type.alignment, bytes));
  return type.bytes / bytes;
}

index_operand take_indices(description& plan) {
  const auto indices = plan.take_output<index_output>("indices", type_of(COHORT_INT64));
  plan.require(indices.type.is_integer(), "the type of indices must be an integer");
  return {indices};
}

}  // namespace cohort::detail::capi
