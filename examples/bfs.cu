// Prints how many nodes of an edge list lie at each depth from a source.
#include <exception>
#include <iostream>
#include <map>

#include "bfs.hpp"
#include "edge_list/arguments.hpp"

int main(int argc, char** argv) try {
  auto given = edge_list::options_in(argc, argv, 2);
  if (!given) {
    std::cerr << "usage: bfs [--header | --no-header] [--separator blanks|tab|comma|semicolon]\n"
                 "           [--undirected] EDGE_LIST SOURCE\n";
    return 2;
  }
  given->unweighted = true;
  const graph links = read_edge_list(argv[argc - 2], *given);
  std::map<int, int> counts;
  for (const int depth : depths_from(links, node_named(links, argv[argc - 1]))) ++counts[depth];

  std::cout << links.names.size() << " nodes, " << links.sources.size() << " edges\n";
  for (const auto& [depth, count] : counts) {
    if (depth != unreached) std::cout << "depth " << depth << ": " << count << '\n';
  }
  std::cout << "unreached: " << counts[unreached] << '\n';
} catch (const std::exception& failure) {
  std::cerr << "bfs: " << failure.what() << '\n';
  return 1;
}
