// Finds the first k keys in the order of a sequence, in one read by a warp or a block.
//
// Keys that reach a *bound* become candidates in a pool. Warps read on without waiting for each other until that is
// full. It then gives a stricter bound that at least k still reach, and drops the others.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/kernel/top_k/candidates.hpp>
#include <cohort/kernel/top_k/pool.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail {

// Each thread reads N keys of a tile, and brings room for M candidates.
template <class Group, class Key, int N, int M, class Before>
class sieve {
  using pool = candidate_pool<Group, Key, M, Before>;
  template <class Input>
  using tile_keys = striped_keys<Group, Key, N, keys_per_piece<Input, N>>;

  static constexpr int threads = Group::size();
  static constexpr unsigned tile = threads * N;

 public:
  COHORT_DEVICE sieve(unsigned char* memory, const Before& before) : pool_(memory, before) {}

  // Gives how many it found. `wanted` is at most half the pool's capacity, unless all keys fit in that. The keys may
  // begin with some `lists`, each of `wanted` keys in order.
  template <class Input>
  COHORT_DEVICE int run(const Input& keys, unsigned length, int wanted, int lists = 0) {
    const auto k = static_cast<int>(min_of(length, static_cast<unsigned>(wanted)));
    if (k == 0) return 0;
    pool_.open();
    const bool is_long = length > (max_of(keys_per_piece<Input, N>, 2) + 1) * threads;
    const bool seeds = is_long && 2 * k <= threads;
    const bool has_bound = seeds || (is_long && lists > 4 && lists <= threads);
    const stretch tiled = tiled_part(keys, length, has_bound ? 0 : pool::capacity);
    if (seeds) {
      seed(keys, tiled, k);
    } else if (has_bound) {
      bound_lists(keys, lists, k);
    }
    admit_untiled(keys, length, tiled);
    if (tiled.size > 0) admit_tiles(keys, tiled, k, has_bound);
    pool_.put_in_order(k);
    return k;
  }

  // After run, the position of the key of this rank.
  COHORT_DEVICE unsigned operator[](int rank) const { return pool_[rank]; }

 private:
  struct stretch {
    unsigned begin;
    unsigned size;
  };

  // Tiles are whole, aligned pieces. They leave out the ragged ends, and more at the front, up to `spared` keys in all.
  template <class Input>
  COHORT_DEVICE static stretch tiled_part(const Input& keys, unsigned length, unsigned spared) {
    if (length <= spared) return {length, 0};
    constexpr unsigned width = keys_per_piece<Input, N>;
    unsigned head = keys_before_piece<width>(keys);
    const unsigned tail = (length - head) % width;
    if (spared > 0) head += (spared - head - tail) / width * width;
    return {head, length - head - tail};
  }

  template <class Input>
  COHORT_DEVICE static tile_keys<Input> read_tile(const Input& keys, stretch tiled, unsigned offset) {
    tile_keys<Input> x{.count = static_cast<int>(min_of(tiled.size - offset, tile))};
    x.read(keys + (tiled.begin + offset));
    return x;
  }

  // The threads' best keys of the first tile give a bound.
  template <class Input>
  COHORT_DEVICE void seed(const Input& keys, stretch tiled, int k) {
    const auto x = read_tile(keys, tiled, 0);
    const candidate<Key> best = x.best(pool_.before());
    pool_.put(Group::rank(), best.key, tiled.begin + best.position);
    pool_.hold(threads);
    pool_.tighten(k);
  }

  // An equal share of k from each list reaches the worst of the shares' last keys.
  template <class Input>
  COHORT_DEVICE void bound_lists(const Input& keys, int lists, int k) {
    const unsigned position = Group::rank() * k + (k - 1) / lists;
    if (Group::rank() < lists) pool_.put(Group::rank(), keys[position], position);
    pool_.hold(lists);
    pool_.bound_by_worst();
  }

  template <class Input>
  COHORT_DEVICE void admit_untiled(const Input& keys, unsigned length, stretch tiled) {
    const auto count = static_cast<int>(length - tiled.size);
    const auto read = [&](int i) {
      const unsigned position = i + (static_cast<unsigned>(i) < tiled.begin ? 0 : tiled.size);
      return candidate<Key>{keys[position], position};
    };
    for_each_read<8>(Group{}, count, read,
                     [&](int i, const candidate<Key>& one) { pool_.put(i, one.key, one.position); });
    pool_.hold(count);
  }

  // A warp that finds the pool full stops, and takes up the same tile again under the next bound.
  template <class Input>
  COHORT_DEVICE void admit_tiles(const Input& keys, stretch tiled, int k, bool has_bound) {
    const unsigned tiles = (tiled.size - 1) / tile + 1;
    unsigned number = 0;
    unsigned pending = ~0U;
    do {
      if (!has_bound) pool_.tighten(k);
      has_bound = false;
      const candidate<Key> bound{keys[pool_.bound()], pool_.bound()};
      for (; number < tiles; number = tile_after(number, tiles), pending = ~0U) {
        const unsigned start = tiled.begin + number * tile;
        const auto x = read_tile(keys, tiled, number * tile);
        pending &= x.reaching(bound, start, pool_.before());
        if (pending != 0) pending = admit(x, start, pending);
        if (target::ballot(target::all_lanes, pending != 0) != 0) break;
      }
    } while (!pool_.settle());
  }

  // Makes candidates of the keys of a mask, and gives those that found no room.
  template <class Tile>
  COHORT_DEVICE unsigned admit(const Tile& x, unsigned start, unsigned mask) const {
    const int first = min_of(pool_.claim(target::count_bits(mask)), int{pool::capacity});
    const int end = min_of(first + target::count_bits(mask), int{pool::capacity});
    // Each lane goes round its cells from another one, which keeps long runs out of each other's banks.
    int at = first + (end - first) * target::lane() / target::warp_size;
    COHORT_NO_UNROLL
    for (int left = end - first; left > 0; --left, mask &= mask - 1) {
      const int i = target::lowest_bit(mask);
      pool_.put(at, x.pick(i), start + x.place(i));
      if (++at == end) at = first;
    }
    return mask;
  }

  // Tiles are visited in leaps, so that a trend does not bring better keys with each one. After the last comes `tiles`.
  COHORT_DEVICE static unsigned tile_after(unsigned number, unsigned tiles) {
    const int shift = 31 - target::highest_bit((tiles - 1) | 1);
    const unsigned leap = 0x9e3779b9U >> shift | 1;
    do {
      number = (number + leap) & ~0U >> shift;
    } while (number >= tiles);
    return number == 0 ? tiles : number;
  }

  pool pool_;
};

}  // namespace cohort::detail
