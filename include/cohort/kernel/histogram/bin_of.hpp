// A sample's bin as a map, which makes a weighted histogram a scatter_reduce.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/kernel/histogram/binning.hpp>

namespace cohort::detail {

template <class Rule>
struct bin_of {
  Rule rule;
  unsigned bins;

  template <class Sample>
  COHORT_DEVICE unsigned operator()(Sample sample) const {
    if constexpr (has_edges<Rule>) {
      const auto edge = [&](unsigned i) -> value_at<decltype(rule.edges)> { return rule.edges[i]; };
      if (!at_most(edge(0), sample) || !at_most(sample, edge(bins))) return no_bin;
      return partition_point(thread{}, 0U, bins - 1, [&](unsigned bin) { return at_most(edge(bin + 1), sample); });
    } else {
      return rule(sample, bins);
    }
  }
};

}  // namespace cohort::detail
