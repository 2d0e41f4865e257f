// The candidates of a warp or a block, in shared memory and in any order, and the steps that drop all but the best.
//
// Numbers in their natural order are held as ordinals, and usually sorted by bins. For any keys, a ranked sample gives
// a bound that at least k reach, and the last few are ranked or merged.
#pragma once

#include <cohort/coop/sort.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/kernel/top_k/bin_sort.hpp>
#include <cohort/kernel/top_k/candidates.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail {

// The candidates, with the gaps that a merge sort needs.
template <class Key>
COHORT_ANYWHERE constexpr size_t pool_cell_bytes(int threads, int candidates_per_thread) {
  return threads * (candidates_per_thread | 1) * sizeof(candidate<Key>);
}

// Those, the notes of one step, and the count of claims.
template <class Key>
COHORT_ANYWHERE constexpr size_t pool_bytes(int threads, int candidates_per_thread) {
  return pool_cell_bytes<Key>(threads, candidates_per_thread) + bin_sort_bytes(threads) + sizeof(unsigned);
}

// Each thread brings room for M candidates. All threads make each call but `put` and `claim`.
template <class Group, class Key, int M, class Before>
class candidate_pool {
  static constexpr bool has_ordinals = is_natural<Before, Key>;
  using entry = candidate<choose<has_ordinals, wrapping<Key>, Key>>;
  static_assert(sizeof(entry) == sizeof(candidate<Key>));

  static constexpr int threads = Group::size();
  static constexpr int cells = threads * (M | 1);
  static constexpr int samples = min_of(threads, 128);
  static constexpr int rankable = 2 * samples;       // Ranking takes the square of the count, which is what bounds it.
  static constexpr int few = M < 8 ? M : M / 4 | 1;  // Steps on few candidates take only so many for each thread.

  // The same in all threads.
  struct state {
    int count = 0;
    unsigned claims = 0;
    unsigned bound = 0;
    bool is_ranked = false;  // order() lists the candidates. Otherwise the last step has sorted them.
  };

 public:
  static constexpr int capacity = threads * M;

  COHORT_DEVICE candidate_pool(unsigned char* memory, const Before& before)
      : cells_(reinterpret_cast<entry*>(memory)), before_(before) {}

  // Claims may follow the next call of `tighten`.
  COHORT_DEVICE void open() {
    now_ = {};
    Group::sync();
    if (Group::rank() == 0) claims() = 0;
  }

  COHORT_DEVICE void put(int at, const Key& key, unsigned position) const {
    if constexpr (has_ordinals) {
      cells_[at] = {ordinal_in(before_, key), position};
    } else {
      cells_[at] = {key, position};
    }
  }

  // The candidates are now those that were put in the first `count` cells.
  COHORT_DEVICE void hold(int count) { now_.count = count; }

  // Gives the first of `count` more cells, which may lie past the capacity. The thread fills those that do not.
  COHORT_DEVICE int claim(int count) const { return now_.count + number(count); }

  // Takes in what was claimed, and gives whether there was room for all.
  COHORT_DEVICE bool settle() {
    const int total = now_.count + numbered();
    now_.count = min_of(total, capacity);
    return total <= capacity;
  }

  // Drops at least half of the candidates beyond the first k, of which there must be some.
  COHORT_DEVICE void tighten(int k) { now_ = reduced(*this, (now_.count + k) / 2, k, false); }

  // Takes the last of the candidates in their order as the bound.
  COHORT_DEVICE void bound_by_worst() {
    const int count = now_.count;
    put_in_order(count);
    now_.bound = (*this)[count - 1];
    Group::sync();
  }

  // After `tighten`, the position of a key that at least k candidates reach.
  COHORT_DEVICE unsigned bound() const { return now_.bound; }

  COHORT_DEVICE void put_in_order(int k) { now_ = reduced(*this, max_of(k + k / 4, samples), k, true); }

  // After put_in_order, the position of the key of this rank, which is below k.
  COHORT_DEVICE unsigned operator[](int rank) const {
    const int held = min_of(rank, now_.count - 1);
    return cells_[now_.is_ranked ? order()[held] : held].position;
  }

  COHORT_DEVICE Before& before() { return before_; }

 private:
  COHORT_DEVICE int* order() const { return reinterpret_cast<int*>(cells_ + cells); }
  COHORT_DEVICE unsigned& claims() const {
    return reinterpret_cast<unsigned*>(order())[bin_sort_bytes(threads) / sizeof(unsigned)];
  }

  COHORT_DEVICE auto comparison() const {
    if constexpr (has_ordinals) {
      return by_ordinal_then_position{};
    } else {
      return by_key_then_position<Before>{before_};
    }
  }

  // Threads number things from 0, in any order, and then all learn how many. A barrier comes before the next round.
  COHORT_DEVICE int number(int count) const {
    return static_cast<int>(target::atomic_add(&claims(), static_cast<unsigned>(count)) - now_.claims);
  }
  COHORT_DEVICE int numbered() {
    Group::sync();
    const unsigned total = claims() - now_.claims;
    now_.claims += total;
    return static_cast<int>(total);
  }

  // A call of its own keeps this step from taking registers that the tiles need.
  COHORT_OUTLINED static state reduced(candidate_pool copy, int goal, int k, bool is_last) {
    target::assume_flat_block();
    copy.cells_ = reinterpret_cast<entry*>(target::located_once(reinterpret_cast<unsigned char*>(copy.cells_)));
    copy.reduce_to(goal, k, is_last);
    return copy.now_;
  }

