// A fold is an operator with its types and random values, and what a serial loop needs to do the same.
#pragma once

#include <cmath>
#include <limits>
#include <random>
#include <tuple>
#include <type_traits>
#include <vector>

#include "stress/trial.hpp"

namespace stress {

// Its results are exact in any grouping.
template <class In, class Out, class Op, class Serial = Out>
struct fold {
  using input = In;
  using output = Out;
  using serial = Serial;
  static constexpr Op op{};
  static constexpr bool rounds = false;

  static std::tuple<> options() { return {}; }
  static In draw(random& source) { return support::random_value<In>(source); }
  static Serial widen(const In& value) { return static_cast<Serial>(value); }
  static Serial combine(const Serial& a, const Serial& b) { return op(a, b); }

  // Only a fold with an identity runs without co::init, so the others never show this value.
  static Serial identity() {
    if constexpr (std::is_same_v<Op, std::remove_cv_t<decltype(co::minimum)>>) {
      return std::numeric_limits<Serial>::max();
    } else if constexpr (std::is_same_v<Op, std::remove_cv_t<decltype(co::multiplies)>>) {
      return 1;
    } else {
      return co::detail::blank<Serial>();
    }
  }
};

template <class In, class Out = In, class Serial = Out>
struct sum : fold<In, Out, std::remove_cv_t<decltype(co::plus)>, Serial> {
  static Serial identity() { return 0; }
};

template <class T>
using least = fold<T, T, std::remove_cv_t<decltype(co::minimum)>>;

struct parity : fold<std::uint8_t, std::uint8_t, std::remove_cv_t<decltype(co::bit_xor)>> {
  static serial identity() { return 0; }
};

// Odd factors never make zero.
struct product : fold<unsigned, unsigned, std::remove_cv_t<decltype(co::multiplies)>> {
  static unsigned draw(random& source) { return static_cast<unsigned>(source()) | 1; }
};

// These two do not commute.
using maps = fold<support::affine, support::affine, support::compose>;
template <class Record>
using records = fold<Record, Record, support::compose_records>;

// It wraps at 16 bits, although the output is wider.
struct narrow_sum : sum<std::uint8_t, unsigned, std::uint16_t> {
  static auto options() { return std::tuple{co::accumulate<std::uint16_t>}; }
};

// Its results are only near the serial ones, but the same on every run.
struct rounded_sum : sum<float, float, double> {
  static constexpr bool rounds = true;

  static float draw(random& source) { return std::uniform_real_distribution<float>{}(source); }
};

// Whole numbers below 2^60 lie within the bins that are kept, so the result is the exact sum, rounded once.
__extension__ using wide = __int128;
template <class T>
struct reproducible_sum : sum<T, T, wide> {
  static auto options() { return std::tuple{co::reproducible}; }
  static wide combine(wide a, wide b) { return a + b; }
  static T draw(random& source) {
    const auto digits = static_cast<T>(between(source, -(1 << 23), 1 << 23));
    return std::ldexp(digits, static_cast<int>(source() % 37));
  }
};

template <class Fold>
std::vector<typename Fold::input> draw_values(random& source, int64_t count) {
  std::vector<typename Fold::input> values;
  values.reserve(count);
  while (std::ssize(values) < count) values.push_back(Fold::draw(source));
  return values;
}

}  // namespace stress
