// Splits lines into fields, and finds what a file parts them with.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lines.hpp"

namespace edge_list {

using fields = std::vector<std::string>;

// As a separator, any run of spaces and tabs.
inline constexpr char any_blanks = ' ';

// The length of the quoted text that `text` starts with, or 0. As in CSV, two quotes within it stand for one.
inline std::size_t quoted_length(std::string_view text) {
  std::size_t length = 0;
  while (text.substr(length).starts_with('"')) {
    const std::size_t closing = text.find('"', length + 1);
    if (closing == std::string_view::npos) return 0;
    length = closing + 1;
  }
  return length;
}

// Quotes keep a name's spaces together, and stay part of it: between blanks, "Heroes" and Heroes may be two names.
inline fields words_of(std::string_view text) {
  fields words;
  for (text = trimmed(text); !text.empty(); text = trimmed(text.substr(words.back().size()))) {
    words.emplace_back(text.substr(0, text.find_first_of(blanks, quoted_length(text))));
  }
  return words;
}

inline fields split(std::string_view text, char separator) {
  if (separator == any_blanks) return words_of(text);
  fields all;
  for (std::size_t start = 0; start <= text.size();) {
    start = std::min(text.find_first_not_of(separator == '\t' ? " " : blanks, start), text.size());
    const std::size_t quoted = quoted_length(text.substr(start));
    const std::size_t end = std::min(text.find(separator, start + quoted), text.size());
    std::string& field = all.emplace_back(trimmed(text.substr(start, end - start)));
    if (quoted > 0 && quoted == field.size()) {
      field = trimmed(field.substr(1, quoted - 2));
      for (auto at = field.find("\"\""); at != std::string::npos; at = field.find("\"\"", at + 1)) field.erase(at, 1);
    }
    start = end + 1;
  }
  return all;
}

inline fields filled_fields(const line& row, char separator) {
  fields all = split(row.text, separator);
  std::erase(all, "");
  return all;
}

// A finite number, with a decimal point or a decimal comma.
inline std::optional<double> number_in(std::string_view field) {
  std::string text{trimmed(field, "\"")};
  std::replace(text.begin(), text.end(), ',', '.');
  if (text.starts_with('+')) text.erase(0, 1);
  double number = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (fault != std::errc{} || end != text.data() + text.size() || !std::isfinite(number)) return {};
  return number;
}

inline bool is_number(std::string_view field) { return number_in(field).has_value(); }

// Whether blanks part the line into two names and perhaps a weight. The names may hold commas, as in "0,0 0,1".
inline bool is_parted_by_blanks(const line& row) {
  const fields words = words_of(row.text);
  if (words.size() != 2 && (words.size() != 3 || !is_number(words[2]))) return false;
  const auto is_mark = [](char letter) { return letter == ',' || letter == ';'; };
  const auto marks = [&](const std::string& word) { return std::count_if(word.begin(), word.end(), is_mark); };
  return !is_mark(words[0].back()) && !is_mark(words[1].front()) &&
         (words.size() == 2 || marks(words[0]) == marks(words[1]));
}

// A tab, or a blank between numbers, is no part of a name.
inline bool is_parted_by(char separator, const line& row) {
  if (row.text.find(separator) == std::string::npos) return false;
  const fields all = filled_fields(row, separator);
  return all.size() >= 2 && std::none_of(all.begin(), all.end(), [](const std::string& field) {
           const fields words = words_of(field);
           return has(field, "\t") || (words.size() > 1 && std::all_of(words.begin(), words.end(), is_number));
         });
}

// A majority decides, so that a damaged line is refused, and does not change how the others read.
inline char find_separator(const reporter& file, std::span<const line> rows) {
  const bool blanks_fit = std::all_of(rows.begin(), rows.end(), is_parted_by_blanks);
  for (const char separator : {';', ',', '\t'}) {
    const auto fits = [&](const line& row) { return is_parted_by(separator, row); };
    const auto is_in_both_names = [&](const line& row) {
      const fields words = words_of(row.text);
      return words[0].find(separator) != std::string::npos && words[1].find(separator) != std::string::npos;
    };
    if (!blanks_fit) {
      if (2 * std::count_if(rows.begin(), rows.end(), fits) >= std::ssize(rows)) return separator;
    } else if (separator != '\t' && std::all_of(rows.begin(), rows.end(), fits) &&
               !std::all_of(rows.begin(), rows.end(), is_in_both_names)) {
      file.refuse(rows[0], "either blanks or " + shown({&separator, 1}) + " may part the names in " +
                               shown(rows[0].text) + ". Say which with --separator.");
    }
  }
  return any_blanks;
}

}  // namespace edge_list
