// What the calls that multiply two arrays share.
#pragma once

#include "description.hpp"

namespace cohort::detail::capi {

COHORT_STAND_IN(factor_array);

struct product_operands {
  input_operand<factor_array> a;
  input_operand<input> b;
  output_operand<output> out;
};

// Takes "a", "b", "out" and the option "accumulator", and defines `number` as the type of the work.
inline product_operands take_product(description& plan) {
  const auto a = plan.take_input<factor_array>("a");
  const auto b = plan.take_input<input>("b");
  const auto out = plan.take_output<output>("out", b.type.is_integral() && !a.type.is_integral() ? a.type : b.type);
  const item_type requested = plan.take_type("accumulator");
  plan.require(
      a.type.is_real() && b.type.is_real() && out.type.is_real() && (requested.is_real() || !requested.is_given()),
      "a, b, the accumulator and the output must be real numbers");
  plan.require(!requested.is_narrow_float(), "an accumulator cannot be a 16-bit float");
  plan.alias("number",
             "accumulator_for<" + requested.spelling + ", weighted<factor_array_item, input_item>, output_item>");
  return {a, b, out};
}

}  // namespace cohort::detail::capi
