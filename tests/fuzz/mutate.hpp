// Seeded damage to a file's bytes, and the harmless changes that editors make.
#pragma once

#include <algorithm>
#include <cstddef>
#include <random>
#include <string>
#include <string_view>

namespace fuzz {

using random = std::mt19937_64;

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

inline std::string_view awkward_text(random& source) {
  using namespace std::string_view_literals;
  constexpr std::string_view all[] = {
      "\0"sv, "\n",   "\r",   "\r\n", "\t",    " ",          "#",          byte_order_mark,
      "\xFF", "\"",   "\\",   "[",    "{",     "0",          "-1",         "\xFF\xFE",
      "1e9",  "true", "null", "[]",   "1e999", "2147483647", "2147483648", "18446744073709551615",
      "1.0",  "{}",   "+",    ",",    "nan",   "\\u0000",    "\"x\"",      "99999999999999999999"};
  return all[source() % std::size(all)];
}

inline std::string mutated(random& source, std::string text) {
  for (auto changes = 1 + source() % 3 * (source() % 3); changes > 0; --changes) {
    const std::size_t at = source() % (text.size() + 1);
    const std::size_t length = source() % (std::size_t{2} << source() % 8);
    const std::size_t number = std::min(text.find_first_of("0123456789", at), text.size());
    const std::string_view awkward = awkward_text(source);
    switch (source() % 8) {
      case 0: text.resize(at); break;
      case 1: text.erase(at, length); break;
      case 2: text.replace(at, 1, 1, static_cast<char>(source())); break;
      case 3: text.insert(at, text.substr(source() % (text.size() + 1), length)); break;
      case 4: text.insert(at, source() % 8 == 0 ? 20000 : length, awkward[0]); break;
      case 5: text.insert(at, awkward); break;
      default: text.replace(number, text.find_first_not_of("0123456789", number) - number, awkward);
    }
  }
  return text;
}

// The same lines, with a byte order mark, CRLF, blank lines and a last line feed, or without.
inline std::string resaved(random& source, std::string_view text) {
  std::string saved{source() % 2 == 0 ? byte_order_mark : ""};
  const std::string_view line_end = source() % 2 == 0 ? "\r\n" : "\n";
  if (text.ends_with('\n') && source() % 2 == 0) text.remove_suffix(1);
  if (source() % 4 == 0) saved += line_end;
  for (const char byte : text) {
    if (byte != '\n') {
      saved += byte;
      continue;
    }
    for (auto ends = 1 + source() % 4 / 3; ends > 0; --ends) saved += line_end;
  }
  return saved;
}

}  // namespace fuzz
