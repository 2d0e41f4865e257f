// What co::checked looks for in a histogram's edges.
#pragma once

#include <cohort/kernel/check/find_fault.hpp>
#include <cohort/kernel/histogram/binning.hpp>

namespace cohort::detail {

template <class Edges>
COHORT_DEVICE fault fault_at(const edge_bins<Edges>& rule, index i) {
  const value_at<Edges> edge = rule.edges[i];
  const value_at<Edges> earlier = rule.edges[max_of(i - 1, index{0})];
  return !at_most(edge, edge) ? fault::not_a_number : at_most(earlier, edge) ? fault::none : fault::descending;
}

}  // namespace cohort::detail
