// Reads a table with an edge in each row, and says what is doubtful about it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "columns.hpp"
#include "comments.hpp"
#include "fields.hpp"
#include "graph.hpp"
#include "lines.hpp"
#include "weights.hpp"

namespace edge_list {

// Numbers the nodes in the order in which they appear.
struct node_list {
  std::vector<std::string> names;
  std::vector<const line*> first_lines;
  std::unordered_map<std::string, int> numbers;

  int number_of(const std::string& name, const line& where) {
    const auto [place, is_new] = numbers.try_emplace(name, static_cast<int>(names.size()));
    if (is_new) {
      names.push_back(name);
      first_lines.push_back(&where);
    }
    return place->second;
  }
};

// Collections such as SNAP and KONECT describe the graph in comments, and Gephi in a column.
inline void heed_description(const reporter& file, std::span<const line> lines, const options& given) {
  for (const line& row : lines.first(std::min<std::size_t>(lines.size(), 10))) {
    const std::string text = lower_case(row.text);
    if (text.starts_with("% bip ")) {
      file.refuse(row, "the graph is bipartite, so a number may name one node as a source and another as a target");
    }
    if (!given.undirected && (text.starts_with("% sym ") || has(text, "undirected"))) {
      return file.note(row, "each edge leads one way only. To have it lead both ways, pass --undirected.");
    }
  }
}

// What is left of a name without its case, punctuation around it, or a whole number's spelling.
inline std::string gist_of(const std::string& name) {
  std::string gist = lower_case(name);
  for (auto at = gist.find("\xC2\xA0"); at != std::string::npos; at = gist.find("\xC2\xA0", at))
    gist.replace(at, 2, " ");
  const double number = number_in(gist).value_or(-1);
  if (number >= 0 && number < 1e15 && number == std::floor(number))
    return std::to_string(static_cast<long long>(number));
  return std::string{trimmed(gist, " .,;\"'")};
}

// Names are text, so this finds those that are more likely slips than nodes. The first of them gets a note.
inline void check_names(const reporter& file, const node_list& nodes, const options& given) {
  const auto numeric = std::count_if(nodes.names.begin(), nodes.names.end(), is_number);
  std::unordered_map<std::string, std::size_t> gists;
  bool may_note = true;
  for (std::size_t i = 0; i < nodes.names.size(); ++i) {
    const std::string& name = nodes.names[i];
    const line& where = *nodes.first_lines[i];
    if (const auto bare = trimmed(name, ",;"); bare != name && is_number(bare) && !given.separator) {
      file.refuse(where, shown(name) + " suggests two kinds of separator. Use one, or name it with --separator.");
    }
    const std::size_t alike = gists.try_emplace(gist_of(name), i).first->second;
    if (alike != i && std::exchange(may_note, false)) {
      file.note(where, shown(name) + " and " + shown(nodes.names[alike]) + " are taken as two nodes");
    } else if (2 * numeric > std::ssize(nodes.names) && !is_number(name) && std::exchange(may_note, false)) {
      file.note(where, shown(name) + " is taken as a node, though most names are numbers");
    }
  }
}

// With no header, the first line may still be no edge, and a third column may be no weight.
inline void check_headless(const reporter& file, const table& found, const node_list& nodes,
                           const std::vector<edge>& edges, bool has_weights) {
  const edge& first = edges[0];
  const std::string& source = nodes.names[first.source];
  const std::string& target = nodes.names[first.target];
  const auto others = static_cast<double>(edges.size() - 1);
  const bool may_be_count = std::all_of(nodes.names.begin(), nodes.names.end(), [&](const std::string& name) {
    return is_number(name) && (name == target || number_in(name) <= number_in(source));
  });
  const bool stands_apart = std::none_of(edges.begin() + 1, edges.end(), [&](const edge& other) {
    return std::min(other.source, other.target) <= first.target;
  });
  if (has_weights && may_be_count && source == target && first.weight == others) {
    file.refuse(found.rows[0], "this may be an edge, or the sizes of a matrix. Pass --no-header or --header.");
  }
  if (!has_weights && others > 0 && (may_be_count ? number_in(target) == others : stands_apart && !is_number(source))) {
    file.note(found.rows[0], shown(found.rows[0].text) + " is taken as an edge. If it is a header, pass --header.");
  }
  if (std::all_of(edges.begin(), edges.end(), [](const edge& each) { return each.weight >= 1e8; })) {
    file.refuse(found.rows[0],
                "the third column may hold times. Pass --unweighted, or add the header 'source target weight'.");
  }
}

inline graph read_table(const reporter& file, std::vector<line> lines, const options& given) {
  heed_description(file, lines, given);
  drop_comments(file, lines);
  const table found = lines.empty() ? table{} : find_table(file, lines, given);
  if (found.rows.empty()) throw std::runtime_error{file.path + " has no edges"};

  const bool by_name = found.header != nullptr && !has_only(found.header->text, "0123456789,; \t");
  const columns chosen = (by_name ? columns_by_name : columns_by_position)(file, found, given);
  const std::size_t needed = std::max({chosen.source, chosen.target, chosen.weight.value_or(0)}) + 1;

  node_list nodes;
  weight_reader weights{file};
  std::vector<edge> edges;
  for (const line& row : found.rows) {
    // Files that were joined end to end repeat it.
    if (by_name && row.text == found.header->text) continue;
    const fields all = split(row.text, found.separator);
    const std::size_t width = filled_width(all);
    if (width < needed || width > chosen.width || all[chosen.source].empty() || all[chosen.target].empty()) {
      file.refuse(row, std::string{"an edge here is two names"} + (chosen.weight ? " and a weight" : "") +
                           ", but this is " + shown(row.text));
    }
    const int source = nodes.number_of(all[chosen.source], row);
    const int target = nodes.number_of(all[chosen.target], row);
    edges.push_back({source, target, chosen.weight ? weights.read(row, all[*chosen.weight]) : 1});
  }
  if (edges.empty()) throw std::runtime_error{file.path + " has no edges"};

  check_names(file, nodes, given);
  if (found.header == nullptr && !given.has_header)
    check_headless(file, found, nodes, edges, chosen.weight.has_value());
  if (found.header != nullptr) file.note(*found.header, shown(found.header->text) + " is taken as a header");
  if (chosen.weight) {
    file.note(found.rows[0], "column " + std::to_string(*chosen.weight + 1) +
                                 " is taken as weights. To ignore it, pass --unweighted.");
  }
  return assemble(std::move(nodes.names), std::move(edges), given.undirected);
}

}  // namespace edge_list
