// How a kernel evaluates one row of the tables. It passes through all of them, and the chosen one loops over its
// inputs.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstring>
#include <type_traits>

#include "inputs.hpp"

namespace functions {

/// What the kernel tells the host of a row. Its name stays empty if there is no such row.
struct row {
  char name[160];
  domain inputs;
  int ulps;         // How far a result may be from the recorded one.
  int number_bits;  // Of each floating-point number in a result.
};

struct input_list {
  const arguments* first;
  int count;
};

struct trial {
  int rows_to_skip;
  row* chosen;
  bits* results;
  input_list inputs[static_cast<int>(domain::count)];
};

template <class To, class From>
__device__ To as(const From& from) {
  static_assert(sizeof(To) <= sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

__host__ __device__ inline bits mixed(bits digest, bits value) {
  const bits product = (digest ^ value) * 0x9E3779B97F4A7C15 + 1;
  return product ^ product >> 29;
}

// CUDA leaves the sign and payload of a NaN open, so every NaN counts as all ones.
__device__ inline bits canonical(float x) { return x != x ? ~0U : as<unsigned>(x); }
__device__ inline bits canonical(double x) { return x != x ? ~bits{0} : as<bits>(x); }
__device__ inline bits canonical(__half x) { return __hisnan(x) ? 0xFFFF : __half_as_ushort(x); }
__device__ inline bits canonical(__nv_bfloat16 x) { return __hisnan(x) ? 0xFFFF : __bfloat16_as_ushort(x); }

template <class T>
__device__ bits canonical(const T& result) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<bits>(result);
  } else if constexpr (requires { result.w; }) {
    return mixed(mixed(mixed(mixed(0, canonical(result.x)), canonical(result.y)), canonical(result.z)),
                 canonical(result.w));
  } else {
    return canonical(result.x) | canonical(result.y) << 8 * sizeof result.x;
  }
}

/// Rows whose arguments `x`, `y` and `z` have one type and one domain.
template <class T>
class rows_of {
 public:
  T x, y, z;

  __device__ rows_of(trial& shared, const char* type, domain inputs) : trial_{shared}, type_{type}, inputs_{inputs} {}

  /// Whether the row has another case for this thread, which is then in `x`, `y` and `z`.
  __device__ __noinline__ bool next(const char* call, int ulps) {
    if (at_ < 0 && trial_.rows_to_skip-- != 0) return false;
    if (at_ < 0 && threadIdx.x == 0) describe(call, ulps);
    at_ = static_cast<int>(at_ < 0 ? threadIdx.x : at_ + blockDim.x);
    const input_list list = trial_.inputs[static_cast<int>(inputs_)];
    if (at_ >= list.count) {
      at_ = -1;
      return false;
    }
    x = as<T>(list.first[at_].x);
    y = as<T>(list.first[at_].y);
    z = as<T>(list.first[at_].z);
    return true;
  }

  template <class Result>
  __device__ __noinline__ void put(const Result& result) {
    if (at_ == 0) trial_.chosen->number_bits = std::is_floating_point_v<Result> ? 8 * sizeof result : 16;
    trial_.results[at_] = canonical(result);
  }

 private:
  __device__ void describe(const char* call, int ulps) {
    row& chosen = *trial_.chosen;
    chosen.inputs = inputs_;
    chosen.ulps = ulps;
    std::size_t length = 0;
    const char* const parts[]{type_, " ", call};
    for (const char* part : parts) {
      while (*part != '\0' && length + 1 < sizeof chosen.name) chosen.name[length++] = *part++;
    }
    chosen.name[length] = '\0';
  }

  trial& trial_;
  const char* type_;
  domain inputs_;
  int at_ = -1;
};

}  // namespace functions

/// Opens a block of rows, in a function that has the `trial` as `shared`.
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define WITH(T, inputs)                                    \
  rows_of<T> rows{shared, #inputs " " #T, domain::inputs}; \
  [[maybe_unused]] const T &x = rows.x, &y = rows.y, &z = rows.z;
// NOLINTEND(bugprone-macro-parentheses)

// Neither calls the other, which would expand the macros in a row's name.
#define WITHIN(ulps, ...) \
  while (rows.next(#__VA_ARGS__, ulps)) rows.put(__VA_ARGS__);
#define EXACT(...) \
  while (rows.next(#__VA_ARGS__, 0)) rows.put(__VA_ARGS__);
#define EVERY_MODE(name, ...)   \
  EXACT(name##_rn(__VA_ARGS__)) \
  EXACT(name##_rz(__VA_ARGS__)) EXACT(name##_ru(__VA_ARGS__)) EXACT(name##_rd(__VA_ARGS__))

/// For a call that has more than one result. The statements end in a return.
#define STEPS(name, ulps, ...) \
  while (rows.next(#name, ulps)) rows.put([&] { __VA_ARGS__ }());
