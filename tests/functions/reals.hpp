// The rows of float and double. The errors allowed are those that CUDA's programming guide states.
#pragma once

#include <math_constants.h>

#include "trial.hpp"

namespace functions {

// clang-format off
#define ARITHMETIC(letter)                                                                              \
  EVERY_MODE(__##letter##add, x, y) EVERY_MODE(__##letter##sub, x, y) EVERY_MODE(__##letter##mul, x, y) \
  EVERY_MODE(__##letter##div, x, y) EVERY_MODE(__##letter##rcp, x) EVERY_MODE(__##letter##sqrt, x)
#define TO_INTEGERS(name)                                                                                 \
  EVERY_MODE(name##2int, x) EVERY_MODE(name##2uint, x) EVERY_MODE(name##2ll, x) EVERY_MODE(name##2ull, x)
#define CONSTANT(name) EXACT(CUDART_##name) EXACT(CUDART_##name##_F)

__device__ inline void rounding_rows(trial& shared) {
  {
    WITH(float, floats)
    ARITHMETIC(f) EVERY_MODE(__fmaf, x, y, z) EVERY_MODE(__fmaf_ieee, x, y, z) TO_INTEGERS(__float)
    EXACT(__frsqrt_rn(x)) EXACT(__saturatef(x))
  }
  {
    WITH(double, doubles)
    ARITHMETIC(d) EVERY_MODE(__fma, x, y, z) TO_INTEGERS(__double) EVERY_MODE(__double2float, x) EXACT(fdivide(x, y))
  }
  { WITH(int, words) EVERY_MODE(__int2float, x) EXACT(__int2double_rn(x)) }
  { WITH(unsigned, words) EVERY_MODE(__uint2float, x) EXACT(__uint2double_rn(x)) }
  { WITH(long long, longs) EVERY_MODE(__ll2float, x) EVERY_MODE(__ll2double, x) }
  { WITH(unsigned long long, longs) EVERY_MODE(__ull2float, x) EVERY_MODE(__ull2double, x) }
  {
    WITH(unsigned char, every_byte)
    CONSTANT(INF) CONSTANT(NAN) CONSTANT(ZERO) CONSTANT(NEG_ZERO) CONSTANT(ONE) CONSTANT(MIN_DENORM)
    CONSTANT(SQRT_HALF) CONSTANT(SQRT_TWO) CONSTANT(THIRD) CONSTANT(PIO4) CONSTANT(PIO2) CONSTANT(3PIO4)
    CONSTANT(2_OVER_PI) CONSTANT(PI) CONSTANT(L2E) CONSTANT(L2T) CONSTANT(LG2) CONSTANT(LGE) CONSTANT(LN2)
    CONSTANT(LNT) CONSTANT(LNPI) EXACT(CUDART_TWOTHIRD) EXACT(CUDART_SQRT_2PI) EXACT(CUDART_SQRT_PIO2)
    EXACT(CUDART_SQRT_2OPI) EXACT(CUDART_MAX_NORMAL_F) EXACT(CUDART_SQRT_2_OVER_PI_F)
  }
}

// The name without the f has a form for floats too.
#define OF_FLOAT(ulps, name) WITHIN(ulps, name##f(x)) EXACT(canonical(name(x)) == canonical(name##f(x)))
#define SINE_AND_COSINE(ulps, T, name)                                              \
  STEPS(name sine, ulps, T sine, cosine; name(x, &sine, &cosine); return sine;)     \
  STEPS(name cosine, ulps, T sine, cosine; name(x, &sine, &cosine); return cosine;)

// CUDA states no bound for these.
#define ANY_LENGTH(T, name) STEPS(name, 4, const T point[]{x, y, z, y, z}; return name(5, point);)

__device__ inline void special_rows(trial& shared) {
  {
    WITH(float, float_sample)
    OF_FLOAT(1, sinpi) OF_FLOAT(1, cospi) OF_FLOAT(1, rcbrt) OF_FLOAT(2, rsqrt) OF_FLOAT(2, exp10)
    OF_FLOAT(2, erfinv) OF_FLOAT(4, erfcinv) OF_FLOAT(4, erfcx) OF_FLOAT(5, normcdf) OF_FLOAT(5, normcdfinv)
    OF_FLOAT(6, cyl_bessel_i0) OF_FLOAT(6, cyl_bessel_i1)
    SINE_AND_COSINE(1, float, sincospif) SINE_AND_COSINE(1, float, sincospi) SINE_AND_COSINE(2, float, sincos)
    WITHIN(2, rhypotf(x, y)) WITHIN(3, norm3df(x, y, z)) WITHIN(2, rnorm3df(x, y, z))
    WITHIN(3, norm4df(x, y, z, y)) WITHIN(2, rnorm4df(x, y, z, y)) ANY_LENGTH(float, normf) ANY_LENGTH(float, rnormf)
    WITHIN(1 << 13, __tanhf(x))  // A relative error of 2^-11.
  }
  {
    WITH(double, double_sample)
    WITHIN(2, sinpi(x)) WITHIN(2, cospi(x)) WITHIN(1, rcbrt(x)) SINE_AND_COSINE(2, double, sincospi)
    WITHIN(5, erfinv(x)) WITHIN(6, erfcinv(x)) WITHIN(4, erfcx(x)) WITHIN(5, normcdf(x)) WITHIN(8, normcdfinv(x))
    WITHIN(6, cyl_bessel_i0(x)) WITHIN(6, cyl_bessel_i1(x))
    WITHIN(1, rhypot(x, y)) WITHIN(2, norm3d(x, y, z)) WITHIN(1, rnorm3d(x, y, z))
    WITHIN(2, norm4d(x, y, z, y)) WITHIN(1, rnorm4d(x, y, z, y)) ANY_LENGTH(double, norm) ANY_LENGTH(double, rnorm)
  }
}
// clang-format on

}  // namespace functions
