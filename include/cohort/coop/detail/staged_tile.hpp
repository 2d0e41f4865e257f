// Tiles on their way between global memory and the threads' grains.
//
// A thread works on a grain of N neighbouring items, but memory is fast only when a warp's lanes touch neighbouring
// addresses. So a tile passes through shared memory. Each warp moves its own grains, which needs no block barrier.
// Grains of an odd number of 16-byte pieces meet no bank conflicts.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/transfer.hpp>

namespace cohort::detail {

// Where the calling warp's grains of N items start in a tile.
template <int N, class Group>
COHORT_DEVICE int warp_start() {
  return Group::rank() / target::warp_size * target::warp_size * N;
}

// The fewest items that fill whole 16-byte accesses in a grain of N, or else that divide it.
COHORT_ANYWHERE constexpr int part_items(int n, size_t input_bytes, size_t output_bytes = target::widest_access) {
  const size_t unit = min_of(target::access_width(input_bytes), target::access_width(output_bytes));
  return min_of(static_cast<int>(target::widest_access / unit), n & -n);
}

// Calls move(position in the tile) for this lane's share of the warp's items within [begin, end).
template <int N, class Group, int Unroll = min_of(N, 4), class Move>
COHORT_DEVICE void for_warp_items(int begin, int end, Move move) {
  COHORT_NO_UNROLL
  for (int first = 0; first < N; first += Unroll) {
    COHORT_UNROLL
    for (int i = 0; i < Unroll; ++i) {
      const int position = warp_start<N, Group>() + (first + i) * target::warp_size + warp::rank();
      if ((N % Unroll == 0 || first + i < N) && position >= begin && position < end) move(position);
    }
  }
}

// Memory is staged as it lies, beneath any maps, and arrives while the kernel does other work.
// Other input is staged as items, each in the room of a Cell.
template <class Group, class Item, class Input, int N, class Cell>
class staged_input {
 public:
  using stored = choose<lies_in_memory<Input>, value_at<source_type<Input>>,
                        choose<sizeof(Cell) == sizeof(Item), Item, raw_bytes<sizeof(Cell), alignof(Cell)>>>;

  COHORT_DEVICE explicit staged_input(unsigned char* memory) : tile_{reinterpret_cast<stored*>(memory)} {}

  // Starts to bring items [skipped, count), and of memory also those before. The warp has finished reading the last
  // tile.
  template <bool Evicts = false>
  COHORT_DEVICE void request(const Input& first, [[maybe_unused]] int skipped, int count) const {
    if constexpr (!lies_in_memory<Input>) {
      compute(first, skipped, count);
    } else {
      const auto source = source_of(first);
      const int begin = warp_start<N, Group>();
      if constexpr (is_plain_pointer<source_type<Input>>) {
        if (begin + target::warp_size * N <= count && target::is_aligned(source, target::widest_access)) {
          return target::start_warp_copy<warp_bytes, Evicts>(tile_ + begin, source + begin);
        }
        if constexpr (target::widest_access % sizeof(stored) == 0) {
          if (target::is_aligned(source, target::widest_access)) return request_last(source, begin, count);
          if constexpr (sizeof(stored) < 4 && warp_bytes > target::warp_size * target::widest_access) {
            if (begin + target::warp_size * N <= count) return copy_shifted(tile_ + begin, source + begin);
          }
        }
      }
      if (begin < count) for_warp_items<N, Group>(0, count, [&](int i) { copy_item(tile_[i], source[i]); });
    }
  }

  COHORT_DEVICE static void wait() {
    target::wait_for_copies();
    warp::sync();
  }

  // P items of the thread's grain from `first`, a multiple of P. No map or conversion sees what lies outside [begin,
  // end) of the grain.
  template <int P>
  COHORT_DEVICE items<Item, P> read(const Input& input, int first, int begin, int end) const {
    constexpr bool harmless =
        !has_maps && !is_same<stored, bool> &&
        (is_same<stored, Item> || (arithmetic<stored> && floating<Item>) || (integer<stored> && integer<Item>));
    const auto part = target::read_wide<items<stored, P>>(tile_ + (Group::rank() * N + first));
    auto x = blank<items<Item, P>>();
    COHORT_UNROLL
    for (int i = 0; i < P; ++i) {
      if (harmless || (first + i >= begin && first + i < end)) x[i] = item_of(input, part[i]);
    }
    return x;
  }

  COHORT_DEVICE Item at(const Input& input, int position) const { return item_of(input, tile_[position]); }

 private:
  static constexpr unsigned warp_bytes = target::warp_size * N * sizeof(stored);
  static constexpr bool has_maps = lies_in_memory<Input> && !is_memory<Input>;

