// What the ranks of a sharded call must have alike, as lines of a name, a tab and a value.
#pragma once

#include <cohort/cohort.h>

#include <string>

#include "operands.hpp"

namespace cohort::detail::capi {

// The types, functions and options of a plan.
std::string terms_of(const cohort_signature& given, const operand_lists& operands);

// The values of a call's scalars. Those of a custom type are left out, since their padding may hold anything.
std::string terms_of(const cohort_call& call, const operand_lists& operands);

}  // namespace cohort::detail::capi
