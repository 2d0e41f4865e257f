// Sorts up to a block's capacity of items on chip, each within its segment.
#pragma once

#include <cohort/coop/detail/merge_sort.hpp>
#include <cohort/coop/detail/sort_method.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/sort/bin_map.hpp>
#include <cohort/kernel/sort/call.hpp>
#include <cohort/kernel/sort/stripes.hpp>
#include <cohort/kernel/sort/tile_notes.hpp>

namespace cohort::detail {

// A key in a tile that is sorted by merging.
template <int KeyBytes>
struct alignas(KeyBytes <= 4 ? 8 : 4) binned_key {
  words<KeyBytes> key;
  unsigned origin_and_bin;
};

// The keys and one word for each, or else binned_keys; room to read past them; and then the values.
COHORT_ANYWHERE constexpr size_t tile_sort_values_at(int threads, int per_thread, int key_bytes) {
  return shared_step(static_cast<size_t>(threads * (per_thread | 1) * (max_of(key_bytes, 4) + 4)) + 32);
}

// Keys are counted into bins, about one for each, in any order. Each then ranks itself among the few in its bin, by
// ordinal and then by origin. A tile is sorted by merging if its keys crowd a few bins, where that would take quadratic
// time, or if their ordinals do not give them back.
template <int Threads, int N, class Call>
class tile_sorter {
  using Key = typename Call::key;
  using Value = typename Call::value;
  using Ordinal = wrapping<Key>;
  using Stored = unsigned_of_size<sizeof(Key)>;
  static constexpr int capacity = Threads * N;
  static_assert(capacity <= 1 << 14, "cohort: a sort's tile has at most 16,384 items");

 public:
  COHORT_DEVICE tile_sorter(block<Threads> group, const Call& call, short_range tile)
      : group_(group),
        call_(call),
        own_(group, tile.size()),
        begin_(tile.begin()),
        size_(tile.size()),
        from_(tile.from()) {}

  // segment_of(item) gives a tile_segment. A barrier must come between two sorts.
  template <class SegmentOf>
  COHORT_DEVICE void sort(const SegmentOf& segment_of) {
    const auto ordinals = across_tile(load(segment_of));
    count_into_bins(ordinals);
    if (sum_bins()) {
      move_to_bins();
      rank_and_store();
    } else {
      merge_and_store();
    }
  }

 private:
  using stretch = tile_stretch;
  using ticket = bin_ticket<Call::has_marks>;
  using tag = bin_tag;
  static constexpr int warps = Threads / target::warp_size;

  COHORT_DEVICE unsigned* bins() const { return reinterpret_cast<unsigned*>(shared_); }
  COHORT_DEVICE tag* tags() const { return reinterpret_cast<tag*>(shared_); }
  COHORT_DEVICE Stored* binned() const { return reinterpret_cast<Stored*>(bins() + capacity); }
  COHORT_DEVICE Value* values() const {
    return reinterpret_cast<Value*>(shared_ + tile_sort_values_at(Threads, N, sizeof(Key)));
  }

  // Notes each item's segment, clears the bins, and gives the range of the thread's keys.
  template <class SegmentOf>
  COHORT_DEVICE ordinal_range<Ordinal> load(const SegmentOf& segment_of) {
    ordinal_range<Ordinal> seen;
    const auto load_where = [&](auto holds) {
      call_.keys.read(from_, begin_ + own_.item(0), [&](auto first) {
        own_.for_padded(
            [&](int i) { keys_[i] = holds(i) ? call_.keys.item_at(first, i * own_.spacing) : blank<Key>(); });
      });
      if constexpr (Call::has_values) {
        call_.values.read(from_, begin_ + own_.item(0), [&](auto first) {
          auto own = blank<items<Value, N>>();
          own_.for_padded(
              [&](int i) { own[i] = holds(i) ? call_.values.item_at(first, i * own_.spacing) : blank<Value>(); });
          own_.for_padded([&](int i) { values()[own_.item(i)] = own[i]; });
        });
      }
      own_.for_padded([&](int i) { seen.include_if(holds(i), call_.order(keys_[i])); });
    };
    own_.for_padded([&](int i) {
      const tile_segment segment = own_.holds(i) ? segment_of(own_.item(i)) : tile_segment{own_.item(i), 0};
      notes_[i] = halves::of(segment.begin, segment.size);
    });
    COHORT_UNROLL
    for (int at = 0; at < N; at += 4) {
      if (at + 4 <= N || 4 * group_.rank() < (N - at) * Threads)
        target::write_wide(bins() + at * Threads + 4 * group_.rank(), words<16>{});
    }
    if (!segment_of.has_gaps() && own_.warp_holds_all()) {
      load_where([](int /*i*/) { return true; });
    } else {
      load_where([&](int i) { return stretch{{notes_[i]}}.size() != 0; });
    }
    return seen;
  }

