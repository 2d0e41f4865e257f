// Softmax of each row of a matrix. The benchmark times this same kernel.
#pragma once

#include <cmath>
#include <cstddef>

#include <cohort/coop.hpp>

namespace co = cohort;

// [softmax]
// One block for each row, of at most Threads * Items columns.
template <int Threads, int Items>
__global__ void __launch_bounds__(Threads) softmax(const float* in, float* out, int width) {
  const auto block = co::this_block<Threads>();
  const auto row = std::size_t{blockIdx.x} * width;
  auto x = co::load<Items>(block, in + row, co::valid{width}, co::fill{-INFINITY});
  const float top = co::reduce(block, x, co::maximum);
  for (float& v : x) v = expf(v - top);
  const float scale = 1 / co::sum(block, x);
  for (float& v : x) v *= scale;
  co::store(block, out + row, x, co::valid{width});
}
// [softmax]
