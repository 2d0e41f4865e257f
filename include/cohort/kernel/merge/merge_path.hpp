// One thread's grain of the merge of two runs in shared memory.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/math.hpp>
#include <cohort/kernel/merge/slots.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail {

struct slot_run {
  int first, count;
};

// Both functions count in bytes, which spares each access a multiplication. Whatever `before` answers, it sees only
// items of the runs, and always the right one first.

// How many bytes of the left run are among the first `diagonal` items of the merge.
//
// The search goes by whole grains first. Neighbouring threads then read slots that lie a multiple of N apart, and so in
// different banks if N is odd.
template <int N, class Key, class Before>
COHORT_DEVICE int find_path(slots<Key> keys, slot_run left, slot_run right, int diagonal, Before& before) {
  constexpr int size = sizeof(Key);
  const int least = max_of(diagonal - right.count, 0);
  const int most = min_of(diagonal, left.count);
  if (least == most) return least * size;
  const int last = (left.first + most - 1) * size;
  const int across = (left.first + right.first + diagonal - 1) * size;  // the sum of two places that are compared
  int passed = (left.first + least - 1) * size;
  const auto advance = [&](int step) {
    const int next = min_of(passed + step, last);
    if (!before(keys.at_byte(across - next), keys.at_byte(next))) passed = next;
  };
  COHORT_NO_UNROLL
  for (int step = N * size << target::highest_bit(static_cast<unsigned>(most - least) / N | 1); step >= N * size;
       step >>= 1) {
    advance(step);
  }
  COHORT_UNROLL
  for (int step = next_power_of_two(N) / 2; step > 0; step /= 2) advance(step * size);
  return passed - (left.first - 1) * size;
}

// Gives items `diagonal` to `diagonal + N - 1` of the merge, and calls took(i, slot) with where each came from.
// Past the end of the merge come the slots after the right run. If the grain may Overhang, then `diagonal` may be
// negative, and ahead of the merge come the slots before the left run.
template <int N, bool Overhangs = false, class Key, class Before, class Took>
COHORT_DEVICE items<Key, N> merge_grain(slots<Key> keys, slot_run left, slot_run right, int diagonal, Before& before,
                                        Took took) {
  constexpr int size = sizeof(Key);
  const int ahead = Overhangs ? min_of(diagonal, 0) : 0;
  const int taken = find_path<N>(keys, left, right, diagonal - ahead, before);
  const int left_end = (left.first + left.count) * size;
  const int right_end = (right.first + right.count) * size;
  int a = (left.first + ahead) * size + taken;
  int b = (right.first + diagonal - ahead) * size - taken;
  Key left_key = keys.at_byte(a);
  Key right_key = keys.at_byte(b);
  auto grain = blank<items<Key, N>>();
  COHORT_UNROLL
  for (int i = 0; i < N; ++i) {
    const bool from_right = a >= left_end || (b < right_end && i + ahead >= 0 && before(right_key, left_key));
    grain[i] = from_right ? right_key : left_key;
    const int source = from_right ? b : a;
    took(i, static_cast<int>(static_cast<unsigned>(source) / size));
    const Key next = keys.at_byte(source + size);
    if (from_right) {
      b += size, right_key = next;
    } else {
      a += size, left_key = next;
    }
  }
  return grain;
}

}  // namespace cohort::detail
