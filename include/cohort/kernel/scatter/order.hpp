// The order that scatter_reduce leaves in its workspace when it groups its rows.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/traits.hpp>

namespace cohort::detail {

// Positions have 64 bits only where they need them. One kernel reads both kinds.
struct stored_order {
  void* first;  // null if the rows lie in order
  bool is_wide;

  COHORT_DEVICE index operator[](index i) const {
    if (first == nullptr) return i;
    return is_wide ? static_cast<const index*>(first)[i] : index{static_cast<const unsigned*>(first)[i]};
  }
};

}  // namespace cohort::detail
