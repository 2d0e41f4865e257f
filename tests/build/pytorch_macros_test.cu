// 16-bit floats as PyTorch's extensions meet them: with their operators and conversions switched off.
#define __CUDA_NO_HALF_OPERATORS__
#define __CUDA_NO_HALF_CONVERSIONS__
#define __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __CUDA_NO_HALF2_OPERATORS__

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <gtest/gtest.h>

#include <vector>

#include <cohort/cohort.hpp>

namespace co = cohort;

namespace {

template <class T>
__global__ void sum_and_maximum(const T* values, T* out) {
  const auto warp = co::this_warp();
  const auto x = co::load<1>(warp, values, co::valid{3}, co::fill{0.25});
  const T sum = co::sum(warp, x, co::init{1});
  const T maximum = co::reduce(warp, x, co::maximum);
  if (warp.rank() == 0) out[0] = sum, out[1] = maximum;
}

template <class T>
void check(T (*narrow)(float), float (*widen)(T)) {
  const co::buffer<T> values{std::vector{narrow(1.5F), narrow(7), narrow(-2)}};
  co::buffer<T> out(2);
  co::launch({.block = 32}, sum_and_maximum<T>, values.data(), out.data());
  EXPECT_EQ(widen(out.to_host()[0]), 1 + 6.5F + 29 * 0.25F);
  EXPECT_EQ(widen(out.to_host()[1]), 7);
}

TEST(PyTorchMacros, Half) { check(__float2half, __half2float); }

TEST(PyTorchMacros, Bfloat16) { check(__float2bfloat16, __bfloat162float); }

}  // namespace
