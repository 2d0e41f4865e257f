// Integer intrinsics, and casts that keep the bits.
#pragma once

#include <cstdint>

namespace cohort::detail::sim {

template <class T>
std::uint64_t bits_of(const T& value) {
  static_assert(sizeof(T) <= sizeof(std::uint64_t), "cohort: atomics and matches take values of at most 8 bytes");
  std::uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  return bits;
}

constexpr std::uint64_t joined(unsigned low, unsigned high) { return std::uint64_t{high} << 32 | low; }

}  // namespace cohort::detail::sim

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(static_cast<unsigned>(x)); }
inline int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(static_cast<unsigned long long>(x)); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }

inline unsigned long long __brevll(unsigned long long x) {
  x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
  x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
  x = (x & 0x0F0F0F0F0F0F0F0F) << 4 | (x >> 4 & 0x0F0F0F0F0F0F0F0F);
  return __builtin_bswap64(x);
}

inline unsigned __brev(unsigned x) { return static_cast<unsigned>(__brevll(x) >> 32); }

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const std::uint64_t bytes = cohort::detail::sim::joined(low, high);
  unsigned result = 0;
  for (unsigned i = 0; i < 4; ++i) {
    const unsigned chosen = selector >> (4 * i) & 7;
    result |= static_cast<unsigned>(bytes >> (8 * chosen) & 0xFF) << (8 * i);
  }
  return result;
}

inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>(cohort::detail::sim::joined(low, high) << (shift < 32 ? shift : 32) >> 32);
}

inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>(cohort::detail::sim::joined(low, high) >> (shift < 32 ? shift : 32));
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift % 32);
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift % 32);
}

inline int __mulhi(int x, int y) { return static_cast<int>(std::int64_t{x} * y >> 32); }
inline unsigned __umulhi(unsigned x, unsigned y) { return static_cast<unsigned>(std::uint64_t{x} * y >> 32); }
inline long long __mul64hi(long long x, long long y) { return static_cast<long long>(__int128_t{x} * y >> 64); }

inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return static_cast<unsigned long long>(__uint128_t{x} * y >> 64);
}

// clang-format off
template <class = void> int __mul24(int x, int y) { return int(std::int64_t{x << 8 >> 8} * (y << 8 >> 8)); }
template <class = void> unsigned __umul24(unsigned x, unsigned y) { return (x & 0xFFFFFF) * (y & 0xFFFFFF); }
template <class = void> int __rhadd(int x, int y) { return static_cast<int>((std::int64_t{x} + y + 1) >> 1); }
template <class = void> unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
template <class = void> unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }
template <class = void> unsigned __usad(unsigned x, unsigned y, unsigned z) { return (x < y ? y - x : x - y) + z; }
template <class = void> unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
template <class = void> unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
template <class = void> unsigned long long __nv_bswap64(unsigned long long x) { return __builtin_bswap64(x); }
// clang-format on

template <class = void>
unsigned __sad(int x, int y, unsigned z) {
  return static_cast<unsigned>(x < y ? std::int64_t{y} - x : std::int64_t{x} - y) + z;
}

/// The 16-bit floats have a function of this name too, and they convert to int.
template <class X, class Y>
  requires(!__is_class(X) && !__is_class(Y))
int __hadd(X x, Y y) {
  return static_cast<int>((std::int64_t{static_cast<int>(x)} + static_cast<int>(y)) >> 1);
}

/// The place of the `count`th set bit from `base` on, downwards if `count` is negative. With 0, only `base` counts.
template <class = void>
unsigned __fns(unsigned mask, unsigned base, int count) {
  if (count == 0) return base < 32 && (mask >> base & 1) != 0 ? base : ~0U;
  const int step = count < 0 ? -1 : 1;
  for (unsigned place = base; place < 32; place += static_cast<unsigned>(step)) {
    if ((mask >> place & 1) != 0) count -= step;
    if (count == 0) return place;
  }
  return ~0U;
}

inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
inline int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }

inline double __hiloint2double(int high, int low) {
  return __builtin_bit_cast(double,
                            cohort::detail::sim::joined(static_cast<unsigned>(low), static_cast<unsigned>(high)));
}
