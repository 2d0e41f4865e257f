// Reductions within a block, against CUB's.
#include <string>

#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>

#include "cases.hpp"
#include "loop.hpp"
#include "problems.hpp"
#include "support/cub_version.hpp"

namespace bench {
namespace {

template <class Problem>
struct our_reduce {
  __device__ void operator()(tile_of<Problem>& x) const {
    if constexpr (Problem::to_all) {
      Problem::feed_all(x, co::reduce(group_of<Problem>(), x, typename Problem::op{}));
    } else {
      Problem::feed_all(x, co::sum_to_root(group_of<Problem>(), x).value_or(0));
    }
  }
};

template <class Problem>
struct our_run_time_sum {
  __device__ void operator()(tile_of<Problem>& x) const { Problem::feed_all(x, co::sum(co::this_block(), x)); }
};

template <class Problem>
struct cub_warp_sum {
  __device__ void operator()(tile_of<Problem>& x) const {
    using reduce = cub::WarpReduce<typename Problem::item, Problem::group_threads>;
    __shared__ typename reduce::TempStorage storage[Problem::threads / Problem::group_threads];
    const auto total = reduce{storage[threadIdx.x / Problem::group_threads]}.Sum(x[0]);
    Problem::feed_all(x, __shfl_sync(~0U, total, 0, Problem::group_threads));
  }
};

// One barrier serves both the broadcast and the reuse of the storage.
template <class Problem, cub::BlockReduceAlgorithm Algorithm>
struct cub_block_reduce {
  __device__ void operator()(tile_of<Problem>& x) const {
    using item = typename Problem::item;
    using reduce = cub::BlockReduce<item, Problem::threads, Algorithm>;
    __shared__ typename reduce::TempStorage storage;
    item total;
    if constexpr (Problem::sums) {
      total = reduce{storage}.Sum(x.values);
    } else {
      total = reduce{storage}.Reduce(x.values, typename Problem::op{});
    }
    if constexpr (Problem::to_all) {
      __shared__ item broadcast;
      if (threadIdx.x == 0) broadcast = total;
      __syncthreads();
      Problem::feed_all(x, broadcast);
    } else {
      __syncthreads();
      Problem::feed_all(x, threadIdx.x == 0 ? total : 0);
    }
  }
};

template <class Problem>
void in_warp(const session& run, const std::string& name) {
  if (!run.wants(name)) return;
  loop<Problem>{name, Problem::group_threads}.compare(run, cub_name(), our_reduce<Problem>{}, cub_warp_sum<Problem>{});
}

template <class Problem, class Ours = our_reduce<Problem>>
void in_block(const session& run, const std::string& name) {
  if (!run.wants(name)) return;
  constexpr auto raking = Problem::sums ? cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY : cub::BLOCK_REDUCE_RAKING;
  loop<Problem>{name, Problem::threads}.compare(
      run, cub_name(), Ours{}, cub_block_reduce<Problem, raking>{},
      cub_block_reduce<Problem, cub::BLOCK_REDUCE_RAKING>{},
#if CUB_VERSION >= 300500
      cub_block_reduce<Problem, Problem::sums ? cub::BLOCK_REDUCE_WARP_REDUCTIONS_NONDETERMINISTIC : raking>{},
#endif
      cub_block_reduce<Problem, cub::BLOCK_REDUCE_WARP_REDUCTIONS>{});
}

}  // namespace

void run_group_reductions(const session& run) {
  using block_sum = reduction<folding<float, 256, 4>>;
  in_warp<reduction<folding<int, 256, 1, 32>>>(run, "warp_sum/i32");
  in_warp<reduction<folding<float, 256, 1, 32>>>(run, "warp_sum/f32");
  in_warp<reduction<folding<float, 256, 1, 8>>>(run, "part_sum/f32/8");
  in_block<block_sum>(run, "block_sum/f32/256x4");
  in_block<reduction<folding<int, 1024, 1>>>(run, "block_sum/i32/1024x1");
  in_block<reduction<folding<float, 256, 4>, false>>(run, "block_sum_to_root/f32/256x4");
  in_block<reduction<folding<affine_pair, 128, 8>>>(run, "block_reduce/affine/128x8");
  in_block<block_sum, our_run_time_sum<block_sum>>(run, "run_time_block_sum/f32/256x4");
}

}  // namespace bench
