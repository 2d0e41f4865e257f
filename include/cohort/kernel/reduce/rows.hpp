// Reductions over rows, of any width and with any segments. A block walks down one chunk of one strip (see
// rows/layout.hpp), and its teams divide each tile's merge path.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/kernel/recipes/grains.hpp>
#include <cohort/kernel/recipes/long_total.hpp>
#include <cohort/kernel/reduce/row_seams.hpp>
#include <cohort/kernel/rows/listed.hpp>
#include <cohort/kernel/rows/room.hpp>
#include <cohort/kernel/rows/teams.hpp>
#include <cohort/kernel/rows/tile.hpp>
#include <cohort/kernel/segments/block_cuts.hpp>
#include <cohort/kernel/segments/window.hpp>
#include <cohort/target/grid.hpp>

namespace cohort::detail {

// Every batch has the same segments. Those of one size are batches themselves, so then there is just one.
template <class Arrays, class Segments>
struct row_reduce_call : Arrays {
  using default_selector = default_selector_for<segmented_reduce_policy>;
  static constexpr bool is_listed = Segments::kind == segment_kind::by_bounds;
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
    return {policy, {describe(0).input_bytes}, sizeof(typename Arrays::planned_accumulator), is_listed};
  }
  COHORT_ANYWHERE static constexpr size_t shared_bytes(segmented_reduce_policy policy) { return room(policy).bytes(); }
  COHORT_ANYWHERE static constexpr size_t static_bytes(segmented_reduce_policy /*policy*/) { return 128; }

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
    if (call.chunks == 1) return {{{0, list[0], 0}, {list.count, list[list.count], 0}}, 0};
    return find_chunk_cuts<false>(group, list, number, division{static_cast<int>(call.chunks)});
  }
}

// What a team has of a tile, beyond the segments that it finished by itself.
template <class A>
struct team_fold {
  int first_segment = -1;  // one that began before the team's rows and ends in them, if any
  optional<A> first;
  team_total<A> rest;
};

// The total of `count` rows of a line, which is at least 1. The first has this position.
template <class Call, class Cursor>
COHORT_DEVICE auto fold_line(Call& call, Cursor line, int count, index position) {
  using A = accumulator_in<Call>;
  using Item = grain_item_in<Call>;
  const auto fold_next = [&](auto size, int at) {
    constexpr int n = decltype(size)::value;
    return fold_grain<A>(call.recipe, take_items<Item, n>(call.values, line), n, position + at);
  };
  A total = fold_next(size_is<1>{}, 0);
  in_batches<batch_rows(max_of(sizeof(Item), size_t{Call::describe(0).input_bytes}))>(
      1, count, [&](auto size, int at) { total = combine(call.recipe.op, total, fold_next(size, at)); });
  return total;
}

// The same for K lines, whose cells lie `distance` apart.
template <int K, class Call, class Cursor>
COHORT_DEVICE auto fold_lines(Call& call, Cursor line, int distance, int count, const items<index, K>& positions) {
  using A = accumulator_in<Call>;
  using Item = grain_item_in<Call>;
  const auto next_row = [&](int row) {
    auto cells = line.across(distance);
    line.advance();
    return lift_items<typename Call::recipe_type>(take_items<Item, K>(call.values, cells),
                                                  [&](int k) { return positions[k] + row; });
  };
  auto totals = next_row(0);
  COHORT_NO_UNROLL
  for (int row = 1; row < count; ++row) {
    const auto x = next_row(row);
    COHORT_UNROLL
    for (int k = 0; k < K; ++k) totals[k] = combine(call.recipe.op, totals[k], x[k]);
  }
  return as_items<A>(totals);
}

