// Scans within a block, against CUB's.
#include <string>

#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_scan.cuh>

#include "cases.hpp"
#include "loop.hpp"
#include "problems.hpp"
#include "support/cub_version.hpp"

namespace bench {
namespace {

template <class Problem>
struct our_scan {
  __device__ void operator()(tile_of<Problem>& x) const {
    if constexpr (Problem::exclusive) {
      Problem::feed_each(x, co::exclusive_sum(group_of<Problem>(), x));
    } else {
      Problem::feed_each(x, co::inclusive_scan(group_of<Problem>(), x, typename Problem::op{}));
    }
  }
};

template <class Problem>
struct cub_warp_scan {
  __device__ void operator()(tile_of<Problem>& x) const {
    using scan = cub::WarpScan<typename Problem::item>;
    __shared__ typename scan::TempStorage storage[Problem::threads / 32];
    tile_of<Problem> results;
    scan{storage[threadIdx.x / 32]}.InclusiveSum(x[0], results[0]);
    Problem::feed_each(x, results);
  }
};

template <class Problem, cub::BlockScanAlgorithm Algorithm>
struct cub_block_scan {
  __device__ void operator()(tile_of<Problem>& x) const {
    using scan = cub::BlockScan<typename Problem::item, Problem::threads, Algorithm>;
    __shared__ typename scan::TempStorage storage;
    tile_of<Problem> results;
    if constexpr (Problem::exclusive) {
      scan{storage}.ExclusiveSum(x.values, results.values);
    } else if constexpr (Problem::sums) {
      scan{storage}.InclusiveSum(x.values, results.values);
    } else {
      scan{storage}.InclusiveScan(x.values, results.values, typename Problem::op{});
    }
    __syncthreads();
    Problem::feed_each(x, results);
  }
};

template <class Problem>
void in_warp(const session& run, const std::string& name) {
  if (!run.wants(name)) return;
  loop<Problem>{name, 32}.compare(run, cub_name(), our_scan<Problem>{}, cub_warp_scan<Problem>{});
}

template <class Problem>
void in_block(const session& run, const std::string& name) {
  if (!run.wants(name)) return;
  loop<Problem>{name, Problem::threads}.compare(
      run, cub_name(), our_scan<Problem>{}, cub_block_scan<Problem, cub::BLOCK_SCAN_RAKING>{},
      cub_block_scan<Problem, cub::BLOCK_SCAN_RAKING_MEMOIZE>{}, cub_block_scan<Problem, cub::BLOCK_SCAN_WARP_SCANS>{});
}

}  // namespace

void run_group_scans(const session& run) {
  in_warp<scanning<folding<float, 256, 1, 32>>>(run, "warp_inclusive_sum/f32");
  in_block<scanning<folding<float, 256, 4>>>(run, "block_inclusive_sum/f32/256x4");
  in_block<scanning<folding<double, 1024, 1>>>(run, "block_inclusive_sum/f64/1024x1");
  in_block<scanning<folding<int, 128, 8>, true>>(run, "block_exclusive_sum/i32/128x8");
  in_block<scanning<folding<affine_pair, 128, 8>>>(run, "block_inclusive_scan/affine/128x8");
}

}  // namespace bench
