// store: a tile from the group's registers into memory.
#pragma once

#include <cohort/coop/load.hpp>
#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/options.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/target/memory.hpp>

namespace cohort {
namespace detail {

struct store_function {
  template <any_group Group, class Iterator, class Payload, class... Options>
  COHORT_DEVICE void operator()(Group group, Iterator first, const Payload& x, Options... options) const {
    accepts<kind::valid, kind::scratch>::check<Options...>();
    using T = choose<is_plain_pointer<Iterator>, value_at<Iterator>, value_of<Payload>>;
    using Layout = layout_of<Payload>;
    constexpr int n = payload<Payload>::size;
    const auto values = as_items<T>(x);
    const auto tile = valid_items(group.size() * n, options...);
    const auto place = [&](int i) { return position<Layout, n>(group.rank(), group.size(), i); };

    if constexpr (is_plain_pointer<Iterator>) {
      if (moves_wide<Layout, n>(group, first, tile)) {
        using run = run_of<T, n, Layout>;
        const auto runs = from_bytes<items<run, n / run::size()>>(values);
        COHORT_UNROLL
        for (int i = 0; i < runs.size(); ++i) target::write_wide(first + place(i), runs[i]);
        return;
      }
    }
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      if (tile.has(place(i))) first[place(i)] = values[i];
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
