// Scans a thread's rows of a tile.
#pragma once

#include <cohort/coop/detail/fold.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/kernel/rows/layout.hpp>
#include <cohort/kernel/rows/lines.hpp>
#include <cohort/kernel/rows/teams.hpp>
#include <cohort/kernel/scan/late_prefix.hpp>
#include <cohort/kernel/scan/row_heads.hpp>

namespace cohort::detail {

// Whether a recipe's finish takes the column too. nvcc 13.0 misjudges such a test within a lambda.
template <class Recipe>
inline constexpr bool goes_on_by_column = requires { Recipe::goes_on_by_column; };

// Tile and Results are row_tiles of `count` rows, and Heads a row_heads. The share counts rows in the order of the
// scan.
template <class Call, class Tile, class Results, class Heads>
struct row_scanner {
  using A = accumulator_in<Call>;
  using cursor = typename Tile::cursor;
  static constexpr int direction = Call::reverse ? -1 : 1;
  static constexpr int together = lines_at_once(Call::widest_bytes);

  Call& call;
  const Tile& tile;
  const Results& results;
  int count;
  const Heads& heads;
  row_seat::share own;

  COHORT_DEVICE team_total<A> total_of(strip_line line) const {
    return scan(line, optional<A>{}, [](const auto& /*x*/, head_bits /*restarts*/, int /*row*/) {});
  }

  // Writes the line's results, which go on from `before`.
  COHORT_DEVICE void finish(strip_line line, const optional<A>& before) const {
    late_prefix<A, decltype(call.recipe.op)> earlier{before};
    scan(line, earlier.start(), [&](const auto& scanned, head_bits restarts, int row) {
      const auto x = earlier.applied(scanned, restarts);
      write(x, restarts, [&](int /*i*/) { return line; }, [&](int i) { return row + i; });
    });
  }

  // The same for several lines, of which the tile has all rows.
  COHORT_DEVICE void finish_together(strip_line line, strip_line step) const {
    cursor cells = tile.at(line, in_memory(0), direction);
    auto running = blank<items<A, together>>();
    COHORT_NO_UNROLL
    for (int row = 0; row < count; ++row, cells.advance()) {
      const bool restarts = row == 0 || (heads.from(row) & 1) != 0;
      cursor across = cells.across(tile.distance(step));
      const auto x = take_items<A, together>(call.values, across);
      const auto before = running;
      COHORT_UNROLL
      for (int k = 0; k < together; ++k) running[k] = restarts ? x[k] : combine(call.recipe.op, before[k], x[k]);
      write(
          Call::exclusive ? before : running, {restarts ? ~0U : 0U}, [&](int k) { return line.after(k, step); },
          [&](int /*k*/) { return row; });
    }
  }

  COHORT_DEVICE int in_memory(int row) const { return Call::reverse ? count - 1 - row : row; }

  // Gives the rows' total. use(x, restarts, row) gets each grain of results.
  template <class Use>
  COHORT_DEVICE team_total<A> scan(strip_line line, optional<A> running, Use use) const {
    cursor cells = tile.at(line, in_memory(own.first), direction);
    unsigned any_heads = 0;
    in_grains<rows_at_once(Call::widest_bytes)>(own.first, own.last, [&](auto size, int row) {
      constexpr int n = decltype(size)::value;
      const unsigned marked = heads.from(row);
      any_heads |= marked & ((1U << n) - 1);
      auto x = take_items<A, n>(call.values, cells);
      const head_bits restarts{marked | (running ? 0U : 1U)};
      running = optional<A>{
          scan_serially<false, Call::exclusive>(x, call.recipe.op, limit<true>{n}, optional<A>{*running}, restarts)};
      use(x, restarts, row);
    });
    return team_total<A>{running, any_heads != 0};
  }

  // Total i is that of line_of(i) at row_of(i).
  template <int N, class LineOf, class RowOf>
  COHORT_DEVICE void write(const items<A, N>& totals, head_bits restarts, LineOf line_of, RowOf row_of) const {
    const auto result = [&](int i) {
      using Out = typename Call::output;
      const optional<A> total{totals[i], !Call::exclusive || !restarts[i]};
      if constexpr (goes_on_by_column<typename Call::recipe_type>) {
        return call.recipe.template finish<Out>(total, tile.column_of(line_of(i)));
      } else {
        return call.recipe.template finish<Out>(total);
      }
    };
    if (call.stages_results()) {
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) results.at(line_of(i), in_memory(row_of(i))).write(result(i));
    } else {
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) call.out[tile.item_at(line_of(i), in_memory(row_of(i)))] = result(i);
    }
  }
};

}  // namespace cohort::detail
