// One call of a plan: its checks, its copies and its workspace.
#pragma once

#include <cohort/cohort.h>

#include <cstddef>

#include "plan.hpp"

namespace cohort::detail::capi {

std::size_t required_workspace(const plan& which, cohort_call call);
void launch(const plan& which, const cohort_call& call);

void withdraw(back_end& where, void* stream, const cohort_communicator& communicator, const char* cause);

}  // namespace cohort::detail::capi
