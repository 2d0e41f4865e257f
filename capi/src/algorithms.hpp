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

struct performance {
  bool validates = false;
  void* temporary_data = nullptr;
  void* for_check = nullptr;  // room for the check's answer, or null if it is to borrow that
};

void perform(const plan& which, const cohort_arguments& call, const performance& how);

}  // namespace cohort::detail::capi
