// Breadth-first search. Each depth is one for_each_item, in which threads share the frontier's edges evenly.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <cohort/cohort.hpp>

#include "edge_list.hpp"

namespace co = cohort;

inline constexpr int unreached = -1;

inline int node_named(const graph& links, const std::string& name) {
  const auto found = std::find(links.names.begin(), links.names.end(), name);
  if (found == links.names.end()) throw std::runtime_error{"the graph has no node named \"" + name + '"'};
  return static_cast<int>(found - links.names.begin());
}

// A graph lists the edges into each node, so its reverse lists those that lead out.
inline graph reversed(const graph& links) {
  std::vector<edge_list::edge> edges;
  for (int node = 0; std::cmp_less(node, links.names.size()); ++node) {
    for (auto at = links.offsets[node]; at < links.offsets[node + 1]; ++at)
      edges.push_back({node, links.sources[at], 1});
  }
  return edge_list::assemble(links.names, std::move(edges), false);
}

struct offset_of {
  const long long* offsets;

  __device__ long long operator()(int node) const { return offsets[node]; }
};

// For each node, the fewest edges that lead to it from `source`, or `unreached`.
inline std::vector<int> depths_from(const graph& links, int source) {
  const graph outward = reversed(links);
  std::vector<int> host_depths(links.names.size(), unreached);
  host_depths.at(source) = 0;
  const co::buffer offsets{outward.offsets};
  const co::buffer targets{outward.sources};
  co::buffer depths{host_depths};
  co::buffer nodes{std::vector(depths.size(), source)};  // a queue, which each node joins once
  co::buffer queued{std::vector{1}};

  const int* target = targets.data();
  int* depth_of = depths.data();
  int* queue = nodes.data();
  int* queue_end = queued.data();
  for (int depth = 1, begin = 0, end = 1; begin < end; ++depth) {
    // [step]
    const co::view frontier{queue + begin, end - begin};
    const co::bounds edges_out{co::transformed(frontier, offset_of{offsets.data()}),
                               co::transformed(frontier, offset_of{offsets.data() + 1})};
    co::device::for_each_item(edges_out, targets.size(), [=] __device__(long long edge, long long /*segment*/) {
      if (atomicCAS(depth_of + target[edge], unreached, depth) == unreached)
        queue[atomicAdd(queue_end, 1)] = target[edge];
    });
    // [step]
    begin = std::exchange(end, queued.to_host()[0]);
  }
  return depths.to_host();
}
