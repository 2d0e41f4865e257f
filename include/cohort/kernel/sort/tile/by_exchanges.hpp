// Bare keys of up to 32 bits are put in order within their bins by exchanges, which cost less than ranks.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/kernel/sort/tile/bins.hpp>
#include <cohort/kernel/sort/tile/exchanges.hpp>

namespace cohort::detail {

template <int Threads, int N, class Call>
class exchange_sorter {
  using Tile = held_tile<Threads, N, Call>;
  using exchanges = neighbour_exchanges<Threads, N, Call::has_segments>;
  using Gaps = choose<N <= 32, unsigned, unsigned long long>;

  // Bins cost about as much as two rounds, and merging as ten.
  static constexpr unsigned short_segment = 3 * exchange_steps;
  static constexpr unsigned crowded_bin = 10 * exchange_steps;
  static constexpr unsigned too_long = 0x10000;

 public:
  COHORT_DEVICE explicit exchange_sorter(Tile& tile) : tile_(tile) {}

  // It gives up, with the tickets noted, if a bin is crowded or ordinals do not give the keys back.
  COHORT_DEVICE bool sort(bool has_gaps, auto meanwhile) {
    const unsigned veto = holds_lookalike(tile_) ? too_long : 0;
    unsigned longest = too_long;
    ordinal_range<unsigned> ordinals;
    if constexpr (Call::has_segments) {
      const auto posts = post<longest_segment>(max_of(build_walls(), veto));
      ordinals = prepare_bins(tile_, has_gaps);
      longest = greatest(posts);
    } else {
      ordinals = prepare_bins(tile_, has_gaps);
    }
    if (longest <= short_segment) {
      tile_.own.for_padded([&](int i) { numbers()[tile_.own.item(i)] = number(i); });
    } else {
      count_into_bins(tile_, ordinals);
      longest = sum_bins(veto);
      if (longest > crowded_bin) return false;
      move_to_bins();
    }
    tile_.group.sync();
    exchanges{tile_.group, numbers(), tile_.size, walls()}.sort(static_cast<int>(longest));
    meanwhile();
    store();
    return true;
  }

 private:
  struct longest_segment;
  struct fullest_bin;

  COHORT_DEVICE unsigned number(int i) const { return tile_.call.order.whole(tile_.keys[i]); }
  COHORT_DEVICE unsigned* numbers() const { return tile_.template binned<unsigned>(); }
  COHORT_DEVICE static unsigned* walls() {
    constexpr size_t bytes = 4 * (Call::has_segments ? exchanges::wall_words : 1);
    return reinterpret_cast<unsigned*>(target::static_shared<bytes, 4, exchanges>());
  }

  template <class Use>
  COHORT_DEVICE auto post(unsigned own) const {
    return warp_posts<Threads, unsigned, Use>{tile_.group, reduce(warp{}, own, maximum)};
  }
  COHORT_DEVICE static unsigned greatest(const auto& posts) { return reduce(warp{}, posts.read(), maximum); }

  // A wall stands before each segment, and each item in none. Gives the longest of the thread's segments.
  COHORT_DEVICE unsigned build_walls() {
    halves longest{0};
    tile_.own.for_padded([&](int i) {
      const tile_stretch segment = tile_.segment(i);
      const auto item = static_cast<unsigned>(tile_.own.item(i));
      const unsigned heads = target::ballot(target::all_lanes, segment.begin() == item);
      if (target::lane() == 0) walls()[1 + static_cast<unsigned>(tile_.own.item(0)) / 32 + i] = heads;
      longest.bits = max_of(longest.bits, segment.bits);
      if (Call::has_marks && segment.size() == 0) gaps_ |= Gaps{1} << i;
    });
    return longest.high();
  }

  // Turns each bin's count into its start. Gives the greatest count, or the veto.
  COHORT_DEVICE unsigned sum_bins(unsigned veto) const {
    const own_bins<N> own{tile_};
    const auto posts = post<fullest_bin>(max_of(own.fold(maximum), veto));
    own.lay_out(exclusive_sum(tile_.group, own.fold(plus)), [](unsigned begin, unsigned /*count*/) { return begin; });
    tile_.group.sync();
    return greatest(posts);
  }

  COHORT_DEVICE void move_to_bins() const {
    tile_.own.for_padded(
        [&](int i) { tile_.notes[i] = tile_.bins()[tile_.ticket_of(i).bin()] + tile_.ticket_of(i).slot(); });
    tile_.own.for_padded([&](int i) { numbers()[tile_.notes[i]] = number(i); });
  }

  COHORT_DEVICE void store() const {
    const auto store_at = tile_.output(tile_.own.item(0));
    items<unsigned, N> sorted{};
    tile_.own.for_padded([&](int i) { sorted[i] = numbers()[tile_.own.item(i)]; });
    const auto store_one = [&](int i) {
      store_at(i * tile_.own.spacing, tile_.call.order.template key_of<typename Call::key>(sorted[i]), 0);
    };
    if (gaps_ == 0) return tile_.own.for_held(store_one);
    tile_.own.for_padded([&](int i) {
      if ((gaps_ >> i & 1) == 0) store_one(i);
    });
  }

  Tile& tile_;
  Gaps gaps_ = 0;  // a bit for each of the thread's items that lies in no segment
};

}  // namespace cohort::detail
