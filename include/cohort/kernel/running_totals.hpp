// Lets any thread look up the total of any segment that ends within a tile.
#pragma once

#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/shared_tile.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

// The tile is scanned in two parts that stay apart: each thread's row by itself, and the rows' totals across the
// block. A look-up joins the two. That costs one operation a segment where a full scan would cost one an item, and it
// frees the items' registers before the block's scan needs them.
template <class A, int Threads, int N>
class running_totals {
  using row_tile = shared_tile<A, N>;
  using total_tile = shared_tile<A, 1>;

 public:
  static constexpr size_t row_bytes = row_tile::bytes(Threads);

  COHORT_DEVICE running_totals()
      : within_row_{target::static_shared<row_bytes, row_tile::align, running_totals, row_tile>()},
        through_row_{target::static_shared<total_tile::bytes(Threads), total_tile::align, running_totals>()} {}

  // Free for other use from the barrier after the last look-up until the next scan.
  COHORT_DEVICE unsigned char* row_memory() const { return within_row_.memory; }

  template <class Op>
  COHORT_DEVICE void scan(const items<A, N>& x, const flag_bits<N>& heads, Op& op) const {
    const block<Threads> group;
    const auto row = inclusive_scan(this_thread(), x, op, restart_at{heads}, accumulate<A>);
    within_row_.write_row(group.rank(), row);
    through_row_[group.rank()] = inclusive_scan(group, row[N - 1], op, restart_at{heads.any()}, accumulate<A>);
    group.sync();
  }

  // The total from the last head to item `last`. `reach` is at least the number of items in it, and is exact if they
  // all lie in one row. The tile's first item is at `begin`.
  template <class Op, class Length>
  COHORT_DEVICE A total_through(unsigned last, Length reach, unsigned begin, Op& op) const {
    const A own_row = within_row_[static_cast<int>(last)];
    const bool from_earlier_rows = reach > last % N + 1 && last / N > begin / N;
    return from_earlier_rows ? combine(op, through_row_[static_cast<int>(last / N) - 1], own_row) : own_row;
  }

  // The total from the last head to the end of a full tile.
  COHORT_DEVICE A total_at_end() const { return through_row_[Threads - 1]; }

 private:
  row_tile within_row_;
  total_tile through_row_;
};

}  // namespace cohort::detail
