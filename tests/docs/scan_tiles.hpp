// The kernel that docs/from_cub.md writes with Cohort.
#pragma once

#include <cohort/coop.hpp>

namespace co = cohort;

// [cohort]
template <int Threads, int Items>
__global__ void scan_tiles(int* out, const int* in, int count) {
  const auto block = co::this_block<Threads>();
  const int start = static_cast<int>(blockIdx.x) * Threads * Items;
  const co::valid left{count - start};
  const auto x = co::load<Items>(block, in + start, left);
  co::store(block, out + start, co::exclusive_sum(block, x, left), left);
}
// [cohort]
