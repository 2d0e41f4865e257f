// Finds the first k keys in the order of a sequence, in one read by a warp or a block.
//
// Keys that reach a *bound* become candidates in shared memory. When those fill their room, a sample of them gives a
// stricter bound that at least k still reach, and the others are dropped. Only the last few are put in order.
#pragma once

#include <cohort/coop/sort.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/kernel/top_k/candidates.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail {

COHORT_ANYWHERE constexpr int sieve_samples(int threads) { return min_of(threads, 128); }

template <class Key>
COHORT_ANYWHERE constexpr size_t sieve_bytes(int threads, int candidates_per_thread) {
  return threads * (candidates_per_thread | 1) * sizeof(candidate<Key>) +
         (2 * sieve_samples(threads) + 1) * sizeof(int);
}

// Each thread reads N keys of a tile, and brings room for M candidates.
template <class Group, class Key, int N, int M, class Before>
class sieve {
  using entry = candidate<Key>;
  using tile_keys = striped_keys<Group, Key, N>;

  static constexpr int threads = Group::size();
  static constexpr int capacity = threads * M;
  static constexpr int samples = sieve_samples(threads);
  static constexpr int rankable = 2 * samples;       // Ranking takes the square of the count, which is what bounds it.
  static constexpr int few = M < 8 ? M : M / 4 | 1;  // Steps on few candidates take only so many for each thread.
  static constexpr size_t cells_bytes = threads * (M | 1) * sizeof(entry);

  // The same in all threads.
  struct state {
    entry bound = blank<entry>();
    int count = 0;
    unsigned claims = 0;
    bool is_bounded = false;
    bool is_ranked = false;  // order() lists the candidates. Otherwise the last step has sorted them.
  };

 public:
  static constexpr int tile = tile_keys::tile;

  COHORT_DEVICE sieve(unsigned char* memory, const Before& before)
      : cells_(reinterpret_cast<entry*>(memory)), precedes_{before} {}

  // k is from 1 to `length`, and at most half the capacity unless all keys fit in it. with_keys(f) calls f with
  // an iterator over the keys.
  template <class Keys>
  COHORT_DEVICE void run(unsigned length, int k, Keys with_keys) {
    const auto count_from = [&](unsigned start) { return static_cast<int>(min_of(length - start, unsigned{tile})); };
    const unsigned tiles = (length - 1) / tile + 1;
    bool seeds = 2 * k <= threads && length > threads && N > 1;
    unsigned number = 0;
    unsigned pending = ~0U;
    now_ = {};
    Group::sync();
    if (Group::rank() == 0) claims() = 0;
    Group::sync();
    for (;;) {
      const unsigned start = number * tile;
      const unsigned next = tile_after(number, tiles);
      bool is_crowded = true;
      with_keys([&](const auto& keys) {
        if (next != 0 && Group::rank() == 0) prefetch_keys(keys + next * tile, count_from(next * tile));
        tile_keys x{.count = count_from(start)};
        // The threads' best keys give a first bound, by which the same tile is then judged.
        if (seeds || now_.is_bounded) x.read(keys + start);
        if (seeds) {
          cell(Group::rank()) = x.best(precedes_.before);
          now_.count = threads;
        } else {
          pending &= now_.is_bounded ? x.reaching(now_.bound, start, precedes_.before) : x.below(x.count);
          is_crowded = !admit(keys, start, pending);
        }
      });

      const bool is_last = !is_crowded && next == 0;
      if (is_crowded || is_last) {
        const int goal = is_last ? max_of(k + k / 4, samples) : seeds ? threads - 1 : (capacity + k) / 2;
        now_ = reduced(*this, goal, k, is_last);
      }
      if (is_last) return;
      if (seeds) now_.count = 0;
      if (!is_crowded) number = next, pending = ~0U;
      seeds = false;
    }
  }

  // After run, the key of this rank, which is below k.
  COHORT_DEVICE entry operator[](int rank) const {
    const int held = min_of(rank, now_.count - 1);
    return now_.is_ranked ? cells_[order()[held]] : cell(held);
  }

 private:
  // Tiles are visited in leaps, so that a trend does not bring better keys with each one. It is 0 after the last.
  COHORT_DEVICE static unsigned tile_after(unsigned number, unsigned tiles) {
    if (tiles == 1) return 0;
    const int shift = 31 - target::highest_bit(tiles - 1);
    const unsigned leap = 0x9e3779b9U >> shift | 1;
    do {
      number = (number + leap) & ~0U >> shift;
    } while (number >= tiles);
    return number;
  }

  // Gaps keep threads that each write a run out of each other's banks. The candidates that get ranked have none.
  COHORT_DEVICE entry& cell(int i) const {
    return cells_[M % 2 == 1 ? i : i + static_cast<int>(static_cast<unsigned>(max_of(i - rankable, 0)) / M)];
  }

