// Any bytes as text that cannot drive a terminal.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace counting {

// The size of the first character, or 0 if that is a control character or no valid UTF-8.
inline std::size_t printable_size(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes[0]);
  if (lead < 0x80) return lead >= ' ' && lead != 0x7f ? 1 : 0;
  const std::size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc0 || lead > 0xf4 || bytes.size() < size) return 0;
  unsigned code = lead & (0x7fU >> size);
  for (const char next : bytes.substr(1, size - 1)) {
    if ((next & 0xc0) != 0x80) return 0;
    code = code << 6 | (next & 0x3f);
  }
  const unsigned least = size == 2 ? 0xa0 : size == 3 ? 0x800 : 0x10000;
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= least && code <= 0x10ffff && !is_surrogate ? size : 0;
}

// Each byte of a control character or of invalid UTF-8 becomes \xNN.
inline std::string printable(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string shown;
  while (!bytes.empty()) {
    const std::size_t size = printable_size(bytes);
    const auto first = static_cast<unsigned char>(bytes[0]);
    shown += bytes.substr(0, size);
    if (size == 0) shown += {'\\', 'x', digits[first / 16], digits[first % 16]};
    bytes.remove_prefix(size == 0 ? 1 : size);
  }
  return shown;
}

}  // namespace counting
