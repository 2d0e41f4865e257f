// Finds a table's header, and which of its columns hold the edges.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "fields.hpp"
#include "graph.hpp"
#include "lines.hpp"

namespace edge_list {

enum class role : char { source, target, weight, index, other };

// "FromNodeId", "from_node" and "From" all have one role.
inline role role_of(const std::string& heading) {
  std::string name = lower_case(heading);
  std::erase_if(name, [](char letter) { return has(" _-.:\"", {&letter, 1}); });
  for (const std::string_view suffix : {"id", "name", "node", "vertex"}) {
    if (name.ends_with(suffix)) name.erase(name.size() - suffix.size());
  }
  const auto is_in = [&](std::string_view names) { return has(names, " " + name + " "); };
  if (is_in(" source src from origin start ")) return role::source;
  if (is_in(" target tgt dst dest destination to end ")) return role::target;
  if (is_in(" w value count strength ") || has(name, "weight")) return role::weight;
  return name.empty() || is_in(" index edge no unnamed0 ") ? role::index : role::other;
}

// These headings name the ends of an edge, or those of the time for which it lasts.
inline bool may_be_time(const std::string& heading) {
  return has(" start end from to ", " " + lower_case(heading) + " ");
}

inline std::optional<std::size_t> column_of(role wanted, const fields& header) {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < header.size(); ++i) {
    if (role_of(header[i]) != wanted) continue;
    if (!found || (may_be_time(header[*found]) && !may_be_time(header[i]))) found = i;
  }
  return found;
}

inline bool names_both_ends(const fields& header) {
  return column_of(role::source, header) && column_of(role::target, header);
}

struct table {
  char separator;
  const line* header;  // null if there is none
  std::span<const line> rows;
};

// A header that names the source and the target. It may stand below a title.
inline std::optional<table> find_named_header(const reporter& file, std::span<const line> lines, const options& given) {
  for (std::size_t i = 0; i < std::min<std::size_t>(lines.size(), 5); ++i) {
    const auto rows = lines.subspan(i + 1);
    for (const char separator : {';', ',', '\t', any_blanks}) {
      const fields header = split(lines[i].text, separator);
      if (!names_both_ends(header) || (header.size() == 3 && is_number(header[2]))) continue;
      if (separator == ';' || separator == ',') return table{given.separator.value_or(separator), &lines[i], rows};
      const auto has_it_as_node = [&](const line& row) {
        const fields names = words_of(row.text);
        return names != header &&
               std::find_first_of(names.begin(), names.end(), header.begin(), header.end()) != names.end();
      };
      if (!given.has_header && header.size() == 2 && std::any_of(lines.begin(), lines.end(), has_it_as_node)) {
        file.note(lines[i], "this is taken as an edge, since its names recur. If it is a header, pass --header.");
        return {};
      }
      if (given.separator) return table{*given.separator, &lines[i], rows};
      const auto is_as_wide = [&](const line& row) { return split(row.text, separator).size() == header.size(); };
      const bool fits = std::all_of(rows.begin(), rows.end(), is_as_wide);
      return table{fits ? separator : find_separator(file, rows), &lines[i], rows};
    }
  }
  return {};
}

// Whether the first line has words where all others have numbers: for both ends of the edge, or for its weight.
inline bool has_words_above_numbers(std::span<const line> lines, char separator) {
  const auto is_numeric = [&](std::size_t column) {
    return std::all_of(lines.begin() + 1, lines.end(), [&](const line& row) {
      const fields all = filled_fields(row, separator);
      return column < all.size() && is_number(all[column]);
    });
  };
  const fields first = filled_fields(lines[0], separator);
  if (lines.size() == 1 || std::any_of(first.begin(), first.end(), is_number)) return false;
  return (is_numeric(0) && is_numeric(1)) || (first.size() > 2 && is_numeric(first.size() - 1));
}

// There is at least one line.
inline table find_table(const reporter& file, std::span<const line> lines, const options& given) {
  if (const auto named = given.has_header != false ? find_named_header(file, lines, given) : std::nullopt) {
    for (const line& title : std::span{lines.data(), named->header}) {
      const fields words = filled_fields(title, named->separator);
      if (!given.has_header && words.size() == filled_fields(*named->header, named->separator).size() &&
          (std::any_of(words.begin(), words.end(), is_number) ||
           !has_words_above_numbers({named->header, named->rows.size() + 1}, named->separator))) {
        file.refuse(title, "this may be an edge, or a title above a header. Pass --no-header or --header.");
      }
      file.note(title, shown(title.text) + " is taken as a title");
    }
    return *named;
  }
  // A first line of words says little about the separator, since it may be a title.
  const bool may_be_title = lines.size() > 1 && lines[0].text.find_first_of("0123456789") == std::string::npos &&
                            has_only(lines[1].text, "0123456789.,; \t");
  const char separator = given.separator ? *given.separator : find_separator(file, lines.subspan(may_be_title ? 1 : 0));
  if (!(given.has_header ? *given.has_header : has_words_above_numbers(lines, separator))) {
    return {separator, nullptr, lines};
  }
  return {separator, lines.data(), lines.subspan(1)};
}

