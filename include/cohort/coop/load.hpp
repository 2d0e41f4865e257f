// load: a tile from memory into the group's registers.
#pragma once

#include <cohort/coop/detail/ragged_access.hpp>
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

// Fewer narrow reads cost less than shifting wide ones.
inline constexpr int shortest_ragged_load = 5;

template <int N, class Layout>
struct load_function {
  template <any_group Group, class Iterator, class... Options>
  COHORT_DEVICE auto operator()(Group group, Iterator first, Options... options) const {
    accepts<kind::valid, kind::fill, kind::scratch>::check<Options...>();
    using T = value_at<Iterator>;
    const auto tile = valid_items(group.size() * N, options...);
    if constexpr (is_plain_pointer<Iterator>) {
      // The two ways meet as pieces, so that the wide one need not wait for its loads to unpack narrow items.
      using wide = wide_access<Group, T, N, Layout, shortest_traded_load>;
      const auto otherwise = [&] {
        if constexpr (wide::may_straddle && N * sizeof(T) >= shortest_ragged_load * alignof(T)) {
          const auto x = from_bytes<items<T, N>>(ragged_access<T, N>::read(group.rank(), first, tile));
          return filled(x, tile.from(group.rank() * N), options...);
        } else {
          return one_by_one(group, first, tile, options...);
        }
      };
      return from_bytes<items<T, N, Layout>>(wide::applies(group, first, tile)
                                                 ? wide::read(group, first)
                                                 : from_bytes<typename wide::pieces>(otherwise()));
    } else {
      return one_by_one(group, first, tile, options...);
    }
  }

  template <class...>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t /*blocks*/) {
    return {};
  }

 private:
  template <class Group, class Iterator, bool Whole, class... Options>
  COHORT_DEVICE static auto one_by_one(Group group, Iterator first, limit<Whole> tile, const Options&... options) {
    const auto own = tile.from(position<Layout, N>(group.rank(), group.size(), 0));
    auto x = filled(blank<items<value_at<Iterator>, N, Layout>>(), limit<Whole>{0}, options...);
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      if (own.has(i * item_spacing<Layout>(group.rank(), group.size())))
        x[i] = first[position<Layout, N>(group.rank(), group.size(), i)];
    }
    return x;
  }

  template <class T, bool Whole, class... Options>
  COHORT_DEVICE static items<T, N, Layout> filled(items<T, N, Layout> x, [[maybe_unused]] limit<Whole> own,
                                                  [[maybe_unused]] const Options&... options) {
    if constexpr (has_option<kind::fill, Options...>) {
      if (own.has(N - 1)) return x;
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) {
        if (!own.has(i)) x[i] = convert<T>(get_option<kind::fill>(options...).value);
      }
    }
    return x;
  }
};

}  // namespace detail

/// load<N, Layout>(group, first, options...) gives each thread N items of the tile that starts at `first`.
template <int N, class Layout = blocked>
COHORT_OBJECT detail::load_function<N, Layout> load{};

}  // namespace cohort
