#include "parts/runs.hpp"

#include <fmt/format.h>

#include "parts/operators.hpp"

namespace cohort::detail::capi {

input_operand<key_input> take_run_keys(description& plan, std::string_view wanted) {
  const operand keys = plan.place_input(wanted);
  const function equal = take_test(plan, "equal");
  item_type type = keys.type;
  if (equal.is_default) {
    plan.require(type.family != family::custom, "keys of a custom type need the function 'equal'");
    const bool joins_nans = plan.take_flag("equal_nan") && !type.is_integral();
    plan.include("jit/equalities.hpp");
    plan.alias("same_key", fmt::format("equal_numbers<{}>", joins_nans));
    if (type.is_integer()) type = unsigned_like(type);
  } else {
    // Custom values of the same size are another type.
    if (type.family == family::custom) {
      type.spelling = "custom_key";
      plan.define_plain(type);
    }
    define_test(plan, "same_key", "equality", equal, type, 2);
  }
  plan.alias(key_input::stand_in_name, type.input_spelling());
  plan.alias(key_output::stand_in_name, type.spelling + "*");
  return {keys};
}

}  // namespace cohort::detail::capi
