// Sorts up to a block's capacity of items on chip, each within its segment.
#pragma once

#include <cohort/coop/detail/merge_sort.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/sort/call.hpp>

namespace cohort::detail {

// A key in a tile that is sorted by merging.
template <int KeyBytes>
struct alignas(KeyBytes <= 4 ? 8 : 4) binned_key {
  words<KeyBytes> key;
  unsigned bin_and_origin;
};

// The keys and one word for each, or else binned_keys, and then the values.
COHORT_ANYWHERE constexpr size_t tile_sort_values_at(int threads, int per_thread, int key_bytes) {
  return shared_step(static_cast<size_t>(threads * (per_thread | 1) * (max_of(key_bytes, 4) + 4)));
}

// A segment of n keys gets n bins, and a key's bin is where it lies between the tile's least and greatest. Keys are
// counted into their bins in any order. Each then ranks itself among the few in its bin, by key and then by origin.
// Where keys crowd a few bins that would take quadratic time, so such a tile is sorted by merging.
//
// Thread t holds the items t, t + Threads and so on.
template <int Threads, int N, class Call>
class tile_sorter {
  using Key = typename Call::key;
  using Value = typename Call::value;
  using Ordinal = wrapping<Key>;
  static constexpr int capacity = Threads * N;
  static_assert(capacity <= 1 << 14, "cohort: a sort's tile has at most 16,384 items");

 public:
  COHORT_DEVICE tile_sorter(block<Threads> group, const Call& call, short_range tile)
      : group_(group), call_(call), begin_(tile.begin()), size_(tile.size()), from_(tile.from()) {}

  // segment_of(item) gives a tile_segment. A barrier must come between two sorts.
  template <class SegmentOf>
  COHORT_DEVICE void sort(const SegmentOf& segment_of) {
    load(segment_of);
    const auto ordinals = find_ordinals();
    if (ordinals.least >= ordinals.most) return store_unchanged();
    count_into_bins(ordinals);
    if (sum_bins()) {
      move_to_bins();
      rank_and_store();
    } else {
      merge_and_store();
    }
  }

 private:
  // What lies beside each key in its bin. An item that is in no segment has a bin to itself, whose count reads 0.
  struct tag {
    unsigned bits;

    COHORT_DEVICE int origin() const { return static_cast<int>(bits >> 18); }
    COHORT_DEVICE int slot() const { return static_cast<int>(bits >> 9 & 511); }
    COHORT_DEVICE int count() const { return static_cast<int>(bits & 511); }
  };

  static constexpr unsigned no_item = 0xffff;

  COHORT_DEVICE static unsigned* bins() { return dynamic_shared<unsigned>(); }
  COHORT_DEVICE static tag* tags() { return dynamic_shared<tag>(); }
  COHORT_DEVICE static Key* binned() { return reinterpret_cast<Key*>(bins() + capacity); }
  COHORT_DEVICE static Value* values() {
    return reinterpret_cast<Value*>(dynamic_shared<unsigned char>() + tile_sort_values_at(Threads, N, sizeof(Key)));
  }

  // Calls f(i, item) for the thread's items within the tile.
  template <class F>
  COHORT_DEVICE void for_own(F f) const {
    const int left = size_ - group_.rank();
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      if (i * Threads < left) f(i, i * Threads + group_.rank());
    }
  }

  COHORT_DEVICE bool holds(int i) const { return !Call::has_marks || high_half(notes_[i]) != no_item; }
  COHORT_DEVICE static unsigned low_half(unsigned word) { return word & 0xffff; }
  COHORT_DEVICE static unsigned high_half(unsigned word) { return word >> 16; }

