// Orders in which the two keys may have different types, as those of a merge or a search may.
#pragma once

#include <cohort/coop/detail/key_order.hpp>
#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/operators.hpp>
#include <cohort/core/traits.hpp>

namespace cohort::detail {

// natural_order for any two numbers, by their true values. C++ would round one of them, or drop its sign.
struct exact_order {
  template <class A, class B>
  COHORT_DEVICE bool operator()(const A& a, const B& b) const {
    if constexpr (is_same<A, B>) {
      return natural_order<>{}(a, b);
    } else if constexpr (!arithmetic<A> || !arithmetic<B>) {
      static_assert(requires { a < b; }, "cohort: these items have no operator<; pass a comparator");
      if constexpr (requires { a < b; }) return a < b;
    } else if constexpr (integer<A> && integer<B>) {
      return is_negative(a) != is_negative(b) ? is_negative(a) : bits_of(a) < bits_of(b);
    } else if constexpr (fits<A, float> && fits<B, float>) {
      return natural_order<>{}(convert<float>(a), convert<float>(b));
    } else {
      // Rounding keeps the order of any two that it leaves distinct.
      const auto x = convert<double>(a);
      const auto y = convert<double>(b);
      if constexpr (!fits<A, double>) {
        if (x == y) return is_past<A>(y) || a < static_cast<A>(y);
      } else if constexpr (!fits<B, double>) {
        if (x == y) return !is_past<B>(x) && static_cast<B>(x) < b;
      }
      return natural_order<>{}(x, y);
    }
  }

 private:
  template <class T, class Float>
  static constexpr bool fits = sizeof(T) <= sizeof(Float) / (integer<T> ? 2 : 1);

  template <class T>
  COHORT_DEVICE static bool is_negative(T number) {
    return signed_integer<T> && static_cast<long long>(number) < 0;
  }

  template <class T>
  COHORT_DEVICE static unsigned long long bits_of(T number) {
    return static_cast<unsigned long long>(number);
  }

  // The greatest 64-bit integers round up to a number that their type cannot hold.
  template <class Integer>
  COHORT_DEVICE static bool is_past(double rounded) {
    return rounded == (signed_integer<Integer> ? 0x1p63 : 0x1p64);
  }
};

// The order that co::key_bits gives.
struct masked_order {
  unsigned long long mask;

  template <class Key>
  COHORT_DEVICE bool operator()(const Key& a, const Key& b) const {
    const auto bits = static_cast<wrapping<Key>>(mask);
    return (ordinal<false>(a) & bits) < (ordinal<false>(b) & bits);
  }
};

// `directed` for keys of two types. It asks `less` only the one way round.
template <bool Descending, class Less>
struct oriented {
  Less less;

  template <class A, class B>
  COHORT_DEVICE bool operator()(const A& a, const B& b) {
    if constexpr (Descending) {
      return static_cast<bool>(less(b, a));
    } else {
      return static_cast<bool>(less(a, b));
    }
  }
};

}  // namespace cohort::detail
