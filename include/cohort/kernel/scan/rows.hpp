// Scans over rows in one pass, of any width and with any segments. A block takes one tile of one strip (see
// rows/layout.hpp). Each thread goes down its rows twice: for their total, and for the results.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/grid/chained_tiles.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/kernel/rows/chain.hpp>
#include <cohort/kernel/rows/listed.hpp>
#include <cohort/kernel/rows/room.hpp>
#include <cohort/kernel/rows/teams.hpp>
#include <cohort/kernel/rows/tile.hpp>
#include <cohort/kernel/scan/late_prefix.hpp>
#include <cohort/kernel/scan/prepare.hpp>
#include <cohort/kernel/scan/row_heads.hpp>
#include <cohort/tuning/scan.hpp>

namespace cohort::detail {

// Segments is any of their forms, or `absent`. Every batch has the same.
template <class Arrays, class Segments, bool Exclusive, bool Reverse>
struct row_scan_call : Arrays {
  using default_selector = default_selector_for<scan_policy>;
  static constexpr bool exclusive = Exclusive, reverse = Reverse;

  static constexpr bool is_listed = with_segments<Segments>({}).segments == segment_kind::by_bounds;

  static constexpr size_t widest_bytes = max_of(
      Arrays::describe(0).accumulator_bytes, max_of(Arrays::describe(0).input_bytes, Arrays::describe(0).output_bytes));

  row_layout layout;
  int tiles;             // in each strip
  tile_chain chain;      // hands out the tiles of all strips
  index* first_offsets;  // see prepare.hpp
  Segments segments;

  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    problem p = with_segments<Segments>(Arrays::describe(arch));
    p.by_rows = true;
    return p;
  }

  COHORT_ANYWHERE static constexpr row_cells cells() { return {describe(0).input_bytes, describe(0).output_bytes}; }
  COHORT_ANYWHERE static constexpr row_room room(scan_policy policy) {
    return {policy, cells(), sizeof(typename Arrays::planned_accumulator), is_listed};
  }
  COHORT_ANYWHERE static constexpr size_t shared_bytes(scan_policy policy) { return room(policy).bytes(); }
  COHORT_ANYWHERE static constexpr size_t static_bytes(scan_policy /*policy*/) { return 512; }
};

struct row_scan_tile {
  int strip;
  int turn;     // its number in the order of the scan
  index first;  // its rows that lie in the segments, laid end to end
  int count;
  among near{0, 0};  // the offsets that may lie in it
};

// Tiles with neighbouring numbers take the same rows of neighbouring strips.
template <int Threads, class Call>
COHORT_DEVICE row_scan_tile take_row_tile(block<Threads> group, const Call& call) {
  const row_layout& layout = call.layout;
  const int ticket = call.tiles == 1 ? target::block_index() : call.chain.template take<int>(group).tile;
  const int turn = ticket / layout.strips;
  const int number = Call::reverse ? call.tiles - 1 - turn : turn;
  item_range rows{index{number} * layout.height, min_of(index{number + 1} * layout.height, layout.shape.rows)};
  among near{0, 0};
  if constexpr (has_offsets<decltype(call.segments)>) {
    const auto& list = call.segments.end_to_end();
    rows = {max_of(rows.begin, list[0]), min_of(rows.end, list[list.count])};
    near =
        call.tiles == 1 ? among{0, list.count + 1} : among{call.first_offsets[number], call.first_offsets[number + 1]};
  }
  return {ticket % layout.strips, turn, rows.begin, static_cast<int>(max_of(rows.end - rows.begin, index{0})), near};
}

// Scans rows [first, last) of a line from `running`, in the order of the scan, and gives their total. use(x, heads)
// gets each batch of results.
template <class Call, class Cursor, class Heads, class A, class Use>
COHORT_DEVICE team_total<A> scan_line(Call& call, Cursor line, const Heads& heads, row_seat::share rows,
                                      optional<A> running, Use use) {
  unsigned any_heads = 0;
  in_batches<batch_rows(Call::widest_bytes)>(rows.first, rows.last, [&](auto size, int row) {
    constexpr int n = decltype(size)::value;
    const unsigned marked = heads.from(row);
    any_heads |= marked & ((1U << n) - 1);
    auto x = take_items<A, n>(call.values, line);
    const head_bits restarts{marked | (running ? 0U : 1U)};
    running = optional<A>{
        scan_serially<false, Call::exclusive>(x, call.recipe.op, limit<true>{n}, optional<A>{*running}, restarts)};
    use(x, restarts);
  });
  return team_total<A>{running, any_heads != 0};
}

template <class Call, class A, int N, class Cursor>
COHORT_DEVICE void write_results(Call& call, const items<A, N>& x, head_bits restarts, Cursor& to) {
  COHORT_UNROLL
  for (int i = 0; i < N; ++i, to.advance()) {
    to.write(call.recipe.template finish<typename Call::output>(optional<A>{x[i], !Call::exclusive || !restarts[i]}));
  }
}

