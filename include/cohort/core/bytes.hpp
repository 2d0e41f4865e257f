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

// Converts to a Value. As an argument it leads a call to the functions beside Half, which need not be declared yet.
template <class Half, class Value>
struct beside {
  Value value;

  COHORT_DEVICE operator Value() const { return value; }
};

// PyTorch builds extensions with macros that switch off the conversions of 16-bit floats, but not these functions.
template <class From>
COHORT_DEVICE float to_float(const From& from) {
  if constexpr (!half_float<From> || requires { static_cast<float>(from); }) {
    return static_cast<float>(from);
  } else if constexpr (is_same<From, __half>) {
    return __half2float(from);
  } else {
    return __bfloat162float(from);
  }
}

template <class To, class From>
COHORT_DEVICE To from_floating(From from) {
  using argument [[maybe_unused]] = beside<To, From>;
  if constexpr (!half_float<To> || requires { static_cast<To>(from); }) {
    return static_cast<To>(from);
  } else if constexpr (is_same<To, __half>) {
    return is_same<From, double> ? __double2half(argument{from}) : __float2half(argument{from});
  } else {
    return is_same<From, double> ? __double2bfloat16(argument{from}) : __float2bfloat16(argument{from});
  }
}

// static_cast, except that 16-bit floats pass through float: their direct conversions are ambiguous.
template <class To, class From>
COHORT_DEVICE To convert(const From& from) {
  if constexpr (is_same<To, From>) {
    return from;
  } else if constexpr (half_float<From> || (half_float<To> && !is_same<From, double>)) {
    return from_floating<To>(to_float(from));
  } else if constexpr (half_float<To>) {
    return from_floating<To>(from);
  } else {
    return static_cast<To>(from);
  }
}

}  // namespace cohort::detail