// Folds `count` rows from `row` on in each of the thread's lines, and gives the total if it has one line. If the rows
// are a whole segment, their results go to `out`, which is that of the strip's first line.
template <class Call, class Tile, class Output>
COHORT_DEVICE auto fold_own_lines(Call& call, const row_strip& strip, const row_seat& seat, const Tile& tile, int row,
                                  int count, index position, bool is_whole, const Output& out) {
  using A = accumulator_in<Call>;
  constexpr int k =
      Call::recipe_type::sums_grains ? 1 : lines_at_once(max_of(sizeof(A), size_t{Call::describe(0).input_bytes}));
  const auto position_in = [&](strip_line line) {
    const index height = call.layout.shape.rows;
    return position + position_of_row((strip.first_batch + line.batch) * height, height, call.period);
  };
  const auto result_at = [&](strip_line line) { return call.result_of(line.batch, 0, line.column); };
  const auto several = [&](auto line, strip_line step) {
    items<index, k> positions;
    COHORT_UNROLL
    for (int i = 0; i < k; ++i) positions[i] = position_in(line.after(i, step));
    auto totals = blank<items<A, k>>();
    if (count > 0) totals = fold_lines(call, tile.at(line, row), tile.distance(step), count, positions);
    const auto to = out + result_at(line);
    COHORT_UNROLL
    for (int i = 0; i < k; ++i) {
      if (is_whole) to[i * result_at(step)] = call.result(optional<A>{totals[i], count > 0});
    }
  };
  auto total = blank<A>();
  seat.for_own_lines<k>(several, [&](strip_line line) {
    if (count > 0) total = fold_line(call, tile.at(line, row), count, position_in(line));
    if (is_whole) out[result_at(line)] = call.result(optional<A>{total, count > 0});
  });
  return optional<A>{total, count > 0};
}

// Walks the team's share of the tile's merge path. With `continues`, the tile's first segment began before it.
template <class Call, class Tile, class Rows, class Window>
COHORT_DEVICE auto fold_share(Call& call, const row_strip& strip, const row_seat& seat, const Tile& tile,
                              const Rows& rows, const Window& window, bool continues) {
  using A = accumulator_in<Call>;
  team_fold<A> found;
  if (!seat.has_line()) return found;
  const auto [first_step, last_step] = seat.share_of(window.steps());
  int segment = window.segment_at(first_step);
  int row = min_of(first_step - segment, rows.count);
  continues = segment == 0 ? continues || row > 0 : row > window.end_of(segment - 1);
  COHORT_NO_UNROLL
  for (bool has_ended = false;; has_ended = true, continues = false, ++segment) {
    const bool ends = window.ends_before(segment, last_step);
    const int count = clamp(ends ? window.end_of(segment) : last_step - segment, row, rows.count) - row;
    const auto out = call.out + call.result_of(strip.first_batch, window.first_segment() + segment, strip.first_column);
    const optional<A> total =
        fold_own_lines(call, strip, seat, tile, row, count, count > 0 ? rows[row] : 0, ends && !continues, out);
    if (!ends) {
      found.rest = team_total{total, has_ended};
      return found;
    }
    if (continues) found.first_segment = segment, found.first = total;
    row += count;
  }
}

// Blocks with neighbouring numbers take the same rows of neighbouring strips.
template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    row_reduce_kernel(launch_stamp stamp, Call call) {
  using A = accumulator_in<Call>;
  using Cell = typename staged_cell<typename Call::input, grain_item_in<Call>>::type;
  constexpr row_room room = room_of_rows<Selector, Call>;
  const auto group = checked_block<Selector, Call>(stamp);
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
  segment_window<threads_of<Selector, Call>, bare<decltype(list)>> window{list, from, to, memory + room.notes_at()};
  const bool has_seam = from.taken > 0;
  const index seam = number * layout.shape.lines() + seat.line_number();

  long_total<A, decltype(call.recipe.op)> carry;
  for (;; group.sync()) {
    // Bring the next tile, and fold each team's share of it.
    window.advance(group, layout.height);
    const auto rows = find_rows(group, call.segments, window.first_row(), window.rows(), window.first_segment(),
                                window.first_segment() + window.segments(), memory + room.list_at());
    const row_tile<bare<decltype(rows)>, Call::describe(0).input_bytes, access_to<Cell>()> tile{
        layout, strip, rows, layout.input, memory, source_of(call.values)};
    tile.template request<Cell>(group, call.values);
    window.prefetch(group);
    tile.wait(group);
    const bool crosses_seam = has_seam && window.first_segment() == from.segment;
    const team_fold<A> own = fold_share(call, strip, seat, tile, rows, window, crosses_seam || carry.get());

    // Finish the segments that cross between teams, and carry the rest to the next tile.
    const team_scan<A> scan = scan_teams(group, seat.among_teams(), own.rest, op, memory + room.totals_at());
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
