// One column of a row-major array, as an iterator.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/core/traits.hpp>

namespace cohort::detail {

// Every step-th item of another iterator.
template <class Source>
struct spaced {
  using value_type = output_at<Source, void>;
  Source first;
  index step;

  COHORT_DEVICE decltype(auto) operator[](index i) const { return first[i * step]; }
  COHORT_DEVICE spaced operator+(index i) const { return {first + i * step, step}; }
};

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

template <class Source>
inline constexpr bool is_memory = is_plain_pointer<Source>;
template <class Source>
inline constexpr bool is_memory<spaced<Source>> = is_plain_pointer<Source>;

// Whether the items beneath an input's maps have addresses.
template <class Input>
inline constexpr bool lies_in_memory = is_memory<source_type<Input>>;

}  // namespace cohort::detail
