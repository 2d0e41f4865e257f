// Segments as two bits for each item, so that a tile finds its own without a search, whatever their form and number.
#pragma once

#include <cohort/coop/load.hpp>
#include <cohort/coop/reduce.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/warp.hpp>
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
template <int Threads, int Width, int Capacity>
struct window_marks {
  static_assert(Width % 32 == 0 && Capacity % 32 == 0);

  struct alignas(16) word {
    unsigned edges;
    unsigned covered;  // the items that lie in a segment
    int before;        // the last edge in earlier words
    int after;         // the first edge in later words
  };

  // What a warp tells the others of its words. An edge behind is twice its place, plus 1 if a segment begins there.
  struct alignas(16) post {
    int behind, ahead, first;
  };

  word words[Capacity / 32];
  post posts[Threads / target::warp_size];
  int begin;    // of the tile, within the window
  int size;     // of the tile
  int longest;  // No segment is longer.

  // `items` are left in the array from the window's start. A barrier must follow.
  COHORT_DEVICE void read(block<Threads> group, const mark_word* marks, int items) {
    constexpr int n = divide_up(Capacity / 32, Threads);
    const auto own = load<n>(group, marks, valid{divide_up(items, 32)}, fill{0});
    const auto edges = [&](int i) { return static_cast<unsigned>(own[i]); };
    const auto base = [&](int i) { return 32 * (group.rank() * n + i); };
    const auto firsts = [&](int i) { return base(i) < Width ? static_cast<unsigned>(own[i] >> 32) : 0U; };

    cohort::items<int, n> behind, ahead, first;
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      const int top = target::highest_bit(edges(i) | 1);
      behind[i] = edges(i) == 0 ? 0 : 2 * (base(i) + top) + static_cast<int>(firsts(i) >> top);
      ahead[i] = edges(i) == 0 ? items : base(i) + target::lowest_bit(edges(i));
      first[i] = firsts(i) == 0 ? Capacity : base(i);
    }
    const int own_warp = group.rank() / target::warp_size;
    const post of_warp{reduce(warp{}, behind, maximum), reduce(warp{}, ahead, minimum), reduce(warp{}, first, minimum)};
    if (warp::rank() == 0) posts[own_warp] = of_warp;
    if (group.rank() == 0) size = longest = 0;
    behind = exclusive_scan(warp{}, behind, maximum, init{0});
    ahead = exclusive_scan(warp{}, ahead, minimum, init{items}, reverse);
    group.sync();

    const int other = min_of(warp::rank(), Threads / target::warp_size - 1);
    const int warp_behind = reduce(warp{}, other < own_warp ? posts[other].behind : 0, maximum);
    const int warp_ahead = reduce(warp{}, other > own_warp ? posts[other].ahead : items, minimum);
    const int start = reduce(warp{}, posts[other].first, minimum);
    int end = start;
    int bound = 0;
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      if (base(i) >= Capacity) continue;
      const int before = max_of(behind[i], warp_behind);
      const int after = min_of(ahead[i], warp_ahead);
      // Words before the start cover nothing, so they serve as those past the end.
      words[(base(i) - start + (base(i) < start ? Capacity : 0)) / 32] = {
          edges(i), covered(edges(i), firsts(i), before & 1) & low_bits(items - base(i)), (before >> 1) - start,
          after - start};
      if (firsts(i) == 0) continue;
      const unsigned later = edges(i) & ~1U << target::highest_bit(firsts(i));
      end = later != 0 ? base(i) + target::lowest_bit(later) : after;
      bound = max_of(bound, length_bound(edges(i), firsts(i), after - base(i)));
    }
    end = reduce(warp{}, end, maximum), bound = reduce(warp{}, bound, maximum);
    if (warp::rank() == 0) target::atomic_max(&size, end - start), target::atomic_max(&longest, bound);
    if (group.rank() == 0) begin = start;
  }

  // Makes the tile one segment. A barrier must follow.
  COHORT_DEVICE void cover(block<Threads> group, int items) {
    for (int at = group.rank(); at < Capacity / 32; at += Threads) {
      words[at] = {0, low_bits(items - 32 * at), 0, items};
    }
    if (group.rank() == 0) begin = 0, size = longest = items;
  }

  // Both take an item whose place in its word is the caller's lane.
  COHORT_DEVICE bool covers(int item) const {
    return (words[static_cast<unsigned>(item) / 32].covered & 1U << target::lane()) != 0;
  }

  COHORT_DEVICE tile_segment operator()(int item) const {
    const word own = words[static_cast<unsigned>(item) / 32];
    const unsigned through = ~0U >> (31 - target::lane());
    const unsigned behind = own.edges & through;
    const unsigned ahead = own.edges & ~through;
    const int base = item - target::lane();
    // Both choices are worked out, which is quicker than a branch.
    const int last_behind = base + target::highest_bit(behind | 1);
    const int first_ahead = base + target::lowest_bit(ahead | 1U << 31);
    const int first = behind != 0 ? last_behind : own.before;
    const int end = ahead != 0 ? first_ahead : own.after;
    return (own.covered & 1U << target::lane()) != 0 ? tile_segment{first, end - first} : tile_segment{item, 0};
  }

 private:
  COHORT_DEVICE static unsigned low_bits(int count) { return static_cast<unsigned>((1ULL << clamp(count, 0, 32)) - 1); }

  // A carry from each segment's first item runs on to the next edge.
  COHORT_DEVICE static unsigned covered(unsigned edges, unsigned firsts, unsigned carry) {
    return firsts | (~edges & ~(~edges + ((firsts << 1 | carry) & ~edges)));
  }

  // For the segments that begin in a word: 8, 16, 24 or Capacity. `next` is the first edge past the word.
  COHORT_DEVICE static int length_bound(unsigned edges, unsigned firsts, int next) {
    unsigned long long near = (edges | (next < 64 ? 1ULL << max_of(next, 0) : 0)) >> 1;
    near |= near >> 1, near |= near >> 2, near |= near >> 4;
    COHORT_UNROLL
    for (int length = 8; length <= 24; length += 8, near |= near >> 8) {
      if ((firsts & ~near) == 0) return length;
    }
    return Capacity;
  }
};

}  // namespace cohort::detail
