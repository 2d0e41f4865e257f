// Segments as two bits for each item, so that a tile finds its own without a search, whatever their form and number.
#pragma once

#include <cohort/coop/load.hpp>
#include <cohort/coop/reduce.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/segments/forms.hpp>
#include <cohort/target/signals.hpp>

namespace cohort::detail {

// For 32 items: the low half has a bit wherever a segment begins or ends, and the high half only where one begins.
using mark_word = unsigned long long;

COHORT_ANYWHERE constexpr index mark_words_for(index items) { return items / 32 + 1; }

// Marks segments in words that were cleared. Neighbouring segments share an atomic operation.
class mark_writer {
 public:
  COHORT_DEVICE explicit mark_writer(mark_word* words) : words_(words) {}

  COHORT_DEVICE void add(item_range segment) {
    set(segment.begin, mark_word{1} << 32 | 1);
    set(segment.end, 1);
  }

  COHORT_DEVICE void flush() {
    if (bits_ != 0) target::set_bits(words_ + word_, bits_);
    bits_ = 0;
  }

 private:
  COHORT_DEVICE void set(index item, mark_word bits) {
    if (item >> 5 != word_) flush();
    word_ = item >> 5;
    bits_ |= bits << (item & 31);
  }

  mark_word* words_;
  index word_ = 0;
  mark_word bits_ = 0;
};

// The segment that an item of a tile lies in. Its size is 0 if there is none.
struct tile_segment {
  int begin, size;
};

// In shared memory: the marked segments that begin in a window of Width items. They end within Capacity items of its
// start. The tile runs from the word in which the first begins to the end of the last. Whatever the marks, each item's
// segment lies within the tile.
template <int Width, int Capacity>
struct window_marks {
  static_assert(Width % 32 == 0 && Capacity % 32 == 0);

  struct alignas(16) word {
    unsigned edges, firsts;
    int before;  // twice the last edge in earlier words, plus 1 if a segment begins there
    int after;   // the first edge in later words
  };

  word words[Capacity / 32];
  int begin, size;  // of the tile, within the window

  // `items` are left in the array from the window's start.
  template <int Threads>
  COHORT_DEVICE void read(block<Threads> group, const mark_word* marks, int items) {
    constexpr int n = divide_up(Capacity / 32, Threads);
    const auto own = load<n>(group, marks, valid{divide_up(items, 32)}, fill{0});
    const auto edges = [&](int i) { return static_cast<unsigned>(own[i]); };
    const auto base = [&](int i) { return 32 * (group.rank() * n + i); };
    const auto firsts = [&](int i) { return base(i) < Width ? static_cast<unsigned>(own[i] >> 32) : 0U; };

    cohort::items<int, n> before, after;
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      const int top = target::highest_bit(edges(i) | 1);
      before[i] = edges(i) == 0 ? 0 : 2 * (base(i) + top) + static_cast<int>(firsts(i) >> top);
      after[i] = edges(i) == 0 ? items : base(i) + target::lowest_bit(edges(i));
    }
    before = exclusive_scan(group, before, maximum, init{0});
    after = exclusive_scan(group, after, minimum, init{items}, reverse);

    int first = Capacity;
    int end = 0;
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      if (firsts(i) == 0) continue;
      const unsigned later = edges(i) & ~1U << target::highest_bit(firsts(i));
      first = min_of(first, base(i));
      end = later != 0 ? base(i) + target::lowest_bit(later) : after[i];
    }
    first = reduce(group, first, minimum);
    end = reduce(group, end, maximum);

    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      if (base(i) < first || base(i) >= end) continue;
      words[(base(i) - first) / 32] = {edges(i), firsts(i), before[i] - 2 * first, after[i] - first};
    }
    if (group.rank() == 0) begin = first, size = max_of(end - first, 0);
  }

  // For an item whose place in its word is the caller's lane. From `size` on, the result means nothing.
  COHORT_DEVICE tile_segment operator()(int item) const {
    const word own = words[static_cast<unsigned>(item) / 32];
    const unsigned through = ~0U >> (31 - target::lane());
    const unsigned behind = own.edges & through;
    const unsigned ahead = own.edges & ~through;
    const int base = item - target::lane();
    // Both choices are worked out, which is quicker than a branch.
    const int last_behind = base + target::highest_bit(behind | 1);
    const int first_ahead = base + target::lowest_bit(ahead | 1U << 31);
    const int first = behind != 0 ? last_behind : own.before >> 1;
    const int end = ahead != 0 ? first_ahead : own.after;
    const bool inside = ((own.firsts & through) | (own.before & 1)) > (behind & ~own.firsts);
    return inside ? tile_segment{first, end - first} : tile_segment{item, 0};
  }
};

}  // namespace cohort::detail
