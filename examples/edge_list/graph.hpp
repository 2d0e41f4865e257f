// A directed graph, and how one is put together from its edges.
#pragma once

#include <cstddef>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

// The edges into node i come from sources[offsets[i]] to sources[offsets[i + 1] - 1].
struct graph {
  std::vector<std::string> names;
  std::vector<int> out_degrees;
  std::vector<long long> offsets;
  std::vector<int> sources;
  std::vector<double> weights{};  // in the order of `sources`; with none, all are 1
};

namespace edge_list {

// What a file may leave open.
struct options {
  std::optional<char> separator{};
  std::optional<bool> has_header{};
  bool unweighted = false;
  bool undirected = false;
};

struct edge {
  int source;
  int target;
  double weight;
};

// In an undirected graph each edge, other than a loop, also leads back.
inline graph assemble(std::vector<std::string> names, std::vector<edge> edges, bool is_undirected) {
  for (std::size_t i = 0, given = edges.size(); is_undirected && i < given; ++i) {
    const edge there = edges[i];
    if (there.source != there.target) edges.push_back({there.target, there.source, there.weight});
  }
  const std::size_t nodes = names.size();
  graph links{std::move(names), std::vector<int>(nodes), std::vector<long long>(nodes + 1),
              std::vector<int>(edges.size()), std::vector<double>(edges.size())};
  for (const edge& each : edges) {
    ++links.out_degrees[each.source];
    ++links.offsets[each.target + 1];
  }
  std::partial_sum(links.offsets.begin(), links.offsets.end(), links.offsets.begin());
  std::vector<long long> next = links.offsets;
  for (const edge& each : edges) {
    const long long place = next[each.target]++;
    links.sources[place] = each.source;
    links.weights[place] = each.weight;
  }
  return links;
}

}  // namespace edge_list
