// One pass of a stable radix sort of a group's keys.
#pragma once

#include <cohort/coop/detail/column_ranks.hpp>
#include <cohort/coop/detail/counts.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/group/shared_tile.hpp>

namespace cohort::detail {

// Sorts N blocked keys a thread by one digit. Passes from the lowest digit to the highest make a whole sort.
//
// With Overlaid, the counters, the keys and their origins take turns in one piece of memory, which costs barriers.
template <class Group, class Key, int N, int DigitBits, class Origins = absent, bool Overlaid = false>
class radix_sorter {
  using ranker = column_ranker<Group, DigitBits>;
  static constexpr size_t counter_bytes = ranker::counter_bytes;
  static constexpr size_t key_bytes = round_up(max_size<Group> * N * sizeof(Key), size_t{16});
  static constexpr size_t origin_bytes =
      is_given<Origins> ? round_up(max_size<Group> * sizeof(Origins), size_t{16}) : 0;
  static constexpr bool parks_origins = is_given<Origins> && !Overlaid;
  static constexpr size_t keys_at = Overlaid ? 0 : counter_bytes;
  static constexpr size_t origins_at = Overlaid ? 0 : keys_at + key_bytes;
  static constexpr size_t scan_at = max_of(max_of(counter_bytes, keys_at + key_bytes), origins_at + origin_bytes);

 public:
  static constexpr int digit_bits = DigitBits;
  static constexpr size_t bytes = scan_at + counts_bytes<Group>;
  static constexpr size_t align = 16;

  // Comes before the first pass. Between passes the origins wait in shared memory, which spares their registers.
  COHORT_DEVICE static void prepare(Group group, const Origins& origins, unsigned char* memory) {
    if constexpr (parks_origins)
      shared_tile<value_of<Origins>, N>{memory + origins_at}.write_grain(group.rank(), origins);
  }

  // Item i's digit starts at bit `begin` of bits_of(i), and stops short of bit `end`. The pass leaves `memory` safe for
  // another, but not for other use.
  template <class BitsOf>
  COHORT_DEVICE static void pass(Group group, items<Key, N>& keys, Origins& origins, BitsOf bits_of, int begin, int end,
                                 unsigned char* memory) {
    static_assert(max_size<Group> * N < 65536, "cohort: a radix sort takes fewer than 65,536 items in a group");
    const auto digit_of = [&](int i) {
      return static_cast<int>(bits_of(i) >> begin & ((1U << min_of(DigitBits, end - begin)) - 1));
    };
    const auto ranks = ranker::template rank<N>(group, digit_of, memory, memory + scan_at, [&] {
      if constexpr (parks_origins) receive(group, origins, memory + origins_at);
    });
    if constexpr (parks_origins) send(origins, ranks, memory + origins_at);
    move(group, keys, ranks, memory + keys_at);
    if constexpr (parks_origins) receive(group, origins, memory + origins_at);
    if constexpr (is_given<Origins> && Overlaid) move(group, origins, ranks, memory + origins_at);
    if constexpr (Overlaid) group.sync();
  }

 private:
  template <class T>
  COHORT_DEVICE static void send(const items<T, N>& x, const items<int, N>& ranks, unsigned char* memory) {
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) shared_tile<T, N>{memory}[ranks[i]] = x[i];
  }

  template <class T>
  COHORT_DEVICE static void receive(Group group, items<T, N>& x, unsigned char* memory) {
    x = shared_tile<T, N>{memory}.read_grain(group.rank());
  }

  template <class T>
  COHORT_DEVICE static void move(Group group, items<T, N>& x, const items<int, N>& ranks, unsigned char* memory) {
    if constexpr (Overlaid) group.sync();
    send(x, ranks, memory);
    group.sync();
    receive(group, x, memory);
  }
};

}  // namespace cohort::detail
