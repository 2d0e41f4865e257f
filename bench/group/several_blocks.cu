// Sums over a cluster and a grid. Cooperative groups reduce only within a block, so their side joins the blocks' sums
// by hand, with the barrier that makes the memory safe to use again.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <algorithm>
#include <cstddef>
#include <string>

#include "cases.hpp"
#include "loop.hpp"
#include "problems.hpp"

namespace cg = cooperative_groups;

namespace bench {
namespace {

constexpr int threads = 256;
constexpr int cluster_blocks = 4;

using cluster_sum = reduction<folding<float, threads, 1, cluster_blocks * threads>>;
// The group's size only scales the feedback, so it need not be the grid's true size.
using grid_sum = reduction<folding<float, threads, 4, 1 << 18>>;

// The sum is in the first warp. A barrier must come between two calls.
__device__ float cg_block_sum(float value) {
  constexpr int warps = threads / 32;
  __shared__ float warp_sums[warps];
  const auto block = cg::this_thread_block();
  const auto warp = cg::tiled_partition<32>(block);
  value = cg::reduce(warp, value, cg::plus<float>{});
  if (warp.thread_rank() == 0) warp_sums[threadIdx.x / 32] = value;
  block.sync();
  if (threadIdx.x >= 32) return 0;
  for (int i = 1; i < warps; ++i) value += warp_sums[i];
  return value;
}

struct our_cluster_sum {
  __device__ void operator()(tile_of<cluster_sum>& x) const {
    cluster_sum::feed_all(x, co::sum(co::this_cluster(), x));
  }
};

// Each block fetches the others' sums, or hands its own to them.
template <bool Fetch>
struct cg_cluster_sum {
  __device__ void operator()([[maybe_unused]] tile_of<cluster_sum>& x) const {
#if __CUDA_ARCH__ >= 900
    __shared__ float sums[cluster_blocks];
    const auto cluster = cg::this_cluster();
    const float own = cg_block_sum(x[0]);
    float total = 0;
    if constexpr (Fetch) {
      if (threadIdx.x == 0) sums[0] = own;
      cluster.sync();
      for (int block = 0; block < cluster_blocks; ++block) total += *cluster.map_shared_rank(sums, block);
      cluster.sync();
    } else {
      cluster.sync();
      if (threadIdx.x < cluster_blocks) cluster.map_shared_rank(sums, threadIdx.x)[cluster.block_rank()] = own;
      cluster.sync();
      for (const float sum : sums) total += sum;
    }
    cluster_sum::feed_all(x, total);
#endif
  }
};

struct our_grid_sum {
  co::scratch<> scratch;

  __device__ void operator()(tile_of<grid_sum>& x) const {
    grid_sum::feed_all(x, co::sum(co::this_grid(), x, scratch));
  }
};

// The first block adds up the blocks' sums.
struct cg_grid_sum {
  float* sums;

  __device__ void operator()(tile_of<grid_sum>& x) const {
    const auto grid = cg::this_grid();
    const float own = cg_block_sum(x[0] + x[1] + x[2] + x[3]);
    if (threadIdx.x == 0) sums[1 + blockIdx.x] = own;
    grid.sync();
    if (blockIdx.x == 0) {
      float part = 0;
      for (unsigned block = threadIdx.x; block < gridDim.x; block += threads) part += sums[1 + block];
      const float total = cg_block_sum(part);
      if (threadIdx.x == 0) sums[0] = total;
    }
    grid.sync();
    grid_sum::feed_all(x, sums[0]);
  }
};

// Each block adds its sum atomically, so the last bits vary from run to run.
struct cg_atomic_grid_sum {
  float* total;

  __device__ void operator()(tile_of<grid_sum>& x) const {
    const auto grid = cg::this_grid();
    if (grid.thread_rank() == 0) total[turn] = 0;
    const float own = cg_block_sum(x[0] + x[1] + x[2] + x[3]);
    grid.sync();
    if (threadIdx.x == 0) atomicAdd(total + turn, own);
    grid.sync();
    grid_sum::feed_all(x, total[turn]);
    turn ^= 1;
  }

  mutable int turn = 0;
};

void over_cluster(const session& run, const std::string& name) {
  if (!run.wants(name)) return;
  loop<cluster_sum>{name, cluster_sum::group_threads, {.cluster = cluster_blocks}}.compare(
      run, "cg", our_cluster_sum{}, cg_cluster_sum<true>{}, cg_cluster_sum<false>{});
}

void over_grid(const session& run, const std::string& name) {
  if (!run.wants(name)) return;
  const int blocks = std::min({co::resident_blocks(repeat<grid_sum, our_grid_sum>, threads),
                               co::resident_blocks(repeat<grid_sum, cg_grid_sum>, threads),
                               co::resident_blocks(repeat<grid_sum, cg_atomic_grid_sum>, threads)});
  co::buffer<std::byte> memory(co::required_scratch<co::grid, float>(co::sum, blocks).bytes);
  co::buffer<float> sums(1 + blocks);
  loop<grid_sum>{name, blocks * threads, {.cooperative = true}, blocks}.compare(
      run, "cg", our_grid_sum{co::scratch{memory.data(), memory.size()}}, cg_grid_sum{sums.data()},
      cg_atomic_grid_sum{sums.data()});
}

}  // namespace

void run_groups_of_blocks(const session& run) {
  over_cluster(run, "cluster_sum/f32/4x256");
  over_grid(run, "grid_sum/f32/256x4");
}

}  // namespace bench
