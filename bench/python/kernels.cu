// The C++ side of kernels.py.
#include <cohort/coop.hpp>

namespace co = cohort;

template <int Items, class T, class Round>
__device__ void repeat(const T* in, T* out, int rounds, Round round) {
  const auto block = co::this_block<256>();
  auto x = co::load<Items>(block, in + blockIdx.x * 256 * Items);
#pragma unroll 1
  for (int i = 0; i < rounds; ++i) round(block, x);
  co::store(block, out + blockIdx.x * 256 * Items, x);
}

extern "C" __global__ void block_sum(const float* in, float* out, int rounds) {
  repeat<4>(in, out, rounds, [](auto block, auto& x) {
    const float total = co::sum(block, x);
    for (float& v : x) v -= total * 0x1p-20F;
  });
}

extern "C" __global__ void block_scan_user_operator(const unsigned* in, unsigned* out, int rounds) {
  struct affine {
    unsigned a, b;
  };
  repeat<8>(in, out, rounds, [](auto block, auto& x) {
    using maps = co::items<affine, 4>;
    const auto y = co::inclusive_scan(block, maps{{{x[0], x[1]}, {x[2], x[3]}, {x[4], x[5]}, {x[6], x[7]}}},
                                      [](affine f, affine g) { return affine{f.a * g.a, f.b * g.a + g.b}; });
    x = {y[0].a, y[0].b, y[1].a, y[1].b, y[2].a, y[2].b, y[3].a, y[3].b};
  });
}

extern "C" __global__ void block_histogram(const unsigned char* in, unsigned char* out, int rounds) {
  repeat<8>(in, out, rounds, [](auto block, auto& x) {
    const unsigned count = co::histogram<256>(block, x)[0];
    for (unsigned char& v : x) v += count;
  });
}