  COHORT_DEVICE static Item item_of([[maybe_unused]] const Input& input, const stored& cell) {
    if constexpr (has_maps) {
      return convert<Item>(apply_maps(input, cell));
    } else if constexpr (lies_in_memory<Input>) {
      return convert<Item>(cell);
    } else {
      return from_bytes<Item>(cell);
    }
  }

  // A test for each item would make it wait for the reads of the one before, so a whole warp's items have none.
  COHORT_DEVICE void compute(const Input& first, int skipped, int count) const {
    constexpr int batch = divide_up(N, divide_up(N, clamp(static_cast<int>(64 / sizeof(Item)), 1, 16)));
    const auto item_at = [&](int position) { return convert<Item, value_at<Input>>(first[position]); };
    const auto keep = [&](int position, const Item& item) { *reinterpret_cast<Item*>(tile_ + position) = item; };
    const int begin = warp_start<N, Group>();
    if (begin < skipped || begin + target::warp_size * N > count) {
      if (begin < count) for_warp_items<N, Group>(skipped, count, [&](int i) { keep(i, item_at(i)); });
      return;
    }
    COHORT_UNROLL
    for (int done = 0; done < N; done += batch) {
      const int own = begin + done * target::warp_size + warp::rank();
      auto x = blank<items<Item, batch>>();
      COHORT_UNROLL
      for (int i = 0; i < min_of(batch, N - done); ++i) x[i] = item_at(own + i * target::warp_size);
      COHORT_UNROLL
      for (int i = 0; i < min_of(batch, N - done); ++i) keep(own + i * target::warp_size, x[i]);
    }
  }

  // The warp's items that lie before `count` come in whole pieces too, but for the last few.
  COHORT_DEVICE void request_last(const stored* source, int begin, int count) const {
    constexpr int each = target::widest_access / sizeof(stored);
    const int whole = count / each * each;
    COHORT_NO_UNROLL
    for (int i = begin + warp::rank() * each; i < whole; i += warp::size() * each)
      target::start_copy<target::widest_access>(tile_ + i, source + i);
    const int last = whole + warp::rank();
    if (whole >= begin && last < count) copy_item(tile_[last], source[last]);
  }

  // Narrow items have no asynchronous copy of their own. So each piece is cut from two aligned ones, but for the warp's
  // first and last, which would need bytes outside the array.
  COHORT_DEVICE static void copy_shifted(stored* to, const stored* from) {
    constexpr int each = target::widest_access / sizeof(stored);
    constexpr int last = target::warp_size * N - each;
    if (warp::rank() == 0) target::prefetch(from, from + last + each);
    const int edge = warp::rank() < each ? warp::rank() : last + warp::rank() % each;
    const stored item = from[edge];
    COHORT_NO_UNROLL
    for (int i = (warp::rank() + 1) * each; i < last; i += warp::size() * each)
      target::write_piece(to + i, target::read_straddling(from + i));
    if (warp::rank() < 2 * each) to[edge] = item;
  }

  COHORT_DEVICE static void copy_item(stored& to, const stored& from) {
    if constexpr (alignof(stored) < 4) {
      to = from;
    } else {
      constexpr size_t width = min_of(alignof(stored), target::widest_access);
      COHORT_UNROLL
      for (size_t i = 0; i < sizeof(stored); i += width) {
        target::start_copy<width>(reinterpret_cast<char*>(&to) + i, reinterpret_cast<const char*>(&from) + i);
      }
    }
  }

  stored* tile_;
};

// Writes items [begin, end) of a tile in shared memory, whose grains the warp has just filled.
template <int N, class Group, class T, class Output>
COHORT_DEVICE void write_out(Group /*group*/, const T* tile, const Output& first, int begin, int end) {
  warp::sync();
  if constexpr (is_plain_pointer<Output>) {
    using piece = target::piece<target::widest_access>;
    constexpr int pieces = target::warp_size * N * sizeof(T) / sizeof(piece);
    const int start = warp_start<N, Group>();
    if (target::is_aligned(first, sizeof(piece)) && start >= begin && start + target::warp_size * N <= end) {
      COHORT_UNROLL
      for (int step = 0; step < pieces; step += target::warp_size) {
        const int i = step + warp::rank();
        if (i < pieces)
          target::write_piece(reinterpret_cast<piece*>(first + start) + i,
                              target::read_wide<piece>(reinterpret_cast<const piece*>(tile + start) + i));
      }
      return;
    }
  }
  for_warp_items<N, Group>(begin, end, [&](int i) { first[i] = tile[i]; });
}

}  // namespace cohort::detail
