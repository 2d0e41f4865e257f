// One column of a row-major array, as an iterator.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/core/traits.hpp>

namespace cohort::detail {

template <class Iterator>
COHORT_DEVICE Iterator column_of(const Iterator& first, index /*column*/, absent /*columns*/) {
  return first;
}

template <class Iterator>
COHORT_DEVICE spaced<Iterator> column_of(const Iterator& first, index column, index columns) {
  return {first + column, columns};
}

// Maps stay on top, so that the memory beneath them can still be seen.
template <class Source, class F>
COHORT_DEVICE auto column_of(const mapped<Source, F>& first, index column, index columns) {
  const auto source = column_of(first.source, column, columns);
  return mapped<bare<decltype(source)>, F>{source, first.function};
}

COHORT_ANYWHERE constexpr index count_of(absent /*columns*/) { return 1; }
COHORT_ANYWHERE constexpr index count_of(index columns) { return columns; }

}  // namespace cohort::detail
