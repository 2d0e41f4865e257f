// store: a tile from the group's registers into memory.
#pragma once

#include <cohort/coop/detail/ragged_access.hpp>
#include <cohort/coop/detail/wide_access.hpp>
#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/options.hpp>
#include <cohort/group/lanes.hpp>
#include <cohort/group/shape.hpp>

namespace cohort {
namespace detail {

// Stores go through to the L2 cache, where half a sector costs as much as a whole one.
inline constexpr int shortest_traded_store = 2;

struct store_function {
  template <any_group Group, class Iterator, class Payload, class... Options>
  COHORT_DEVICE void operator()(Group group, Iterator first, const Payload& x, Options... options) const {
    accepts<kind::valid, kind::scratch>::check<Options...>();
    using T = choose<is_plain_pointer<Iterator>, value_at<Iterator>, value_of<Payload>>;
    using Layout = layout_of<Payload>;
    constexpr int n = payload<Payload>::size;
    const auto values = as_items<T>(x);
    const auto tile = valid_items(group.size() * n, options...);

    if constexpr (is_plain_pointer<Iterator>) {
      using wide = wide_access<Group, T, n, Layout, shortest_traded_store>;
      const auto pieces = from_bytes<typename wide::pieces>(values);
      if (wide::applies(group, first, tile)) return wide::write(group, first, pieces);
      if constexpr ((wide::may_straddle || wide::trades) && !spans_blocks<Group> && max_size<Group> > 1) {
        // A last warp that is not full goes item by item.
        constexpr int width = min_of(max_size<Group>, target::warp_size);
        const auto warp = own_warp(group);
        if (divides_by<Group, width> || warp.size() == width) {
          const int start = (group.rank() - warp.rank()) * n;
          const lanes<width, is_power_of_two(width)> full{warp.mask, warp.rank(), width};
          return ragged_access<T, n>::template write<wide::trades>(full, first + start, pieces, tile.count - start);
        }
      }
    }
    const auto own = tile.from(position<Layout, n>(group.rank(), group.size(), 0));
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      if (own.has(i * item_spacing<Layout>(group.rank(), group.size())))
        first[position<Layout, n>(group.rank(), group.size(), i)] = values[i];
    }
  }

  template <class...>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t /*blocks*/) {
    return {};
  }
};

}  // namespace detail

/// store(group, first, x, options...) writes the group's items to the tile that starts at `first`.
COHORT_OBJECT detail::store_function store{};

}  // namespace cohort
