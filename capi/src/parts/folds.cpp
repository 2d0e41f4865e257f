#include "parts/folds.hpp"

#include <fmt/format.h>

#include "parts/operators.hpp"

namespace cohort::detail::capi {

item_type take_accumulator(description& plan, const item_type& in, const item_type& out, std::string_view term) {
  // It stays unset where C++ chooses.
  item_type accumulator = plan.take_type("accumulator");
  if (accumulator.family == family::custom && in.family == family::custom) accumulator = in;
  if (!accumulator.is_given() && out.family == family::complex) accumulator = out.bytes > in.bytes ? out : in;
  item_type widest = accumulator.is_given() ? accumulator : in.is_integral() ? out : in;
  plan.require(are_alike(in, out) && are_alike(in, widest),
               "the input, accumulator and output must all be real, all be complex or all be custom");
  plan.require(!accumulator.is_narrow_float(), "an accumulator cannot be a 16-bit float");
  plan.alias("requested", accumulator.spelling);
  plan.alias("accumulator", fmt::format("accumulator_for<requested, {}, output_item>", term));
  return widest;
}

fold take_fold(description& plan, const input_operand<input>& values, const function& op, const item_type& usual_out,
               std::string_view term) {
  fold made{values, plan.take_output<output>("out", usual_out), {}, {}};
  const item_type& in = values.type;
  made.widest = take_accumulator(plan, in, made.out.type, term);
  if (plan.has_scalar("init")) made.init = plan.take_scalar("init", made.out.type);
  made.is_sum = op.is_built_in() && op.name == "plus";
  made.has_start = made.init || (op.is_built_in() && (in.is_real() || made.is_sum));

  plan.require(!made.init || are_alike(in, made.init.type),
               "the initial value must be real, complex or custom as the input is");
  define_operator(plan, op, in, "accumulator");
  plan.require(in.family != family::complex || made.is_sum || (op.is_built_in() && op.name == "multiplies"),
               "complex numbers take only a sum, a product or a mean");
  plan.require(!is_bitwise(op) || made.widest.is_integral(), "a bitwise operator needs integers");
  plan.alias("initial", made.init ? fmt::format("stored_init<{}, accumulator>", made.init.type.spelling) : "absent");
  return made;
}

void require_start(const description& plan, const fold& folded) {
  plan.require(folded.has_start || plan.stops_early,
               "this operator has no identity, so the call needs an initial value");
}

}  // namespace cohort::detail::capi
