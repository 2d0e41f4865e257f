// Prints the highest-ranked nodes of an edge list.
#include <algorithm>
#include <cstddef>
#include <exception>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <vector>

#include "edge_list/arguments.hpp"
#include "pagerank.hpp"

int main(int argc, char** argv) try {
  const auto given = edge_list::options_in(argc, argv, 1);
  if (!given) {
    std::cerr << "usage: pagerank [--header | --no-header] [--separator blanks|tab|comma|semicolon]\n"
                 "                [--unweighted] [--undirected] EDGE_LIST\n";
    return 2;
  }
  const graph links = read_edge_list(argv[argc - 1], *given);
  const auto ranks = pagerank(links);
  std::vector<std::size_t> order(ranks.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return ranks[a] > ranks[b]; });
  order.resize(std::min<std::size_t>(order.size(), 10));

  std::cout << ranks.size() << " nodes, " << links.sources.size() << " edges\n" << std::fixed << std::setprecision(6);
  for (const std::size_t node : order) std::cout << ranks[node] << ' ' << links.names[node] << '\n';
} catch (const std::exception& failure) {
  std::cerr << "pagerank: " << failure.what() << '\n';
  return 1;
}
