// Tells comments from edges.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fields.hpp"
#include "lines.hpp"

namespace edge_list {

// As in URLs: %C3%89ire, or %22Heroes%22.
inline bool is_percent_encoded(std::string_view word) {
  return word.size() > 4 && has_only(word.substr(1, 2), "0123456789ABCDEFabcdef") &&
         (word[3] == '%' || (word[1] == '2' && !is_number(word.substr(1))));
}

// A comment after an edge starts with " # ". After numbers it may start with any '#' or '%' that follows a blank.
inline void cut_trailing_comment(std::string& text) {
  const std::size_t mark = text.find_first_of("#%");
  if (mark == 0 || mark == std::string::npos || !has_only(text.substr(mark - 1, 1), blanks)) return;
  const std::string edge = text.substr(0, mark);
  if (trimmed(edge).find_first_of(" \t,;") == std::string::npos) return;
  const bool stands_alone = text[mark] == '#' && has_only(text.substr(mark + 1, 1), blanks) && !has(edge, "\"");
  if (stands_alone ||
      (has_only(edge, "0123456789.,; \t") && !trimmed(edge).ends_with(',') && !trimmed(edge).ends_with(';'))) {
    text.erase(text.find_last_not_of(blanks, mark - 1) + 1);
  }
}

// A line that starts with '#' is a comment. So is one that starts with '%', unless there is a sign that names do.
inline void drop_comments(const reporter& file, std::vector<line>& lines) {
  const auto starts_with = [](const line& row, char mark) { return trimmed(row.text).starts_with(mark); };
  const bool names_have_percent = std::any_of(lines.begin(), lines.end(), [&](const line& row) {
    if (!has(row.text, "%") || starts_with(row, '#')) return false;
    const fields words = words_of(row.text);
    return words.size() == 2 && !has_only(words[0], "%") && words[1].starts_with('%') && !has_only(words[1], "%");
  });
  bool may_note = true;
  std::erase_if(lines, [&](const line& row) {
    if (!starts_with(row, '%') && !starts_with(row, '#')) return false;
    const fields words = words_of(row.text);
    if (has_only(words[0], "%#")) return true;
    if (starts_with(row, '%') && (is_percent_encoded(words[0]) || (names_have_percent && words.size() == 2)))
      return false;
    const bool is_like_an_edge =
        words.size() == 2 || has(words[0], ",") || has(words[0], ";") || is_parted_by_blanks(row);
    if (is_like_an_edge && std::exchange(may_note, false)) {
      file.note(row, shown(row.text) + " is taken as a comment, not as an edge, as are any like it");
    }
    return true;
  });
  for (line& row : lines) cut_trailing_comment(row.text);
}

}  // namespace edge_list
