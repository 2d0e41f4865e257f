// Runs the host code of device/ for a plan.
#pragma once

#include <cohort/cohort.h>

#include <cstddef>
#include <vector>

#include "plan.hpp"

namespace cohort::detail::capi {

// The kernels that the plan's calls launch, in order.
std::vector<const entry_name*> list_entries(const plan& which);

// Checks the sizes, and gives the bytes of temporary data.
std::size_t rehearse(const plan& which, const cohort_arguments& call);

void perform(const plan& which, const cohort_arguments& call, void* temporary_data);

}  // namespace cohort::detail::capi
