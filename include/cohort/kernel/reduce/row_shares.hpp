// Folds a team's share of a tile of rows. The share is a part of the tile's merge path.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/kernel/recipes/grains.hpp>
#include <cohort/kernel/rows/layout.hpp>
#include <cohort/kernel/rows/lines.hpp>
#include <cohort/kernel/rows/teams.hpp>
#include <cohort/kernel/segments/forms.hpp>
#include <cohort/target/transfer.hpp>

namespace cohort::detail {

// Tile is a row_tile of these Rows, and Window a segment_window.
template <class Call, class Tile, class Rows, class Window>
class row_share {
  using A = accumulator_in<Call>;
  using Item = grain_item_in<Call>;
  using Recipe = typename Call::recipe_type;
  using cursor = typename Tile::cursor;
  static constexpr size_t cell_bytes = Call::describe(0).input_bytes;
  static constexpr int grain = rows_at_once(max_of(sizeof(Item), cell_bytes));
  static constexpr int together = Recipe::sums_grains ? 1 : lines_at_once(max_of(sizeof(A), cell_bytes));

 public:
  // With `continues`, the tile's first segment began before it.
  COHORT_DEVICE row_share(Call& call, const row_strip& strip, const row_seat& seat, const Tile& tile, const Rows& rows,
                          const Window& window, bool continues)
      : call_(call), strip_(strip), seat_(seat), tile_(tile), rows_(rows), window_(window) {
    const row_seat::share steps = seat.share_of(window.steps());
    last_step_ = steps.last;
    segment_ = window.segment_at(steps.first);
    row_ = min_of(steps.first - segment_, window.rows());
    continues_ = segment_ == 0 ? continues || row_ > 0 : row_ > window.end_of(segment_ - 1);
  }

  // A thread that has several lines finishes all their segments.
  COHORT_DEVICE team_fold<A> fold() {
    team_fold<A> found;
    if (!seat_.has_line()) return found;
    if constexpr (Call::has_one_segment) {
      seat_.template for_own_lines<together>([&](auto line, strip_line step) { fold_together(line, step); },
                                             [&](strip_line line) { found = fold_one_segment(line); });
    } else {
      seat_.template for_own_lines<1>(absent{}, [&](strip_line line) { found = fold_segments(line); });
    }
    return found;
  }

 private:
  // Where the team's part of a segment ends, which starts at `row`.
  COHORT_DEVICE int end_of(int segment, int row, bool ends) const {
    return clamp(ends ? window_.end_of(segment) : last_step_ - segment, row, window_.rows());
  }

  COHORT_DEVICE index position_of(strip_line line, int row) const {
    const index height = call_.layout.shape.rows;
    return rows_[row] + (Call::has_one_segment
                             ? position_of_row((strip_.first_batch + line.batch) * height, height, call_.period)
                             : 0);
  }

  COHORT_DEVICE index result_of(strip_line line, int segment) const {
    return call_.result_of(strip_.first_batch + line.batch, window_.first_segment() + segment,
                           strip_.first_column + line.column);
  }

  template <int N>
  COHORT_DEVICE A fold_next(cursor& cells, int count, index position) {
    return fold_grain<A>(call_.recipe, take_items<Item, N>(call_.values, cells, count), count, position);
  }

  COHORT_DEVICE team_fold<A> fold_one_segment(strip_line line) {
    const bool ends = window_.ends_before(segment_, last_step_);
    const int count = end_of(segment_, row_, ends) - row_;
    auto total = blank<A>();
    if (count > 0) {
      cursor cells = tile_.at(line, row_);
      const index position = position_of(line, row_);
      total = fold_next<1>(cells, 1, position);
      in_grains<grain>(1, count, [&](auto size, int at) {
        constexpr int n = decltype(size)::value;
        total = combine(call_.recipe.op, total, fold_next<n>(cells, n, position + at));
      });
    }
    const optional<A> own{total, count > 0};
    if (ends && !continues_) call_.out[result_of(line, 0)] = call_.result(own);
    return {ends && continues_ ? 0 : -1, own, team_total{optional<A>{total, count > 0 && !ends}, ends}};
  }

  // The tile has all rows of these lines.
  template <class Line>
  COHORT_DEVICE void fold_together(Line line, strip_line step) {
    cursor cells = tile_.at(line, 0);
    items<index, together> positions;
    COHORT_UNROLL
    for (int k = 0; k < together; ++k) positions[k] = position_of(line.after(k, step), 0);
    const auto next_row = [&](int row) {
      cursor across = cells.across(tile_.distance(step));
      cells.advance();
      return lift_items<Recipe>(take_items<Item, together>(call_.values, across),
                                [&](int k) { return positions[k] + row; });
    };
    auto totals = blank<items<typename Recipe::template accumulator<Item>, together>>();
    if (window_.rows() > 0) totals = next_row(0);
    COHORT_NO_UNROLL
    for (int row = 1; row < window_.rows(); ++row) {
      const auto x = next_row(row);
      COHORT_UNROLL
      for (int k = 0; k < together; ++k) totals[k] = combine(call_.recipe.op, totals[k], x[k]);
    }
    const auto out = call_.out + result_of(line, 0);
    COHORT_UNROLL
    for (int k = 0; k < together; ++k) {
      out[k * call_.result_of(step.batch, 0, step.column)] =
          call_.result(optional<A>{convert<A>(totals[k]), window_.rows() > 0});
    }
  }

  // A warp of narrow teams meets ends in most of its steps. So each step takes at most one grain and one end, and no
  // team waits for another's long segment.
  COHORT_DEVICE team_fold<A> fold_segments(strip_line line) {
    const bool is_wide = call_.layout.lanes() >= target::warp_size;
    team_fold<A> found;
    cursor cells = tile_.at(line, row_);
    index result = result_of(line, segment_);
    int segment = segment_;
    int row = row_;
    bool ends = window_.ends_before(segment, last_step_);
    int end = end_of(segment, row, ends);
    optional<A> total;
    const auto take = [&](int count) {
      total = optional<A>{append(call_.recipe.op, total, fold_next<grain>(cells, count, position_of(line, row)))};
      row += count;
    };
    COHORT_NO_UNROLL
    while (ends || row < end) {
      COHORT_NO_UNROLL
      while (is_wide && end - row >= grain) take(grain);
      if (row < end) take(min_of(end - row, int{grain}));
      if (!target::as_computed(ends && row == end)) continue;
      if (continues_ && segment == segment_) {
        found.first_segment = segment, found.first = total;
      } else {
        call_.out[result] = call_.result(total);
      }
      total = {};
      result += call_.layout.shape.columns;
      ends = window_.ends_before(++segment, last_step_);
      end = end_of(segment, row, ends);
    }
    found.rest = team_total{total, segment > segment_};
    return found;
  }

  Call& call_;
  const row_strip& strip_;
  const row_seat& seat_;
  const Tile& tile_;
  const Rows& rows_;
  const Window& window_;
  int last_step_;
  int segment_;  // where the share starts
  int row_;
  bool continues_;
};

template <class Call, class Tile, class Rows, class Window>
COHORT_DEVICE auto fold_share(Call& call, const row_strip& strip, const row_seat& seat, const Tile& tile,
                              const Rows& rows, const Window& window, bool continues) {
  return row_share<Call, Tile, Rows, Window>{call, strip, seat, tile, rows, window, continues}.fold();
}

}  // namespace cohort::detail