  COHORT_DEVICE ordinal_range<Ordinal> across_tile(ordinal_range<Ordinal> own) const {
    using Range = ordinal_range<Ordinal>;
    auto* of_warps = reinterpret_cast<Range*>(target::static_shared<warps * sizeof(Range), 16, Range>());
    own = own.across(warp{});
    if (target::lane() == 0) of_warps[group_.rank() / target::warp_size] = own;
    group_.sync();
    return of_warps[min_of(target::lane(), warps - 1)].across(warp{});
  }

  // Notes each item's ticket.
  COHORT_DEVICE void count_into_bins(ordinal_range<Ordinal> ordinals) {
    bin_map<Key, decltype(Call::order)>{call_.order, ordinals}.apply([&](auto bin_within) {
      own_.for_padded([&](int i) {
        const stretch segment{{notes_[i]}};
        const unsigned bin = segment.begin() + bin_within(keys_[i], own_.item(i) - segment.begin(), segment.size());
        const unsigned mark = Call::has_marks && segment.size() == 0 ? no_item : 0;
        notes_[i] = halves::of(bin + mark, target::atomic_add(bins() + bin, 1U));
      });
    });
    group_.sync();
  }

  // Turns each bin's count into its stretch. Says whether the keys can be ranked.
  COHORT_DEVICE bool sum_bins() const {
    unsigned* own = bins() + group_.rank() * N;
    items<unsigned, N> counts;
    unsigned total = 0;
    unsigned comparisons = 0;
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) counts[i] = own[i], total += counts[i], comparisons += counts[i] * counts[i];
    // The comparisons ride above the counts, in thousands. One thread at the cap rules ranking out, so a count always
    // fits a tag.
    constexpr int total_bits = 15;
    constexpr unsigned cap = 127;
    unsigned thousands = min_of(comparisons / 1024, cap);
    own_.for_padded([&](int i) { thousands = has_lookalike(keys_[i]) ? cap : thousands; });
    const auto [before, sums] = exclusive_sum(group_, total | thousands << total_bits, with_aggregate);
    unsigned begin = before % (1U << total_bits);
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) own[i] = halves::of(begin, counts[i]), begin += counts[i];
    group_.sync();
    // Merging costs about as much as 32 comparisons for each key.
    return (sums >> total_bits) < min_of(static_cast<unsigned>(size_) * 32 / 1024 + 8, cap);
  }

  COHORT_DEVICE void move_to_bins() {
    own_.for_padded([&](int i) {
      const ticket own{{notes_[i]}};
      const stretch bin{{bins()[own.bin()]}};
      notes_[i] = tag::of(bin.begin() + own.slot(), own.slot(), own.is_item() ? bin.size() : 0);
    });
    group_.sync();  // The tags take the bins' place.
    own_.for_padded([&](int i) {
      const tag own{notes_[i]};
      binned()[own.link()] = static_cast<Stored>(call_.order.whole(keys_[i]));
      tags()[own.link()] = own.with_link(own_.item(i));
    });
    group_.sync();
  }

  // Nearly every bin has at most `few` keys, so that many are read at once, whatever lies there.
  COHORT_DEVICE void rank_and_store() const {
    constexpr int few = 4;
    const auto out = outputs();
    COHORT_NO_UNROLL
    for (int at = group_.rank(); at < size_; at += Threads) {
      const tag own = tags()[at];
      const Ordinal whole = binned()[at];
      const Ordinal number = call_.order.masked(whole);
      const int first = at - own.slot();
      const auto is_before = [&](int slot) {
        const Ordinal theirs = call_.order.masked(Ordinal{binned()[first + slot]});
        return !Call::is_bare ? comes_before(theirs, tags()[first + slot].bits, number, own.bits)
                              : comes_before(theirs, slot, number, own.slot());
      };
      int rank = first + is_before(0);
      COHORT_UNROLL
      for (int slot = 1; slot < few; ++slot) rank += is_before(slot) & static_cast<int>(slot < own.count());
      COHORT_NO_UNROLL
      for (int slot = few; slot < own.count(); ++slot) rank += is_before(slot);
      if (!Call::has_marks || own.count() > 0) store(out, rank, call_.order.template key_of<Key>(whole), own.link());
    }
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
    auto* entries = reinterpret_cast<Entry*>(shared_);
    own_.for_padded([&](int i) {
      const ticket own{{notes_[i]}};
      entries[own_.item(i)] = {to_words(keys_[i]), halves::of(own.is_item() ? own_.item(i) : no_item, own.bin())};
    });
    group_.sync();
    auto own = load_grain(entries);
    group_.sync();
    auto before = [&](const Entry& a, const Entry& b) { return comes_before_by_bin(a, b); };
    absent origins;
    merge_sorter<block<Threads>, Entry, N>::sort(group_, own, origins, before, limit<false>{size_}, shared_);
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) entries[group_.rank() * N + i] = own[i];
    group_.sync();
    const auto out = outputs();
    COHORT_NO_UNROLL
    for (int at = group_.rank(); at < size_; at += Threads) {
      const Entry entry = entries[at];
      const unsigned origin = halves{entry.origin_and_bin}.low();
      if (origin != no_item) store(out, at, from_bytes<Key>(entry.key), static_cast<int>(origin));
    }
  }

  template <class Entry>
  COHORT_DEVICE bool comes_before_by_bin(Entry a, Entry b) const {
    const Ordinal first = call_.order(from_bytes<Key>(a.key));
    const Ordinal second = call_.order(from_bytes<Key>(b.key));
    if constexpr (!Call::has_segments) return first < second;
    const unsigned a_bin = halves{a.origin_and_bin}.high();
    const unsigned b_bin = halves{b.origin_and_bin}.high();
    return a_bin == b_bin ? first < second : a_bin < b_bin;
  }

  template <class Entry>
  COHORT_DEVICE items<Entry, N> load_grain(const Entry* entries) const {
    items<Entry, N> own;
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) own[i] = entries[min_of(group_.rank() * N + i, size_ - 1)];
    return own;
  }

  COHORT_DEVICE auto outputs() const {
    using Keys = decltype(call_.keys.output_from(0));
    return keyed<Keys, decltype(call_.values.output_from(0))>{call_.keys.output_from(begin_),
                                                              call_.values.output_from(begin_)};
  }

  COHORT_DEVICE void store(const auto& out, int rank, const Key& key, [[maybe_unused]] int origin) const {
    write(out.keys, rank, key);
    if constexpr (Call::has_values) write(out.values, rank, values()[origin]);
  }

  template <class Out, class Item>
  COHORT_DEVICE void write([[maybe_unused]] const Out& out, [[maybe_unused]] int rank,
                           [[maybe_unused]] const Item& item) const {
    if constexpr (is_given<Out>) out[static_cast<unsigned>(rank)] = convert<output_at<Out, Item>>(item);
  }

  block<Threads> group_;
  const Call& call_;
  unsigned char* shared_ = target::located_once(dynamic_shared<unsigned char>());
  stripes<N> own_;
  index begin_;
  int size_;
  place from_;
  items<Key, N> keys_ = blank<items<Key, N>>();
  items<unsigned, N> notes_{};  // for each key: its segment, then its ticket, and last its tag
};

}  // namespace cohort::detail
