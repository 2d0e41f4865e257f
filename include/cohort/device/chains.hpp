// The workspace of a kernel that makes one pass.
#pragma once

#include <cstddef>

#include <cohort/device/launcher.hpp>
#include <cohort/kernel/grid/chained_tiles.hpp>

namespace cohort::detail {

// Chains that are yet to be cleared.
inline tile_chains take_chains(auto& launcher, index tiles, std::size_t total_bytes, index columns = 1) {
  checked_size(tiles * columns, launcher.name(), "the number of tiles that this input takes", 1, 1 << 30);
  tile_chains chains{static_cast<int>(tiles)};
  if (tiles == 1) return chains;
  chains.words_each = chain_words(tiles, total_bytes);
  launcher.take(chains.words, columns * chains.words_each);
  return chains;
}

// Clears the chains of `call`, and starts a block for each of their tiles.
inline void start_chained(auto& launcher, const auto& kernel, const auto& call, index columns = 1) {
  const tile_chains& chains = call.chains;
  const index words = columns * chains.words_each;
  if (words > 0) {
    launcher.start({divide_up(words, index{clearing_threads}), clearing_threads}, clear_chains_entry<>{}, chains.words,
                   words);
  }
  launcher.start(kernel, chains.tiles * columns, call, words > 0);
}

}  // namespace cohort::detail
