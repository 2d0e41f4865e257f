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
output_operand<value_output> take_values_out(description& plan, const operand& values);

// Defines the values' stand-ins as plain data of this size and alignment. Types that agree in those share kernels.
void define_moved(description& plan, std::size_t bytes, std::size_t alignment);

struct index_operand : output_operand<index_output> {
  [[nodiscard]] index_format format() const { return {type.bytes, type.family == family::signed_integer}; }
};

// Takes the output "indices".
index_operand take_indices(description& plan);

}  // namespace cohort::detail::capi
