// The two 16-bit floats, whose arithmetic is that of the floats they convert to. NVRTC comes without their headers.
#pragma once

#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>

#if defined(__CUDACC_RTC__)
struct __half {
  unsigned short bits;

  __half() = default;
  __half(float value) { asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value)); }
  __half(double value) { asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(value)); }
  operator float() const {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
  }
};
#else
#include <cuda_fp16.h>
#endif

struct __nv_bfloat16 {
  unsigned short bits;

  __nv_bfloat16() = default;
  __nv_bfloat16(float value) : bits(rounded(cohort::detail::from_bytes<unsigned>(value))) {}

  // An inexact float is made odd, so that the second rounding cannot meet a false tie.
  __nv_bfloat16(double value) {
    const auto near = static_cast<float>(value);
    const bool too_large = value < 0 ? near < value : near > value;
    bits = rounded((cohort::detail::from_bytes<unsigned>(near) - (too_large ? 1 : 0)) | (near != value ? 1 : 0));
  }

  operator float() const { return cohort::detail::from_bytes<float>(unsigned{bits} << 16); }

 private:
  static unsigned short rounded(unsigned wide) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    unsigned short narrow;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(narrow) : "f"(cohort::detail::from_bytes<float>(wide)));
    return narrow;
#else
    const bool is_nan = (wide & 0x7fffffff) > 0x7f800000;
    return static_cast<unsigned short>(is_nan ? 0x7fff : (wide + 0x7fff + (wide >> 16 & 1)) >> 16);
#endif
  }
};
