// The lines of a text file, and messages that point at one.
#pragma once

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace edge_list {

inline constexpr std::string_view blanks = " \t\v\f";

struct line {
  long long number;
  std::string text;
};

struct reporter {
  std::string path;

  [[noreturn]] void refuse(const line& where, const std::string& why) const {
    throw std::runtime_error{place(where) + why};
  }
  void note(const line& where, const std::string& what) const { std::cerr << "note: " << place(where) << what << '\n'; }
  [[nodiscard]] std::string place(const line& where) const {
    return path + ", line " + std::to_string(where.number) + ": ";
  }
};

inline bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

inline bool has_only(std::string_view text, std::string_view allowed) {
  return text.find_first_not_of(allowed) == std::string_view::npos;
}

inline std::string_view trimmed(std::string_view text, std::string_view margin = blanks) {
  text.remove_prefix(std::min(text.find_first_not_of(margin), text.size()));
  return text.substr(0, text.find_last_not_of(margin) + 1);
}

inline std::string lower_case(std::string text) {
  for (char& letter : text) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return text;
}

// A user's text, for a message.
inline std::string shown(std::string_view text) {
  return "'" + std::string{text.substr(0, 40)} + (text.size() > 40 ? "...'" : "'");
}

// Leaves out blank lines, and a spreadsheet's empty rows. A line ends in LF, CRLF or CR.
inline std::vector<line> read_lines(const reporter& file) {
  std::ifstream in{file.path};
  std::vector<line> lines;
  long long number = 0;
  for (std::string text; std::getline(in, text);) {
    std::string_view rest = text;
    if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
    do {
      const line next{++number, std::string{rest.substr(0, rest.find('\r'))}};
      rest.remove_prefix(std::min(next.text.size() + 1, rest.size()));
      if (has(next.text, {"\0", 1})) file.refuse(next, "this is not text in UTF-8. Unpack it, or save it as UTF-8.");
      if (!has_only(next.text, " \t\v\f,;")) lines.push_back(next);
    } while (!rest.empty());
  }
  if (!in.eof()) throw std::system_error{errno, std::generic_category(), "cannot read " + file.path};
  return lines;
}

}  // namespace edge_list
