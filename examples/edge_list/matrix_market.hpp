// Reads a sparse matrix in the Matrix Market format. The entry in row i and column j is an edge from i to j.
#pragma once

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "comments.hpp"
#include "fields.hpp"
#include "graph.hpp"
#include "lines.hpp"
#include "weights.hpp"

namespace edge_list {

// Some collections write the banner with one '%'.
inline bool is_matrix_market_banner(const line& row) {
  return row.text.starts_with('%') && lower_case(std::string{trimmed(row.text, "% ")}).starts_with("matrixmarket");
}

inline int whole_number_in(const reporter& file, const line& where, const std::string& field, int least, int most) {
  const double number = number_in(field).value_or(-1);
  if (number < least || number > most || number != std::floor(number) || has(field, ",")) {
    file.refuse(where,
                shown(field) + " is not a whole number from " + std::to_string(least) + " to " + std::to_string(most));
  }
  return static_cast<int>(number);
}

inline graph read_matrix_market(const reporter& file, const line& banner, std::vector<line> lines,
                                const options& given) {
  const fields kind = words_of(lower_case(std::string{trimmed(banner.text, "% ")}));
  const auto is_among = [&](std::size_t i, const fields& known) {
    return i < kind.size() && std::find(known.begin(), known.end(), kind[i]) != known.end();
  };
  if (!is_among(1, {"matrix"}) || !is_among(2, {"coordinate"}) ||
      !is_among(3, {"pattern", "integer", "real", "double", "complex"}) ||
      !is_among(4, {"general", "symmetric", "skew-symmetric", "hermitian"})) {
    file.refuse(banner, "a graph's banner is like '%%MatrixMarket matrix coordinate real general'");
  }
  const std::size_t width = kind[3] == "pattern" ? 2 : kind[3] == "complex" ? 4 : 3;
  const bool has_weights = width > 2 && !given.unweighted;
  if (has_weights && (width == 4 || kind[4] == "skew-symmetric")) {
    file.refuse(banner, "complex or negative entries are no weights. To ignore them, pass --unweighted.");
  }

  drop_comments(file, lines);
  const fields sizes = lines.empty() ? fields{} : words_of(lines[0].text);
  if (sizes.size() != 3) file.refuse(banner, "a line with the numbers of rows, columns and entries must follow");
  const int entries = whole_number_in(file, lines[0], sizes[2], 0, INT_MAX);
  if (entries != std::ssize(lines) - 1) {
    file.refuse(lines[0],
                "this promises " + sizes[2] + " entries, but " + std::to_string(lines.size() - 1) + " follow");
  }
  // So that a damaged size cannot fill the memory with nodes that have no edge.
  const auto most_nodes = static_cast<int>(std::min<long long>(2LL * entries + (1 << 22), INT_MAX));
  const int nodes = whole_number_in(file, lines[0], sizes[0], 1, most_nodes);
  if (number_in(sizes[1]) != nodes) file.refuse(lines[0], "the matrix is not square, so its rows and columns differ");

  weight_reader weights{file};
  std::vector<edge> edges;
  bool has_upper = false, has_lower = false;
  for (const line& row : std::span{lines}.subspan(1)) {
    const fields entry = words_of(row.text);
    if (entry.size() != width) file.refuse(row, "a " + kind[3] + " entry is " + std::to_string(width) + " numbers");
    const int source = whole_number_in(file, row, entry[0], 1, nodes) - 1;
    const int target = whole_number_in(file, row, entry[1], 1, nodes) - 1;
    edges.push_back({source, target, has_weights ? weights.read(row, entry[2]) : 1});
    has_upper |= source < target;
    has_lower |= source > target;
    if (has_upper && has_lower && kind[4] != "general") {
      file.refuse(row, "a " + kind[4] + " matrix lists one triangle. If this lists all entries, call it general.");
    }
  }
  if (kind[4] == "general") file.note(banner, "each edge leads from its row to its column");
  std::vector<std::string> names(nodes);
  for (int node = 0; node < nodes; ++node) names[node] = std::to_string(node + 1);
  return assemble(std::move(names), std::move(edges), kind[4] != "general" || given.undirected);
}

}  // namespace edge_list
