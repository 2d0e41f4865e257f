// PageRank by power iteration. Each step is a sparse matrix-vector product: one segmented reduce, with no temporary.
#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include <cohort/cohort.hpp>

#include "edge_list.hpp"

namespace co = cohort;

inline constexpr double damping = 0.85;

// The ranks sum to 1. A node with no edges out shares its rank among all nodes.
inline std::vector<double> pagerank(const graph& links) {
  const auto nodes = static_cast<double>(links.names.size());
  const co::buffer offsets{links.offsets};
  const co::buffer sources{links.sources};
  const co::buffer out_degrees{links.out_degrees};
  co::buffer ranks{std::vector(links.names.size(), 1 / nodes)};
  co::buffer<double> next(ranks.size());
  co::buffer<double> total(1);

  for (double change = 1; change > 1e-10; std::swap(ranks, next)) {
    const double* rank = ranks.data();
    const int* degree = out_degrees.data();
    const auto stranded = [=] __device__(long long node) -> double { return degree[node] == 0 ? rank[node] : 0; };
    co::device::reduce(co::tabulated(ranks.size(), stranded), total, co::plus);
    const double to_everyone = (1 - damping + damping * total.to_host()[0]) / nodes;

    // [product]
    const auto share = [=] __device__(int source) -> double { return damping * rank[source] / degree[source]; };
    co::device::segmented_reduce(co::transformed(sources, share), offsets, next, co::plus, co::init{to_everyone});
    // [product]

    const auto moved = [=, now = next.data()]
        __device__(long long node) -> double { return fabs(now[node] - rank[node]); };
    co::device::reduce(co::tabulated(ranks.size(), moved), total, co::plus);
    change = total.to_host()[0];
  }
  return ranks.to_host();
}