  COHORT_DEVICE int* order() const { return reinterpret_cast<int*>(cells_ + threads * (M | 1)); }
  COHORT_DEVICE unsigned& claims() const { return reinterpret_cast<unsigned*>(order())[rankable]; }

  struct claimed {
    int first;
    int total;
  };

  // Numbers the keys of all threads' masks from 0, in any order.
  COHORT_DEVICE claimed claim(unsigned mask) {
    const auto own = static_cast<unsigned>(target::count_bits(mask));
    const unsigned first = mask == 0 ? 0 : target::atomic_add(&claims(), own) - now_.claims;
    Group::sync();
    const unsigned total = claims() - now_.claims;
    now_.claims += total;
    Group::sync();
    return {static_cast<int>(first), static_cast<int>(total)};
  }

  // Makes candidates of the pending keys, as far as there is room, and gives whether there was room for all. They are
  // usually few, so they are read again from the cache, which frees the tile's registers.
  template <class Input>
  COHORT_DEVICE bool admit(const Input& keys, unsigned start, unsigned& pending) {
    constexpr int batch = sizeof(Key) <= 8 ? 4 : 1;
    const auto [first, total] = claim(pending);
    COHORT_NO_UNROLL
    for (int at = now_.count + first; pending != 0 && at < capacity; at += batch) {
      const int taken = min_of(target::count_bits(pending), capacity - at);
      auto found = blank<items<entry, batch>>();
      COHORT_UNROLL
      for (int i = 0; i < batch; ++i) {
        if (i >= taken) break;
        const int bit = target::highest_bit(pending);
        pending ^= 1U << bit;
        const unsigned position = start + tile_keys::place(bit);
        found[i] = {keys[position], position};
      }
      COHORT_UNROLL
      for (int i = 0; i < batch; ++i) {
        if (i >= taken) break;
        cell(at + i) = found[i];
      }
    }
    const bool fits = now_.count + total <= capacity;
    now_.count = min_of(now_.count + total, capacity);
    return fits;
  }

  // A call of its own keeps this rare step from taking registers that the tiles need.
  COHORT_OUTLINED static state reduced(sieve copy, int goal, int k, bool is_last) {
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
      narrows = narrows && now_.count > goal;
      if (!narrows && !is_last && now_.count <= goal) return;
      if (!narrows && !(is_last && now_.count <= rankable)) {
        const int kept = min_of(k, now_.count);
        return now_.count <= threads * few ? sort_and_keep<few>(kept) : sort_and_keep<M>(kept);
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
    entry& other = cell(Group::rank() + choice * samples);
    const entry own = cells_[Group::rank()];
    cells_[Group::rank()] = entry{other};
    other = own;
  }

  // Lists the first `count` candidates in order(), by counting for each how many come before it. Whatever the
  // comparator answers, the list names only those.
  COHORT_DEVICE void rank_front(int count) {
    constexpr int team = next_power_of_two(threads / samples + 1) / 2;
    COHORT_NO_UNROLL
    for (int i = Group::rank(); i < count; i += threads) order()[i] = count - 1;
    Group::sync();
    COHORT_NO_UNROLL
    for (int first = 0; first < count; first += threads / team) {
      const int own = first + Group::rank() / team;
      int rank = 0;
      if (own < count) {
        const entry judged = cells_[own];
        for (int i = Group::rank() % team; i < count; i += team) rank += precedes_(entry{cells_[i]}, judged) ? 1 : 0;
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
    auto own = blank<items<entry, P>>();
    unsigned kept = 0;
    COHORT_UNROLL
    for (int i = 0; i < P; ++i) {
      if (i * threads + Group::rank() >= now_.count) continue;
      own[i] = cell(i * threads + Group::rank());
      if (!precedes_(bound, own[i])) kept |= 1U << i;
    }
    auto [at, total] = claim(kept);
    if (total < k || total == now_.count) return total;
    COHORT_UNROLL
    for (int i = 0; i < P; ++i) {
      if (target::has_bit(kept, i)) cell(at++) = own[i];
    }
    now_.count = total, now_.bound = bound, now_.is_bounded = true;
    return total;
  }

  template <int P>
  COHORT_DEVICE void sort_and_keep(int k) {
    const int first = Group::rank() * P;
    auto own = blank<items<entry, P>>();
    COHORT_UNROLL
    for (int i = 0; i < P; ++i) {
      if (first + i < now_.count) own[i] = cell(first + i);
    }
    Group::sync();
    own = sort(Group{}, own, precedes_, valid{now_.count}, scratch{cells_, cells_bytes});
    COHORT_UNROLL
    for (int i = 0; i < P; ++i) {
      if (first + i < k) cell(first + i) = own[i];
    }
    Group::sync();
    now_.count = k, now_.bound = cell(k - 1), now_.is_bounded = true, now_.is_ranked = false;
    Group::sync();
  }

  entry* cells_;
  by_key_then_position<Before> precedes_;
  state now_{};
};

}  // namespace cohort::detail
