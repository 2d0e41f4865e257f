// load: a tile from memory into the group's registers.
#pragma once

#include <cohort/coop/detail/wide_access.hpp>
#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/options.hpp>
#include <cohort/group/shape.hpp>

namespace cohort {
namespace detail {

// The L1 cache merges the pieces of shorter runs by itself.
inline constexpr int shortest_traded_load = 8;

template <int N, class Layout>
struct load_function {
  template <any_group Group, class Iterator, class... Options>
  COHORT_DEVICE auto operator()(Group group, Iterator first, Options... options) const {
    accepts<kind::valid, kind::fill, kind::scratch>::check<Options...>();
    using T = value_at<Iterator>;
    const auto tile = valid_items(group.size() * N, options...);
    const auto one_by_one = [&] {
      const auto own = tile.from(position<Layout, N>(group.rank(), group.size(), 0));
      auto x = blank<items<T, N, Layout>>();
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) {
        if constexpr (has_option<kind::fill, Options...>) x[i] = convert<T>(get_option<kind::fill>(options...).value);
        if (own.has(i * item_spacing<Layout>(group.rank(), group.size())))
          x[i] = first[position<Layout, N>(group.rank(), group.size(), i)];
      }
      return x;
    };

    if constexpr (is_plain_pointer<Iterator>) {
      // The two ways meet as pieces, so that the wide one need not wait for its loads to unpack narrow items.
      using wide = wide_access<Group, T, N, Layout, shortest_traded_load>;
      return from_bytes<items<T, N, Layout>>(wide::applies(group, first, tile)
                                                 ? wide::read(group, first)
                                                 : from_bytes<typename wide::pieces>(one_by_one()));
    } else {
      return one_by_one();
    }
  }

  template <class...>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t /*blocks*/) {
    return {};
  }
};

}  // namespace detail

/// load<N, Layout>(group, first, options...) gives each thread N items of the tile that starts at `first`.
template <int N, class Layout = blocked>
COHORT_OBJECT detail::load_function<N, Layout> load{};

}  // namespace cohort