  // Leaves from k to `goal` candidates, and if they are the last, puts them in order.
  COHORT_DEVICE void reduce_to(int goal, int k, bool is_last) {
    now_.count = max_of(now_.count, 1);  // A comparator that is no order may refuse even the key that gave the bound.
    for (bool narrows = true;;) {
      Group::sync();
      if (!is_last && now_.count <= goal) return;
      if (narrows && sort_by_bins(min_of(k, now_.count))) return;
      narrows = narrows && now_.count > goal;
      if (!narrows && !(is_last && now_.count <= rankable)) {
        const int kept = min_of(k, now_.count);
        return now_.count <= threads * few ? sort_by_merging<few>(kept) : sort_by_merging<M>(kept);
      }
      if (narrows) draw_sample();
      rank_front(narrows ? min_of(now_.count, samples) : now_.count);
      now_.is_ranked = true;
      if (!narrows) return;
      narrows = narrow(k);
    }
  }

  // Each of the first candidates trades places with a random one that is a multiple of `samples` further on.
  COHORT_DEVICE void draw_sample() {
    if (Group::rank() >= samples || Group::rank() + samples >= now_.count) return;
    const auto choices = static_cast<unsigned>(now_.count - 1 - Group::rank()) / samples + 1;
    const auto choice = static_cast<int>((scrambled(Group::rank()) >> 16) * choices >> 16);
    entry& other = cells_[Group::rank() + choice * samples];
    const entry own = cells_[Group::rank()];
    cells_[Group::rank()] = entry{other};
    other = own;
  }

  // Lists the first `count` candidates in order(), by counting for each how many come before it. Whatever the
  // comparator answers, the list names only those.
  COHORT_DEVICE void rank_front(int count) {
    constexpr int team = next_power_of_two(threads / samples + 1) / 2;
    auto precedes = comparison();
    COHORT_NO_UNROLL
    for (int i = Group::rank(); i < count; i += threads) order()[i] = count - 1;
    Group::sync();
    COHORT_NO_UNROLL
    for (int first = 0; first < count; first += threads / team) {
      const int own = first + Group::rank() / team;
      int rank = 0;
      if (own < count) {
        const entry judged = cells_[own];
        for (int i = Group::rank() % team; i < count; i += team) rank += precedes(entry{cells_[i]}, judged) ? 1 : 0;
      }
      COHORT_UNROLL
      for (int step = 1; step < team; step *= 2) {
        rank += target::shuffle<target::route::across>(target::all_lanes, rank, step);
      }
      if (own < count && Group::rank() % team == 0) target::atomic_min(&order()[min_of(rank, count - 1)], own);
    }
    Group::sync();
  }

  // Takes a bound from the ranked sample, a little past where the k-th candidate is expected, and drops what comes
  // after it. Gives whether any was dropped.
  COHORT_DEVICE bool narrow(int k) {
    const int expected = k * samples / now_.count;
    const int margin = min_of(expected / 4 + 2, samples / 12 + 1);
    COHORT_NO_UNROLL
    for (int rank = now_.count <= samples ? k - 1 : expected + margin; rank < samples - 1; rank += margin) {
      const int count = now_.count;
      const entry bound = cells_[order()[rank]];
      const int kept = count <= threads * few ? drop_after<few>(bound, k) : drop_after<M>(bound, k);
      if (kept >= k || count <= samples) return now_.count < count;
    }
    return false;
  }

  // Counts the candidates that reach `bound`. If those are at least k, it drops the others. A thread looks at P.
  template <int P>
  COHORT_DEVICE int drop_after(const entry& bound, int k) {
    auto precedes = comparison();
    auto own = blank<items<entry, P>>();
    unsigned kept = 0;
    COHORT_UNROLL
    for (int i = 0; i < P; ++i) {
      if (i * threads + Group::rank() >= now_.count) continue;
      own[i] = cells_[i * threads + Group::rank()];
      if (!precedes(bound, own[i])) kept |= 1U << i;
    }
    int at = kept == 0 ? 0 : number(target::count_bits(kept));
    const int total = numbered();
    if (total < k || total == now_.count) return Group::sync(), total;
    COHORT_UNROLL
    for (int i = 0; i < P; ++i) {
      if (target::has_bit(kept, i)) cells_[at++] = own[i];
    }
    now_.count = total, now_.bound = bound.position;
    return total;
  }

  COHORT_DEVICE bool sort_by_bins([[maybe_unused]] int k) {
    if constexpr (has_ordinals) {
      using sorter = bin_sorter<Group, wrapping<Key>>;
      if (sorter::cells_for(now_.count, k) <= cells && sorter{cells_, now_.count, order()}.sort(k)) {
        return keep_sorted(k), true;
      }
    }
    return false;
  }

  template <int P>
  COHORT_DEVICE void sort_by_merging(int k) {
    const int first = Group::rank() * P;
    auto own = blank<items<entry, P>>();
    COHORT_UNROLL
    for (int i = 0; i < P; ++i) {
      if (first + i < now_.count) own[i] = cells_[first + i];
    }
    Group::sync();
    own = sort(Group{}, own, comparison(), valid{now_.count}, scratch{cells_, cells * sizeof(entry)});
    COHORT_UNROLL
    for (int i = 0; i < P; ++i) {
      if (first + i < k) cells_[first + i] = own[i];
    }
    Group::sync();
    keep_sorted(k);
  }

  COHORT_DEVICE void keep_sorted(int k) {
    now_.count = k, now_.bound = cells_[k - 1].position, now_.is_ranked = false;
    Group::sync();
  }

  entry* cells_;
  Before before_;
  state now_{};
};

}  // namespace cohort::detail
