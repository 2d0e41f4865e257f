// Stands in for CUDA's header: IEEE 754 half precision.
#pragma once

#include <cohort/sim/cuda/narrow_float.hpp>

struct __half : cohort::detail::sim::narrow_float<__half, 10> {
  using narrow_float::narrow_float;
};

struct alignas(4) __half2 : cohort::detail::sim::narrow_pair<__half2> {
  __half x, y;

  __half2() = default;
  constexpr __half2(__half low, __half high) : x{low}, y{high} {}
};

using half = __half;
using half2 = __half2;

constexpr __half __float2half(float x) { return x; }
constexpr __half __float2half_rn(float x) { return x; }
constexpr __half __double2half(double x) { return x; }
constexpr __half __int2half_rn(int x) { return x; }
constexpr __half __uint2half_rn(unsigned x) { return x; }
constexpr float __half2float(__half x) { return x; }
inline int __half2int_rn(__half x) { return __float2int_rn(x); }
inline int __half2int_rz(__half x) { return __float2int_rz(x); }

constexpr short __half_as_short(__half x) { return __builtin_bit_cast(short, x); }
constexpr unsigned short __half_as_ushort(__half x) { return __builtin_bit_cast(unsigned short, x); }
constexpr __half __short_as_half(short x) { return __builtin_bit_cast(__half, x); }
constexpr __half __ushort_as_half(unsigned short x) { return __builtin_bit_cast(__half, x); }

constexpr __half2 make_half2(__half low, __half high) { return {low, high}; }
constexpr __half2 __halves2half2(__half low, __half high) { return {low, high}; }
constexpr __half2 __half2half2(__half both) { return {both, both}; }
constexpr __half2 __floats2half2_rn(float low, float high) { return {low, high}; }
constexpr __half2 __float2half2_rn(float both) { return {both, both}; }
constexpr __half2 __float22half2_rn(float2 pair) { return {pair.x, pair.y}; }
constexpr float2 __half22float2(__half2 pair) { return {pair.x, pair.y}; }
constexpr __half __low2half(__half2 pair) { return pair.x; }
constexpr __half __high2half(__half2 pair) { return pair.y; }
