// Reads a directed graph from a list of its edges. docs/pagerank.md has the rules.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "edge_list/graph.hpp"
#include "edge_list/lines.hpp"
#include "edge_list/matrix_market.hpp"
#include "edge_list/table.hpp"

// Throws if the file is damaged or ambiguous, and names the line. Notes on how it was read go to standard error.
inline graph read_edge_list(const std::string& path, const edge_list::options& given = {}) {
  const edge_list::reporter file{path};
  std::vector<edge_list::line> lines = edge_list::read_lines(file);
  for (const edge_list::line& row : lines) {
    if (!row.text.starts_with('%') && !row.text.starts_with('#')) break;
    if (is_matrix_market_banner(row)) return read_matrix_market(file, row, lines, given);
  }
  return read_table(file, std::move(lines), given);
}
