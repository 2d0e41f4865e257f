// Arrays that follow a merge: once the keys of a tile are in order, each item goes straight from its input to its
// output.
#pragma once

#include <cohort/coop/detail/staged_tile.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/kernel/merge/merge_path.hpp>
#include <cohort/kernel/merge/slots.hpp>
#include <cohort/target/transfer.hpp>

namespace cohort::detail {

// Two inputs and their output.
template <class A, class B, class Out>
struct merging {
  using declared_output = output_at<Out, double>;
  using guess = choose<arithmetic<declared_output>, double, declared_output>;
  using a_item = known_value<A, guess>;
  using b_item = known_value<B, guess>;
  static constexpr bool has_one_type = is_same<a_item, b_item> && !hides_value<A> && !hides_value<B>;
  static constexpr int bytes =
      static_cast<int>(round_up(max_of(sizeof(a_item), sizeof(b_item)), max_of(alignof(a_item), alignof(b_item))));

  A a;
  B b;
  Out out;
};

// A tile's part of each input, and the slots of its keys.
struct merge_tile {
  index a_first, b_first;
  slot_run a, b;

  COHORT_DEVICE index start() const { return a_first + b_first; }
  COHORT_DEVICE int count() const { return a.count + b.count; }
};

// The slot from which a place of the tile has its key.
using source_slot = unsigned short;

// Reads one column of the row whose key was in this slot.
template <class Arrays>
COHORT_DEVICE auto read_follower(const Arrays& arrays, const merge_tile& tile, int slot, index columns, index column) {
  using A = value_at<decltype(arrays.a)>;
  using T = output_at<decltype(arrays.out), A>;
  const bool in_a = slot < tile.b.first;
  const index at = ((in_a ? tile.a_first - tile.a.first : tile.b_first - tile.b.first) + slot) * columns + column;
  if constexpr (is_pointer<decltype(arrays.a)> && is_same<decltype(arrays.a), decltype(arrays.b)>) {
    return convert<T, A>((in_a ? arrays.a : arrays.b)[at]);
  } else {
    return in_a ? convert<T, A>(arrays.a[at]) : convert<T, value_at<decltype(arrays.b)>>(arrays.b[at]);
  }
}

// The warp writes its share of the tile's places.
template <class Arrays>
COHORT_DEVICE void follow(const Arrays& arrays, const merge_tile& tile, const source_slot* sources, slot_run share) {
  const auto read = [&](int i) { return read_follower(arrays, tile, sources[share.first + i], 1, 0); };
  using T = decltype(read(0));
  move_by_warp<T>(share.count, read, [&](int i, const T& item) { arrays.out[tile.start() + share.first + i] = item; });
}

// As follow, for rows. Neighbouring lanes take neighbouring columns.
template <class Arrays>
COHORT_DEVICE void follow_columns(const Arrays& arrays, index columns, const merge_tile& tile,
                                  const source_slot* sources, slot_run share) {
  // A stretch has few enough items to be counted by an int.
  constexpr index stretch = 1 << 16;
  for (index first = 0; first < columns; first += stretch) {
    const auto width = static_cast<unsigned>(min_of(columns - first, stretch));
    const auto place_of = [&](int i) { return share.first + static_cast<int>(static_cast<unsigned>(i) / width); };
    const auto column_of = [&](int i) { return first + static_cast<unsigned>(i) % width; };
    const auto read = [&](int i) { return read_follower(arrays, tile, sources[place_of(i)], columns, column_of(i)); };
    using T = decltype(read(0));
    move_by_warp<T>(max_of(share.count, 0) * static_cast<int>(width), read, [&](int i, const T& item) {
      arrays.out[(tile.start() + place_of(i)) * columns + column_of(i)] = item;
    });
  }
}

// Large items in plain memory move as rows of words.
template <class A, class B, class Out>
COHORT_DEVICE void follow_rows(const merging<A, B, Out>& arrays, index columns, const merge_tile& tile,
                               const source_slot* sources, slot_run share) {
  using T = value_at<A>;
  if constexpr (sizeof(T) > target::widest_access && is_same<A, const T*> && is_same<B, A> && is_same<Out, T*>) {
    using word = target::piece<min_of(alignof(T), target::widest_access)>;
    const merging<const word*, const word*, word*> words{reinterpret_cast<const word*>(arrays.a),
                                                         reinterpret_cast<const word*>(arrays.b),
                                                         reinterpret_cast<word*>(arrays.out)};
    follow_columns(words, columns * static_cast<index>(sizeof(T) / sizeof(word)), tile, sources, share);
  } else if (columns == 1) {
    follow(arrays, tile, sources, share);
  } else {
    follow_columns(arrays, columns, tile, sources, share);
  }
}

// Short rows come to the L2 cache while the keys are merged.
template <class Group, class Arrays>
COHORT_DEVICE void prefetch_followers(Group group, const Arrays& arrays, const merge_tile& tile, index columns) {
  if (group.rank() != 0 || columns * Arrays::bytes > 8) return;
  const auto ask = [&](const auto& array, index first, int count) {
    if constexpr (is_plain_pointer<bare<decltype(array)>>) {
      target::prefetch(array + first * columns, array + (first + count) * columns);
    }
  };
  ask(arrays.a, tile.a_first, tile.a.count);
  ask(arrays.b, tile.b_first, tile.b.count);
}

}  // namespace cohort::detail
