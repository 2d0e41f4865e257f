// A device-wide compaction in one pass, from public parts alone.
#pragma once

#include <cohort/cohort.hpp>

namespace co = cohort;

// [compaction]
// Writes the values that `keep` accepts, in order, and their number. Each block takes one tile.
template <int Threads, int N, class T, class Keep>
__global__ void __launch_bounds__(Threads)
    compaction(const T* values, int size, T* out, int* count, Keep keep, co::chain<int> chain) {
  __shared__ T kept[Threads * N];
  const auto block = co::this_block<Threads>();
  const auto link = co::next_tile(block, chain);
  const int start = link.tile * Threads * N;
  const auto x = co::load<N>(block, values + start, co::valid{size - start});

  // Pack the tile's kept values in shared memory.
  co::items<int, N> flags;
  for (int i = 0; i < N; ++i) flags[i] = block.rank() * N + i < size - start && keep(x[i]);
  const auto [places, total] = co::exclusive_sum(block, flags, co::with_aggregate);
  for (int i = 0; i < N; ++i) {
    if (flags[i] != 0) kept[places[i]] = x[i];
  }
  block.sync();

  // Learn how many the earlier tiles kept, and write after those.
  const int before = co::chained_prefix(block, link, total, co::plus);
  for (int i = block.rank(); i < total; i += Threads) out[before + i] = kept[i];
  if (link.tile == chain.tiles - 1 && block.rank() == 0) *count = before + total;
}
// [compaction]

// A good shape for 4-byte values on an H100.
inline constexpr int compaction_threads = 384, compaction_items = 20;
