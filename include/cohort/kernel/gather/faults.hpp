// What co::checked finds in an array of indices.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/kernel/check/find_fault.hpp>
#include <cohort/kernel/gather/picks.hpp>

namespace cohort::detail {

// An index that no result depends on may be any: one of an absent row, or one outside the offsets of a Span that is
// given.
template <class Indices, class Flags, class Span>
struct used_indices {
  Indices indices;
  Flags flags;
  Span span;
  index limit;
};

template <class Indices, class Flags, class Span>
COHORT_DEVICE fault fault_at(const used_indices<Indices, Flags, Span>& used, index i) {
  if constexpr (is_given<Span>) {
    if (used.span.count == 0 || i < used.span[0] || i >= used.span[used.span.count]) return fault::none;
  }
  if constexpr (is_there<Indices>) {
    if (is_flagged(used.flags, i)) return offset_fault<value_at<Indices>>(used.indices[i], 0, used.limit - 1);
  }
  return fault::none;
}

}  // namespace cohort::detail
