// What the kernels that make one pass share: a chain of tiles for each column, and the order in which blocks take them.
#pragma once

#include <cohort/coop/chain.hpp>
#include <cohort/coop/stream.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/target/grid.hpp>
#include <cohort/target/signals.hpp>
#include <cohort/target/transfer.hpp>

namespace cohort::detail {

struct tile_chains {
  int tiles = 1;                    // in each column
  target::signal* words = nullptr;  // null if there is one tile
  index words_each = 0;

  // The kernel before this one clears the chains, and may still be running.
  template <class Total, int Threads>
  COHORT_DEVICE chain_link<Total> take(block<Threads> group, index column = 0) const {
    const chain<Total> own{words + column * words_each, tiles};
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

// Host and kernel both plan with these types, although only the kernel may know the input's own.
template <class Input>
using planned_value = known_value<Input, double>;
template <class Input>
using staged_value = choose<lies_in_memory<Input>, value_at<source_type<Input>>, planned_value<Input>>;

// A stream of one tile, whose items are Ts. Computed ones take the room of a Cell.
template <int Threads, int N, class Input, class T = value_at<Input>, class Cell = planned_value<Input>>
using single_tile = tile_stream<block<Threads>, N, Input, T, int, false, Cell>;

// Starts to bring `size` items to `memory`, which has room for a whole tile of staged values.
template <int N, int Threads, class Input>
COHORT_DEVICE single_tile<Threads, N, Input> stream_tile(block<Threads> group, const Input& first, int size,
                                                         unsigned char* memory) {
  static_assert(lies_in_memory<Input> || sizeof(value_at<Input>) <= sizeof(planned_value<Input>),
                "cohort: give the input's lambda a trailing return type");
  static_assert(alignof(staged_value<Input>) <= 128, "cohort: an item may be aligned to at most 128 bytes");
  return stream<N>(group, first, size, scratch{memory, Threads * N * sizeof(staged_value<Input>)},
                   room_of<planned_value<Input>>{});
}

// One thread asks for up to `count` items from `begin` on to be brought to the L2 cache, if they lie in plain memory.
template <class Input>
COHORT_DEVICE void prefetch_items([[maybe_unused]] const Input& first, [[maybe_unused]] index begin,
                                  [[maybe_unused]] index count, [[maybe_unused]] index size) {
  if constexpr (is_plain_pointer<source_type<Input>>) {
    if (begin >= 0 && begin < size)
      target::prefetch(source_of(first) + begin, source_of(first) + min_of(begin + count, size));
  }
}

}  // namespace cohort::detail