struct columns {
  std::size_t source;
  std::size_t target;
  std::optional<std::size_t> weight;
  std::size_t width;  // the most that a row may fill
};

// Spreadsheets pad rows with empty fields.
inline std::size_t filled_width(const fields& row) {
  std::size_t width = row.size();
  while (width > 0 && row[width - 1].empty()) --width;
  return width;
}

// Of the columns that the first row fills, two are the ends, and a third is the weight.
inline columns columns_by_position(const reporter& file, const table& found, const options& given) {
  const fields first = split(found.rows[0].text, found.separator);
  std::vector<std::size_t> filled;
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (!first[i].empty()) filled.push_back(i);
  }
  if (filled.size() < 2) file.refuse(found.rows[0], "an edge is two names, but this is " + shown(found.rows[0].text));
  if (given.unweighted) return {filled[0], filled[1], {}, SIZE_MAX};
  if (filled.size() == 2) return {filled[0], filled[1], {}, filled[1] + 1};
  if (filled.size() > 3) {
    file.refuse(found.rows[0], "it is unclear which of these " + std::to_string(filled.size()) +
                                   " columns is what. Name them source, target and weight in a header, or pass "
                                   "--unweighted to read only the first two.");
  }
  return {filled[0], filled[1], filled[2], filled[2] + 1};
}

inline bool share_a_value(const table& found, std::size_t one, std::size_t other) {
  std::unordered_set<std::string> in_one, in_other;
  return std::any_of(found.rows.begin(), found.rows.end(), [&](const line& row) {
    const fields all = split(row.text, found.separator);
    if (std::max(one, other) >= all.size()) return false;
    in_one.insert(all[one]);
    in_other.insert(all[other]);
    return in_one.contains(all[other]) || in_other.contains(all[one]);
  });
}

// Whether the ends may instead be in earlier columns, as in "u,v,start,end" or "name,friend,since".
inline bool may_end_earlier(const table& found, const fields& header, std::size_t source, std::size_t target) {
  const auto earlier = std::span{header}.first(std::min(source, target));
  if (names_both_ends(header)) {
    return may_be_time(header[source]) && may_be_time(header[target]) &&
           std::count_if(earlier.begin(), earlier.end(), [](auto& name) { return role_of(name) == role::other; }) > 1;
  }
  if (earlier.empty()) return false;
  const std::string before = lower_case(earlier.back());
  return before == "name" || has(before, "node") || has(before, "vertex") ||
         (before == "id" && share_a_value(found, source - 1, source) && !share_a_value(found, source, target));
}

inline columns columns_by_name(const reporter& file, const table& found, const options& given) {
  const fields header = split(found.header->text, found.separator);
  const fields first = split(found.rows[0].text, found.separator);
  const bool has_two_columns = filled_fields(found.rows[0], found.separator).size() <= 2;
  if (has_two_columns && !names_both_ends(header)) return columns_by_position(file, found, given);
  if (filled_width(first) > filled_width(header) || first.size() < filled_width(header)) {
    file.refuse(*found.header, "the header has " + std::to_string(filled_width(header)) +
                                   " columns, but the next line has " + std::to_string(filled_width(first)));
  }

  std::vector<std::size_t> ends;
  for (std::size_t i = 0; i < header.size(); ++i) {
    if (role_of(header[i]) != role::index && role_of(header[i]) != role::weight) ends.push_back(i);
  }
  if (names_both_ends(header))
    ends = {column_of(role::source, header).value_or(0), column_of(role::target, header).value_or(0)};
  if (ends.size() < 2 || may_end_earlier(found, header, ends[0], ends[1]))
    file.refuse(*found.header, "it is unclear which columns are the ends. Name them source and target.");
  const columns chosen{ends[0], ends[1], given.unweighted ? std::nullopt : column_of(role::weight, header),
                       filled_width(header)};
  for (std::size_t i = 0; i < header.size(); ++i) {
    if (i == chosen.source || i == chosen.target || i == chosen.weight || header[i].empty() || given.unweighted)
      continue;
    file.note(*found.header, "the column " + shown(header[i]) + " is ignored" +
                                 (chosen.weight ? "" : ". If it holds the weights, name it weight."));
  }
  return chosen;
}

}  // namespace edge_list
