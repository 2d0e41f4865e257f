// The order of keys where the caller gives no comparator: as a comparison, and as bits. The two agree.
#pragma once

#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/operators.hpp>
#include <cohort/core/traits.hpp>

namespace cohort::detail {

// a < b, with all NaNs equal, and at one end.
template <bool NanIsLeast = false>
struct natural_order {
  template <class T>
  COHORT_DEVICE bool operator()(const T& a, const T& b) const {
    if constexpr (floating<T>) {
      return !(convert<widened<T>>(a) >= convert<widened<T>>(b)) && !is_nan(convert<widened<T>>(NanIsLeast ? b : a));
    } else if constexpr (requires { a < b; }) {
      return a < b;
    } else {
      static_assert(sizeof(T) == 0, "cohort: these items have no operator<; pass a comparator");
      return false;
    }
  }
};

// Whether a comes strictly before b.
template <bool Descending, class Less>
struct directed {
  Less less;

  template <class T>
  COHORT_DEVICE bool operator()(const T& a, const T& b) {
    return static_cast<bool>(Descending ? less(b, a) : less(a, b));
  }
};

template <class Key>
inline constexpr int bits_in = 8 * static_cast<int>(sizeof(Key));

// An unsigned number of bits_in<Key> bits that is less for a key that comes earlier. NaN is the greatest key.
template <bool Descending, arithmetic Key>
COHORT_DEVICE wrapping<Key> ordinal(const Key& key) {
  using Bits = wrapping<Key>;
  constexpr Bits sign = Bits{1} << (bits_in<Key> - 1);
  constexpr Bits all = sign | (sign - 1);
  Bits bits = from_bytes<unsigned_of_size<sizeof(Key)>>(key);
  if constexpr (floating<Key>) {
    const Bits negative = Bits{0} - (bits >> (bits_in<Key> - 1));
    bits = is_nan(convert<widened<Key>>(key)) ? all : ((bits ^ (negative | sign)) - negative) & all;
  } else if constexpr (signed_integer<Key>) {
    bits ^= sign;
  }
  return Descending ? bits ^ all : bits;
}

}  // namespace cohort::detail
