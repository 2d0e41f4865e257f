// What the functions of cohort.h share. No exception leaves them.
#pragma once

#include <cohort/cohort.h>

#include <string>

#include "failure.hpp"
#include "plan.hpp"

struct cohort_plan : cohort::detail::capi::plan {
  using plan::plan;

  bool is_from_description = false;
};

namespace cohort::detail::capi {

// Keeps the message of the exception that is being handled, and gives its status.
cohort_status report_exception() noexcept;

template <class Work>
cohort_status guarded(Work work) noexcept try {
  work();
  return COHORT_OK;
} catch (...) {
  return report_exception();
}

template <class T>
T& given(T* pointer, const char* name) {
  if (pointer == nullptr) throw failure{COHORT_BAD_ARGUMENT, std::string{name} + " is a null pointer"};
  return *pointer;
}

// The two kinds of call put their operands in different places.
inline const plan& given_plan(const cohort_plan* plan, bool is_from_description) {
  if (given(plan, "plan").is_from_description != is_from_description) {
    fail(plan->name, "a plan of cohort_compile takes a cohort_call, and one of cohort_build takes cohort_arguments");
  }
  return *plan;
}

}  // namespace cohort::detail::capi
