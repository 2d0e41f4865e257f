// Reads a directed graph from a list of its edges.
#pragma once

#include <cerrno>
#include <fstream>
#include <iterator>
#include <sstream>
#include <stdexcept>
#include <string>
#include <system_error>
#include <unordered_map>
#include <vector>

// The edges into node i come from sources[offsets[i]] to sources[offsets[i + 1] - 1].
struct graph {
  std::vector<std::string> names;
  std::vector<int> out_degrees;
  std::vector<long long> offsets;
  std::vector<int> sources;
};

// A line is "source target", with names of any kind but without spaces. Blank lines and those from '#' are skipped.
inline graph read_edge_list(const std::string& path) {
  std::ifstream in{path};
  graph links;
  std::unordered_map<std::string, int> numbers;
  std::vector<std::vector<int>> into;
  const auto number_of = [&](const std::string& name) {
    const auto [place, is_new] = numbers.try_emplace(name, static_cast<int>(numbers.size()));
    if (is_new) {
      links.names.push_back(name);
      links.out_degrees.push_back(0);
      into.emplace_back();
    }
    return place->second;
  };

  std::string line;
  for (long long row = 1; std::getline(in, line); ++row) {
    if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    std::istringstream fields{line};
    const std::vector<std::string> names{std::istream_iterator<std::string>{fields}, {}};
    if (names.empty() || names[0].starts_with('#')) continue;
    if (names.size() != 2 || line.find('\0') != std::string::npos) {
      throw std::runtime_error{path + ", line " + std::to_string(row) +
                               ": an edge is two names in UTF-8, parted by spaces or tabs"};
    }
    const int source = number_of(names[0]);
    const int target = number_of(names[1]);
    ++links.out_degrees[source];
    into[target].push_back(source);
  }
  if (!in.eof()) throw std::system_error{errno, std::generic_category(), "cannot read " + path};
  if (into.empty()) throw std::runtime_error{path + " has no edges"};

  links.offsets.push_back(0);
  for (const auto& sources : into) {
    links.sources.insert(links.sources.end(), sources.begin(), sources.end());
    links.offsets.push_back(static_cast<long long>(links.sources.size()));
  }
  return links;
}
