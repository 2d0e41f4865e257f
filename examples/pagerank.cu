// Prints the highest-ranked nodes of an edge list.
#include <algorithm>
#include <cstddef>
#include <exception>
#include <iomanip>
#include <iostream>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "pagerank.hpp"

// The options stand before the last argument. Nothing if one is unknown.
static std::optional<edge_list::options> options_in(int argc, char** argv) {
  const std::map<std::string, char> separators{
      {"blanks", edge_list::any_blanks}, {"tab", '\t'}, {"comma", ','}, {"semicolon", ';'}};
  edge_list::options given;
  for (int i = 1; i < argc - 1; ++i) {
    const std::string option = argv[i];
    if (option == "--header" || option == "--no-header") {
      given.has_header = option == "--header";
    } else if (option == "--unweighted") {
      given.unweighted = true;
    } else if (option == "--undirected") {
      given.undirected = true;
    } else if (option == "--separator" && i < argc - 2 && separators.contains(argv[i + 1])) {
      given.separator = separators.at(argv[++i]);
    } else {
      return {};
    }
  }
  return given;
}

int main(int argc, char** argv) try {
  const auto given = options_in(argc, argv);
  if (argc < 2 || !given) {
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
