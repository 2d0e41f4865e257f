// How load and store move blocked items in wide accesses where the tile begins or ends within a piece.
//
// They access the aligned pieces that lie under the items, and shift the bytes in registers. A piece that reaches past
// the tile goes by *units* of the items' own alignment, so no byte outside the tile is touched.
#pragma once

#include <cohort/coop/detail/piece_trade.hpp>
#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

template <class T, int N>
class ragged_access {
 public:
  using pieces = target::pieces<items<T, N>>;

  // The bytes of items past the limit are zero. Threads do not meet.
  template <bool Whole>
  COHORT_DEVICE static pieces read(int rank, const T* first, limit<Whole> tile) {
    const int skipped = bytes_into_piece(first);
    const char* origin = reinterpret_cast<const char*>(first + rank * N) - skipped;

    // The thread may read bytes [begin, end) from its origin.
    const bool only_own = target::is_watched_for_races(first);
    const int begin = only_own || rank == 0 ? skipped : 0;
    const int end = skipped + clamp(tile.count - rank * N, -N, only_own ? N : 2 * N) * item_bytes;

    covering under{};
    COHORT_UNROLL
    for (int i = 0; i <= count; ++i) {
      const bool wanted = i == 0 ? begin == 0 : i < count || skipped != 0;
      if (wanted && (i + 1) * width <= end) under.at[i] = target::read_piece<width>(origin + i * width);
    }
    if (begin > 0) under.at[0] = read_units(origin, begin, end);
    if (end > (begin > 0 ? width : 0) && end < (count + 1) * width) {
      const int last = end / width;
      const piece cut = read_units(origin + last * width, 0, end % width);
      COHORT_UNROLL
      for (int i = 0; i <= count; ++i) under.at[i] = target::pick(i == last, cut, under.at[i]);
    }
    return target::bytes_from<pieces, unit_bytes>(under, skipped);
  }

  // All the lanes write the first `valid` of their items together. Each piece goes to the lane that holds its last
  // byte.
  template <bool Trades, class Lanes>
  COHORT_DEVICE static void write(const Lanes& group, T* first, pieces own, int valid) {
    if (valid <= 0) return;
    const int skipped = bytes_into_piece(first);
    char* origin = reinterpret_cast<char*>(first) - skipped;
    const int span = group.size() * count * width;
    const int end = skipped + min_of(valid, group.size() * N) * item_bytes;

    group.sync();
    if (skipped != 0) {
      // The first lane takes from the last, so its first piece holds both ends of the span.
      const piece before = group.broadcast(own.at[count - 1], (group.rank() + group.size() - 1) % group.size());
      own = target::bytes_from<pieces, unit_bytes>(preceded{before, own}, width - skipped);
      write_units(group, group.broadcast(own.at[0], 0), origin, end,
                  [&](int at) { return at < skipped ? span + at : at; });
    }
    if (const int last = end / width; end % width != 0 && end < span && (last > 0 || skipped == 0)) {
      piece cut = own.at[0];
      COHORT_UNROLL
      for (int i = 1; i < count; ++i) cut = target::pick(i == last % count, own.at[i], cut);
      write_units(group, group.broadcast(cut, last / count), origin, end, [&](int at) { return last * width + at; });
    }

    using trade = piece_trade<pieces, Trades>;
    own = trade::to_accesses(group.rank(), own);
    COHORT_UNROLL
    for (int i = 0; i < count; ++i) {
      const int at = trade::place(group.rank(), i) * width;
      if (at >= skipped && at + width <= end) target::write_piece(origin + at, own.at[i]);
    }
    group.sync();
  }

 private:
  static constexpr int count = pieces::count;
  static constexpr int width = pieces::width;
  static constexpr int item_bytes = sizeof(T);
  static constexpr int unit_bytes = min_of<int>(alignof(T), width);
  using piece = target::piece<width>;
  using unit = target::piece<unit_bytes>;
  using covering = target::pieces<piece[count + 1], width>;

  struct preceded {
    piece before;
    pieces own;
  };

  COHORT_DEVICE static int bytes_into_piece(const T* first) {
    return static_cast<int>(target::address_of(first) & (width - unit_bytes));
  }

  COHORT_DEVICE static piece read_units(const char* from, int begin, int end) {
    items<unit, width / unit_bytes> units{};
    COHORT_UNROLL
    for (int at = 0; at < width; at += unit_bytes) {
      if (at >= begin && at < end) units[at / unit_bytes] = target::read_piece<unit_bytes>(from + at);
    }
    return from_bytes<piece>(units);
  }

  // Each lane writes one unit of a piece that all hold, if its place lies before `end`.
  template <class Lanes, class Place>
  COHORT_DEVICE static void write_units(const Lanes& group, const piece& x, char* origin, int end, Place place) {
    COHORT_UNROLL
    for (int done = 0; done < width / unit_bytes; done += max_size<Lanes>) {
      const int at = (done + group.rank()) * unit_bytes;
      if (at < width && place(at) < end)
        target::write_piece(origin + place(at), target::bytes_from<unit, unit_bytes, width>(x, at));
    }
  }
};

}  // namespace cohort::detail
