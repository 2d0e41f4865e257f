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

  // Short segments take at most three rounds. Bins cost about as much as two, and merging as ten.
  static constexpr unsigned few_steps = longest_short_segment;
  static constexpr unsigned most_steps = 10 * exchange_steps;
  static constexpr unsigned vetoed = 0x10000;

 public:
  COHORT_DEVICE explicit exchange_sorter(Tile& tile) : tile_(tile) {}

  // It gives up, with the tickets noted, if a bin is crowded or ordinals do not give the keys back.
  COHORT_DEVICE bool sort(const auto& segments, auto meanwhile) const {
    if constexpr (Call::has_segments) {
      for (int word = tile_.group.rank(); 32 * word < tile_.size; word += Threads)
        walls()[1 + word] = segments.walls(word);
    }
    auto steps = static_cast<unsigned>(segments.longest());
    if (!Call::has_segments || steps > few_steps || !stage_in_place()) steps = stage_by_bins(segments);
    if (steps > most_steps) return false;
    exchanges{tile_.group, numbers(), tile_.size, walls()}.sort(static_cast<int>(steps));
    meanwhile();
    store(segments);
    return true;
  }

 private:
  struct lookalikes;
  struct fullest_bin;
  struct most_strays;

  COHORT_DEVICE unsigned number(int i) const { return tile_.call.order.whole(tile_.keys[i]); }
  COHORT_DEVICE unsigned* numbers() const { return tile_.template binned<unsigned>(); }
  COHORT_DEVICE static unsigned* walls() {
    constexpr size_t bytes = 4 * (Call::has_segments ? exchanges::wall_words : 1);
    return reinterpret_cast<unsigned*>(target::static_shared<bytes, 4, exchanges>());
  }
  COHORT_DEVICE unsigned veto() const { return holds_lookalike(tile_) ? vetoed : 0; }

  template <class Use>
  COHORT_DEVICE auto post(unsigned own) const {
    return warp_posts<Threads, unsigned, Use>{tile_.group, reduce(warp{}, own, maximum)};
  }

  // It has a barrier.
  COHORT_DEVICE unsigned greatest(const auto& posts) const {
    tile_.group.sync();
    return reduce(warp{}, posts.read(), maximum);
  }

  // Says whether ordinals give the keys back. It ends with a barrier.
  COHORT_DEVICE bool stage_in_place() const {
    tile_.own.for_padded([&](int i) { numbers()[tile_.own.item(i)] = number(i); });
    if constexpr (floating<typename Call::key>) return greatest(post<lookalikes>(veto())) == 0;
    tile_.group.sync();
    return true;
  }

  // Gives the steps that are left to take. It ends with a barrier.
  COHORT_DEVICE unsigned stage_by_bins(const auto& segments) const {
    tile_.note_segments(segments);
    count_into_bins(tile_, prepare_bins(tile_, segments.has_gaps()));
    const unsigned fullest = sum_bins();
    if (fullest == vetoed) return vetoed;
    items<unsigned, N> places{};
    tile_.own.for_padded([&](int i) { places[i] = place(i); });
    tile_.own.for_padded([&](int i) { numbers()[places[i]] = number(i); });
    tile_.group.sync();
    return fullest <= few_steps ? fullest : partition_full_bins();
  }

  // Turns each bin's count into its start. Gives the greatest count, or the veto.
  COHORT_DEVICE unsigned sum_bins() const {
    const own_bins<N> own{tile_};
    const auto posts = post<fullest_bin>(max_of(own.fold(maximum), veto()));
    own.lay_out(exclusive_sum(tile_.group, own.fold(plus)), [](unsigned begin, unsigned /*count*/) { return begin; });
    return greatest(posts);
  }

  COHORT_DEVICE unsigned place(int i) const {
    return tile_.bins()[tile_.ticket_of(i).bin()] + tile_.ticket_of(i).slot();
  }

  // A full bin usually holds copies of one key, so its first is the pivot. The *strays*, which differ from that, go to
  // the bin's ends. Gives the steps that are left to take.
  COHORT_DEVICE unsigned partition_full_bins() const {
    // In place of its slot, a stray notes its end of the bin and its side.
    constexpr unsigned lesser = 0x4000;
    constexpr unsigned greater = 0x8000;
    tile_.own.for_padded([&](int i) {
      const unsigned bin = tile_.ticket_of(i).bin();
      const unsigned begin = tile_.bins()[bin];
      const unsigned end = bin + 1 < Tile::capacity ? tile_.bins()[bin + 1] : Tile::capacity;
      const unsigned pivot = numbers()[begin];
      const bool strays = end - begin > exchange_steps && number(i) != pivot;
      if (strays) numbers()[begin + tile_.ticket_of(i).slot()] = pivot;
      const unsigned side = number(i) < pivot ? lesser | begin : greater | (end - 1);
      tile_.notes[i] = halves::of(tile_.ticket_of(i).low(), strays ? side : 0);
    });
    tile_.group.sync();

    // Each half of the bin's word counts a side, the low one on from the bin's start.
    unsigned steps = exchange_steps;
    tile_.own.for_padded([&](int i) {
      const unsigned side = tile_.ticket_of(i).high();
      if (side == 0) return;
      const halves seen{target::atomic_add(tile_.bins() + tile_.ticket_of(i).bin(), side < greater ? 1U : 1U << 16)};
      const unsigned depth = side < greater ? seen.low() - side % lesser : seen.high();
      steps = max_of(steps, depth + 1);
      numbers()[side < greater ? seen.low() : side % lesser - depth] = number(i);
    });
    return greatest(post<most_strays>(steps));
  }

  COHORT_DEVICE void store(const auto& segments) const {
    const auto store_at = tile_.output(tile_.own.item(0));
    items<unsigned, N> sorted{};
    tile_.own.for_padded([&](int i) { sorted[i] = numbers()[tile_.own.item(i)]; });
    tile_.own.for_wanted(segments.wanted(tile_.own), [&](int i) {
      store_at(i * tile_.own.spacing, tile_.call.order.template key_of<typename Call::key>(sorted[i]), 0);
    });
  }

  Tile& tile_;
};

}  // namespace cohort::detail
