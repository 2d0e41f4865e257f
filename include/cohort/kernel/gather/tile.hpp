// Where the rows of a tile lie in the values. The block looks that up for all of them at once, so that each read of a
// value waits for no other read of global memory.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/gather/picks.hpp>

namespace cohort::detail {

COHORT_ANYWHERE constexpr int gathered_height(int threads) { return min_of(8 * threads, 2048); }

// Places is a neighbouring_rows or a listed_rows.
template <class Picks, class Places>
class gathered_tile {
  static constexpr bool lists_starts = Picks::has_indices || Picks::has_order || Picks::has_flags;
  static constexpr bool lists_rows = Picks::has_order && Picks::has_weights;

 public:
  COHORT_ANYWHERE static constexpr size_t bytes(int threads) {
    return static_cast<size_t>((int{lists_starts} + int{lists_rows}) * gathered_height(threads)) * sizeof(index);
  }

  // The tile may be read after a barrier.
  template <int Threads>
  COHORT_DEVICE gathered_tile(block<Threads> group, const Picks& picks, const Places& places, index columns,
                              unsigned char* memory)
      : places_(places),
        columns_(columns),
        starts_(reinterpret_cast<index*>(memory)),
        rows_(starts_ + gathered_height(Threads)) {
    if constexpr (lists_starts) {
      constexpr int n = 4;
      COHORT_NO_UNROLL
      for (int first = group.rank(); first < places.count; first += n * Threads) {
        items<index, n> rows, starts;
        COHORT_UNROLL
        for (int i = 0; i < n; ++i) rows[i] = picks.row_at(places[min_of(first + i * Threads, places.count - 1)]);
        COHORT_UNROLL
        for (int i = 0; i < n; ++i) starts[i] = picks.source_for(rows[i]) * columns | (picks.has(rows[i]) ? 0 : -1);
        COHORT_UNROLL
        for (int i = 0; i < n; ++i) {
          if (first + i * Threads >= places.count) break;
          starts_[first + i * Threads] = starts[i];
          if (lists_rows) rows_[first + i * Threads] = rows[i];
        }
      }
    }
  }

  COHORT_DEVICE index place(int i) const { return places_[i]; }

  // Only a call with weights may ask.
  COHORT_DEVICE index row(int i) const { return lists_rows ? rows_[i] : place(i); }

  // It is negative for an absent row.
  COHORT_DEVICE index start(int i) const { return lists_starts ? starts_[i] : place(i) * columns_; }

 private:
  Places places_;
  index columns_;
  index* starts_;
  index* rows_;
};

}  // namespace cohort::detail
