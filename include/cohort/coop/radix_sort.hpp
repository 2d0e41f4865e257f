// A stable radix sort of a group's unsigned keys.
#pragma once

#include <cohort/coop/levels.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/group/shared_tile.hpp>

namespace cohort::detail {

// Sorts N blocked keys a thread by their low Bits bits, one digit at a time from the lowest.
//
// Each thread counts its own keys in a column of 16-bit counters, one for each digit. Read digit by digit, the
// exclusive sum of all counters is the rank of each thread's first key with each digit. Two digits share a word, so
// one scan ranks both halves of the digits at once.
template <class Group, class Key, int N, int Bits>
class radix_sorter {
  static_assert(max_size<Group> * N < 65536, "cohort: a radix sort takes fewer than 65,536 items in a group");

  // The counters of a whole block stay within 16 KiB.
  static constexpr int block_threads = max_size<Group> * siblings<Group>;
  static constexpr int widest_digit = block_threads <= 256 ? 5 : block_threads <= 512 ? 4 : 3;
  static constexpr int passes = divide_up(greater(Bits, 1), widest_digit);
  static constexpr int digit_bits = divide_up(greater(Bits, 1), passes);
  static constexpr int column_words = 1 << (digit_bits - 1);

  using counter_tile = shared_tile<unsigned, column_words>;
  using key_tile = shared_tile<Key, N>;
  static constexpr size_t keys_at = round_up(counter_tile::bytes(max_size<Group>), size_t{16});
  static constexpr size_t scan_at = keys_at + round_up(key_tile::bytes(max_size<Group>), size_t{16});

 public:
  static constexpr size_t bytes = scan_at + (fits_in_warp<Group> ? 0 : level_scratch<Group, unsigned>().bytes);
  static constexpr size_t align = 16;

  // Leaves `memory` safe for another sort, but not for other use.
  COHORT_DEVICE static void sort(Group group, items<Key, N>& keys, unsigned char* memory) {
    const key_tile sorted{memory + keys_at};
    COHORT_UNROLL
    for (int pass = 0; pass < passes; ++pass) {
      const auto ranks = rank_by_digit(group, keys, pass * digit_bits, memory);
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) sorted[ranks[i]] = keys[i];
      group.sync();
      keys = sorted.read_row(group.rank());
    }
  }

 private:
  COHORT_DEVICE static items<int, N> rank_by_digit(Group group, const items<Key, N>& keys, int shift,
                                                   unsigned char* memory) {
    const counter_tile counters{memory};
    const auto word = [&](int row) -> unsigned& { return counters[row * group.size() + group.rank()]; };
    COHORT_UNROLL
    for (int row = 0; row < column_words; ++row) word(row) = 0;

    items<int, N> ranks;
    items<unsigned char*, N> counter_of;
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      const auto digit = static_cast<int>(keys[i] >> shift & ((1U << lesser(digit_bits, Bits - shift)) - 1));
      counter_of[i] = reinterpret_cast<unsigned char*>(&word(digit % column_words)) + digit / column_words * 2;
      ranks[i] = target::read_wide<unsigned short>(counter_of[i]);
      target::write_wide(counter_of[i], static_cast<unsigned short>(ranks[i] + 1));
    }
    group.sync();

    // The digits in the high halves come after all those in the low halves.
    auto counts = counters.read_row(group.rank());
    plus_operator add;
    prefix after_low_halves{[](unsigned totals) { return totals << 16; }};
    scan_items<true>(level_in<unsigned>(group, memory + scan_at), counts, add, limit<true>{group.size() * column_words},
                     after_low_halves);
    counters.write_row(group.rank(), counts);
    group.sync();

    COHORT_UNROLL
    for (int i = 0; i < N; ++i) ranks[i] += target::read_wide<unsigned short>(counter_of[i]);
    return ranks;
  }
};

}  // namespace cohort::detail
