// A chain for each line, through the tiles of its strip. One thread reads a whole batch, so batches are small.
#pragma once

#include <cohort/coop/detail/chain_slots.hpp>
#include <cohort/coop/detail/fold.hpp>
#include <cohort/core/chain.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/kernel/rows/teams.hpp>
#include <cohort/target/signals.hpp>

namespace cohort::detail {

COHORT_ANYWHERE constexpr int line_batch(size_t total_bytes) { return total_bytes <= 4 ? 8 : total_bytes <= 8 ? 4 : 2; }

// The count of tiles begun, and the slots. Those of neighbouring lines lie side by side.
COHORT_ANYWHERE constexpr index line_chain_words(index tiles, index lines, size_t total_bytes) {
  return 1 + chain_slot_count(tiles, line_batch(total_bytes)) * lines * slot_words(total_bytes);
}

template <class A, int Batch>
class line_chain {
  using node = chain_node<Batch>;
  using content = typename chain_slots<A>::content;

 public:
  COHORT_DEVICE line_chain(target::signal* words, int tiles, index lines, index line)
      : slots_{words + line, chain_slot_count(tiles, Batch) * lines}, tiles_(tiles), lines_(lines) {}

  // Each of `readers` threads gives the total of some levels of the tree, and a later reader's lie before an earlier
  // one's. Reader 0 also posts the tile's total, which has a head if it `needs_none` of the others, as the first does.
  template <class Op>
  COHORT_DEVICE team_total<A> look_back(int tile, int reader, int readers, flagged<A> own, bool needs_none,
                                        Op& op) const {
    node at{tiles_, tile};
    if (reader == 0) slots_.post(at.slot() * lines_, own);
    team_total<A> before{{}, needs_none};
    bool ends_all = true;
    COHORT_NO_UNROLL
    for (int turn = 0; ends_all || (at.number > 0 && turn <= reader && !before.is_closed()); at = at.parent()) {
      if (turn == reader && !before.is_closed() && at.place() > 0) {
        const flagged<A> siblings = wait_for_siblings(at, op);
        before = team_total<A>{optional<A>{siblings.value}, siblings.has_head != 0}.then(op, before);
        if (ends_all) own = restarting<Op>{op}(siblings, own);
      }
      ends_all &= at.ends_batch();
      if (ends_all && reader == 0) slots_.post(at.parent().slot() * lines_, own);
      if (!ends_all) turn = min_of(turn + 1, readers - 1);
    }
    return before;
  }

 private:
  // Their total, back to the nearest that is closed.
  template <class Op>
  COHORT_DEVICE flagged<A> wait_for_siblings(node at, Op& op) const {
    auto seen = blank<items<content, Batch - 1>>();
    for (bool waits = true; waits;) {
      COHORT_UNROLL
      for (int i = 0; i < Batch - 1; ++i) {
        if (i < at.place() && seen[i].state == posted::not_yet) seen[i] = slots_.read((at.slot() - 1 - i) * lines_);
      }
      waits = false;
      COHORT_UNROLL
      for (int i = Batch - 2; i >= 0; --i) {
        if (i < at.place() && seen[i].state != posted::open) waits = seen[i].state == posted::not_yet;
      }
    }
    flagged<A> total{seen[0].value, seen[0].state == posted::closed ? 1U : 0U};
    COHORT_UNROLL
    for (int i = 1; i < Batch - 1; ++i) {
      if (i >= at.place()) break;
      total = restarting<Op>{op}(flagged<A>{seen[i].value, seen[i].state == posted::closed ? 1U : 0U}, total);
    }
    return total;
  }

  chain_slots<A> slots_;
  int tiles_;
  index lines_;
};

}  // namespace cohort::detail
