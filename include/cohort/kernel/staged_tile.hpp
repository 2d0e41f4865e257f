// Tiles on their way between global memory and the threads' rows.
//
// A thread works on a row of N neighbouring items, but memory is fast only when a warp's lanes touch neighbouring
// addresses. So a tile passes through shared memory. Each warp moves its own rows, which needs no block barrier.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/group/shared_tile.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/columns.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/transfer.hpp>

namespace cohort::detail {

// Where the dynamic shared memory after `bytes` goes on, aligned for any type.
COHORT_ANYWHERE constexpr size_t shared_step(size_t bytes) { return round_up(bytes, size_t{128}); }

// What the two directions share: a warp's rows of T, reached by 16-byte pieces, by items, or by parts of a row.
template <class T, int N>
class warp_rows {
  static constexpr int warp_items = target::warp_size * N;
  static constexpr auto item_bytes = static_cast<unsigned>(sizeof(T));
  static constexpr unsigned warp_bytes = warp_items * item_bytes;
  static constexpr auto piece_bytes = static_cast<unsigned>(target::widest_access);

 public:
  COHORT_DEVICE explicit warp_rows(unsigned char* memory) : tile_{memory} {}

  // Whether the warp's rows lie within [begin, end) of the tile at `first`, and can move in 16-byte pieces.
  COHORT_DEVICE static bool move_by_pieces(const void* first, int begin, int end) {
    return target::is_aligned(first, piece_bytes) && first_item() >= begin && first_item() + warp_items <= end;
  }

  // Calls move(shared address, byte offset in the tile) for this lane's share.
  template <class Move>
  COHORT_DEVICE void for_pieces(Move move) const {
    const unsigned own = static_cast<unsigned>(warp::rank()) * piece_bytes;
    COHORT_UNROLL
    for (unsigned step = 0; step < warp_bytes; step += target::warp_size * piece_bytes) {
      const unsigned offset = static_cast<unsigned>(first_item()) * item_bytes + own + step;
      if (step + target::warp_size * piece_bytes <= warp_bytes || own + step < warp_bytes)
        move(tile_.at_byte(offset), offset);
    }
  }

  // Calls move(shared item, position in the tile) for this lane's share of [begin, end).
  template <int Unroll, class Move>
  COHORT_DEVICE void for_items(int begin, int end, Move move) const {
    COHORT_NO_UNROLL
    for (int first = 0; first < N; first += Unroll) {
      COHORT_UNROLL
      for (int i = 0; i < Unroll; ++i) {
        const int position = first_item() + (first + i) * target::warp_size + warp::rank();
        if ((N % Unroll == 0 || first + i < N) && position >= begin && position < end) move(tile_[position], position);
      }
    }
  }

  // The P items of the thread's row from `first`, a multiple of P.
  template <int P>
  COHORT_DEVICE items<T, P> read_part(int first) const {
    target::pieces<items<T, P>> part;
    COHORT_UNROLL
    for (int i = 0; i < part.count; ++i) part.at[i] = target::read_piece<part.width>(in_row(first, i * part.width));
    return from_bytes<items<T, P>>(part);
  }

  template <int P>
  COHORT_DEVICE void write_part(int first, const items<T, P>& x) const {
    const auto part = from_bytes<target::pieces<items<T, P>>>(x);
    COHORT_UNROLL
    for (int i = 0; i < part.count; ++i) target::write_piece(in_row(first, i * part.width), part.at[i]);
  }

 private:
  COHORT_DEVICE static int first_item() { return target::thread_in_block() / target::warp_size * warp_items; }

  COHORT_DEVICE unsigned char* in_row(int item, int byte) const {
    return tile_.at_byte(static_cast<unsigned>(target::thread_in_block() * N + item) * item_bytes +
                         static_cast<unsigned>(byte));
  }

  shared_tile<T, N> tile_;
};

// Memory is staged as it lies, beneath any maps, and arrives while the kernel does other work.
// Other input is staged as items, each in the room of a Cell.
template <class Item, class Input, int N, class Cell = Item>
class staged_input {
 public:
  using stored = choose<lies_in_memory<Input>, value_at<source_type<Input>>,
                        choose<sizeof(Cell) == sizeof(Item), Item, raw_bytes<sizeof(Cell), alignof(Cell)>>>;

