// The reader's options on a command line.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "fields.hpp"
#include "graph.hpp"

namespace edge_list {

// The options stand before the last `operands` arguments. Nothing if one is unknown, or if an operand is missing.
inline std::optional<options> options_in(int argc, char** argv, int operands) {
  const std::map<std::string, char> separators{
      {"blanks", any_blanks}, {"tab", '\t'}, {"comma", ','}, {"semicolon", ';'}};
  const int end = argc - operands;
  if (end < 1) return {};
  options given;
  for (int i = 1; i < end; ++i) {
    const std::string option = argv[i];
    if (option == "--header" || option == "--no-header") {
      given.has_header = option == "--header";
    } else if (option == "--unweighted") {
      given.unweighted = true;
    } else if (option == "--undirected") {
      given.undirected = true;
    } else if (option == "--separator" && i + 1 < end && separators.contains(argv[i + 1])) {
      given.separator = separators.at(argv[++i]);
    } else {
      return {};
    }
  }
  return given;
}

}  // namespace edge_list
