// What every random call shares: its size, its options, and the ways of making it.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <vector>

#include "device/support.hpp"
#include "stress/placed.hpp"

namespace stress {

using std::int64_t;
using support::between;
using support::random;

// The options that make another kernel, as bits.
enum option : unsigned { plain = 0, with_init = 1, with_columns = 2, reversed = 4, exclusive = 8, greatest = 16 };

// A tuple that holds the option, or nothing.
template <bool Given, class Option>
auto option_if(const Option& given) {
  if constexpr (Given) {
    return std::tuple{given};
  } else {
    return std::tuple{};
  }
}

// On a GPU an array has up to 2^25 items and 128 MiB, so that a dozen processes can run at once.
inline int64_t draw_size(random& source, std::size_t item_bytes) {
  const int most_bits = support::on_simulator ? 17 : 25;
  const auto bits = static_cast<int>(std::bit_width(std::max<std::size_t>(item_bytes, 4) - 1)) - 2;
  return support::random_size(source, most_bits - bits);
}

struct matrix {
  int64_t rows, columns;

  matrix(random& source, std::size_t item_bytes, bool has_columns) {
    const int64_t most_columns[] = {6, 6, 40, support::on_simulator ? 70 : 3000};
    columns = has_columns ? between(source, 1, most_columns[source() % 4]) : 1;
    rows = draw_size(source, item_bytes) / columns;
  }

  [[nodiscard]] int64_t size() const { return rows * columns; }
};

// Makes the call as it is, or else checked and with a workspace of just the required size that holds rubbish.
template <class Algorithm, class... Arguments>
void call(random& source, bool may_check, Algorithm algorithm, const std::tuple<Arguments...>& all) {
  std::apply(
      [&](const auto&... arguments) {
        if (!may_check || source() % 2 == 0) return algorithm(arguments...);
        std::vector<char> rubbish(co::device::required_workspace(algorithm, arguments...));
        const auto pattern = source();
        for (std::size_t i = 0; i < rubbish.size(); ++i) rubbish[i] = static_cast<char>(pattern >> i % 8 * 8);
        placed memory{source, rubbish};
        algorithm(arguments..., co::workspace{memory.view().begin(), rubbish.size()}, co::checked);
        std::ignore = memory.to_host();
      },
      all);
}

}  // namespace stress
