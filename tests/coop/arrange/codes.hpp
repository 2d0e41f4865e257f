// The host knows every item by a 64-bit code, so that one reference serves all types.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <limits>
#include <type_traits>

#include "support/values.hpp"

namespace arrange {

using code = std::uint64_t;

// A 16-bit number in a type of any size and alignment, with no operators and no default constructor.
template <int Bytes, std::size_t Align = 1>
class alignas(Align) boxed {
 public:
  __host__ __device__ explicit boxed(code number) : bytes_{} {
    for (int i = 0; i < Bytes; ++i) bytes_[i] = byte_of(number, i);
  }

  // Gives no 16-bit number if any byte has gone astray.
  [[nodiscard]] __host__ __device__ code number() const {
    const code held = bytes_[0] | code{bytes_[1]} << 8;
    bool whole = true;
    for (int i = 2; i < Bytes; ++i) whole = whole && bytes_[i] == byte_of(held, i);
    return whole ? held : ~code{0};
  }

 private:
  __host__ __device__ static unsigned char byte_of(code number, int i) {
    return static_cast<unsigned char>((number >> i % 2 * 8) + i / 2);
  }

  unsigned char bytes_[Bytes];
};

template <class T>
concept is_boxed = requires(T x) { x.number(); };

// Set in the boxed items past co::valid, and in no others.
inline constexpr code padding_bit = 0x8000;

template <class T>
__host__ __device__ T from_code(code bits) {
  if constexpr (is_boxed<T>) {
    return T{bits};
  } else {
    T value;
    memcpy(static_cast<void*>(&value), &bits, sizeof value);
    return value;
  }
}

template <class T>
__host__ __device__ code to_code(const T& value) {
  if constexpr (is_boxed<T>) {
    return value.number();
  } else {
    code bits = 0;
    memcpy(&bits, static_cast<const void*>(&value), sizeof value);
    return bits;
  }
}

// Functions of two boxed items. Each counts the times that it is shown padding.
struct wary {
  int* faults;

  template <class T>
  __device__ code look_at(const T& item) const {
    if (item.number() >= padding_bit) atomicAdd(faults, 1);
    return item.number();
  }
};

// Numbers in one group of eight are equivalent, so stability shows.
struct coarse_less : wary {
  template <class T>
  __device__ bool operator()(const T& a, const T& b) const {
    return look_at(a) / 8 < look_at(b) / 8;
  }
};

struct thrice_plus : wary {
  template <class T>
  __device__ T operator()(const T& a, const T& b) const {
    return T{(3 * look_at(a) + look_at(b)) % padding_bit};
  }
};

// What the host needs to know about a type.
struct type_facts {
  int bits;
  bool is_signed, has_padding_bit;
  long double (*value)(code);  // in the order of `<`, or of coarse_less
  code (*extreme)(std::size_t choice);

  [[nodiscard]] code mask() const { return ~code{0} >> (64 - bits); }

  // NaNs are equal, and greater than all else.
  [[nodiscard]] bool less(code a, code b) const { return !std::isnan(value(a)) && !(value(a) >= value(b)); }
};

template <class T>
constexpr bool is_float = !is_boxed<T> && !std::is_integral_v<T>;

template <class T>
long double value_of(code bits) {
  if constexpr (is_boxed<T>) {
    return static_cast<long double>(bits >> 3);
  } else if constexpr (std::is_arithmetic_v<T>) {
    return from_code<T>(bits);
  } else {
    return static_cast<float>(from_code<T>(bits));
  }
}

// The ends of a type's range and the middle of it. For floats: both zeros, infinities, subnormals and several NaNs.
template <class T>
code extreme_of(std::size_t choice) {
  constexpr code sign = code{1} << (is_boxed<T> ? 14 : 8 * sizeof(T) - 1);
  code infinity = 2;
  if constexpr (is_float<T>) infinity = to_code(static_cast<T>(std::numeric_limits<float>::infinity()));
  const code magnitudes[] = {0, 1, infinity - 1, infinity, infinity + 1, sign - 1};
  return magnitudes[choice / 2 % std::size(magnitudes)] | choice % 2 * sign;
}

template <class T>
inline constexpr type_facts facts_of{is_boxed<T> ? 15 : 8 * static_cast<int>(sizeof(T)), std::is_signed_v<T>,
                                     is_boxed<T>, value_of<T>, extreme_of<T>};

}  // namespace arrange
