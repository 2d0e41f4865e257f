// The instructions by which Numba converts to and from float16. Only a narrow argument's own bits are defined.
#include <cuda_fp16.h>

#include <algorithm>
#include <cstdint>
#include <limits>

namespace {

__half half_in(unsigned bits) { return __ushort_as_half(static_cast<unsigned short>(bits)); }

template <class T>
T nearest(__half x) {
  using limits = std::numeric_limits<T>;
  if constexpr (sizeof(T) == 8) return limits::is_signed ? __half2ll_rn(x) : __half2ull_rn(x);
  if constexpr (sizeof(T) == 4) return limits::is_signed ? __half2int_rn(x) : __half2uint_rn(x);
  return static_cast<T>(std::clamp<int>(__half2int_rn(x), limits::min(), limits::max()));
}

}  // namespace

extern "C" {

float cohort_ptx_cvt_f32_f16(unsigned bits) { return __half2float(half_in(bits)); }
double cohort_ptx_cvt_f64_f16(unsigned bits) { return __half2float(half_in(bits)); }
unsigned cohort_ptx_cvt_rn_f16_f32(float x) { return __half_as_ushort(__float2half(x)); }
unsigned cohort_ptx_cvt_rn_f16_f64(double x) { return __half_as_ushort(__double2half(x)); }

#define COHORT_CONVERSIONS(name, T)                                                      \
  T cohort_ptx_cvt_rni_##name##_f16(unsigned bits) { return nearest<T>(half_in(bits)); } \
  unsigned cohort_ptx_cvt_rn_f16_##name(std::uint64_t x) { return cohort_ptx_cvt_rn_f16_f64(static_cast<T>(x)); }

COHORT_CONVERSIONS(s8, std::int8_t)
COHORT_CONVERSIONS(u8, std::uint8_t)
COHORT_CONVERSIONS(s16, std::int16_t)
COHORT_CONVERSIONS(u16, std::uint16_t)
COHORT_CONVERSIONS(s32, std::int32_t)
COHORT_CONVERSIONS(u32, std::uint32_t)
COHORT_CONVERSIONS(s64, std::int64_t)
COHORT_CONVERSIONS(u64, std::uint64_t)

}  // extern "C"
