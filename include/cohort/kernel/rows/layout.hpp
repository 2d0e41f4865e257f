// How the threads of a block lie over a tile of rows and columns.
//
// The values are batches of row-major matrices. A *line* is one column of one batch, and is folded or scanned by
// itself. A block takes a *strip* of neighbouring lines, a tile at a time. Its threads form *teams*, one below the
// other: each team takes a share of the tile's rows, and each of its threads one line, or several if the tile is the
// whole strip.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/divisor.hpp>
#include <cohort/core/math.hpp>
#include <cohort/core/traits.hpp>
#include <cohort/target/thread.hpp>

namespace cohort::detail {

struct row_shape {
  index batches = 1;
  index rows = 0;  // in each batch
  index columns = 1;

  COHORT_ANYWHERE constexpr index lines() const { return batches * columns; }
};

// What lies together in memory, and so moves as one span: a row of a tile, its rows of one batch, or all of it.
enum class span_kind : unsigned char { row, batch, tile };

// How many bytes apart a tile's rows and batches lie in shared memory.
struct tile_pitches {
  int row = 0;
  int batch = 0;
};

// The host chooses this: see device/row_layout.hpp.
struct row_layout {
  row_shape shape;
  index items = 0;  // in the whole array
  int depth = 1;    // a tile's batches, rows and columns
  int height = 1;
  divisor width{};
  divisor bands{};  // strips side by side in a batch
  divisor strips{};
  divisor teams{};
  divisor lanes_deep{};  // a team's threads, over the batches and over the columns
  divisor lanes_across{};
  span_kind spans = span_kind::tile;
  tile_pitches input{};
  tile_pitches results{};  // of a scan, if they have a tile of their own
  int results_at = 0;      // where that lies, counted from the input's
  int list_at = 0;         // likewise, where listed rows are named

  COHORT_ANYWHERE constexpr int lanes() const { return lanes_deep.value() * lanes_across.value(); }
};

// The lines of one block.
struct row_strip {
  index first_batch;
  index first_column;
  int depth;
  int width;

  COHORT_DEVICE row_strip(const row_layout& layout, int number)
      : first_batch(index{number / layout.bands} * layout.depth),
        first_column(index{number % layout.bands} * layout.width.value()),
        depth(static_cast<int>(min_of(layout.shape.batches - first_batch, index{layout.depth}))),
        width(static_cast<int>(min_of(layout.shape.columns - first_column, index{layout.width.value()}))) {}
};

// A line of a strip.
struct strip_line {
  int batch;
  int column;

  COHORT_DEVICE strip_line after(int steps, strip_line step) const {
    return {batch + steps * step.batch, column + steps * step.column};
  }
};

// Ranks 0 to `lanes` - 1 are the first team, and so on.
struct team_place {
  int teams;
  int lanes;
  int lane;
};

// A thread's place in its block.
class row_seat {
 public:
  COHORT_DEVICE row_seat(const row_layout& layout, const row_strip& strip) : layout_(layout), strip_(strip) {
    const int upper = target::thread_in_block() / layout.lanes_across;
    team_ = upper / layout.lanes_deep;
    first_ = {upper % layout.lanes_deep, target::thread_in_block() % layout.lanes_across};
  }

  COHORT_DEVICE int team() const { return team_; }
  COHORT_DEVICE team_place among_teams() const {
    return {layout_.teams.value(), layout_.lanes(), target::thread_in_block() - team_ * layout_.lanes()};
  }
  COHORT_DEVICE bool has_line() const {
    return team_ < layout_.teams.value() && first_.batch < strip_.depth && first_.column < strip_.width;
  }

  // The thread's first line, and its number among all lines.
  COHORT_DEVICE strip_line line() const { return first_; }
  COHORT_DEVICE index line_number() const {
    return (strip_.first_batch + first_.batch) * layout_.shape.columns + strip_.first_column + first_.column;
  }

  // For a thread that has a line. It calls several(line, step) for K lines at once while it can, and then one(line).
  template <int K, class Several, class One>
  COHORT_DEVICE void for_own_lines(Several several, One one) const {
    const bool goes_across = layout_.width.value() > layout_.lanes_across.value();
    const strip_line step{goes_across ? 0 : layout_.lanes_deep.value(), goes_across ? layout_.lanes_across.value() : 0};
    const auto exists = [&](strip_line line) { return line.batch < strip_.depth && line.column < strip_.width; };
    strip_line line = first_;
    COHORT_NO_UNROLL
    do {
      if (K > 1 && exists(line.after(K - 1, step))) {
        if constexpr (K > 1) several(line, step);
        line = line.after(K, step);
      } else {
        one(line);
        line = line.after(1, step);
      }
      if (line.column >= strip_.width) line = {line.batch + 1, first_.column};
    } while (line.batch < strip_.depth);
  }

  // The team's share [first, last) of so many steps. An odd share keeps the teams of a warp in different banks.
  struct share {
    int first, last;
  };

  COHORT_DEVICE share share_of(int steps) const {
    const int each = (steps + layout_.teams.value() - 1) / layout_.teams | 1;
    return {min_of(team_ * each, steps), min_of(team_ * each + each, steps)};
  }

 private:
  const row_layout& layout_;
  const row_strip& strip_;
  int team_;
  strip_line first_;
};

}  // namespace cohort::detail