  // Leaves each item's segment in its note: the begin, and above that the size.
  template <class SegmentOf>
  COHORT_DEVICE void load(const SegmentOf& segment_of) {
    for_own([&](int i, int item) {
      const tile_segment own = segment_of(item);
      notes_[i] = own.begin | (Call::has_marks && own.size == 0 ? no_item : own.size) << 16;
    });
    call_.keys.read(from_, begin_, [&](auto first) {
      for_own([&](int i, int item) {
        if (holds(i)) keys_[i] = item_at<Key>(first, item);
      });
    });
    if constexpr (Call::has_values) {
      auto own = blank<items<Value, N>>();
      call_.values.read(from_, begin_, [&](auto first) {
        for_own([&](int i, int item) {
          if (holds(i)) own[i] = item_at<Value>(first, item);
        });
      });
      for_own([&](int i, int item) { values()[item] = own[i]; });
    }
  }

  // Also clears the bins.
  COHORT_DEVICE ordinal_range<Ordinal> find_ordinals() const {
    using Range = ordinal_range<Ordinal>;
    constexpr int warps = Threads / target::warp_size;
    for (int at = 4 * group_.rank(); at < capacity; at += 4 * Threads) target::write_wide(bins() + at, words<16>{});
    Range own;
    for_own([&](int i, int /*item*/) {
      if (holds(i)) own.include(call_.order(keys_[i]));
    });
    own = own.across(warp{});
    auto* of_warps = reinterpret_cast<Range*>(target::static_shared<warps * sizeof(Range), 16, Range>());
    if (target::lane() == 0) of_warps[group_.rank() / target::warp_size] = own;
    group_.sync();
    return of_warps[min_of(target::lane(), warps - 1)].across(warp{});
  }

  // Leaves each item's bin in its note, and above that its slot there.
  COHORT_DEVICE void count_into_bins(ordinal_range<Ordinal> ordinals) {
    const int shift = max_of(bit_width(ordinals.most - ordinals.least) - 20, 0);
    const unsigned per_step = ~0U / (static_cast<unsigned>((ordinals.most - ordinals.least) >> shift) + 1);
    // With few distinct keys, each one's share of the bins is divided by position.
    const unsigned per_item = shift == 0 ? per_step / capacity : 0;
    for_own([&](int i, int item) {
      const auto step = static_cast<unsigned>((call_.order(keys_[i]) - ordinals.least) >> shift);
      const unsigned offset = target::high_product(step * per_step + item * per_item, high_half(notes_[i]));
      const unsigned bin = low_half(notes_[i]) + (holds(i) ? offset : 0);
      const unsigned slot = target::atomic_add(bins() + bin, 1U);
      notes_[i] = holds(i) ? bin | slot << 16 : notes_[i];
    });
    group_.sync();
  }

