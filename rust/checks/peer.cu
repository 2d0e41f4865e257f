// The kernels of src/timed.rs in C++, with the same parameters, and the read that evicts the L2 cache.
#include <cstddef>

#include <cohort/coop.hpp>

namespace co = cohort;
using std::size_t;

struct affine {
  unsigned a, b;
};

constexpr int threads = 256;

template <class T, class Round>
__device__ void repeat(const T* in, T* out, unsigned rounds, Round round) {
  const auto block = co::this_block<threads>();
  const size_t start = size_t{blockIdx.x} * threads * 4;
  auto x = co::load<4>(block, in + start);
#pragma unroll 1
  for (unsigned done = 0; done < rounds; ++done) round(block, x);
  co::store(block, out + start, x);
}

extern "C" __global__ void __launch_bounds__(threads)
    block_sum(const float* in, size_t, float* out, size_t, unsigned rounds) {
  repeat(in, out, rounds, [](auto block, auto& x) {
    const float total = co::sum(block, x);
    for (float& item : x) item += total * (1.0F / (512 * threads * 4));
  });
}

extern "C" __global__ void __launch_bounds__(threads)
    block_reduce_closure(const affine* in, size_t, affine* out, size_t, unsigned rounds) {
  repeat(in, out, rounds, [](auto block, auto& x) {
    const affine total = co::reduce(block, x, [](affine f, affine g) { return affine{f.a * g.a, f.b * g.a + g.b}; });
    for (affine& item : x) item = {item.a + 2 * total.a, item.b + total.b};
  });
}

extern "C" __global__ void __launch_bounds__(threads)
    block_inclusive_sum(const unsigned* in, size_t, unsigned* out, size_t, unsigned rounds) {
  repeat(in, out, rounds, [](auto block, auto& x) { x += co::inclusive_sum(block, x); });
}

extern "C" __global__ void __launch_bounds__(threads) copy(const float* in, size_t, float* out, size_t) {
  const auto block = co::this_block<threads>();
  const size_t start = size_t{blockIdx.x} * threads * 16;
  co::store(block, out + start, co::load<16>(block, in + start));
}

// The data is zero, but the compiler cannot know that, so it keeps the reads.
extern "C" __global__ void read_all(uint4* data, size_t) {
  const uint4 value = data[size_t{blockIdx.x} * blockDim.x + threadIdx.x];
  if ((value.x | value.y | value.z | value.w) != 0) data->x = 0;
}
