// Each key of a tile ranks itself among the few in its bin, by ordinal and then by origin.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/kernel/sort/tile/bins.hpp>
#include <cohort/kernel/sort/tile/split_bins.hpp>
#include <cohort/target/barriers.hpp>

namespace cohort::detail {

template <int Threads, int N, class Call>
class rank_sorter {
  using Tile = held_tile<Threads, N, Call>;
  using Key = typename Tile::Key;
  using Ordinal = typename Tile::Ordinal;
  using Stored = unsigned_of_size<sizeof(Key)>;

 public:
  COHORT_DEVICE explicit rank_sorter(Tile& tile) : tile_(tile) {}

  // It gives up, with the tickets noted, where ranking would take quadratic time or ordinals do not give the keys back.
  COHORT_DEVICE bool sort(const auto& segments, auto meanwhile) const {
    count_into_bins(tile_, prepare_bins(tile_, segments.has_gaps()));
    unsigned work = sum_bins();
    // Bins are split from 8 comparisons a key on. Merging costs about as much as 32, but a long tile reaches the cap,
    // and so merges, with fewer.
    if (work >= work_for(8) && work != vetoed) {
      split_bins(tile_, segments);
      work = sum_bins();
    }
    if (work >= work_for(32)) return false;
    move_to_bins();
    meanwhile();
    rank_and_store();
    return true;
  }

 private:
  COHORT_DEVICE bin_tag* tags() const { return reinterpret_cast<bin_tag*>(tile_.bins()); }
  COHORT_DEVICE Stored* binned() const { return tile_.template binned<Stored>(); }

  // Work is counted in thousands of comparisons. One thread at the cap rules ranking out, so a count always fits a tag.
  static constexpr unsigned cap = 127;
  static constexpr unsigned vetoed = ~0U;

  COHORT_DEVICE unsigned work_for(unsigned comparisons_per_key) const {
    return min_of(static_cast<unsigned>(tile_.size) * comparisons_per_key / 1024 + 8, cap);
  }

  // Turns each bin's count into its stretch. Gives the work of ranking, or the veto. It ends with a barrier.
  COHORT_DEVICE unsigned sum_bins() const {
    const own_bins<N> own{tile_};
    constexpr int total_bits = 15;  // The work rides above the counts.
    const unsigned comparisons = own.fold([](unsigned all, unsigned count) { return all + count * count; });
    const unsigned thousands = min_of(comparisons / 1024, cap);
    const auto [before, sums] = exclusive_sum(tile_.group, own.fold(plus) | thousands << total_bits, with_aggregate);
    own.lay_out(before % (1U << total_bits), [](unsigned begin, unsigned count) { return halves::of(begin, count); });
    if constexpr (floating<Key>) {
      if (target::sync_and_count(holds_lookalike(tile_)) != 0) return vetoed;
    } else {
      tile_.group.sync();
    }
    return sums >> total_bits;
  }

  COHORT_DEVICE void move_to_bins() const {
    tile_.own.for_padded([&](int i) {
      const auto own = tile_.ticket_of(i);
      const tile_stretch bin{{tile_.bins()[own.bin()]}};
      tile_.notes[i] = bin_tag::of(bin.begin() + own.slot(), own.slot(), own.is_item() ? bin.size() : 0);
    });
    tile_.group.sync();  // The tags take the bins' place.
    tile_.own.for_padded([&](int i) {
      const bin_tag own{tile_.notes[i]};
      binned()[own.link()] = static_cast<Stored>(tile_.call.order.whole(tile_.keys[i]));
      tags()[own.link()] = own.with_link(tile_.own.item(i));
    });
    tile_.group.sync();
  }

  // Nearly every bin has at most `few` keys, so that many are read at once, whatever lies there.
  COHORT_DEVICE void rank_and_store() const {
    constexpr int few = 4;
    const auto& order = tile_.call.order;
    const auto store = tile_.output();
    COHORT_NO_UNROLL
    for (int at = tile_.group.rank(); at < tile_.size; at += Threads) {
      const bin_tag own = tags()[at];
      const Ordinal whole = binned()[at];
      const Ordinal number = order.masked(whole);
      const int first = at - own.slot();
      const auto is_before = [&](int slot) {
        const Ordinal theirs = order.masked(Ordinal{binned()[first + slot]});
        return !Call::is_bare ? comes_before(theirs, tags()[first + slot].bits, number, own.bits)
                              : comes_before(theirs, slot, number, own.slot());
      };
      int rank = first + is_before(0);
      COHORT_UNROLL
      for (int slot = 1; slot < few; ++slot) rank += is_before(slot) & static_cast<int>(slot < own.count());
      COHORT_NO_UNROLL
      for (int slot = few; slot < own.count(); ++slot) rank += is_before(slot);
      if (!Call::has_marks || own.count() > 0) store(rank, order.template key_of<Key>(whole), own.link());
    }
  }

  COHORT_DEVICE static int comes_before(Ordinal a, unsigned a_tie, Ordinal b, unsigned b_tie) {
    if constexpr (sizeof(Ordinal) == 4) {
      return (wide_ordinal{a} << 32 | a_tie) < (wide_ordinal{b} << 32 | b_tie) ? 1 : 0;
    } else {
      return static_cast<int>(a < b) | (static_cast<int>(a == b) & static_cast<int>(a_tie < b_tie));
    }
  }

  Tile& tile_;
};

}  // namespace cohort::detail
