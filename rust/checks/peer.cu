// The kernels of src/timed*.rs in C++, with the same parameters, and the read that evicts the L2 cache.
#include <cstddef>

#include <cohort/coop.hpp>

namespace co = cohort;
using std::size_t;

struct affine {
  unsigned a, b;
};

constexpr int threads = 256;

template <int N = 4, class T, class Round>
__device__ void repeat(const T* in, T* out, unsigned rounds, Round round) {
  const auto block = co::this_block<threads>();
  const size_t start = size_t{blockIdx.x} * threads * N;
  auto x = co::load<N>(block, in + start);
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

__device__ unsigned stir(unsigned word, unsigned result) { return word * 0x9e3779b1U + result; }

template <class... Options>
__device__ void repeat_sort(const unsigned* in, unsigned* out, unsigned rounds, Options... options) {
  repeat<8>(in, out, rounds, [=](auto block, auto& x) {
    const auto sorted = co::sort(block, x, options...);
    for (int i = 0; i < 8; ++i) x[i] = stir(x[i], sorted[i]);
  });
}

extern "C" __global__ void __launch_bounds__(threads)
    block_sort(const unsigned* in, size_t, unsigned* out, size_t, unsigned rounds) {
  repeat_sort(in, out, rounds);
}

extern "C" __global__ void __launch_bounds__(threads)
    block_small_sort(const unsigned* in, size_t, unsigned* out, size_t, unsigned rounds) {
  repeat_sort(in, out, rounds, co::small_scratch);
}

extern "C" __global__ void __launch_bounds__(threads)
    block_histogram_sort(const unsigned* in, size_t, unsigned* out, size_t, unsigned rounds) {
  repeat<8>(in, out, rounds, [](auto block, auto& x) {
    const auto samples = co::transform(x, [](unsigned word) { return static_cast<unsigned char>(word); });
    const auto counts = co::histogram<threads>(block, samples, co::algorithm::sort);
    for (unsigned& word : x) word += counts[0];
  });
}

template <int K>
__device__ void repeat_top_k(const unsigned* in, unsigned* out, unsigned rounds) {
  repeat<16>(in, out, rounds, [](auto block, auto& x) {
    const auto keys = co::transform(x, [](unsigned word) { return static_cast<float>(static_cast<int>(word)); });
    const auto top = co::top_k(block, keys, K);
    const int own = K - block.rank() * 16;
    for (int i = 0; i < 16; ++i) x[i] = stir(x[i], i < own ? __float_as_uint(top[i]) : 1);
  });
}

extern "C" __global__ void __launch_bounds__(threads)
    block_top_8(const unsigned* in, size_t, unsigned* out, size_t, unsigned rounds) {
  repeat_top_k<8>(in, out, rounds);
}

extern "C" __global__ void __launch_bounds__(threads)
    block_top_50(const unsigned* in, size_t, unsigned* out, size_t, unsigned rounds) {
  repeat_top_k<50>(in, out, rounds);
}

// The data is zero, but the compiler cannot know that, so it keeps the reads.
extern "C" __global__ void read_all(uint4* data, size_t) {
  const uint4 value = data[size_t{blockIdx.x} * blockDim.x + threadIdx.x];
  if ((value.x | value.y | value.z | value.w) != 0) data->x = 0;
}
