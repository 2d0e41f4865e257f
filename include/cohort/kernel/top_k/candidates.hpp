// The order in which top-k ranks keys, and the test of a tile against a bound.
//
// Equal keys go by position, so no two keys tie. A run of equal keys is then no harder than any other input.
#pragma once

#include <cohort/coop/detail/key_order.hpp>
#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/core/math.hpp>
#include <cohort/kernel/segments/forms.hpp>
#include <cohort/target/transfer.hpp>

namespace cohort::detail {

// One access moves a candidate whose key is a number.
template <class Key, class Position = unsigned>
struct alignas(arithmetic<Key> ? 2 * max_of(sizeof(Key), sizeof(Position))
                               : max_of(alignof(Key), alignof(Position))) candidate {
  Key key;
  Position position;
};

// Whether comparisons are cheap and harmless, so that one which is not needed may be made all the same.
template <class Before, class Key>
inline constexpr bool is_natural = false;
template <bool Descending, class Key>
inline constexpr bool is_natural<directed<Descending, natural_order<>>, Key> = arithmetic<Key>;

template <class Before>
struct by_key_then_position {
  Before before;

  template <class Key, class Position>
  COHORT_DEVICE bool operator()(const candidate<Key, Position>& a, const candidate<Key, Position>& b) {
    const bool is_earlier = a.position < b.position;
    if constexpr (arithmetic<Key>) {
      const bool wins = before(a.key, b.key);
      const bool loses = before(b.key, a.key);
      return wins | (is_earlier & !loses);
    } else {
      return is_earlier ? !before(b.key, a.key) : before(a.key, b.key);
    }
  }
};

// A hash, by which samples are drawn.
COHORT_ANYWHERE constexpr unsigned scrambled(unsigned x) {
  x = (x + 1) * 0x9e3779b1U;
  x = (x ^ x >> 15) * 0x85ebca6bU;
  return x ^ x >> 13;
}

// A thread's keys of a tile that a Group holds striped. Bit i of a mask stands for keys[i].
template <class Group, class Key, int N>
struct striped_keys {
  static constexpr int tile = Group::size() * N;

  items<Key, N, striped> keys = blank<items<Key, N, striped>>();
  int count;  // of the whole tile

  // Accesses of one key each take any alignment and any view.
  template <class Input>
  COHORT_DEVICE void read(const Input& first) {
    const Input own = first + Group::rank();
    if (count == tile) {
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) keys[i] = own[i * Group::size()];
    } else {
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) {
        if (has(i)) keys[i] = own[i * Group::size()];
      }
    }
  }

  COHORT_DEVICE bool has(int i) const { return i * Group::size() < count - Group::rank(); }
  COHORT_DEVICE static int place(int i) { return i * Group::size() + Group::rank(); }

  // The keys whose place is below `end`.
  COHORT_DEVICE static unsigned below(int end) {
    const auto own = static_cast<unsigned>(end + Group::size() - 1 - Group::rank()) / Group::size();
    return static_cast<unsigned>((1ULL << own) - 1);
  }

  // The keys that do not come after `bound`, in a tile that starts at position `start`.
  template <class Position, class Before>
  COHORT_DEVICE unsigned reaching(const candidate<Key, Position>& bound, Position start, Before& before) const {
    const int tying =
        bound.position < start ? 0 : static_cast<int>(min_of<Position>(bound.position - start, tile - 1)) + 1;
    unsigned mask = 0;
    if (tying < tile) mask = where<is_natural<Before, Key>>([&](const Key& key) { return before(key, bound.key); });
    if (tying > 0)
      mask |= where<is_natural<Before, Key>>([&](const Key& key) { return !before(bound.key, key); }) & below(tying);
    return mask & below(count);
  }

  // The thread must have a key.
  template <class Before>
  COHORT_DEVICE candidate<Key> best(Before& before) const {
    candidate<Key> found{keys[0], 0};
    COHORT_UNROLL
    for (int i = 1; i < N; ++i) {
      if (has(i) && before(keys[i], found.key)) found = {keys[i], static_cast<unsigned>(i * Group::size())};
    }
    return {found.key, found.position + Group::rank()};
  }

 private:
  template <bool TestsBlanks, class Test>
  COHORT_DEVICE unsigned where(Test holds) const {
    unsigned mask = 0;
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      if ((TestsBlanks || has(i)) && holds(keys[i])) mask |= 1U << i;
    }
    return mask;
  }
};

// One thread asks for `count` keys to be brought to the L2 cache.
template <class Input>
COHORT_DEVICE void prefetch_keys([[maybe_unused]] const Input& first, [[maybe_unused]] index count) {
  if constexpr (is_plain_pointer<source_type<Input>>) target::prefetch(source_of(first), source_of(first) + count);
}

// A warp asks for the first 2 KiB of a range.
template <class Input>
COHORT_DEVICE void prefetch_start([[maybe_unused]] const Input& keys, [[maybe_unused]] item_range range) {
  if constexpr (is_plain_pointer<source_type<Input>>) {
    const index own = range.begin + target::lane() * static_cast<int>(divide_up(size_t{64}, sizeof(*source_of(keys))));
    if (own < range.end) target::prefetch_line(source_of(keys) + own);
  }
}

}  // namespace cohort::detail
