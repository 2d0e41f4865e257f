// The forward pass of a selective state-space layer. For each channel and each of its states,
//
//     h[t] = exp(delta[t] a) h[t - 1] + delta[t] b[t] u[t],
//
// and y[t] is the sum of c[t] h[t] over the states. A block takes one channel; the channels of a batch share b and c.
#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

#include "cases.hpp"
#include "group/loop.hpp"
#include "support/cub_version.hpp"

namespace bench {
namespace {

constexpr int batches = 4, channels = 2048, states = 16;
constexpr int threads = 128, items = 16, tile = threads * items;

struct layer {
  const __half *u, *delta;  // [batch, channel, time]
  const __half *b, *c;      // [batch, state, time]
  const float* a;           // [channel, state], as a power of two
  __half* y;
  int length;
};

// The map h -> decay h + input.
struct step {
  float decay, input;
};

struct compose {
  __device__ step operator()(step first, step then) const {
    return {first.decay * then.decay, first.input * then.decay + then.input};
  }
};

// Carries a state from tile to tile.
struct carried {
  step* so_far;

  __device__ step operator()(step aggregate) const {
    const step before = *so_far;
    if (threadIdx.x == 0) *so_far = compose{}(before, aggregate);
    return before;
  }
};

struct with_cohort {
  template <class T>
  using run = co::items<T, items>;

  __device__ static run<__half> load(const __half* from, int count) {
    return co::load<items>(co::this_block<threads>(), from, co::valid{count}, co::fill{0});
  }

  __device__ static void store(__half* to, const run<float>& y, int count) {
    co::store(co::this_block<threads>(), to, y, co::valid{count});
  }

  __device__ static void scan(run<step>& steps, step* so_far) {
    steps = co::inclusive_scan(co::this_block<threads>(), steps, compose{}, co::prefix{carried{so_far}});
  }
};

// With Unit = uint4 it moves 16 bytes at a time, and needs rows of whole tiles.
template <class Unit, cub::BlockScanAlgorithm Algorithm>
struct with_cub {
  template <class T>
  using run = co::items<T, items>;
  static constexpr int units = items * sizeof(__half) / sizeof(Unit);
  using loader = cub::BlockLoad<Unit, threads, units, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using storer = cub::BlockStore<Unit, threads, units, cub::BLOCK_STORE_WARP_TRANSPOSE>;
  using scanner = cub::BlockScan<step, threads, Algorithm>;

  // Each warp keeps to its own part of this.
  union moves {
    typename loader::TempStorage in;
    typename storer::TempStorage out;
  };

  __device__ static moves& memory() {
    __shared__ moves shared;
    __syncwarp();
    return shared;
  }

  __device__ static run<__half> load(const __half* from, int count) {
    Unit x[units];
    if constexpr (units == items) {
      loader{memory().in}.Load(from, x, count, Unit{});
    } else {
      loader{memory().in}.Load(reinterpret_cast<const Unit*>(from), x);
    }
    run<__half> halves;
    memcpy(&halves, x, sizeof x);
    return halves;
  }

  __device__ static void store(__half* to, const run<float>& y, int count) {
    const auto halves = co::transform(y, [](float value) { return __float2half(value); });
    Unit x[units];
    memcpy(x, &halves, sizeof x);
    __syncthreads();
    if constexpr (units == items) {
      storer{memory().out}.Store(to, x, count);
    } else {
      storer{memory().out}.Store(reinterpret_cast<Unit*>(to), x);
    }
    __syncthreads();
  }

