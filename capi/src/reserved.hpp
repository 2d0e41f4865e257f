// The room that the public structs leave for later releases.
#pragma once

#include <algorithm>
#include <string_view>

#include <cohort/host/error.hpp>

namespace cohort::detail::capi {

template <class Array>
void require_unused(std::string_view where, const Array& reserved) {
  if (std::ranges::any_of(reserved, [](auto word) { return word != 0; })) {
    fail(where, "a struct's reserved members are not zero: start from {0}, or link a newer libcohort");
  }
}

}  // namespace cohort::detail::capi
