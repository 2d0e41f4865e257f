// What the kernels that make one pass share: a chain of tiles, and the order in which blocks take them.
#pragma once

#include <cohort/coop/chain.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/target/grid.hpp>
#include <cohort/target/signals.hpp>

namespace cohort::detail {

struct tile_chain {
  int tiles = 1;
  target::signal* words = nullptr;  // null if there is one tile
  index word_count = 0;

  // The kernel before this one clears the chain, and may still be running.
  template <class Total, int Threads>
  COHORT_DEVICE chain_link<Total> take(block<Threads> group) const {
    const chain<Total> own{words, tiles};
    if (tiles == 1) return {own, 0};
    target::wait_for_previous_kernel();
    return next_tile(group, own);
  }
};

inline constexpr int clearing_threads = 256;

template <int Threads>
__global__ void __launch_bounds__(Threads) clear_chains_kernel(target::signal* words, index count) {
  target::assume_flat_block();
  target::let_next_kernel_start();
  const index rank = index{target::block_index()} * Threads + block<Threads>::rank();
  if (rank < count) words[rank] = 0;
}

template <int Threads = clearing_threads>
struct clear_chains_entry {
  static constexpr auto kernel() { return &clear_chains_kernel<Threads>; }
};

}  // namespace cohort::detail
