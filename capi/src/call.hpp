// One call of a plan: its checks, its copies and its workspace.
#pragma once

#include <cohort/cohort.h>

#include <cstddef>

#include "plan.hpp"

namespace cohort::detail::capi {

std::size_t required_workspace(const plan& which, cohort_call call);
void launch(const plan& which, const cohort_call& call);

}  // namespace cohort::detail::capi
