// Hands a scan's running total from tile to tile within one launch, grouped the same way on every run.
//
// 32 tiles make a batch, whose totals are scanned by a fixed tree. Batches fold strictly from the left. A tile starts
// from the nearest batch whose running total is known and folds the later ones itself, which repeats the very steps
// that those batches take. So timing changes who computes a total, but never its bits.
#pragma once

#include <cohort/coop/scan.hpp>
#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/lanes.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/segments/span_total.hpp>
#include <cohort/target/signals.hpp>

namespace cohort::detail {

inline constexpr int batch_tiles = target::warp_size;

COHORT_ANYWHERE constexpr index chain_signals(index tiles, size_t accumulator_bytes) {
  return (tiles + divide_up(tiles, index{batch_tiles})) * static_cast<index>(divide_up(accumulator_bytes, size_t{4}));
}

// A slot for each tile's total, and one for each batch. That holds the batch's own total while it is open, and then
// the running total, which is closed. Each signal carries 32 bits and the state, so a reader needs no fence.
template <class A>
class tile_chain {
  using total = span_total<A>;
  static constexpr int slot_words = words<sizeof(A)>::count;

 public:
  // The signals start as zero.
  COHORT_DEVICE tile_chain(target::signal* signals, int tiles) : signals_(signals), tiles_(tiles) {}

  // One warp posts its tile's total, and waits for that of all tiles before it. The first tile's total is closed.
  template <class Op>
  COHORT_DEVICE total exchange(int tile, const total& own, joining<Op> op) const {
    const int batch = tile / batch_tiles;
    const int place = tile % batch_tiles;
    const int lane = warp::rank();
    const auto lanes = lanes_of(warp{});
    if (lane == 0) post(tile, own);

    // Lane i watches tile i of this batch, and the batch i + 1 before it.
    auto in_batch = lane == place ? own : blank<total>();
    auto earlier = blank<total>();
    const auto poll = [&] {
      if (lane < place && in_batch.state == span::empty) in_batch = read(tile - place + lane);
      if (lane < batch) earlier = read(tiles_ + batch - 1 - lane);
    };
    const auto lanes_with = [&](const total& t, span state) {
      return target::ballot(target::all_lanes, t.state == state);
    };

    // What lies before a closed total does not matter.
    const unsigned lower_lanes = (1U << place) - 1;
    do {
      poll();
    } while ((lanes_with(in_batch, span::empty) & lower_lanes) > (lanes_with(in_batch, span::closed) & lower_lanes));
    const total through = inclusive_scan(warp{}, in_batch, op);
    const total batch_so_far = lanes.broadcast(through, place);
    const total before = place > 0 ? lanes.broadcast(through, place - 1) : blank<total>();
    const bool ends_batch = place == batch_tiles - 1 && lane == 0;
    if (ends_batch) post(tiles_ + batch, batch_so_far);
    if (before.state == span::closed || batch == 0) return before;

    int nearest = 0;
    for (;; poll()) {
      const unsigned closed = lanes_with(earlier, span::closed);
      nearest = target::lowest_bit(closed | 1U << 31);
      if (closed != 0 && (lanes_with(earlier, span::empty) & ((1U << nearest) - 1)) == 0) break;
    }
    // One loop takes every step, this batch's too, so that the compiler cannot round two copies differently.
    total running = lanes.broadcast(earlier, nearest);
    total before_batch = running;
    COHORT_NO_UNROLL
    for (int i = nearest - 1; i >= -1; --i) {
      before_batch = running;
      running = op(running, i < 0 ? batch_so_far : lanes.broadcast(earlier, i));
    }
    if (ends_batch && batch_so_far.state == span::open) post(tiles_ + batch, running);
    return op(before_batch, before);
  }

 private:
  COHORT_DEVICE void post(int slot, const total& t) const {
    const auto value = to_words(t.value);
    COHORT_UNROLL
    for (int i = 0; i < slot_words; ++i) {
      target::write_signal(word(slot, i), target::signal{static_cast<unsigned>(t.state)} << 32 | value.word[i]);
    }
  }

  // Empty unless all of the slot's words come from one post.
  COHORT_DEVICE total read(int slot) const {
    words<sizeof(A)> value;
    unsigned state = 0;
    COHORT_UNROLL
    for (int i = 0; i < slot_words; ++i) {
      const target::signal found = target::read_signal(word(slot, i));
      value.word[i] = static_cast<unsigned>(found);
      state = i == 0 || state == found >> 32 ? static_cast<unsigned>(found >> 32) : 0;
    }
    return {from_bytes<A>(value), static_cast<span>(state)};
  }

  COHORT_DEVICE target::signal* word(int slot, int i) const { return signals_ + (index{slot} * slot_words + i); }

  target::signal* signals_;
  int tiles_;
};

}  // namespace cohort::detail
