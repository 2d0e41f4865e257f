// The argument of the two kernels that sort by bits, and the sizes that follow from their policy.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/sort/ordinals.hpp>
#include <cohort/kernel/sort/route.hpp>
#include <cohort/kernel/sort/work.hpp>
#include <cohort/target/transfer.hpp>
#include <cohort/tuning/sort.hpp>

namespace cohort::detail {

struct sort_shape {
  int capacity;   // the most items that a block sorts on chip
  int window;     // Segments that begin in the same so many items share a tile, if they end within its capacity.
  int pass_tile;  // the most items that a block takes at a time in a pass
  int digit_bits;
  int buckets;

  COHORT_ANYWHERE constexpr explicit sort_shape(sort_policy policy)
      : capacity(policy.block_threads * policy.items_per_thread),
        window(max_of(capacity / 32 * 15 / 16, 1) * 32),
        pass_tile(policy.block_threads * policy.pass_items_per_thread),
        digit_bits(clamp(policy.digit_bits, 2, min_of(bits_for(policy.block_threads + 1) - 1, 9))),
        buckets(1 << digit_bits) {}

  // The passes after which the ordinals of a range are down to one, if each divides them among all its buckets.
  COHORT_ANYWHERE constexpr int passes_for(int key_bits) const { return divide_up(key_bits, digit_bits - 1); }
};

template <class Arrays, class Order>
struct radix_call : Arrays {
  using default_selector = default_selector_for<sort_policy>;
  using key = typename Arrays::keys_type::item;
  using value = typename Arrays::values_type::item;
  using segment_form = typename Arrays::segments_type;

  static constexpr bool has_values = Arrays::values_type::exists;
  static constexpr bool has_segments = is_given<segment_form>;
  static constexpr bool has_rows = is_same<segment_form, segment_list<multiples>>;
  static constexpr bool has_marks = has_segments && !has_rows;

  // Whether nothing tells equal keys apart, but for those that has_lookalike finds.
  static constexpr bool is_bare = !has_values && !Order::is_masked;

  Order order;
  sort_work work;

  // One thread asks for items to be brought to the L2 cache.
  template <class Route>
  COHORT_DEVICE static void prefetch(const Route& way, short_range range) {
    if constexpr (Route::exists) {
      way.read(range.from(), range.begin(), [&]<class Iterator>(Iterator first) {
        if constexpr (is_plain_pointer<Iterator>) target::prefetch(first, first + range.size());
      });
    }
  }

  COHORT_DEVICE void prefetch(short_range range) const {
    prefetch(this->keys, range);
    prefetch(this->values, range);
  }
};

}  // namespace cohort::detail
