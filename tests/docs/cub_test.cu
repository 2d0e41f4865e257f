// The two kernels of docs/from_cub.md give the same results.
#include <gtest/gtest.h>

#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <numeric>
#include <vector>

#include "scan_tiles.hpp"
#include "support/results.hpp"

namespace {

// [cub]
template <int Threads, int Items>
__global__ void scan_tiles_with_cub(int* out, const int* in, int count) {
  using load = cub::BlockLoad<int, Threads, Items, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using scan = cub::BlockScan<int, Threads>;
  using store = cub::BlockStore<int, Threads, Items, cub::BLOCK_STORE_WARP_TRANSPOSE>;
  __shared__ union {
    typename load::TempStorage loading;
    typename scan::TempStorage scanning;
    typename store::TempStorage storing;
  } memory;
  const int start = static_cast<int>(blockIdx.x) * Threads * Items;
  const int left = min(count - start, Threads * Items);
  int x[Items];
  load(memory.loading).Load(in + start, x, left, 0);
  __syncthreads();
  scan(memory.scanning).ExclusiveSum(x, x);
  __syncthreads();
  store(memory.storing).Store(out + start, x, left);
}
// [cub]

TEST(FromCub, BothKernelsAgree) {
  constexpr int count = 1300;
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), -100);
  const co::buffer in{values};
  EXPECT_EQ(support::results(count, {.grid = 3, .block = 128}, scan_tiles<128, 4>, in.data(), count),
            support::results(count, {.grid = 3, .block = 128}, scan_tiles_with_cub<128, 4>, in.data(), count));
}

}  // namespace
