// One pass of group_by. The passes take the ids' digits from the lowest on, and each is stable, so their speed does not
// depend on how the ids are spread.
#pragma once

#include <cohort/coop/load.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/grid/tile_input.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/target/grid.hpp>
#include <cohort/tuning/group_by.hpp>

namespace cohort::detail {

// No group has this number.
inline constexpr unsigned no_group = ~0U;

COHORT_ANYWHERE constexpr int digit_bits_of(group_by_policy policy) { return clamp(policy.digit_bits, 2, 12); }

// The ids that lie in a group, between two passes. An Origin holds any position.
template <class Origin>
struct grouped_items {
  unsigned* ids;
  Origin* origins;
};

template <class Origin>
struct digit_pass {
  int shift;
  unsigned mask;
  int buckets;
  int tiles;
  Origin* starts;  // bucket by bucket, one for each tile, and then the end. Before their scan they are counts.

  COHORT_DEVICE int digit_of(unsigned id) const { return static_cast<int>(id >> shift & mask); }
  COHORT_DEVICE Origin& start(int bucket, int tile) const { return starts[index{bucket} * tiles + tile]; }
};

template <class Ids, class Order, class Origin>
struct group_by_call {
  using default_selector = default_selector_for<group_by_policy>;
  using origin = Origin;

  Ids ids;
  index items;
  unsigned groups;
  digit_pass<Origin> pass;
  grouped_items<Origin> from;  // The first pass has no ids here, and origins only to move in place of positions.
  grouped_items<Origin> to;    // The last pass has no origins here, and an only pass no ids.
  Origin* grouped;             // how many ids lie in a group, which the first pass finds
  Order order;
  index order_size;

  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    return {.arch = arch,
            .input_bytes = sizeof(planned_value<Ids>),
            .output_bytes = sizeof(output_at<Order, index>),
            .value_bytes = sizeof(Origin)};
  }

  COHORT_ANYWHERE static constexpr size_t static_bytes(group_by_policy policy) {
    return collective_bytes(policy.block_threads, sizeof(int));
  }

  COHORT_DEVICE bool is_first() const { return from.ids == nullptr; }

  // How many of this pass's items lie in the tile at `start`.
  COHORT_DEVICE int tile_size(index start, int tile_items) const {
    return static_cast<int>(
        clamp((is_first() ? items : static_cast<index>(*grouped)) - start, index{0}, index{tile_items}));
  }

  // A thread's ids, warp-striped. Those out of range, and places past `size`, give no_group.
  template <int N, int Threads>
  COHORT_DEVICE cohort::items<unsigned, N, warp_striped> load_ids(block<Threads> group, index start, int size) const {
    static_assert(integer<value_at<Ids>> && sizeof(value_at<Ids>) <= sizeof(index), "cohort: ids are integers");
    if (!is_first()) return load<N, warp_striped>(group, from.ids + start, valid{size}, fill{no_group});
    const auto group_of = [count = groups](value_at<Ids> id) {
      return static_cast<unsigned long long>(id) < count ? static_cast<unsigned>(id) : no_group;
    };
    if (size == Threads * N) return transform(load<N, warp_striped>(group, ids + start), group_of);
    return load<N, warp_striped>(group, mapped<Ids, decltype(group_of)>{ids + start, group_of}, valid{size},
                                 fill{no_group});
  }
};

}  // namespace cohort::detail
