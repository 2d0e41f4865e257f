// The place of each blocked item in the stable order by one narrow digit, found by counters for each thread.
#pragma once

#include <cohort/coop/detail/levels.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/group/shared_tile.hpp>

namespace cohort::detail {

// The counters of a whole block stay within 16 KiB.
template <class Group>
inline constexpr int widest_digit = max_size<Group> * siblings<Group> <= 256   ? 5
                                    : max_size<Group> * siblings<Group> <= 512 ? 4
                                                                               : 3;

// Each thread counts its own items in a column of 16-bit counters, one for each digit. Read digit by digit, the
// exclusive sum of all counters is the rank of each thread's first item with each digit. Two digits share a word, so
// one scan ranks both halves of the digits at once.
template <class Group, int Bits>
class column_ranker {
  static constexpr int column_words = 1 << (Bits - 1);
  using counter_tile = shared_tile<unsigned, column_words>;

 public:
  static constexpr size_t counter_bytes = round_up(counter_tile::bytes(max_size<Group>), size_t{16});

  // `scan_memory` has counts_bytes. Another such call may follow at once, but no other use of `memory`.
  template <int N, class DigitOf, class Step>
  COHORT_DEVICE static items<int, N> rank(Group group, DigitOf digit_of, unsigned char* memory,
                                          unsigned char* scan_memory, Step before_last_barrier) {
    const counter_tile counters{memory};
    COHORT_UNROLL
    for (int pair = 0; pair < column_words; ++pair) word(counters, group.rank(), pair) = 0;

    items<int, N> ranks;
    items<unsigned char*, N> counter_of;
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      counter_of[i] = counter(counters, group.rank(), digit_of(i));
      ranks[i] = target::read_wide<unsigned short>(counter_of[i]);
      target::write_wide(counter_of[i], static_cast<unsigned short>(ranks[i] + 1));
    }
    group.sync();

    // The digits in the high halves come after all those in the low halves.
    auto counts = counters.read_grain(group.rank());
    plus_operator add;
    prefix after_low_halves{[](unsigned totals) { return totals << 16; }};
    scan_items<true>(level_in<unsigned>(group, scan_memory), counts, add, limit<true>{group.size() * column_words},
                     after_low_halves);
    counters.write_grain(group.rank(), counts);
    before_last_barrier();
    group.sync();

    COHORT_UNROLL
    for (int i = 0; i < N; ++i) ranks[i] += target::read_wide<unsigned short>(counter_of[i]);
    return ranks;
  }

  // After rank, how many items have a lesser digit.
  COHORT_DEVICE static int start_of(int digit, unsigned char* memory) {
    return target::read_wide<unsigned short>(counter({memory}, 0, digit));
  }

 private:
  COHORT_DEVICE static unsigned& word(counter_tile counters, int column, int pair) {
    constexpr bool straight_columns = divides_by<Group, counter_tile::period()>;
    return straight_columns ? (&counters[column])[pair * Group::size()] : counters[pair * Group::size() + column];
  }

  COHORT_DEVICE static unsigned char* counter(counter_tile counters, int column, int digit) {
    return reinterpret_cast<unsigned char*>(&word(counters, column, digit % column_words)) + digit / column_words * 2;
  }
};

}  // namespace cohort::detail
