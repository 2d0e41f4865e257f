// A failure with its status code. A plain cohort::error is a bad argument.
#pragma once

#include <cohort/cohort.h>

#include <stdexcept>
#include <string>

namespace cohort::detail::capi {

struct failure : std::runtime_error {
  cohort_status status;

  failure(cohort_status code, const std::string& cause) : std::runtime_error("cohort: " + cause), status(code) {}
};

}  // namespace cohort::detail::capi
