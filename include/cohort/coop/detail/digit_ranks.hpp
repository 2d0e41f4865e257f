// The place of each item in the stable order by one digit, found by votes.
#pragma once

#include <cohort/coop/detail/counts.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail {

// For a group of whole warps. Each warp holds 32 * N neighbouring items, of which lane l has l, l + 32 and so on.
//
// Lanes with the same digit find each other by votes, and the last of them adds them to the warp's counter for that
// digit. Read digit by digit and then warp by warp, the exclusive sum of all counters is the rank of each warp's first
// item with each digit. Counters have 16 bits, and a thread sums two digits at once.
template <class Group, int Bits>
class digit_ranker {
  static constexpr int digits = 1 << Bits;
  static constexpr int pairs = digits / 2;
  static constexpr int warps = max_size<Group> / target::warp_size;
  static constexpr size_t counter_bytes = round_up(size_t{2} * warps * digits, target::widest_access);
  static_assert(pairs >= 1 && pairs <= max_size<Group>);

 public:
  static constexpr size_t bytes = counter_bytes + counts_bytes<Group>;

  // A barrier must come before `memory` is written again.
  template <int N>
  COHORT_DEVICE static items<int, N> rank(Group group, items<int, N> x, unsigned char* memory) {
    static_assert(max_size<Group> * N < 65536, "cohort: a radix rank takes fewer than 65,536 items in a group");
    unsigned char* own = memory + group.rank() / target::warp_size * digits * 2;
    for (int pair = target::lane(); pair < pairs; pair += target::warp_size) target::write_wide(own + pair * 4, 0U);
    target::sync_lanes(target::all_lanes);

    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      const unsigned peers = target::lanes_with_same<Bits>(static_cast<unsigned>(x[i]));
      const int through = counter(own, x[i]) + target::count_bits(peers << (31 - target::lane()));
      target::sync_lanes(target::all_lanes);
      if (peers >> target::lane() == 1) target::write_wide(own + x[i] * 2, static_cast<unsigned short>(through));
      target::sync_lanes(target::all_lanes);
      x[i] += through << 16;
    }
    group.sync();
    sum_counters(group, memory);
    group.sync();
    COHORT_UNROLL
    for (int i = 0; i < N; ++i)
      x[i] = counter(own, x[i] & 0xffff) + static_cast<int>(static_cast<unsigned>(x[i]) >> 16) - 1;
    return x;
  }

  // After rank, how many items have a lesser digit.
  COHORT_DEVICE static int start_of(int digit, const unsigned char* memory) { return counter(memory, digit); }

 private:
  COHORT_DEVICE static int counter(const unsigned char* row, int digit) {
    return target::read_wide<unsigned short>(row + digit * 2);
  }

  COHORT_DEVICE static void sum_counters(Group group, unsigned char* memory) {
    const auto word = [&](int warp) { return memory + (warp * pairs + group.rank()) * 4; };
    unsigned totals = 0;
    if (group.rank() < pairs) {
      COHORT_UNROLL
      for (int warp = 0; warp < warps; ++warp) totals += target::read_wide<unsigned>(word(warp));
    }
    const unsigned before = sum_counts(group, (totals & 0xffff) + (totals >> 16), memory + counter_bytes).values;
    if (group.rank() >= pairs) return;
    unsigned starts = before + ((before + totals) << 16);
    COHORT_UNROLL
    for (int warp = 0; warp < warps; ++warp) {
      const auto counts = target::read_wide<unsigned>(word(warp));
      target::write_wide(word(warp), starts);
      starts += counts;
    }
  }
};

}  // namespace cohort::detail
