// Rounding and arithmetic of __half, __nv_bfloat16 and the 8-bit floats.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <bit>
#include <cstdint>
#include <type_traits>

#include "support.hpp"

// A program's own, which wins over the simulator's.
inline __half hrcp(__half /*x*/) { return -1; }

namespace {

static_assert(sizeof(__half) == 2 && sizeof(__nv_bfloat16) == 2 && std::is_trivial_v<half>);
static_assert(sizeof(__half2) == 4 && alignof(__half2) == 4 && alignof(__nv_bfloat162) == 4);

template <class T>
unsigned encoded(double value) {
  return std::bit_cast<std::uint16_t>(T{value});
}

/// Checks every finite value, and the doubles at and beside its midpoint with the next.
template <class T>
void check_rounding(int fraction_bits, int bias) {
  const auto exact = [&](unsigned bits) {
    const unsigned one = 1U << fraction_bits;
    const int exponent = static_cast<int>(bits / one);
    return ldexp(bits % one + (exponent != 0 ? one : 0), max(exponent, 1) - bias - fraction_bits);
  };
  const auto infinity = static_cast<unsigned>(2 * bias + 1) << fraction_bits;
  for (unsigned bits = 0; bits < infinity; ++bits) {
    const double middle = (exact(bits) + exact(bits + 1)) / 2;
    ASSERT_EQ(double{std::bit_cast<T>(static_cast<std::uint16_t>(bits))}, exact(bits));
    ASSERT_EQ(encoded<T>(-exact(bits)), bits | 0x8000);
    ASSERT_EQ(encoded<T>(nextafter(middle, 0.0)), bits);
    ASSERT_EQ(encoded<T>(middle), bits + bits % 2);
    ASSERT_EQ(encoded<T>(nextafter(middle, HUGE_VAL)), bits + 1);
  }
  EXPECT_EQ(encoded<T>(1e300), infinity);
  EXPECT_EQ(encoded<T>(1e-300), 0U);
  EXPECT_EQ(float{T{-INFINITY}}, -INFINITY);
  EXPECT_TRUE(__hisnan(T{NAN}));
}

TEST(Half, RoundsToNearestEven) { check_rounding<__half>(10, 15); }
TEST(Bfloat16, RoundsToNearestEven) { check_rounding<__nv_bfloat16>(7, 127); }

TEST(Half, RoundsEachOperation) {
  half x = 2048;
  EXPECT_EQ(__half2float(x + half{1}), 2048);
  x += 3;
  EXPECT_EQ(__half2float(x), 2052);
  EXPECT_EQ(__half_as_ushort(half{1} / half{3}), 0x3555);
  EXPECT_EQ(__half2float(__hfma(half{45}, half{47}, half{-2048})), 67);
  EXPECT_EQ(__hisinf(-x * x), -1);
  EXPECT_EQ(__bfloat162float(__float2bfloat16(256) + nv_bfloat16{3}), 260);
}

TEST(Half, ComparesAsFloatsDo) {
  const half nan = NAN, one = 1;
  EXPECT_TRUE(-one < one && half{0.0} == half{-0.0} && nan != nan);
  EXPECT_FALSE(nan <= one || __hne(nan, one));
  EXPECT_TRUE(__hmax(nan, one) == one && __hmin(one, nan) == one);
  EXPECT_EQ(__half_as_ushort(__hmin(half{0.0}, half{-0.0})), 0x8000);
}

TEST(Half, PairsWorkByHalves) {
  const float2 result = __half22float2(__hfma2(__floats2half2_rn(1, 2), make_half2(3, 4), __float2half2_rn(0.5F)));
  EXPECT_EQ(result.x, 3.5F);
  EXPECT_EQ(result.y, 8.5F);
  EXPECT_EQ(__high2float(__floats2bfloat162_rn(1, 2) - make_bfloat162(0, 5)), -3);
}

TEST(Half, ShufflesAndAddsAtomically) {
  half total = 0;
  nv_bfloat162 pair{0, 0};
  run({.block = 32}, [&] {
    atomicAdd(&total, __shfl_sync(all_lanes, half{threadIdx.x}, 3));
    atomicAdd(&pair, nv_bfloat162{1, 2});
  });
  EXPECT_EQ(float{total}, 96);
  EXPECT_TRUE(pair == make_bfloat162(32, 64));
}

TEST(Half, TakesArgumentsThatConvert) {
  struct wrapper {
    operator __half() const { return 3; }
  };
  EXPECT_EQ(float{__hmul_rn(wrapper{}, wrapper{})}, 9);
  EXPECT_EQ(float{__hadd(half{1}, 2)}, 3);
  EXPECT_EQ(__hadd(1, 2), 1);
  EXPECT_EQ(float{hrcp(half{2})}, -1);
}

TEST(Bfloat16, RoundsOnceWhereADoubleWouldMakeATie) {
  EXPECT_EQ(float{__hfma(nv_bfloat16{7}, nv_bfloat16{37}, nv_bfloat16{-0x1p-100})}, 258);
  EXPECT_EQ(float{nv_bfloat16{(257LL << 54) + 1}}, 258 * 0x1p54F);
}

// [quantise]
__global__ void gelu_to_fp8(const __nv_bfloat16* in, __nv_fp8_e4m3* out, float scale) {
  __builtin_assume(scale > 0);
  const float x = __bfloat162float(in[threadIdx.x]);
  out[threadIdx.x] = __nv_fp8_e4m3(x * normcdff(x) * scale);  // Saturates at 448.
}
// [quantise]

TEST(Float8, HoldsAKernelsResults) {
  const nv_bfloat16 in[]{-1, 1, 300};
  __nv_fp8_e4m3 out[3]{};
  run({.block = 3}, [&] { gelu_to_fp8(in, out, 2); });
  EXPECT_EQ(float{out[0]}, -0.3125F);
  EXPECT_EQ(float{out[1]}, 1.625F);
  EXPECT_EQ(float{out[2]}, 448);
  expect_report(launch({}, [&] { gelu_to_fp8(in, out, 0); }), {"__builtin_assume is false"});
  expect_report(launch({}, [] { __nv_cvt_float_to_e8m0(1, __NV_NOSAT, cudaRoundNearest); }), {"cudaRoundZero"});
}

}  // namespace
