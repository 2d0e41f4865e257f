// A block's one tile of an input: its way to shared memory, and the prefetch of a later one.
#pragma once

#include <cohort/coop/stream.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/target/transfer.hpp>

namespace cohort::detail {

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
