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
#include <cohort/target/memory.hpp>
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

// The same order for candidates that hold their keys' ordinals, which takes a third of the instructions.
struct by_ordinal_then_position {
  template <class Ordinal>
  COHORT_DEVICE bool operator()(const candidate<Ordinal>& a, const candidate<Ordinal>& b) const {
    if constexpr (sizeof(Ordinal) == sizeof(unsigned)) {
      return (1ULL * a.key << 32 | a.position) < (1ULL * b.key << 32 | b.position);
    } else {
      return (a.key < b.key) | ((a.key == b.key) & (a.position < b.position));
    }
  }
};

template <bool Descending, class Key>
COHORT_DEVICE wrapping<Key> ordinal_in(directed<Descending, natural_order<>> /*before*/, const Key& key) {
  return ordinal<Descending>(key);
}

// A hash, by which samples are drawn.
COHORT_ANYWHERE constexpr unsigned scrambled(unsigned x) {
  x = (x + 1) * 0x9e3779b1U;
  x = (x ^ x >> 15) * 0x85ebca6bU;
  return x ^ x >> 13;
}

// The neighbouring keys that one access reads, where a thread has N.
template <class Input, int N>
inline constexpr int keys_per_piece = 1;
template <arithmetic Key, int N>
inline constexpr int keys_per_piece<const Key*, N> = target::access_width(N * sizeof(Key)) / sizeof(Key);

// How many keys lie before the first aligned piece.
template <int Width, class Input>
COHORT_DEVICE int keys_before_piece([[maybe_unused]] const Input& keys) {
  if constexpr (Width > 1) return static_cast<int>((0 - target::address_of(keys) / sizeof *keys) % Width);
  return 0;
}

// A thread's keys of a tile that a Group holds striped, in pieces of Width keys. Bit i of a mask stands for keys[i].
template <class Group, class Key, int N, int Width = 1>
struct striped_keys {
  static constexpr int tile = Group::size() * N;
  static constexpr int stripe = Group::size() * Width;

  items<Key, N> keys = blank<items<Key, N>>();
  int count;  // of the whole tile, in whole pieces

  // Pieces of one key take any alignment and any view. Wider ones are aligned to their size.
  template <class Input>
  COHORT_DEVICE void read(const Input& first) {
    const Input own = first + Group::rank() * Width;
    const auto read_piece = [&](int i) {
      if constexpr (Width == 1) {
        keys[i] = own[i * Group::size()];
      } else {
        const auto piece = target::read_wide<items<Key, Width>>(own + i * Group::size());
        COHORT_UNROLL
        for (int j = 0; j < Width; ++j) keys[i + j] = piece[j];
      }
    };
    if (count == tile) {
      COHORT_UNROLL
      for (int i = 0; i < N; i += Width) read_piece(i);
    } else {
      COHORT_UNROLL
      for (int i = 0; i < N; i += Width) {
        if (has(i)) read_piece(i);
      }
    }
  }

  COHORT_DEVICE bool has(int i) const { return i / Width * stripe < count - Group::rank() * Width; }
  COHORT_DEVICE static int place(int i) { return i / Width * stripe + i % Width + Group::rank() * Width; }

  // The keys whose place is below `end`.
  COHORT_DEVICE static unsigned below(unsigned end) {
    const int in_last = clamp(static_cast<int>(end % stripe) - Group::rank() * Width, 0, Width);
    return static_cast<unsigned>((1ULL << (end / stripe * Width + in_last)) - 1);
  }

  // keys[i], chosen without a branch, and without an index that would put the keys in local memory.
  template <int First = 0, int Count = next_power_of_two(N)>
  COHORT_DEVICE Key pick(int i) const {
    if constexpr (Count == 1) {
      return keys[min_of(First, N - 1)];
    } else {
      const Key low = pick<First, Count / 2>(i);
      const Key high = pick<First + Count / 2, Count / 2>(i);
      return (i & Count / 2) != 0 ? high : low;
    }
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
    return count == tile ? mask : mask & below(count);
  }

  // The thread must have a key.
  template <class Before>
  COHORT_DEVICE candidate<Key> best(Before& before) const {
    candidate<Key> found{keys[0], 0};
    COHORT_UNROLL
    for (int i = 1; i < N; ++i) {
      if (has(i) && before(keys[i], found.key)) found = {keys[i], static_cast<unsigned>(i)};
    }
    return {found.key, static_cast<unsigned>(place(static_cast<int>(found.position)))};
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

// A group calls f(i, read(i)) for each i below `count`. A thread has up to Batch small reads under way at once.
template <int Batch, class Group, class Read, class F>
COHORT_DEVICE void for_each_read(Group group, int count, Read read, F f) {
  using Item = decltype(read(0));
  constexpr int batch = sizeof(Item) <= 16 ? Batch : 1;
  COHORT_NO_UNROLL
  for (int first = group.rank(); first < count; first += batch * group.size()) {
    auto own = blank<items<Item, batch>>();
    COHORT_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (i * group.size() < count - first) own[i] = read(first + i * group.size());
    }
    COHORT_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (i * group.size() >= count - first) break;
      f(first + i * group.size(), own[i]);
    }
  }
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
