// Each block loads a row, sums along it in float, and stores it. Rows of odd length begin at every alignment.
#include <cuda_fp16.h>

#include <algorithm>
#include <cstddef>
#include <numeric>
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

template <class T, int Threads, int Items>
__global__ void __launch_bounds__(Threads) our_scan(const T* in, T* out, int width) {
  const auto block = co::this_block<Threads>();
  const auto row = std::size_t{blockIdx.x} * width;
  const auto x = co::load<Items>(block, in + row, co::valid{width});
  co::store(block, out + row, co::inclusive_sum(block, x), co::valid{width});
}

template <class T, int Threads, int Items, cub::BlockScanAlgorithm Algorithm>
__global__ void __launch_bounds__(Threads) cub_scan(const T* in, T* out, int width) {
  using load = cub::BlockLoad<T, Threads, Items, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using store = cub::BlockStore<T, Threads, Items, cub::BLOCK_STORE_WARP_TRANSPOSE>;
  using scan = cub::BlockScan<float, Threads, Algorithm>;
  __shared__ typename scan::TempStorage for_scan;
  __shared__ union {
    typename load::TempStorage in;
    typename store::TempStorage out;
  } for_moves;
  const auto row = std::size_t{blockIdx.x} * width;
  T x[Items];
  load{for_moves.in}.Load(in + row, x, width, T{});
  float sums[Items];
  for (int i = 0; i < Items; ++i) sums[i] = x[i];
  scan{for_scan}.InclusiveSum(sums, sums);
  for (int i = 0; i < Items; ++i) x[i] = sums[i];
  store{for_moves.out}.Store(out + row, x, width);
}

// Sums of these are exact in float.
template <class T>
struct small_whole {
  __device__ T operator()(unsigned bits) const { return static_cast<T>(static_cast<float>(bits >> 29)); }
};

template <class T>
std::vector<float> read_row(const co::buffer<T>& matrix, std::size_t row, int width) {
  std::vector<T> values(width);
  check(cudaMemcpy(values.data(), matrix.data() + row * width, width * sizeof(T), cudaMemcpyDeviceToHost));
  return {values.begin(), values.end()};
}

template <class T, int Items>
void compare(const session& run, const std::string& type, int width) {
  const std::string name = "load_scan_store/" + type + "/" + std::to_string(width);
  if (!run.wants(name)) return;
  const std::size_t rows = (std::size_t{1} << 28) / width;
  const auto in = hashed<T>(rows * width, small_whole<T>{});
  co::buffer<T> out(in.size());
  const auto time = [&](auto* kernel, int threads) {
    check(cudaMemset(out.data(), 0xff, out.size() * sizeof(T)));
    const auto result = time_kernel({.grid = rows, .block = threads}, kernel, in.data(), out.data(), width);
    for (std::size_t row = 0; row < rows; row += 1237) {
      auto sums = read_row(in, row, width);
      std::inclusive_scan(sums.begin(), sums.end(), sums.begin());
      for (float& sum : sums) sum = static_cast<T>(sum);
      require(sums == read_row(out, row, width), name);
    }
    return result;
  };
  const auto ours = time(our_scan<T, 256, Items>, 256);
  const auto theirs = std::min({time(cub_scan<T, 256, Items, cub::BLOCK_SCAN_WARP_SCANS>, 256),
                                time(cub_scan<T, 256, Items, cub::BLOCK_SCAN_RAKING>, 256)});
  record(run, name, ours, cub_name(), theirs, copy_floor_us(2.0 * in.size() * sizeof(T)));
}

}  // namespace

void run_row_scans(const session& run) {
  compare<__half, 16>(run, "f16", 4001);
  compare<float, 16>(run, "f32", 4001);
  compare<__half, 4>(run, "f16", 1001);
  compare<float, 15>(run, "f32", 3801);
  compare<float, 12>(run, "f32", 3001);
}

}  // namespace bench
