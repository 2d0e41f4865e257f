// The rows of segments that lie anywhere, as if they followed each other. Each access searches for its segment.
#pragma once

#include <cohort/coop/partition_point.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/group/warp.hpp>

namespace cohort::detail {

// Only rows below the sum of the lengths may be reached.
template <class Source, class Bounds>
struct rerouted {
  using value_type = output_at<Source, void>;
  Source source;
  Bounds bounds;
  index columns;
  index first;

  COHORT_DEVICE auto operator[](index i) const -> decltype(source[i]) {
    const index row = (first + i) / columns;
    const index segment = partition_point(thread{}, index{0}, bounds.count - 1,
                                          [&](index s) { return bounds.summed_lengths[s + 1] <= row; });
    return source[first + i + (bounds.range(segment).begin - bounds.summed_lengths[segment]) * columns];
  }
  COHORT_DEVICE rerouted operator+(index i) const { return {source, bounds, columns, first + i}; }
};

template <class Iterator, class Bounds>
rerouted<Iterator, Bounds> reroute(const Iterator& first, const Bounds& bounds, index columns) {
  return {first, bounds, columns, 0};
}

// Maps stay on top, where host code knows to treat them with care.
template <class Source, class F, class Bounds>
auto reroute(const mapped<Source, F>& first, const Bounds& bounds, index columns) {
  const auto source = reroute(first.source, bounds, columns);
  return mapped<bare<decltype(source)>, F>{source, first.function};
}

}  // namespace cohort::detail
