// The workspace of a kernel that makes one pass.
#pragma once

#include <cstddef>

#include <cohort/device/launcher.hpp>
#include <cohort/kernel/grid/chained_tiles.hpp>

namespace cohort::detail {

inline int checked_tiles(const auto& launcher, index tiles) {
  return static_cast<int>(
      checked_size(tiles, launcher.name(), "the number of tiles that this input takes", 1, 1 << 30));
}

// A chain that is yet to be cleared.
inline tile_chain take_chain(auto& launcher, index tiles, std::size_t total_bytes) {
  tile_chain chain{checked_tiles(launcher, tiles)};
  if (tiles == 1) return chain;
  chain.word_count = chain_words(tiles, total_bytes);
  launcher.take(chain.words, chain.word_count);
  return chain;
}

inline void start_clearing(auto& launcher, const tile_chain& chain) {
  if (chain.word_count == 0) return;
  launcher.start({divide_up(chain.word_count, index{clearing_threads}), clearing_threads}, clear_chains_entry<>{},
                 chain.words, chain.word_count);
}

// Clears the chain of `call`, and starts a block for each of its tiles.
inline void start_chained(auto& launcher, const auto& kernel, const auto& call) {
  start_clearing(launcher, call.chain);
  launcher.start(kernel, call.chain.tiles, call, call.chain.tiles > 1);
}

}  // namespace cohort::detail
