// Where a chunk's totals go: to the output, or for a segment that crosses one of its seams, to its chunk_ends.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/optional.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/kernel/reduce/seams.hpp>
#include <cohort/kernel/rows/columns.hpp>
#include <cohort/kernel/segments/tile_chunk.hpp>

namespace cohort::detail {

template <class Call, class Output>
struct chunk_results {
  using A = accumulator_in<Call>;

  Call& call;
  const tile_chunk& chunk;
  Output out;  // that of the chunk's first segment
  index column;
  int number;

  COHORT_DEVICE chunk_ends<A>& ends() const { return call.template ends_of<A>(column * call.chunks + number); }

  // A chunk that has no seams counts as finished at once.
  template <int Threads>
  COHORT_DEVICE void announce(block<Threads> group) const {
    if (call.chunks == 1 || group.rank() != Threads - 1) return;
    ends().finished = chunk_ends<A>::finishing(chunk.continues_segment, chunk.segments > 0,
                                               chunk.first_segment * count_of(call.columns) + column);
    if (chunk.has_seams()) {
      call.finished.will_leave_something();
    } else {
      ends().last = blank<A>();
      call.finished.leave_early();
    }
  }

  // Looks up the totals of the segments that end in the tile.
  template <class Cursor, class Totals>
  COHORT_DEVICE void store_finished(const Cursor& cursor, const Totals& totals, const chunk_tile& tile) const {
    // Gathered items and exact sums gain nothing by bursts.
    constexpr bool streams = !goes_through_indices<typename Call::input> && !Totals::may_round;
    if (target::thread_in_block() == 0) cursor.prefetch(streams);
    cursor.revisit(tile.origin, [&](int segment, unsigned end, auto length) {
      if constexpr (Totals::may_round && !stops_early<typename Call::recipe_type>) {
        if (const auto rounded = totals.rounded_before(end, length);
            rounded && !(segment == 0 && chunk.continues_segment)) {
          out[segment] = convert<typename Call::output>(*rounded);
          return;
        }
      }
      const optional<A> total{total_before(totals, tile, end, length), length != 0};
      if (segment == 0 && chunk.continues_segment) {
        ends().first = *total;
      } else {
        out[segment] = call.result(total);
      }
    });
  }

  // Leaves the total of a segment that goes on past the last tile. Gives whether this block must join the seams.
  template <int Threads, class Totals>
  COHORT_DEVICE bool leave_unfinished(block<Threads> group, const Totals& totals, const chunk_tile& tile) const {
    if (call.chunks == 1 || !chunk.has_seams()) return call.chunks > 1 && call.finished.joins();
    if (group.rank() == 0) {
      ends().last =
          total_before(totals, tile, static_cast<unsigned>(tile.count), static_cast<unsigned>(chunk.open_items));
    }
    return call.finished.is_last(group);
  }

  // Of the `length` items before `end`, those in the chunk. Bad offsets cannot lead it out of the tile.
  template <class Totals, class Length>
  COHORT_DEVICE A total_before(const Totals& totals, const chunk_tile& tile, unsigned end, Length length) const {
    const unsigned within = min_of(end, unsigned{Totals::tile_items});
    const auto in_chunk = min_of<Length>(length, within + static_cast<unsigned>(tile.start - tile.chunk_begin));
    return totals.total_before(call.recipe, within, static_cast<unsigned>(in_chunk));
  }
};

}  // namespace cohort::detail
