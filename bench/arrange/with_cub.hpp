// One round of each problem, with CUB and the barriers that it needs before its storage is used again.
#pragma once

#include <cub/block/block_adjacent_difference.cuh>
#include <cub/block/block_exchange.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_rank.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_run_length_decode.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_merge_sort.cuh>

#include "problems.hpp"

namespace bench::arrange::with_cub {

struct exchange : exchanging {
  __device__ void operator()(tile& x) const {
    using collective = cub::BlockExchange<unsigned, threads, items>;
    __shared__ collective::TempStorage storage;
    collective{storage}.BlockedToStriped(x.values, x.values);
    __syncthreads();
  }
};

struct adjacent_difference : differencing {
  __device__ void operator()(tile& x) const {
    using collective = cub::BlockAdjacentDifference<unsigned, threads>;
    __shared__ collective::TempStorage storage;
    collective{storage}.SubtractLeft(x.values, x.values, [](unsigned a, unsigned b) { return a - b; });
    __syncthreads();
  }
};

template <class Problem, int DigitBits>
struct radix_sort {
  __device__ void operator()(typename Problem::tile& x) const {
    using key = typename Problem::key;
    using collective = cub::BlockRadixSort<key, Problem::threads, Problem::items, cub::NullType, DigitBits>;
    __shared__ typename collective::TempStorage storage;
    auto keys = Problem::template keys_of<key>(x);
    collective{storage}.Sort(keys.values);
    __syncthreads();
    Problem::stir_each(x, keys);
  }
};

template <class Problem, class Collective>
struct radix_rank {
  __device__ void operator()(typename Problem::tile& x) const {
    __shared__ typename Collective::TempStorage storage;
    int ranks[Problem::items];
    Collective{storage}.RankKeys(x.values, ranks,
                                 cub::ShiftDigitExtractor<unsigned>{32 - Problem::bits, Problem::bits});
    __syncthreads();
    Problem::stir_each(x, ranks);
  }
};

template <class Problem>
using rank_by_counters = radix_rank<Problem, cub::BlockRadixRank<Problem::threads, Problem::bits, false>>;
template <class Problem>
using rank_by_match = radix_rank<Problem, cub::BlockRadixRankMatch<Problem::threads, Problem::bits, false>>;
template <class Problem, cub::WarpMatchAlgorithm Match>
using rank_with_early_counts =
    radix_rank<Problem, cub::BlockRadixRankMatchEarlyCounts<Problem::threads, Problem::bits, false,
                                                            cub::BLOCK_SCAN_WARP_SCANS, Match>>;

template <int DigitBits>
struct radix_sort_pairs : sorting_pairs {
  __device__ void operator()(tile& x) const {
    using collective = cub::BlockRadixSort<float, threads, items, unsigned, DigitBits>;
    __shared__ typename collective::TempStorage storage;
    auto keys = keys_of<float>(x);
    collective{storage}.Sort(keys.values, x.values);
    __syncthreads();
    stir_each(x, keys);
  }
};

// Each round of a merge sort begins with a barrier, so it needs none after it.
template <class Problem>
struct merge_sort {
  __device__ void operator()(typename Problem::tile& x) const {
    auto keys = Problem::template keys_of<float>(x);
    if constexpr (Problem::group_threads == Problem::threads) {
      using collective = cub::BlockMergeSort<float, Problem::threads, Problem::items>;
      __shared__ typename collective::TempStorage storage;
      collective{storage}.StableSort(keys.values, less_than{});
    } else {
      using collective = cub::WarpMergeSort<float, Problem::items>;
      __shared__ typename collective::TempStorage storage[Problem::threads / 32];
      collective{storage[threadIdx.x / 32]}.StableSort(keys.values, less_than{});
    }
    Problem::stir_each(x, keys);
  }
};

struct top_k : selecting {
  __device__ void operator()(tile& x) const {
    using collective = cub::BlockRadixSort<float, threads, items>;
    __shared__ collective::TempStorage storage;
    auto keys = keys_of<float>(x);
    collective{storage}.SortDescending(keys.values);
    __syncthreads();
    stir_first(x, keys, k);
  }
};

// The scan's barrier guards the tile, and the tile's guards the scan.
template <cub::BlockScanAlgorithm Algorithm>
struct compact : compacting {
  __device__ void operator()(tile& x) const {
    using scan = cub::BlockScan<int, threads, Algorithm>;
    __shared__ typename scan::TempStorage storage;
    alignas(16) __shared__ unsigned kept[threads * items];
    int own = 0;
    for (const unsigned word : x) own += stays(word) ? 1 : 0;
    int next = 0;
    int count = 0;
    scan{storage}.ExclusiveSum(own, next, count);
    for (const unsigned word : x) {
      if (stays(word)) kept[next++] = word;
    }
    __syncthreads();
    tile values;
    for (int i = 0; i < items; ++i) values[i] = kept[threadIdx.x * items + i];
    stir_first(x, values, count);
  }
};

template <cub::BlockScanAlgorithm Algorithm>
struct head_flag_scan : restarting {
  struct flagged {
    float total;
    int has_head;
  };

  __device__ void operator()(tile& x) const {
    using scan = cub::BlockScan<flagged, threads, Algorithm>;
    __shared__ typename scan::TempStorage storage;
    flagged pairs[items];
    for (int i = 0; i < items; ++i) pairs[i] = {value_of(x[i]), is_head(x[i])};
    scan{storage}.InclusiveScan(pairs, pairs, [](flagged a, flagged b) {
      return flagged{b.has_head ? b.total : a.total + b.total, a.has_head | b.has_head};
    });
    __syncthreads();
    for (int i = 0; i < items; ++i) x[i] = stir(x[i], pairs[i].total);
  }
};

struct run_length_decode : decoding {
  __device__ void operator()(tile& x) const {
    using collective = cub::BlockRunLengthDecode<unsigned, threads, items, items>;
    __shared__ collective::TempStorage storage;
    auto lengths = cohort::transform(x, [](unsigned word) { return length_of(word); });
    unsigned size = 0;
    collective runs{storage, x.values, lengths.values, size};
#pragma unroll 1
    for (unsigned first = 0; first < size; first += window) {
      tile values;
      runs.RunLengthDecode(values.values, first);
      stir_first(x, values, static_cast<int>(size - first));
    }
    __syncthreads();
  }
};

}  // namespace bench::arrange::with_cub
