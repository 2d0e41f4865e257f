// Data and outputs for the calls whose results have a size that depends on the data.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "device/support.hpp"
#include "stress/placed.hpp"

namespace support {

// Flags in stretches where none, few, half, most or all are set. Those that are set have any value.
inline std::vector<std::uint8_t> random_flags(random& source, std::int64_t size) {
  std::vector<std::uint8_t> flags;
  const std::int64_t per_mille[] = {0, 0, 5, 100, 500, 995, 1000};
  while (std::ssize(flags) < size) {
    const std::int64_t chance = per_mille[between(source, 0, 6)];
    for (auto left = between(source, 1, size); left > 0 && std::ssize(flags) < size; --left)
      flags.push_back(static_cast<std::uint8_t>(between(source, 0, 999) < chance ? between(source, 1, 255) : 0));
  }
  return flags;
}

// An output for `expected`, with room for more or for less. It starts with items that a call must leave alone.
template <class T>
class sized_output {
 public:
  sized_output(random& source, const std::vector<T>& expected, std::int64_t columns = 1)
      : wanted_(random_values<T>(source, room(source, std::ssize(expected) / columns) * columns)),
        memory_(source, wanted_) {
    std::copy_n(expected.begin(), std::min(expected.size(), wanted_.size()), wanted_.begin());
  }

  [[nodiscard]] co::view<T*> view() { return memory_.view(); }
  [[nodiscard]] testing::AssertionResult is_right() const { return same(memory_.to_host(), wanted_); }

 private:
  static std::int64_t room(random& source, std::int64_t rows) {
    const std::int64_t choices[] = {rows, rows + between(source, 1, 300), between(source, 0, rows)};
    return choices[between(source, 0, 2)];
  }

  std::vector<T> wanted_;
  stress::placed<T> memory_;
};

struct tiny_select_tiles {
  constexpr co::select_policy operator()(co::problem /*p*/) const { return {64, 3, 64, 2}; }
};

}  // namespace support
