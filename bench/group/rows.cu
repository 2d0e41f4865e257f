// Whole kernels that memory bounds: copy, softmax and RMSNorm. CUB's side is spared the guards for a partial tile.
#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_store.cuh>

#include "cases.hpp"
#include "loop.hpp"
#include "rms_norm.hpp"
#include "softmax.hpp"
#include "support/cub_version.hpp"

namespace bench {
namespace {

constexpr int width = 4096;
constexpr std::size_t elements = std::size_t{1} << 28;
constexpr std::size_t rows = elements / width;
constexpr float epsilon = 1e-5F;

// One of CUB's ways to move a row, and its reduction with a broadcast.
template <int Threads, cub::BlockLoadAlgorithm Load, cub::BlockStoreAlgorithm Store>
struct cub_row {
  static constexpr int threads = Threads, items = width / Threads;

  template <class T>
  union storage {
    typename cub::BlockLoad<T, Threads, items, Load>::TempStorage load;
    typename cub::BlockStore<T, Threads, items, Store>::TempStorage store;
  };

  template <class T>
  __device__ static storage<T>& memory() {
    __shared__ storage<T> shared;
    return shared;
  }

  // CUB 3.0 vectorises only through a pointer that is not const.
  template <class T>
  __device__ static void load(const T* from, T (&x)[items]) {
    cub::BlockLoad<T, Threads, items, Load>{memory<T>().load}.Load(const_cast<T*>(from), x);
  }

  template <class T>
  __device__ static void store(T* to, T (&x)[items]) {
    cub::BlockStore<T, Threads, items, Store>{memory<T>().store}.Store(to, x);
  }

  __device__ static void sync_if_transposed() {
    if constexpr (Load == cub::BLOCK_LOAD_WARP_TRANSPOSE) __syncthreads();
  }

  template <class Op>
  __device__ static float reduce(float (&x)[items], Op op) {
    using block_reduce = cub::BlockReduce<float, Threads>;
    __shared__ typename block_reduce::TempStorage shared;
    __shared__ float broadcast;
    const float total = block_reduce{shared}.Reduce(x, op);
    if (threadIdx.x == 0) broadcast = total;
    __syncthreads();
    return broadcast;
  }
};

template <int Threads>
using vectorised = cub_row<Threads, cub::BLOCK_LOAD_VECTORIZE, cub::BLOCK_STORE_VECTORIZE>;
template <int Threads>
using transposed = cub_row<Threads, cub::BLOCK_LOAD_WARP_TRANSPOSE, cub::BLOCK_STORE_WARP_TRANSPOSE>;
template <int Threads>
using in_stripes = cub_row<Threads, cub::BLOCK_LOAD_STRIPED, cub::BLOCK_STORE_STRIPED>;

__global__ void __launch_bounds__(256) our_copy(const float* in, float* out) {
  const auto block = co::this_block<256>();
  const auto row = std::size_t{blockIdx.x} * width;
  co::store(block, out + row, co::load<16>(block, in + row));
}

template <class Row>
__global__ void __launch_bounds__(Row::threads) cub_copy(const float* in, float* out) {
  const auto row = std::size_t{blockIdx.x} * width;
  float x[Row::items];
  Row::load(in + row, x);
  Row::sync_if_transposed();
  Row::store(out + row, x);
}

template <class Row>
__global__ void __launch_bounds__(Row::threads) cub_softmax(const float* in, float* out) {
  const auto row = std::size_t{blockIdx.x} * width;
  float x[Row::items];
  Row::load(in + row, x);
  const float top = Row::reduce(x, [](float a, float b) { return fmaxf(a, b); });
  for (float& v : x) v = expf(v - top);
  const float scale = 1 / Row::reduce(x, cuda::std::plus<>{});
  for (float& v : x) v *= scale;
  Row::store(out + row, x);
}

template <class Row>
__global__ void __launch_bounds__(Row::threads) cub_rms_norm(const __half* in, const __half* weights, __half* out) {
  const auto row = std::size_t{blockIdx.x} * width;
  __half x[Row::items];
  Row::load(in + row, x);
  float squares[Row::items];
  for (int i = 0; i < Row::items; ++i) squares[i] = __half2float(x[i]) * __half2float(x[i]);
  const float scale = rsqrtf(Row::reduce(squares, cuda::std::plus<>{}) / width + epsilon);
  __half weight[Row::items];
  Row::load(weights, weight);
  for (int i = 0; i < Row::items; ++i) x[i] = __half2float(x[i]) * (scale * __half2float(weight[i]));
  Row::sync_if_transposed();
  Row::store(out + row, x);
}

using row_values = std::vector<double>;

template <class T>
row_values read_row(const co::buffer<T>& matrix, std::size_t row) {
  std::vector<T> values(width);
  check(cudaMemcpy(values.data(), matrix.data() + row * width, width * sizeof(T), cudaMemcpyDeviceToHost));
  return {values.begin(), values.end()};
}

template <class T>
struct from_one_to_five {
  __device__ T operator()(unsigned bits) const { return static_cast<T>(1 + static_cast<float>(bits >> 8) / (1 << 22)); }
};

// A matrix and its image. Rows from all over the image are checked against `serial`, which maps one row in place.
template <class T>
struct matrices {
  std::string name;
  std::function<void(row_values&)> serial;
  double tolerance;
  co::buffer<T> in = hashed<T>(elements, from_one_to_five<T>{});
  co::buffer<T> out{elements};

