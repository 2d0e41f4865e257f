// A device-wide compaction in one pass, from public parts alone.
#pragma once

#include <cohort/cohort.hpp>

namespace co = cohort;

// [compaction]
// Writes the values that `keep` accepts, in order, and their number. Each block takes one large tile.
template <int Threads, int N, class T, class Keep>
__global__ void __launch_bounds__(Threads, 1024 / Threads)
    compaction(const T* values, int size, T* out, int* count, Keep keep, co::chain<int> chain) {
  alignas(16) __shared__ T memory[Threads * N];
  const auto block = co::this_block<Threads>();
  const auto link = co::next_tile(block, chain);
  const int start = link.tile * Threads * N;
  const int items = min(size - start, Threads * N);
  const auto x = co::stream<N>(block, values + start, items, co::scratch{memory}).take().values;
  const auto is_kept = [&](int i) { return block.rank() * N + i < items && keep(x[i]); };

  // After the sum, all threads have their values, so those that are kept can be packed in the same memory.
  int own = 0;
  for (int i = 0; i < N; ++i) own += is_kept(i) ? 1 : 0;
  auto [place, total] = co::exclusive_sum(block, own, co::with_aggregate);
  for (int i = 0; i < N; ++i) {
    if (is_kept(i)) memory[place++] = x[i];
  }
  block.sync();

  // Learn how many the earlier tiles kept, and write after those.
  const int before = co::chained_prefix(block, link, total, co::plus);
  for (int i = block.rank(); i < total; i += Threads) out[before + i] = memory[i];
  if (link.tile == chain.tiles - 1 && block.rank() == 0) *count = before + total;
}
// [compaction]

// A good shape for 4-byte values on an H100.
inline constexpr int compaction_threads = 256, compaction_items = 44;
