// Policies as the C interface has them: a struct of numbers, or a tuning file.
#pragma once

#include <cohort/cohort.h>

#include <string>

#include <jit/layout.hpp>
#include "description.hpp"

namespace cohort::detail::capi {

// The source of a selector: the default, then the tuning file's choice, if any, and then the caller's fields.
std::string selector_source(const description& plan, const char* tuning, const cohort_policy& policy);

// The policy among a kernel's facts.
cohort_policy read_policy(const description& plan, const fact_list& facts);

}  // namespace cohort::detail::capi