  COHORT_DEVICE explicit staged_input(unsigned char* memory) : rows_{memory} {}

  // Starts to bring the first `count` items. The warp has finished reading the last tile.
  COHORT_DEVICE void request(const Input& first, int count) const {
    if constexpr (!lies_in_memory<Input>) {
      rows_.template for_items<N>(0, count, [&](stored& to, int i) {
        *reinterpret_cast<Item*>(&to) = convert<Item, value_at<Input>>(first[i]);
      });
    } else {
      const auto source = source_of(first);
      if constexpr (is_plain_pointer<source_type<Input>>) {
        if (rows_.move_by_pieces(source, 0, count)) {
          return rows_.for_pieces([&](void* to, unsigned offset) {
            target::start_copy<target::widest_access>(to, reinterpret_cast<const char*>(source) + offset);
          });
        }
      }
      rows_.template for_items<lesser(N, 4)>(0, count, [&](stored& to, int i) { copy_item(to, source[i]); });
    }
  }

  COHORT_DEVICE static void wait() {
    target::wait_for_copies();
    warp::sync();
  }

  // Part of the thread's row. No map or conversion sees what lies outside [begin, end) of the row.
  template <int P>
  COHORT_DEVICE items<Item, P> read(const Input& input, int first, int begin, int end) const {
    constexpr bool has_maps = lies_in_memory<Input> && !is_memory<Input>;
    constexpr bool harmless =
        !has_maps && !is_same<stored, bool> &&
        (is_same<stored, Item> || (arithmetic<stored> && floating<Item>) || (integer<stored> && integer<Item>));
    const auto part = rows_.template read_part<P>(first);
    auto x = blank<items<Item, P>>();
    COHORT_UNROLL
    for (int i = 0; i < P; ++i) {
      if (!harmless && (first + i < begin || first + i >= end)) continue;
      if constexpr (has_maps) {
        x[i] = convert<Item>(apply_maps(input, part[i]));
      } else if constexpr (lies_in_memory<Input>) {
        x[i] = convert<Item>(part[i]);
      } else {
        x[i] = from_bytes<Item>(part[i]);
      }
    }
    return x;
  }

 private:
  COHORT_DEVICE static void copy_item(stored& to, const stored& from) {
    if constexpr (alignof(stored) < 4) {
      to = from;
    } else {
      constexpr size_t width = lesser(alignof(stored), target::widest_access);
      COHORT_UNROLL
      for (size_t i = 0; i < sizeof(stored); i += width) {
        target::start_copy<width>(reinterpret_cast<char*>(&to) + i, reinterpret_cast<const char*>(&from) + i);
      }
    }
  }

  warp_rows<stored, N> rows_;
};

// Writes items [begin, end) of a tile, whose rows the warp has just filled.
template <class T, int N, class Output>
COHORT_DEVICE void write_out(const warp_rows<T, N>& rows, const Output& first, int begin, int end) {
  warp::sync();
  if constexpr (is_plain_pointer<Output>) {
    if (rows.move_by_pieces(first, begin, end)) {
      return rows.for_pieces([&](const void* from, unsigned offset) {
        target::write_through(reinterpret_cast<char*>(first) + offset, target::read_piece<target::widest_access>(from));
      });
    }
  }
  rows.template for_items<lesser(N, 4)>(begin, end, [&](const T& from, int i) { first[i] = from; });
}

// The tiles of `count` items in turn. The next is always on its way while the block works on one.
template <class Item, class Input, int Threads, int N>
class tile_stream {
  static constexpr int tile_items = Threads * N;

 public:
  COHORT_DEVICE tile_stream(unsigned char* memory, const Input& first, int count)
      : staged_{memory}, first_(first), count_(count) {
    staged_.request(first, count);
  }

  // The thread's row of the tile at `start`.
  COHORT_DEVICE items<Item, N> take(int start) const {
    staged_.wait();
    const auto x = staged_.template read<N>(first_, 0, 0, count_ - start - target::thread_in_block() * N);
    warp::sync();
    if (start + tile_items < count_) staged_.request(first_ + (start + tile_items), count_ - start - tile_items);
    return x;
  }

 private:
  staged_input<Item, Input, N> staged_;
  Input first_;
  int count_;
};

}  // namespace cohort::detail