  template <class Kernel, class... Arguments>
  measured time(int threads, Kernel* kernel, Arguments... arguments) {
    check(cudaMemset(out.data(), 0xff, elements * sizeof(T)));
    const auto result = time_kernel({.grid = rows, .block = threads}, kernel, arguments...);
    for (std::size_t row = 0; row < rows; row += (rows - 1) / 51) {
      auto expected = read_row(in, row);
      serial(expected);
      const auto agree = [&](double right, double found) { return std::abs(found - right) <= tolerance * right; };
      require(std::ranges::equal(expected, read_row(out, row), agree), name);
    }
    return result;
  }

  void report(const session& run, const measured& ours, const measured& theirs) const {
    record(run, name, ours, cub_name(), theirs, copy_floor_us(2.0 * elements * sizeof(T)));
  }
};

template <class Time>
measured best_of_cub(Time time) {
  return std::min({time(vectorised<256>{}), time(transposed<256>{}), time(in_stripes<256>{}), time(vectorised<512>{}),
                   time(in_stripes<512>{}), time(vectorised<128>{})});
}

void copy_rows(const session& run, const std::string& name) {
  if (!run.wants(name)) return;
  matrices<float> m{name, [](row_values& /*row*/) {}, 0};
  const auto time = [&](auto* kernel) { return m.time(256, kernel, m.in.data(), m.out.data()); };
  m.report(
      run, time(our_copy),
      std::min({time(cub_copy<vectorised<256>>), time(cub_copy<transposed<256>>), time(cub_copy<in_stripes<256>>)}));
}

void softmax_rows(const session& run, const std::string& name) {
  if (!run.wants(name)) return;
  const auto serial = [](row_values& row) {
    double total = 0;
    for (double& v : row) total += v = std::exp(v);
    for (double& v : row) v /= total;
  };
  matrices<float> m{name, serial, 1e-5};
  m.report(run, m.time(256, softmax<256, 16>, m.in.data(), m.out.data(), width), best_of_cub([&]<class Row>(Row) {
             return m.time(Row::threads, cub_softmax<Row>, m.in.data(), m.out.data());
           }));
}

void rms_norm_rows(const session& run, const std::string& name) {
  if (!run.wants(name)) return;
  const auto weights = hashed<__half>(width, from_one_to_five<__half>{});
  const auto serial = [gains = read_row(weights, 0)](row_values& row) {
    double squares = 0;
    for (const double v : row) squares += v * v;
    for (int i = 0; i < width; ++i) row[i] *= gains[i] / std::sqrt(squares / width + epsilon);
  };
  matrices<__half> m{name, serial, 1e-3};
  m.report(run, m.time(256, rms_norm<256, 16>, m.in.data(), weights.data(), m.out.data(), width, epsilon),
           best_of_cub([&]<class Row>(Row) {
             return m.time(Row::threads, cub_rms_norm<Row>, m.in.data(), weights.data(), m.out.data());
           }));
}

}  // namespace

void run_row_kernels(const session& run) {
  copy_rows(run, "copy/f32/256x16");
  softmax_rows(run, "softmax/f32/4096");
  rms_norm_rows(run, "rms_norm/f16/4096");
}

}  // namespace bench
