// PageRank by power iteration. Each step is a sparse matrix-vector product: one segmented reduce, with no temporary.
#pragma once

#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include <cohort/cohort.hpp>

#include "edge_list.hpp"

namespace co = cohort;

inline constexpr double damping = 0.85;

// For each edge, the part of its source's rank that follows it.
inline std::vector<double> parts_of(const graph& links) {
  std::vector<double> parts = links.weights.empty() ? std::vector(links.sources.size(), 1.0) : links.weights;
  std::vector<long double> totals(links.names.size());  // Doubles could overflow.
  for (std::size_t edge = 0; edge < parts.size(); ++edge) totals[links.sources[edge]] += parts[edge];
  for (std::size_t edge = 0; edge < parts.size(); ++edge) {
    if (parts[edge] > 0) parts[edge] = static_cast<double>(parts[edge] / totals[links.sources[edge]]);
  }
  return parts;
}

// The ranks sum to 1. A node with no weight on its edges out shares its rank among all nodes.
inline std::vector<double> pagerank(const graph& links) {
  const auto nodes = static_cast<double>(links.names.size());
  const std::vector<double> host_parts = parts_of(links);
  std::vector<int> host_leads_on(links.names.size());
  for (std::size_t edge = 0; edge < host_parts.size(); ++edge) {
    if (host_parts[edge] > 0) host_leads_on[links.sources[edge]] = 1;
  }
  const co::buffer offsets{links.offsets};
  const co::buffer sources{links.sources};
  const co::buffer parts{host_parts};
  const co::buffer leads_on{host_leads_on};
  co::buffer ranks{std::vector(links.names.size(), 1 / nodes)};
  co::buffer<double> next(ranks.size());
  co::buffer<double> total(1);

  for (double change = 1; change > 1e-10; std::swap(ranks, next)) {
    const double* rank = ranks.data();
    const int* source = sources.data();
    const double* part = parts.data();
    const auto stranded = [=, leads = leads_on.data()]
        __device__(long long node) -> double { return leads[node] == 0 ? rank[node] : 0; };
    co::device::reduce(co::tabulated(ranks.size(), stranded), total, co::plus);
    const double to_everyone = (1 - damping + damping * total.to_host()[0]) / nodes;

    // [product]
    const auto share = [=] __device__(long long edge) -> double { return damping * part[edge] * rank[source[edge]]; };
    co::device::segmented_reduce(co::tabulated(sources.size(), share), offsets, next, co::plus, co::init{to_everyone});
    // [product]

    const auto moved = [=, now = next.data()]
        __device__(long long node) -> double { return fabs(now[node] - rank[node]); };
    co::device::reduce(co::tabulated(ranks.size(), moved), total, co::plus);
    change = total.to_host()[0];
  }
  return ranks.to_host();
}