// Scans all `count` rows of K lines, whose cells lie so far apart.
template <int K, class Call, class From, class To, class Heads>
COHORT_DEVICE void scan_lines(Call& call, From from, int from_distance, To to, int to_distance, const Heads& heads,
                              int count) {
  using A = accumulator_in<Call>;
  auto running = blank<items<A, K>>();
  COHORT_NO_UNROLL
  for (int row = 0; row < count; ++row, from.advance(), to.advance()) {
    const bool restarts = row == 0 || (heads.from(row) & 1) != 0;
    auto cells = from.across(from_distance);
    const auto x = take_items<A, K>(call.values, cells);
    const auto before = running;
    COHORT_UNROLL
    for (int k = 0; k < K; ++k) running[k] = restarts ? x[k] : combine(call.recipe.op, before[k], x[k]);
    auto results = to.across(to_distance);
    write_results(call, Call::exclusive ? before : running, {restarts ? ~0U : 0U}, results);
  }
}

// The total before the thread's rows, from the earlier teams and the earlier tiles.
template <class A, int Threads, class Call>
COHORT_DEVICE optional<A> total_before_team(block<Threads> group, Call& call, const row_scan_tile& tile,
                                            const row_seat& seat, const team_total<A>& own, bool starts_with_head,
                                            unsigned char* memory) {
  const row_layout& layout = call.layout;
  auto& op = call.recipe.op;
  const team_scan<A> scan = scan_teams(group, seat.among_teams(), own, op, memory);
  if (call.tiles == 1) return scan.before.get();

  auto* prefixes = reinterpret_cast<team_total<A>*>(memory);
  group.sync();
  if (seat.has_line() && seat.team() == 0) {
    const bool needs_none = tile.turn == 0 || tile.count == 0 || starts_with_head;
    const line_chain<A, line_batch(sizeof(typename Call::planned_accumulator))> chain{
        call.chain.words, call.tiles, layout.shape.lines(), seat.line_number()};
    const flagged<A> total{*scan.all.get(), needs_none || scan.all.is_closed() ? 1U : 0U};
    prefixes[group.rank()] = team_total<A>{chain.look_back(tile.turn, total, needs_none, op)};
  }
  group.sync();
  if (!seat.has_line()) return {};
  return prefixes[seat.among_teams().lane].then(op, scan.before).get();
}

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    row_scan_kernel(launch_stamp stamp, Call call) {
  using A = accumulator_in<Call>;
  using Cell = typename staged_cell<typename Call::input, A>::type;
  using Out = typename Call::output;
  constexpr row_room room = room_of_rows<Selector, Call>;
  constexpr row_cells cells = Call::cells();
  const auto group = checked_block<Selector, Call>(stamp);
  unsigned char* memory = dynamic_shared<unsigned char>();
  const row_layout& layout = call.layout;

  // Take the next tile, and find its heads while its items arrive.
  const row_scan_tile tile = take_row_tile(group, call);
  const row_strip strip{layout, tile.strip};
  const auto rows = find_rows(group, call.segments, tile.first, tile.count, max_of(tile.near.first - 1, index{0}),
                              tile.near.last - 1, memory + room.list_at());
  using Rows = bare<decltype(rows)>;
  const row_tile<Rows, cells.input_bytes, cells.has_own_results() ? access_to<Cell>() : access_to<Cell, Out>()> input{
      layout, strip, rows, layout.input, memory, source_of(call.values)};
  input.template request<A>(group, call.values);
  const row_heads<decltype(call.segments), Call::reverse> heads{group,      call.segments, tile.first,
                                                                tile.count, tile.near,     memory + room.notes_at()};
  const row_seat seat{layout, strip};
  const row_seat::share own = seat.share_of(tile.count);
  const auto top_of = [&](const auto& of, strip_line line) {
    return Call::reverse ? of.at(line, tile.count - 1 - own.first, -1) : of.at(line, own.first);
  };
  input.wait(group);

  // Join the teams' totals, across the block and the earlier tiles.
  optional<A> before;
  if (layout.teams.value() > 1 || call.tiles > 1) {
    team_total<A> total;
    if (seat.has_line())
      total = scan_line(call, top_of(input, seat.line()), heads, own, optional<A>{}, [](const auto&, head_bits) {});
    before = total_before_team(group, call, tile, seat, total, (heads.from(0) & 1) != 0, memory + room.totals_at());
  }

  // Scan each line again from there, and write the results by way of shared memory.
  const auto results = [&] {
    if constexpr (Call::cells().has_own_results()) {
      return row_tile<Rows, sizeof(Out), access_to<Out>()>{
          layout, strip, rows, layout.results, memory + layout.results_at, call.out};
    } else {
      return input;
    }
  }();
  if (seat.has_line()) {
    const auto several = [&](auto line, strip_line step) {
      scan_lines<lines_at_once(Call::widest_bytes)>(call, top_of(input, line), input.distance(step),
                                                    top_of(results, line), results.distance(step), heads, tile.count);
    };
    seat.for_own_lines<lines_at_once(Call::widest_bytes)>(several, [&](strip_line line) {
      auto to = top_of(results, line);
      late_prefix<A, decltype(call.recipe.op)> earlier{before};
      scan_line(call, top_of(input, line), heads, own, earlier.start(), [&](const auto& x, head_bits restarts) {
        write_results(call, earlier.applied(x, restarts), restarts, to);
      });
    });
  }
  group.sync();
  results.template store<Out>(group, call.out);
}

template <class Selector, class Call>
struct row_scan_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &row_scan_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
