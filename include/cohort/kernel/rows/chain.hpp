// A chain for each line, through the tiles of its strip. One thread looks back for each, so batches are small.
#pragma once

#include <cohort/coop/detail/chain_slots.hpp>
#include <cohort/coop/detail/fold.hpp>
#include <cohort/core/chain.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/target/signals.hpp>

namespace cohort::detail {

#ifndef LINE_BATCH
#define LINE_BATCH 8
#endif
COHORT_ANYWHERE constexpr int line_batch(size_t total_bytes) { return total_bytes <= 8 ? LINE_BATCH : 2; }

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

  // Posts the tile's total, and gives that of the tiles before it unless `needs_none`. The first tile's total has a
  // head.
  template <class Op>
  COHORT_DEVICE optional<A> look_back(int tile, flagged<A> own, bool needs_none, Op& op) const {
    node at{tiles_, tile};
    slots_.post(at.slot() * lines_, own);
    optional<A> before;
    bool is_known = needs_none;
    COHORT_NO_UNROLL
    for (bool ends_all = true; !is_known || ends_all; at = at.parent()) {
      if (!is_known && at.place() > 0) {
        const flagged<A> siblings = wait_for_siblings(at, op);
        before = join(op, optional<A>{siblings.value}, before);
        own = restarting<Op>{op}(siblings, own);
        is_known = siblings.has_head != 0;
      }
      ends_all &= at.ends_batch();
      if (ends_all) slots_.post(at.parent().slot() * lines_, own);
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
