// Keys whose runs of equal neighbours count, and their equality.
#pragma once

#include <string_view>

#include "description.hpp"

namespace cohort::detail::capi {

COHORT_STAND_IN(key_input);
COHORT_STAND_IN(key_output);

// The stand-in for a function, with no state, that says whether two keys are equal.
struct same_key {};

// Takes that input, and the function "equal" or else the flag "equal_nan". Defines the stand-ins above.
input_operand<key_input> take_run_keys(description& plan, std::string_view wanted);

}  // namespace cohort::detail::capi
