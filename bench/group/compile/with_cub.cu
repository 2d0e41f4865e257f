#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

__global__ void scan_tiles(const int* in, int* out) {
  using load = cub::BlockLoad<int, 256, 4, cub::BLOCK_LOAD_VECTORIZE>;
  using scan = cub::BlockScan<int, 256>;
  using store = cub::BlockStore<int, 256, 4, cub::BLOCK_STORE_VECTORIZE>;
  __shared__ scan::TempStorage storage;
  const unsigned tile = blockIdx.x * 1024;
  int x[4];
  load{}.Load(in + tile, x);
  scan{storage}.ExclusiveSum(x, x);
  store{}.Store(out + tile, x);
}
