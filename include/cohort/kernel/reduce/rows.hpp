// Reductions over rows, of any width and with any segments. A block walks down one chunk of one strip (see
// rows/layout.hpp), and its teams divide each tile's merge path.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/launch/types.hpp>

#include <cohort/kernel/recipes/long_total.hpp>
#include <cohort/kernel/reduce/row_seams.hpp>
#include <cohort/kernel/reduce/row_shares.hpp>
#include <cohort/kernel/rows/listed.hpp>
#include <cohort/kernel/rows/room.hpp>
#include <cohort/kernel/rows/teams.hpp>
#include <cohort/kernel/rows/tile.hpp>
#include <cohort/kernel/segments/block_cuts.hpp>
#include <cohort/kernel/segments/own_segments.hpp>
#include <cohort/kernel/segments/window.hpp>
#include <cohort/target/bulk.hpp>
#include <cohort/target/grid.hpp>

namespace cohort::detail {

// Every batch has the same segments. Those of one size are batches themselves, so then there is just one.
template <class Arrays, class Segments>
struct row_reduce_call : Arrays {
  using default_selector = default_selector_for<segmented_reduce_policy>;

  static constexpr bool has_one_segment = Segments::kind == segment_kind::by_size;
  static constexpr int seam_threads = row_seams::threads(sizeof(typename Arrays::planned_accumulator));

  Segments segments;
  row_layout layout;
  index period;  // positions start again after this many rows
  index chunks = 1;
  index chunk_rows = 0;  // if there is just one segment
  row_seams seams{};

  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    problem p = with_segments<Segments>(Arrays::describe(arch));
    p.by_rows = true;
    return p;
  }

  COHORT_ANYWHERE static constexpr row_room room(segmented_reduce_policy policy) {
    return {policy, size_t{describe(0).input_bytes}, sizeof(typename Arrays::planned_accumulator), !has_one_segment};
  }
  COHORT_ANYWHERE static constexpr size_t shared_bytes(segmented_reduce_policy policy) { return room(policy).bytes(); }
  COHORT_ANYWHERE static constexpr size_t static_bytes(segmented_reduce_policy /*policy*/) { return 1024; }

  // The place in the output of a line's result for a segment.
  COHORT_DEVICE index result_of(index batch, index segment, index column) const {
    return (has_one_segment ? batch : batch * segments.count + segment) * layout.shape.columns + column;
  }

  template <class A>
  COHORT_DEVICE auto result(const optional<A>& total) {
    return this->recipe.template finish<typename Arrays::output>(total);
  }
};

template <int Threads, class Call>
COHORT_DEVICE chunk_cuts find_row_cuts(block<Threads> group, const Call& call, int number) {
  const auto& list = call.segments.end_to_end();
  if constexpr (Call::has_one_segment) {
    const index begin = number * call.chunk_rows;
    const index end = begin + call.chunk_rows;
    // A conditional within these braces would crash nvcc 13.0.
    chunk_cuts found{{{0, begin, begin}, {0, end, end}}, 0};
    if (number + 1 == call.chunks) found.ends[1] = {1, list.items, 0};
    return found;
  } else {
    return find_plain_cuts(group, list, number, call.chunks);
  }
}

// Blocks with neighbouring numbers take the same rows of neighbouring strips.
template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    row_reduce_kernel(launch_stamp stamp, Call call) {
  using A = accumulator_in<Call>;
  using Cell = typename staged_cell<typename Call::input, grain_item_in<Call>>::type;
  constexpr row_room room = room_of_rows<Selector, Call>;
  constexpr bool is_listed = decltype(call.segments)::kind == segment_kind::by_bounds;
  const auto group = checked_block<Selector, Call>(stamp);
  if (!keep_own_segments(call)) return;
  target::let_next_kernel_start();
  unsigned char* memory = dynamic_shared<unsigned char>();
  auto& op = call.recipe.op;

  // Find the block's lines, and its part of their merge path.
  const row_layout& layout = call.layout;
  const int number = target::block_index() / layout.strips;
  const row_strip strip{layout, target::block_index() % layout.strips};
  const row_seat seat{layout, strip};
  const auto& list = call.segments.end_to_end();
  const auto [from, to] = find_row_cuts(group, call, number).ends;
  segment_window<threads_of<Selector, Call>, bare<decltype(list)>> window{list, from, to, memory + room.notes_at};

  const bool has_seam = from.taken > 0;
  const index seam = number * layout.shape.lines() + seat.line_number();

  long_total<A, decltype(call.recipe.op)> carry;
  target::bulk_loads copies;
  // Dropping the input first pays only where the results are far fewer.
  const bool evicts = policy_of<Selector, Call>.evicts_input && (!Call::has_one_segment || layout.shape.rows >= 16);
  for (;; group.sync()) {
    // Bring the next tile, and fold each team's share of it.
    window.advance(layout.height);
    if constexpr (is_listed) window.find_ends(group);
    const among within{window.first_segment(), window.first_segment() + window.segments() + 1};
    const auto rows = find_rows(group, call.segments, window.first_row(), window.rows(), within,
                                memory + room.tile_at + layout.list_at);
    const row_tile<bare<decltype(rows)>, Call::describe(0).input_bytes, access_to<Cell>()> tile{
        layout, strip, rows, layout.input, memory + room.tile_at, source_of(call.values)};
    tile.template load<Cell>(group, copies, call.values, evicts, [&] {
      if (!is_listed) window.find_ends(group);
    });

    const bool crosses_seam = has_seam && window.first_segment() == from.segment;
    const team_fold<A> own = fold_share(call, strip, seat, tile, rows, window, crosses_seam || carry.get());

    // Finish the segments that cross between teams, and carry the rest to the next tile.
    const team_scan<A> scan = scan_teams(group, seat.among_teams(), own.rest, op, memory);
    if (own.first_segment >= 0) {
      const auto total = join(op, team_total{carry.get()}.then(op, scan.before).get(), own.first);
      if (crosses_seam && own.first_segment == 0) {
        static_cast<A*>(call.seams.firsts)[seam] = *total;
      } else {
        call.out[call.result_of(strip.first_batch + seat.line().batch, window.first_segment() + own.first_segment,
                                strip.first_column + seat.line().column)] = call.result(total);
      }
    }
    if (scan.all.is_closed()) carry = decltype(carry){};
    carry.add(op, scan.all.get());
    if (window.is_last()) break;
  }

  if (call.chunks == 1 || !seat.has_line() || seat.team() > 0) return;
  const index finished = chunk_ends<A>::finishing(has_seam, to.segment > from.segment, from.segment);
  if (finished < 0) static_cast<A*>(call.seams.firsts)[seam] = blank<A>();
  static_cast<A*>(call.seams.lasts)[seam] = *carry.get();
  if (seat.line_number() == 0) call.seams.finished[number] = finished;
}

template <class Selector, class Call>
struct row_reduce_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &row_reduce_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
