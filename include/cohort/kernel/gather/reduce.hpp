// Reductions over rows that options pick, weigh or mask. A block takes one chunk of one band (see lanes.hpp), and its
// teams divide each tile's merge path. Values go from global memory straight to the registers that fold them.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/gather/share.hpp>
#include <cohort/kernel/gather/tile.hpp>
#include <cohort/kernel/launch/entry.hpp>

#include <cohort/kernel/reduce/row_seams.hpp>
#include <cohort/kernel/rows/listed.hpp>
#include <cohort/kernel/segments/block_cuts.hpp>
#include <cohort/kernel/segments/own_segments.hpp>
#include <cohort/kernel/segments/window.hpp>

namespace cohort::detail {

// The input of Arrays is a `picked`. Columns is `index` or `absent`.
template <class Arrays, class Segments, class Columns>
struct gather_reduce_call : Arrays {
  using default_selector = default_selector_for<segmented_reduce_policy>;
  using stored = planned_raw<typename Arrays::input::values_type, typename Arrays::guess>;

  static constexpr size_t accumulator_bytes = sizeof(typename Arrays::planned_accumulator);
  static constexpr int cells = is_given<Columns> ? cells_per_thread(sizeof(stored), accumulator_bytes) : 1;
  static constexpr int seam_threads = row_seams::threads(accumulator_bytes);
  static constexpr bool is_listed = Segments::kind == segment_kind::by_bounds;

  Segments segments;
  lane_layout layout;
  int height;
  index chunks;
  row_seams seams{};

  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    problem p = with_segments<Segments>(Arrays::describe(arch));
    p.input_bytes = sizeof(stored);
    p.accumulator_bytes = accumulator_bytes;
    p.by_rows = p.is_gathered = true;
    return p;
  }

  // Shared memory holds two totals for each thread, the segments' ends, the tile, and the places of bounds.
  COHORT_ANYWHERE static constexpr size_t ends_at(int threads) {
    return shared_step(2 * static_cast<size_t>(threads) *
                       sizeof(team_total<items<typename Arrays::planned_accumulator, cells>>));
  }
  COHORT_ANYWHERE static constexpr size_t tile_at(int threads) { return ends_at(threads) + window_bytes; }
  COHORT_ANYWHERE static constexpr size_t places_at(int threads) {
    return tile_at(threads) + gathered_tile<typename Arrays::input::picks_type, neighbouring_rows>::bytes(threads);
  }
  COHORT_ANYWHERE static constexpr size_t shared_bytes(segmented_reduce_policy policy) {
    const int listed = is_listed ? gathered_height(policy.block_threads) * listed_bytes(Segments::offset_bytes) : 0;
    return places_at(policy.block_threads) + static_cast<size_t>(listed);
  }
  COHORT_ANYWHERE static constexpr size_t static_bytes(segmented_reduce_policy /*policy*/) { return 1024; }

  COHORT_DEVICE index result_of(index batch, index segment, index column) const {
    return (batch * segments.count + segment) * layout.shape.columns + column;
  }

  template <class A>
  COHORT_DEVICE auto result(const optional<A>& total) {
    return this->recipe.template finish<typename Arrays::output>(total);
  }
};

// Blocks with neighbouring numbers take the same rows of neighbouring bands.
template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    gather_reduce_kernel(launch_stamp stamp, Call call) {
  using A = accumulator_in<Call>;

  constexpr int threads = threads_of<Selector, Call>;
  using Line = gathered_line<Call, policy_of<Selector, Call>.evicts_input>;
  using Totals = typename Line::totals;
  constexpr int rows_at_once = clamp(policy_of<Selector, Call>.items_per_thread / Line::reads_per_row, 1, 16);
  const auto group = checked_block<Selector, Call>(stamp);
  if (!keep_own_segments(call)) return;
  target::let_next_kernel_start();
  unsigned char* memory = dynamic_shared<unsigned char>();
  cell_by_cell<decltype(call.recipe.op)> op{call.recipe.op};

  // Find the thread's line, and the block's part of the merge path.
  const lane_layout& layout = call.layout;
  const int number = target::block_index() / layout.bands;
  const lane_seat seat{layout, target::block_index() % layout.bands, Call::cells};
  const Line line{call, seat};
  const auto& list = call.segments.end_to_end();
  const auto [from, to] = find_plain_cuts(group, list, number, call.chunks).ends;
  segment_window<threads, bare<decltype(list)>> window{list, from, to, memory + Call::ends_at(threads)};

  // Say what the chunk will leave at its seams.
  const auto leave = [&](void* side, const Totals& total) {
    const index seam = (number * layout.shape.batches + seat.batch) * layout.shape.columns + seat.column;
    write_cells(static_cast<A*>(side), seam, Line::packing::unpack(total), seat.cells);
  };
  bool crosses_seam = from.taken > 0;
  const bool leads = seat.has_line && seat.team == 0;
  if (leads && call.chunks > 1) {
    const index finished = chunk_ends<A>::finishing(crosses_seam, to.segment > from.segment, from.segment);
    if (finished < 0) leave(call.seams.firsts, blank<Totals>());
    if (seat.batch == 0 && seat.column == 0) call.seams.finished[number] = finished;
  }

  // The first team keeps the total of a segment that goes on from tile to tile.
  auto* totals = reinterpret_cast<team_total<Totals>*>(memory);
  team_total<Totals>& carry = totals[threads + group.rank()];
  carry = team_total<Totals>{};
  for (;; group.sync()) {
    // Look up the next tile's rows, and the segments that end in it.
    window.advance(call.height);
    if constexpr (Call::is_listed) window.find_ends(group);
    const among within{window.first_segment(), window.first_segment() + window.segments() + 1};
    const auto places =
        find_rows(group, call.segments, window.first_row(), window.rows(), within, memory + Call::places_at(threads));
    const gathered_tile tile{group, call.values.picks, places, layout.shape.columns, memory + Call::tile_at(threads)};
    if constexpr (!Call::is_listed) window.find_ends(group);
    group.sync();

    // Fold each team's share.
    const int steps = seat.has_line ? window.steps() : 0;
    const int each = divide_up(steps, layout.teams) | 1;
    team_fold<Totals> own = fold_gathered<rows_at_once>(line, tile, window, min_of(seat.team * each, steps),
                                                        min_of(seat.team * each + each, steps),
                                                        crosses_seam || carry.get(), op, totals[group.rank()]);
    if (leads) own.first = join(op, carry.get(), own.first), own.rest = carry.then(op, own.rest);

    // Finish the segments that cross between teams.
    const auto scan = scan_teams(group, {layout.teams, layout.lanes.value(), seat.lane}, own.rest, op, memory);
    if (own.first_segment >= 0) {
      const auto total = join(op, scan.before.get(), own.first);
      if (crosses_seam && own.first_segment == 0) {
        leave(call.seams.firsts, *total);
      } else {
        line.write(line.result_of(window.first_segment() + own.first_segment), total);
      }
    }
    if (leads) carry = scan.all;
    crosses_seam = crosses_seam && window.segments() == 0;
    if (window.is_last()) break;
  }
  if (leads && call.chunks > 1) leave(call.seams.lasts, *carry.get());
}

template <class Selector, class Call>
struct gather_reduce_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &gather_reduce_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
