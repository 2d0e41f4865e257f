// Finds a group's first few keys, one in each round.
#pragma once

#include <cohort/coop/reduce.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/lanes.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail {

// Each thread has a queue, as in key_queues.hpp, and each warp knows the least of their heads. In a round the warps
// compare those, and only the winner's warp looks for its next. Of equal keys, the earlier wins.
template <class Group, class Bits>
class key_tournament {
  static constexpr int most_warps = divide_up(max_size<Group>, target::warp_size);

  struct entry {
    Bits key;
    int turn;  // breaks ties; a warp with no keys left comes last
  };

 public:
  static constexpr size_t bytes = fits_in_warp<Group> ? 0 : 2 * most_warps * sizeof(entry);

  // Writes k slots to `winners`. A barrier must follow.
  template <class Queue>
  COHORT_DEVICE static void play(Group group, Queue& queue, int k, unsigned short* winners, unsigned char* memory) {
    const auto warp = own_warp(group);
    auto best = best_in(warp, queue);
    for (int round = 0; round < k; ++round) {
      // Rounds use two sets of entries in turn, and so need one barrier each.
      if constexpr (!fits_in_warp<Group>) {
        if (!wins(group, warp, best, reinterpret_cast<entry*>(memory) + round % 2 * most_warps)) continue;
      }
      queue.pop_if(best.lanes << (31 - target::lane()) == 1U << 31, winners[round]);
      best = best_in(warp, queue);
    }
  }

 private:
  struct champion {
    Bits key;
    unsigned lanes;  // those that hold it
  };

  template <class Lanes, class Queue>
  COHORT_DEVICE static champion best_in(const Lanes& warp, const Queue& queue) {
    minimum_operator least;
    const Bits key = reduce_ranks<true>(warp, queue.head(), least, limit<is_regular<Lanes>>{warp.size()});
    // A GPU's ballot may also hold the votes of sibling parts.
    return {key, target::ballot(warp.mask, queue.head() == key && !queue.is_empty()) & warp.mask};
  }

  template <class Lanes>
  COHORT_DEVICE static bool wins(Group group, const Lanes& warp, const champion& best, entry* entries) {
    const int number = group.rank() / target::warp_size;
    const int warps = divide_up(group.size(), target::warp_size);
    const entry own{best.key, best.lanes != 0 ? number : most_warps};
    if (warp.rank() == 0) entries[number] = own;
    group.sync();
    bool loses = false;
    const auto meet = [&](entry other) { loses |= other.key == own.key ? other.turn < own.turn : other.key < own.key; };
    if constexpr (is_regular<Lanes>) {
      meet(entries[min_of(warp.rank(), warps - 1)]);
    } else {
      for (int other = warp.rank(); other < warps; other += warp.size()) meet(entries[other]);
    }
    return target::ballot(warp.mask, loses) == 0;
  }
};

}  // namespace cohort::detail
