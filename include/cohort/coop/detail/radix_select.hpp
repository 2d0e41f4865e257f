// Finds which of a group's unsigned keys are the k least, without sorting them.
#pragma once

#include <cohort/coop/detail/counts.hpp>
#include <cohort/coop/detail/scan_ranks.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/level.hpp>
#include <cohort/group/shared_tile.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

// Narrows the range of values that holds the k-th key, one digit at a time from the highest. All threads count the keys
// in the range by their next digit, and the first warp finds the digit at which the counts pass k.
template <class Group, class Bits, int KeyBits>
class radix_selector {
  static constexpr int grain = 8;
  using counter_tile = shared_tile<unsigned, grain>;

  struct verdict {
    unsigned digit;
    unsigned wanted;  // of the keys with that digit
    unsigned present;
  };

 public:
  static constexpr size_t bytes = counter_tile::bytes(target::warp_size) + sizeof(verdict);

  // Flags the k least keys within the limit, and of equal keys the earliest. k is at least 1. `counts` is for
  // count_flags.
  template <int N, bool Whole>
  COHORT_DEVICE static items<bool, N> select(Group group, const items<Bits, N>& keys, limit<Whole> own, unsigned k,
                                             unsigned char* memory, unsigned char* counts) {
    const counter_tile counters{memory};
    auto& found = *reinterpret_cast<verdict*>(memory + counter_tile::bytes(target::warp_size));
    const bool leads = group.rank() < target::warp_size;
    const int digit_bits = target::highest_bit(static_cast<unsigned>(first_warp(group).size() * grain));
    if (leads) counters.write_grain(group.rank(), {});
    group.sync();

    // The range is the 2^shift values from `low`. A key below it wraps round to above it.
    Bits low = 0;
    int shift = KeyBits;
    verdict last{0, k, 0};
    COHORT_NO_UNROLL
    while (shift > 0 && last.wanted != last.present) {
      const int width = min_of(digit_bits, shift);
      shift -= width;
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) {
        const Bits digit = (keys[i] - low) >> shift;
        if (own.has(i) && digit < 1U << width) target::atomic_add(&counters[static_cast<int>(digit)], 1U);
      }
      group.sync();
      if (leads) judge(group, counters, last.wanted, found);
      group.sync();
      last = found;
      low += Bits{last.digit} << shift;
    }

    items<bool, N> flags;
    if (last.wanted == last.present) {
      const Bits high = low + ((Bits{1} << shift) - 1);
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) flags[i] = own.has(i) && keys[i] <= high;
    } else {
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) flags[i] = own.has(i) && keys[i] == low;
      unsigned ties = count_flags(group, flags, counts).values;
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) flags[i] = flags[i] ? ties++ < last.wanted : own.has(i) && keys[i] < low;
    }
    return flags;
  }

 private:
  // Also clears the counters for the next digit.
  COHORT_DEVICE static void judge(Group group, counter_tile counters, unsigned wanted, verdict& found) {
    const auto leader = first_warp(group);
    const auto counts = counters.read_grain(group.rank());
    counters.write_grain(group.rank(), {});
    auto before = counts;
    plus_operator add;
    scan_items<true>(leader, before, add, limit<true>{leader.size() * grain});
    COHORT_UNROLL
    for (int i = 0; i < grain; ++i) {
      if (wanted - before[i] - 1 < counts[i])
        found = {static_cast<unsigned>(group.rank() * grain + i), wanted - before[i], counts[i]};
    }
  }
};

}  // namespace cohort::detail
