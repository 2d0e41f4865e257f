// Segments as two bits for each item, so that a tile finds its own without a search, whatever their form and number.
#pragma once

#include <cohort/coop/load.hpp>
#include <cohort/coop/reduce.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/group/warp_posts.hpp>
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

// Marks bound the segments' lengths in steps of 8, up to this.
inline constexpr int longest_short_segment = 24;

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

  word words[Capacity / 32];
  int begin;    // of the tile, within the window
  int size;     // of the tile
  int longest;  // No segment is longer.

  // `items` are left in the array from the window's start. A barrier must follow.
  COHORT_DEVICE void read(block<Threads> group, const mark_word* marks, int items) {
    const own_marks own{load<n>(group, marks, valid{divide_up(items, 32)}, fill{0})};
    if (group.rank() == 0) size = longest = 0;
    const edges_around around = look_around(group, own, items);
    store_words(own, around, items);
    measure_tile(own, around);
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
  static constexpr int n = divide_up(Capacity / 32, Threads);

  // A thread's words of the window.
  struct own_marks {
    items<mark_word, n> marks;

    COHORT_DEVICE static int base(int i) { return 32 * (block<Threads>::rank() * n + i); }
    COHORT_DEVICE unsigned edges(int i) const { return static_cast<unsigned>(marks[i]); }
    COHORT_DEVICE unsigned firsts(int i) const { return base(i) < Width ? static_cast<unsigned>(marks[i] >> 32) : 0U; }
  };

  // The nearest edges in other words. One behind is twice its place, plus 1 if a segment begins there.
  struct edges_around {
    items<int, n> behind, ahead;
    int start;  // of the word in which the first segment begins
  };

  // What a warp tells the others of its words.
  struct alignas(16) warp_edges {
    int last, first, start;
  };

  // It has a barrier.
  COHORT_DEVICE static edges_around look_around(block<Threads> group, const own_marks& own, int end) {
    items<int, n> last, first, start;
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      const int top = target::highest_bit(own.edges(i) | 1);
      last[i] = own.edges(i) == 0 ? 0 : 2 * (own.base(i) + top) + static_cast<int>(own.firsts(i) >> top);
      first[i] = own.edges(i) == 0 ? end : own.base(i) + target::lowest_bit(own.edges(i));
      start[i] = own.firsts(i) == 0 ? Capacity : own.base(i);
    }
    const warp_posts<Threads, warp_edges, warp_edges> posts{
        group, {reduce(warp{}, last, maximum), reduce(warp{}, first, minimum), reduce(warp{}, start, minimum)}};
    const auto behind = exclusive_scan(warp{}, last, maximum, init{0});
    const auto ahead = exclusive_scan(warp{}, first, minimum, init{end}, reverse);
    group.sync();

    const warp_edges theirs = posts.read();
    const int distance = min_of(warp::rank(), Threads / warp::size() - 1) - group.rank() / warp::size();
    const int warp_behind = reduce(warp{}, distance < 0 ? theirs.last : 0, maximum);
    const int warp_ahead = reduce(warp{}, distance > 0 ? theirs.first : end, minimum);
    return {transform(behind, [&](int edge) { return max_of(edge, warp_behind); }),
            transform(ahead, [&](int edge) { return min_of(edge, warp_ahead); }),
            reduce(warp{}, theirs.start, minimum)};
  }

  // Words before the start cover nothing, so they serve as those past the end.
  COHORT_DEVICE void store_words(const own_marks& own, const edges_around& around, int end) {
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      const int base = own.base(i);
      if (base >= Capacity) continue;
      words[(base - around.start + (base < around.start ? Capacity : 0)) / 32] = {
          own.edges(i), covered(own.edges(i), own.firsts(i), around.behind[i] & 1) & low_bits(end - base),
          (around.behind[i] >> 1) - around.start, around.ahead[i] - around.start};
    }
  }

  COHORT_DEVICE void measure_tile(const own_marks& own, const edges_around& around) {
    int end = around.start;
    int bound = 0;
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      if (own.firsts(i) == 0) continue;
      const unsigned later = own.edges(i) & ~1U << target::highest_bit(own.firsts(i));
      end = later != 0 ? own.base(i) + target::lowest_bit(later) : around.ahead[i];
      bound = max_of(bound, length_bound(own.edges(i), own.firsts(i), around.ahead[i] - own.base(i)));
    }
    end = reduce(warp{}, end, maximum), bound = reduce(warp{}, bound, maximum);
    if (warp::rank() == 0) target::atomic_max(&size, end - around.start), target::atomic_max(&longest, bound);
    if (block<Threads>::rank() == 0) begin = around.start;
  }

  COHORT_DEVICE static unsigned low_bits(int count) { return static_cast<unsigned>((1ULL << clamp(count, 0, 32)) - 1); }

  // A carry from each segment's first item runs on to the next edge.
  COHORT_DEVICE static unsigned covered(unsigned edges, unsigned firsts, unsigned carry) {
    return firsts | (~edges & ~(~edges + ((firsts << 1 | carry) & ~edges)));
  }

  // For the segments that begin in a word, or Capacity if one is not short. `next` is the first edge past the word.
  COHORT_DEVICE static int length_bound(unsigned edges, unsigned firsts, int next) {
    unsigned long long near = (edges | (next < 64 ? 1ULL << max_of(next, 0) : 0)) >> 1;
    near |= near >> 1, near |= near >> 2, near |= near >> 4;
    COHORT_UNROLL
    for (int length = 8; length <= longest_short_segment; length += 8, near |= near >> 8) {
      if ((firsts & ~near) == 0) return length;
    }
    return Capacity;
  }
};

}  // namespace cohort::detail
