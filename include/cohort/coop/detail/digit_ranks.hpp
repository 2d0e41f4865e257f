// The place of each warp-striped item in the stable order by one digit, found by votes.
#pragma once

#include <cohort/coop/detail/counts.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/lanes.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail {

// Lanes with the same digit find each other by votes, and the last of them adds them to the warp's counter for that
// digit. Read digit by digit and then warp by warp, the exclusive sum of all counters is the rank of each warp's first
// item with each digit. Counters have 16 bits, and a thread sums two digits at once.
template <class Group, int Bits>
class digit_ranker {
  static constexpr int digits = 1 << Bits;
  static constexpr int pairs = digits / 2;
  static constexpr int most_warps = divide_up(max_size<Group>, target::warp_size);
  static constexpr size_t counter_bytes = round_up(size_t{2} * most_warps * digits, target::widest_access);

 public:
  static constexpr size_t bytes = counter_bytes + counts_bytes<Group>;

  // Another such call may follow at once, but no other use of `memory`.
  template <int N, class Layout>
  COHORT_DEVICE static items<int, N, Layout> rank(Group group, items<int, N, Layout> x, unsigned char* memory) {
    const auto warp = own_warp(group);
    unsigned char* own = memory + group.rank() / target::warp_size * digits * 2;
    warp.sync();
    for (int pair = warp.rank(); pair < pairs; pair += warp.size()) target::write_wide(own + pair * 4, 0U);
    warp.sync();

    // Between the two loops, an item holds its digit, and above that its warp's count of that digit up to itself.
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      const unsigned peers = lanes_with_digit(warp.mask, static_cast<unsigned>(x[i]));
      const int through = counter(own, x[i]) + target::count_bits(peers << (31 - target::lane()));
      warp.sync();
      if (peers >> target::lane() == 1) target::write_wide(own + x[i] * 2, static_cast<unsigned short>(through));
      warp.sync();
      x[i] += through << 16;
    }
    group.sync();
    sum_counters(group, memory);
    group.sync();
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      x[i] = counter(own, x[i] & 0xffff) + static_cast<int>(static_cast<unsigned>(x[i]) >> 16) - 1;
    }
    return x;
  }

  // After rank, how many items have a lesser digit. A barrier must come between this and the next call.
  COHORT_DEVICE static int start_of(int digit, const unsigned char* memory) { return counter(memory, digit); }

 private:
  COHORT_DEVICE static unsigned lanes_with_digit([[maybe_unused]] unsigned members, unsigned digit) {
    if constexpr (divides_by<Group, target::warp_size>) {
      return target::lanes_with_same<Bits>(digit);
    } else {
      unsigned same = members;
      COHORT_UNROLL
      for (int bit = 0; bit < Bits; ++bit) {
        const unsigned own_bit = digit >> bit & 1;
        same &= target::ballot(members, own_bit != 0) ^ (own_bit - 1);
      }
      return same;
    }
  }

  COHORT_DEVICE static int counter(const unsigned char* row, int digit) {
    return target::read_wide<unsigned short>(row + digit * 2);
  }

  // A group with fewer threads than pairs of digits takes several rounds.
  COHORT_DEVICE static void sum_counters(Group group, unsigned char* memory) {
    if constexpr (pairs <= min_size<Group>) {
      sum_pairs(group, group.rank(), 0, memory);
    } else {
      unsigned earlier = 0;
      for (int first = 0; first < pairs; first += group.size()) {
        earlier += sum_pairs(group, first + group.rank(), earlier, memory);
      }
    }
  }

  // Turns the counts of one pair a thread into starts, from `earlier` on. Gives the number of items that they count.
  COHORT_DEVICE static unsigned sum_pairs(Group group, int pair, unsigned earlier, unsigned char* memory) {
    const int warps = divide_up(group.size(), target::warp_size);
    const auto word = [&](int warp) { return memory + (warp * pairs + pair) * 4; };
    unsigned totals = 0;
    if (pair < pairs) {
      COHORT_UNROLL
      for (int warp = 0; warp < warps; ++warp) totals += target::read_wide<unsigned>(word(warp));
    }
    const auto [lower, all] = sum_counts(group, (totals & 0xffff) + (totals >> 16), memory + counter_bytes);
    if (pair < pairs) {
      const unsigned before = earlier + lower;
      unsigned starts = before + ((before + totals) << 16);
      COHORT_UNROLL
      for (int warp = 0; warp < warps; ++warp) {
        const auto counts = target::read_wide<unsigned>(word(warp));
        target::write_wide(word(warp), starts);
        starts += counts;
      }
    }
    return all;
  }
};

}  // namespace cohort::detail