  // Leaves each bin's start in its low half, and its count above. Says whether they are few enough for ranking.
  COHORT_DEVICE bool sum_bins() const {
    unsigned* own = bins() + group_.rank() * N;
    items<unsigned, N> counts;
    unsigned total = 0;
    unsigned comparisons = 0;
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) counts[i] = own[i], total += counts[i], comparisons += counts[i] * counts[i];
    // The work rides along in thousands. One thread at the cap rules ranking out, so a count always fits a tag.
    constexpr unsigned cap = 127;
    auto [start, sums] = exclusive_sum(group_, total | min_of(comparisons >> 10, cap) << 15, with_aggregate);
    start &= 0x7fff;
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) own[i] = start | counts[i] << 16, start += counts[i];
    group_.sync();
    return sums >> 15 < min_of(static_cast<unsigned>(size_) / 32 + 8, cap);
  }

  COHORT_DEVICE void move_to_bins() {
    for_own([&](int i, int /*item*/) {
      const unsigned bin = bins()[low_half(notes_[i])];
      const unsigned slot = holds(i) ? high_half(notes_[i]) : 0;
      const unsigned at = low_half(bin) + slot;
      binned()[at] = keys_[i];
      notes_[i] = at << 18 | slot << 9 | (holds(i) ? high_half(bin) : 0);
    });
    group_.sync();  // The tags take the bins' place.
    for_own([&](int i, int item) { tags()[notes_[i] >> 18] = {(notes_[i] & 0x3ffff) | static_cast<unsigned>(item) << 18}; });
    group_.sync();
  }

  COHORT_DEVICE void rank_and_store() const {
    constexpr bool ties_show = !Call::is_bare || floating<Key>;
    for_own([&](int /*i*/, int at) {
      const tag own = tags()[at];
      if (Call::has_marks && own.count() == 0) return;
      const Key key = binned()[at];
      const Ordinal number = call_.order(key);
      const int first = at - own.slot();
      int rank = first;
      int other = first;
      COHORT_NO_UNROLL
      do {
        const Ordinal theirs = call_.order(binned()[other]);
        rank += ties_show ? comes_before(theirs, tags()[other].bits, number, own.bits)
                          : comes_before(theirs, other, number, at);
      } while (++other < first + own.count());
      store(rank, key, own.origin());
    });
  }

  COHORT_DEVICE static int comes_before(Ordinal a, unsigned a_tie, Ordinal b, unsigned b_tie) {
    if constexpr (sizeof(Ordinal) == 4) {
      return (wide_ordinal{a} << 32 | a_tie) < (wide_ordinal{b} << 32 | b_tie) ? 1 : 0;
    } else {
      return static_cast<int>(a < b) | (static_cast<int>(a == b) & static_cast<int>(a_tie < b_tie));
    }
  }

  // Bins are in the order of the segments, and an item in no segment shares its bin with no other.
  COHORT_DEVICE void merge_and_store() const {
    using Entry = binned_key<sizeof(Key)>;
    Entry* entries = dynamic_shared<Entry>();
    for_own([&](int i, int item) { entries[item] = {to_words(keys_[i]), notes_[i] << 16 | (holds(i) ? item : no_item)}; });
    group_.sync();
    auto own = load_grain(entries);
    group_.sync();
    auto before = [&](const Entry& a, const Entry& b) {
      return comes_before_by_bin(a, b);
    };
    absent origins;
    merge_sorter<block<Threads>, Entry, N>::sort(group_, own, origins, before, limit<false>{size_},
                                                 dynamic_shared<unsigned char>());
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) entries[group_.rank() * N + i] = own[i];
    group_.sync();
    COHORT_NO_UNROLL
    for (int at = group_.rank(); at < size_; at += Threads) {
      const unsigned origin = low_half(entries[at].bin_and_origin);
      if (origin != no_item) store(at, from_bytes<Key>(entries[at].key), static_cast<int>(origin));
    }
  }

  template <class Entry>
  COHORT_DEVICE bool comes_before_by_bin(const Entry& a, const Entry& b) const {
    const Ordinal first = call_.order(from_bytes<Key>(a.key));
    const Ordinal second = call_.order(from_bytes<Key>(b.key));
    if constexpr (!Call::has_segments) return first < second;
    const unsigned a_bin = high_half(a.bin_and_origin);
    const unsigned b_bin = high_half(b.bin_and_origin);
    return a_bin == b_bin ? first < second : a_bin < b_bin;
  }

  template <class Entry>
  COHORT_DEVICE items<Entry, N> load_grain(const Entry* entries) const {
    items<Entry, N> own;
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) own[i] = entries[min_of(group_.rank() * N + i, size_ - 1)];
    return own;
  }

  COHORT_DEVICE void store_unchanged() const {
    for_own([&](int i, int item) {
      if (holds(i)) store(item, keys_[i], item);
    });
  }

  COHORT_DEVICE void store(int rank, const Key& key, [[maybe_unused]] int origin) const {
    write(call_.keys.out, rank, key);
    if constexpr (Call::has_values) write(call_.values.out, rank, values()[origin]);
  }

  template <class Out, class Item>
  COHORT_DEVICE void write([[maybe_unused]] const Out& out, [[maybe_unused]] int rank, [[maybe_unused]] const Item& item) const {
    if constexpr (is_given<Out>) (out + begin_)[rank] = convert<output_at<Out, Item>>(item);
  }

  block<Threads> group_;
  const Call& call_;
  index begin_;
  int size_;
  place from_;
  items<Key, N> keys_ = blank<items<Key, N>>();
  items<unsigned, N> notes_{};  // one word about each key, whose meaning the steps say
};

}  // namespace cohort::detail
