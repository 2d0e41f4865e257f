// Arrays that go with keys: values, which are only moved, and indices.
#pragma once

#include <cstddef>
#include <string_view>

#include <cohort/device/argmin.hpp>

#include "description.hpp"

namespace cohort::detail::capi {

COHORT_STAND_IN(value_input);
COHORT_STAND_IN(value_output);
COHORT_STAND_IN(index_output);

// The stand-in for what define_moved makes of a value.
struct value_item {};

// Kernels know nothing of the type of values, so a custom one may be larger than other items.
input_operand<value_input> take_values(description& plan, std::string_view wanted);
output_operand<value_output> take_values_out(description& plan, const operand& values,
                                             std::string_view wanted = "values_out");

// Defines the values' stand-ins as plain data of this size and alignment. Types that agree in those share kernels.
void define_moved(description& plan, std::size_t bytes, std::size_t alignment);

// The same, except that a wide value moves as a row of parts, with a lane for each. Gives the number of those.
std::size_t define_moved_in_parts(description& plan, const item_type& type);

// The array's size has been checked, unless `parts` is 1.
template <class Iterator>
view<Iterator> in_parts(const view<Iterator>& whole, std::size_t parts) {
  return {whole.begin(), whole.size() * parts, memory_of(whole)};
}

// Calls f(group, names, type) for each type of positions, which `names` defines as `Origin`. They have 64 bits only
// past 2^32 - 1 items.
void for_each_origin(description& plan, auto f) {
  definitions narrow, wide;
  narrow.alias("Origin", "unsigned");
  f(plan.kernels(), narrow, type_is<unsigned>{});
  wide.alias("Origin", "index");
  f(plan.rare_kernels(), wide, type_is<index>{});
}

struct index_operand : output_operand<index_output> {
  [[nodiscard]] index_format format() const { return {type.bytes, type.family == family::signed_integer}; }
};

// Takes the output "indices".
index_operand take_indices(description& plan);

}  // namespace cohort::detail::capi
