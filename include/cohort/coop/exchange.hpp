// exchange: the same sequence in another layout.
#pragma once

#include <cohort/coop/detail/arguments.hpp>
#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/options.hpp>
#include <cohort/group/crossing_tile.hpp>
#include <cohort/group/lanes.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/group/shared_tile.hpp>
#include <cohort/group/warp.hpp>

namespace cohort {
namespace detail {

// For unevaluated operands only. It also takes a class that derives from items.
template <class T, int N, class Layout>
COHORT_ANYWHERE void take_items(const items<T, N, Layout>&);

// Whether two layouts give each thread of a Group the same N items.
template <class Group, int N, class A, class B>
inline constexpr bool places_alike =
    is_same<A, B> || N == 1 || max_size<Group> == 1 || (fits_in_warp<Group> && !is_one_of<blocked, A, B>);

template <class To>
struct exchange_function {
  template <any_group Group, class T, int N, class From, class... Options>
  COHORT_DEVICE items<T, N, To> operator()(Group group, const items<T, N, From>& x, Options... options) const {
    accepts<kind::scratch, kind::small_scratch>::check<Options...>();
    static_assert(!spans_blocks<Group>, "cohort: exchange works within a block");
    auto result = from_bytes<items<T, N, To>>(x);
    constexpr bool moves = !places_alike<Group, N, From, To> && !spans_blocks<Group>;
    if constexpr (moves && is_sliced<Group, Options...>) {
      constexpr scratch_size size = need<Group, items<T, N>, Options...>(1);
      in_slices(group, x, result, {acquire_scratch<size.bytes, size.align, ends_with_barrier>(group, options...)});
    } else if constexpr (moves) {
      // The caller's scratch need hold no more than the items.
      constexpr bool may_pad = !has_option<kind::scratch, Options...> &&
                               crossing_tile<Group, T, N, true>::bytes * siblings<Group> <= static_shared_limit / 2;
      using Tile = crossing_tile<Group, T, N, may_pad>;
      // Items that stay in their warp need no barrier of the group, as long as no other kind of call shares the tile.
      constexpr bool within_warps = !is_one_of<striped, From, To> && !fits_in_warp<Group>;
      using key = choose<within_warps, Tile, raw_bytes<Tile::bytes, Tile::align>>;
      const Tile tile{acquire_scratch<Tile::bytes, Tile::align, key>(group, options...)};
      tile.write(x);
      sync<within_warps>(group);
      result = tile.template read<To>();
      sync<within_warps && !has_option<kind::scratch, Options...>>(group);
    }
    return result;
  }

  template <any_group Group, class Payload, class... Options>
    requires(!requires(const Payload& x) { take_items(x); })
  COHORT_DEVICE auto operator()(Group /*group*/, const Payload& /*x*/, Options... /*options*/) const {
    static_assert(sizeof(Payload) == 0, "cohort: exchange takes co::items, whose type names their layout");
    return blank<items<value_of<Payload>, payload<Payload>::size, To>>();
  }

  template <class Group, class Payload, class... Options>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t /*blocks*/) {
    using Holders = choose<is_sliced<Group, Options...>, warp, Group>;
    using tile = crossing_tile<Holders, value_of<Payload>, payload<Payload>::size, false>;
    return {tile::bytes, tile::align};
  }

 private:
  template <class Group, class... Options>
  static constexpr bool is_sliced = has_option<kind::small_scratch, Options...> && !fits_in_warp<Group>;

  // The sequence passes through the tile one slice at a time, each as long as a warp's items.
  template <class Group, class T, int N, class From>
  COHORT_DEVICE static void in_slices(Group group, const items<T, N, From>& x, items<T, N, To>& result,
                                      shared_tile<T, N> tile) {
    constexpr int slice = target::warp_size * N;
    COHORT_NO_UNROLL
    for (int first = 0; first < group.size() * N; first += slice) {
      const bool is_own = group.rank() / target::warp_size * slice == first;
      if constexpr (is_same<From, blocked>) {
        if (is_own) tile.write_grain(group.rank() % target::warp_size, x);
      } else {
        COHORT_UNROLL
        for (int i = 0; i < N; ++i) {
          const int place = position<From, N>(group.rank(), group.size(), i) - first;
          if (is_below(place, slice)) tile[place] = x[i];
        }
      }
      group.sync();
      if constexpr (is_same<To, blocked>) {
        if (is_own) result = tile.read_grain(group.rank() % target::warp_size);
      } else {
        COHORT_UNROLL
        for (int i = 0; i < N; ++i) {
          const int place = position<To, N>(group.rank(), group.size(), i) - first;
          if (is_below(place, slice)) result[i] = tile[place];
        }
      }
      group.sync();
    }
  }

  template <bool OnlyWarp, class Group>
  COHORT_DEVICE static void sync(Group group) {
    if constexpr (OnlyWarp) {
      lanes_around<target::warp_size>(group).sync();
    } else {
      group.sync();
    }
  }
};

}  // namespace detail

/// exchange<Layout>(group, x, options...) gives the group's sequence in that layout.
template <class Layout>
COHORT_OBJECT detail::exchange_function<Layout> exchange{};

}  // namespace cohort
