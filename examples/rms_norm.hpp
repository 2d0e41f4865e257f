// RMSNorm of each row of a half-precision matrix. The benchmark times this same kernel.
#pragma once

#include <cuda_fp16.h>

#include <cstddef>

#include <cohort/coop.hpp>

namespace co = cohort;

// [rms_norm]
// One block for each row, of at most Threads * Items columns.
template <int Threads, int Items>
__global__ void __launch_bounds__(Threads)
    rms_norm(const __half* in, const __half* weights, __half* out, int width, float epsilon) {
  const auto block = co::this_block<Threads>();
  const auto row = std::size_t{blockIdx.x} * width;
  const co::valid columns{width};
  auto x = co::transform(co::load<Items>(block, in + row, columns, co::fill{0}), [](__half v) -> float { return v; });
  const float squares = co::sum(block, co::transform(x, [](float v) { return v * v; }));
  const float scale = rsqrtf(squares / static_cast<float>(width) + epsilon);
  const auto weight = co::load<Items>(block, weights, columns);
  for (int i = 0; i < Items; ++i) x[i] *= scale * __half2float(weight[i]);
  co::store(block, out + row, x, columns);
}
// [rms_norm]
