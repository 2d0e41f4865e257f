// Values as bytes, for types that need not have a default constructor.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/traits.hpp>

namespace cohort::detail {

template <size_t Size, size_t Align>
struct alignas(Align) raw_bytes {
  unsigned char data[Size];
};

// A value as whole 32-bit words: the unit in which registers and shuffles move it.
template <size_t Bytes>
struct words {
  static constexpr int count = static_cast<int>((Bytes + 3) / 4);
  unsigned word[count];
};

// The leading bytes of `from` as a To.
template <class To, class From>
COHORT_ANYWHERE To from_bytes(const From& from) {
  static_assert(sizeof(To) <= sizeof(From));
  union holder {
    COHORT_ANYWHERE holder() {}
    To value;
  } to;
  COHORT_COPY_BYTES(static_cast<void*>(&to.value), static_cast<const void*>(&from), sizeof(To));
  return to.value;
}

template <class T>
COHORT_ANYWHERE words<sizeof(T)> to_words(const T& value) {
  words<sizeof(T)> result{};
  COHORT_COPY_BYTES(result.word, static_cast<const void*>(&value), sizeof(T));
  return result;
}

// A placeholder of zero bytes. It may be copied, but no operator may see it.
template <class T>
COHORT_ANYWHERE T blank() {
  if constexpr (arithmetic<T>) {
    return T{};
  } else {
    return from_bytes<T>(words<sizeof(T)>{});
  }
}

// static_cast, except that 16-bit floats pass through float: their direct conversions are ambiguous or switched off.
template <class To, class From>
COHORT_DEVICE To convert(const From& from) {
  if constexpr (is_same<To, From>) {
    return from;
  } else if constexpr (half_float<From> || (half_float<To> && !is_same<From, double>)) {
    return static_cast<To>(static_cast<float>(from));
  } else {
    return static_cast<To>(from);
  }
}

}  // namespace cohort::detail
