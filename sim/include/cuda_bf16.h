// Stands in for CUDA's header: bfloat16, the upper half of a float.
#pragma once

#include <cohort/sim/cuda/narrow_float.hpp>

struct __nv_bfloat16 : cohort::detail::sim::narrow_float<__nv_bfloat16, 7> {
  using narrow_float::narrow_float;
};

struct alignas(4) __nv_bfloat162 : cohort::detail::sim::narrow_pair<__nv_bfloat162> {
  __nv_bfloat16 x, y;

  __nv_bfloat162() = default;
  constexpr __nv_bfloat162(__nv_bfloat16 low, __nv_bfloat16 high) : x{low}, y{high} {}
};

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

constexpr __nv_bfloat16 __float2bfloat16(float x) { return x; }
constexpr __nv_bfloat16 __float2bfloat16_rn(float x) { return x; }
constexpr __nv_bfloat16 __double2bfloat16(double x) { return x; }
constexpr __nv_bfloat16 __int2bfloat16_rn(int x) { return x; }
constexpr __nv_bfloat16 __uint2bfloat16_rn(unsigned x) { return x; }
constexpr float __bfloat162float(__nv_bfloat16 x) { return x; }
inline int __bfloat162int_rn(__nv_bfloat16 x) { return __float2int_rn(x); }
inline int __bfloat162int_rz(__nv_bfloat16 x) { return __float2int_rz(x); }

constexpr short __bfloat16_as_short(__nv_bfloat16 x) { return __builtin_bit_cast(short, x); }
constexpr unsigned short __bfloat16_as_ushort(__nv_bfloat16 x) { return __builtin_bit_cast(unsigned short, x); }
constexpr __nv_bfloat16 __short_as_bfloat16(short x) { return __builtin_bit_cast(__nv_bfloat16, x); }
constexpr __nv_bfloat16 __ushort_as_bfloat16(unsigned short x) { return __builtin_bit_cast(__nv_bfloat16, x); }

constexpr __nv_bfloat162 make_bfloat162(__nv_bfloat16 low, __nv_bfloat16 high) { return {low, high}; }
constexpr __nv_bfloat162 __halves2bfloat162(__nv_bfloat16 low, __nv_bfloat16 high) { return {low, high}; }
constexpr __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 both) { return {both, both}; }
constexpr __nv_bfloat162 __floats2bfloat162_rn(float low, float high) { return {low, high}; }
constexpr __nv_bfloat162 __float2bfloat162_rn(float both) { return {both, both}; }
constexpr __nv_bfloat162 __float22bfloat162_rn(float2 pair) { return {pair.x, pair.y}; }
constexpr float2 __bfloat1622float2(__nv_bfloat162 pair) { return {pair.x, pair.y}; }
constexpr __nv_bfloat16 __low2bfloat16(__nv_bfloat162 pair) { return pair.x; }
constexpr __nv_bfloat16 __high2bfloat16(__nv_bfloat162 pair) { return pair.y; }