  __device__ static void scan(run<step>& steps, step* so_far) {
    __shared__ typename scanner::TempStorage shared[2];
    carried prefix{so_far};
    // Neighbouring states use different memory, which spares the barrier between two scans.
    const auto turn = reinterpret_cast<std::size_t>(so_far) / sizeof(step) % 2;
    scanner{shared[turn]}.InclusiveScan(steps.values, steps.values, compose{}, prefix);
  }
};

template <class Side>
__global__ void __launch_bounds__(threads) selective_scan(layer in) {
  __shared__ step so_far[states];
  if (threadIdx.x < states) so_far[threadIdx.x] = {1, 0};
  __syncthreads();
  const int row = static_cast<int>(blockIdx.x) * in.length;
  const int first_state = static_cast<int>(blockIdx.x) / channels * states * in.length;

  for (int start = 0; start < in.length; start += tile) {
    const int count = in.length - start;
    const auto u = Side::load(in.u + row + start, count);
    const auto halves = Side::load(in.delta + row + start, count);
    co::items<float, items> delta, driven, y{};
    for (int i = 0; i < items; ++i) {
      delta[i] = __half2float(halves[i]);
      driven[i] = delta[i] * __half2float(u[i]);
    }
#pragma unroll 1
    for (int state = 0; state < states; ++state) {
      const float a = in.a[blockIdx.x % channels * states + state];
      const auto b = Side::load(in.b + first_state + state * in.length + start, count);
      const auto c = Side::load(in.c + first_state + state * in.length + start, count);
      co::items<step, items> steps;
      for (int i = 0; i < items; ++i) steps[i] = {exp2f(delta[i] * a), driven[i] * __half2float(b[i])};
      Side::scan(steps, so_far + state);
      for (int i = 0; i < items; ++i) y[i] += steps[i].input * __half2float(c[i]);
    }
    Side::store(in.y + row + start, y, count);
  }
}

template <class T>
struct between {
  float low, high;

  __device__ T operator()(unsigned bits) const {
    return static_cast<T>(low + (high - low) * static_cast<float>(bits >> 8) / (1 << 24));
  }
};

template <class T>
std::vector<float> read(const T* from, int count) {
  std::vector<T> values(count);
  check(cudaMemcpy(values.data(), from, count * sizeof(T), cudaMemcpyDeviceToHost));
  return {values.begin(), values.end()};
}

bool is_right(const layer& in, int row) {
  const int n = in.length;
  const auto u = read(in.u + row * n, n), delta = read(in.delta + row * n, n);
  const auto b = read(in.b + row / channels * states * n, states * n);
  const auto c = read(in.c + row / channels * states * n, states * n);
  const auto a = read(in.a + row % channels * states, states);
  std::vector<double> y(n);
  for (int state = 0; state < states; ++state) {
    double h = 0;
    for (int t = 0; t < n; ++t) {
      h = std::exp2(double{delta[t]} * a[state]) * h + double{delta[t]} * b[state * n + t] * u[t];
      y[t] += h * c[state * n + t];
    }
  }
  return std::ranges::equal(y, read(in.y + row * n, n),
                            [](double right, double found) { return std::abs(found - right) <= 1e-3 * right; });
}

void compare(const session& run, int length) {
  const std::string name = "selective_scan/f16/" + std::to_string(length);
  if (!run.wants(name)) return;
  constexpr int rows = batches * channels;
  const auto u = hashed<__half>(rows * length, between<__half>{0.5F, 1});
  const auto delta = hashed<__half>(rows * length, between<__half>{0.001F, 0.1F});
  const auto b = hashed<__half>(batches * states * length, between<__half>{0.5F, 2});
  const auto c = hashed<__half>(batches * states * length, between<__half>{1, 0.25F});
  const auto a = hashed<float>(channels * states, between<float>{-16, -0.1F});
  co::buffer<__half> y(u.size());
  const layer in{u.data(), delta.data(), b.data(), c.data(), a.data(), y.data(), length};

  const auto time = [&]<class Side>(Side /*side*/) {
    check(cudaMemset(y.data(), 0xff, y.size() * sizeof(__half)));
    const auto result = time_kernel({.grid = rows, .block = threads}, selective_scan<Side>, in);
    for (int row = 0; row < rows; row += 511) require(is_right(in, row), name);
    return result;
  };
  const auto best_of_cub = [&]<class Unit>(Unit /*unit*/) {
    return std::min(time(with_cub<Unit, cub::BLOCK_SCAN_WARP_SCANS>{}), time(with_cub<Unit, cub::BLOCK_SCAN_RAKING>{}));
  };
  const auto by_items = best_of_cub(__half{});
  const auto ours = time(with_cohort{});
  record(run, name, ours, cub_name(), by_items);
  if (length % tile == 0) record(run, name + "/beside_vectors", ours, cub_name(), best_of_cub(uint4{}));
}

}  // namespace

void run_selective_scans(const session& run) {
  compare(run, 4096);
  compare(run, 4001);
}

}  // namespace bench
