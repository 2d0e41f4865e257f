// The built-in operators, and what the algorithms know about an operator.
#pragma once

#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/traits.hpp>

namespace cohort {
namespace detail {

template <arithmetic T>
COHORT_DEVICE T highest() {
  if constexpr (floating<T>) {
    return convert<T>(from_bytes<float>(0x7f800000U));
  } else {
    return static_cast<T>(~0ULL >> (64 - 8 * sizeof(T) + (signed_integer<T> ? 1 : 0)));
  }
}

template <arithmetic T>
COHORT_DEVICE T lowest() {
  if constexpr (floating<T>) {
    return convert<T>(-highest<float>());
  } else {
    return signed_integer<T> ? static_cast<T>(-1 - static_cast<long long>(highest<T>())) : T{};
  }
}

template <class T>
COHORT_ANYWHERE constexpr bool is_nan(const T& value) {
  if constexpr (floating<T>) {
    return !(value == value);  // NOLINT(misc-redundant-expression)
  } else {
    return false;
  }
}

// Integers wrap, so that a sum that fits is right however its partial sums are grouped.
template <class T>
using wrapping = choose<(sizeof(T) > 4), unsigned long long, unsigned>;

// Gives an operator on two values of one type its mixed-type form.
template <class Operator>
struct built_in {
  template <class A, class B>
  COHORT_ANYWHERE constexpr auto operator()(const A& a, const B& b) const {
    using T = bare<decltype(true ? a : b)>;
    return static_cast<T>(Operator::template apply<T>(static_cast<T>(a), static_cast<T>(b)));
  }
};

struct plus_operator : built_in<plus_operator> {
  template <class T>
  COHORT_ANYWHERE static constexpr auto apply(const T& a, const T& b) {
    if constexpr (integer<T>) {
      return static_cast<wrapping<T>>(a) + static_cast<wrapping<T>>(b);
    } else {
      return a + b;
    }
  }
};

struct multiplies_operator : built_in<multiplies_operator> {
  template <class T>
  COHORT_ANYWHERE static constexpr auto apply(const T& a, const T& b) {
    if constexpr (integer<T>) {
      return static_cast<wrapping<T>>(a) * static_cast<wrapping<T>>(b);
    } else {
      return a * b;
    }
  }
};

struct minimum_operator : built_in<minimum_operator> {
  template <class T>
  COHORT_ANYWHERE static constexpr T apply(const T& a, const T& b) {
    if constexpr (half_pair<T>) {
      return T{apply(a.x, b.x), apply(a.y, b.y)};
    } else {
      return b < a || is_nan(b) ? b : a;
    }
  }
};

struct maximum_operator : built_in<maximum_operator> {
  template <class T>
  COHORT_ANYWHERE static constexpr T apply(const T& a, const T& b) {
    if constexpr (half_pair<T>) {
      return T{apply(a.x, b.x), apply(a.y, b.y)};
    } else {
      return a < b || is_nan(b) ? b : a;
    }
  }
};

struct bit_and_operator : built_in<bit_and_operator> {
  template <class T>
  COHORT_ANYWHERE static constexpr auto apply(const T& a, const T& b) {
    return a & b;
  }
};

struct bit_or_operator : built_in<bit_or_operator> {
  template <class T>
  COHORT_ANYWHERE static constexpr auto apply(const T& a, const T& b) {
    return a | b;
  }
};

struct bit_xor_operator : built_in<bit_xor_operator> {
  template <class T>
  COHORT_ANYWHERE static constexpr auto apply(const T& a, const T& b) {
    return a ^ b;
  }
};

template <class Op>
inline constexpr bool is_extremum = is_one_of<Op, minimum_operator, maximum_operator>;

template <class Op>
inline constexpr bool starts_from_zero = is_one_of<Op, plus_operator, bit_or_operator, bit_xor_operator>;

template <class Op>
inline constexpr bool is_built_in =
    is_extremum<Op> || starts_from_zero<Op> || is_one_of<Op, multiplies_operator, bit_and_operator>;

// Whether operands may be reordered. Only the sign of a zero, or a NaN's payload, can tell.
template <class Op, class T>
inline constexpr bool commutes = is_built_in<Op> && arithmetic<T>;

// A user's type counts T{} as its zero.
template <class Op, class T>
inline constexpr bool has_identity = (is_built_in<Op> && arithmetic<T>) || (starts_from_zero<Op> && requires { T{}; });

// The identity, or a placeholder where there is none.
template <class Op, class T>
COHORT_DEVICE T identity() {
  if constexpr (!has_identity<Op, T>) {
    return blank<T>();
  } else if constexpr (starts_from_zero<Op>) {
    return T{};
  } else if constexpr (is_same<Op, minimum_operator>) {
    return highest<T>();
  } else if constexpr (is_same<Op, maximum_operator>) {
    return lowest<T>();
  } else {
    return convert<T>(is_same<Op, multiplies_operator> ? 1 : -1);
  }
}

}  // namespace detail

/// a + b. Integers wrap.
COHORT_OBJECT detail::plus_operator plus{};
/// a * b. Integers wrap.
COHORT_OBJECT detail::multiplies_operator multiplies{};
/// The lesser operand, or NaN if either is NaN.
COHORT_OBJECT detail::minimum_operator minimum{};
/// The greater operand, or NaN if either is NaN.
COHORT_OBJECT detail::maximum_operator maximum{};
/// a & b.
COHORT_OBJECT detail::bit_and_operator bit_and{};
/// a | b.
COHORT_OBJECT detail::bit_or_operator bit_or{};
/// a ^ b.
COHORT_OBJECT detail::bit_xor_operator bit_xor{};

}  // namespace cohort
