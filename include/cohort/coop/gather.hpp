// gather and rotate: each item from another position.
#pragma once

#include <cohort/coop/detail/arguments.hpp>
#include <cohort/coop/exchange.hpp>
#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/options.hpp>
#include <cohort/group/lanes.hpp>
#include <cohort/group/shared_tile.hpp>

namespace cohort {
namespace detail {

struct with_sources {
  template <class Group, class Payload, class...>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t blocks) {
    return shuffles<Group, payload<Payload>::size> ? scratch_size{}
                                                   : exchange_function<blocked>::need<Group, Payload>(blocks);
  }

 protected:
  // Item i becomes the one at position source(i), which lies in the tile.
  template <class Group, class T, int N, class Layout, class Source, class... Options>
  COHORT_DEVICE static items<T, N, Layout> fetch(Group group, items<T, N, Layout> x, Source source,
                                                 const Options&... options) {
    if constexpr (shuffles<Group, N>) {
      x[0] = lanes_of(group).broadcast(x[0], source(0));
    } else {
      constexpr scratch_size size = need<Group, items<T, N>>(1);
      const shared_tile<T, N> tile{acquire_scratch<size.bytes, size.align, ends_with_barrier>(group, options...)};
      if constexpr (is_same<Layout, blocked>) {
        tile.write_grain(group.rank(), x);
      } else {
        COHORT_UNROLL
        for (int i = 0; i < N; ++i) tile[position<Layout, N>(group.rank(), group.size(), i)] = x[i];
      }
      group.sync();
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) x[i] = tile[source(i)];
      group.sync();
    }
    return x;
  }

 private:
  template <class Group, int N>
  static constexpr bool shuffles = fits_in_warp<Group> && N == 1;
};

struct gather_function : with_sources {
  template <any_group Group, class Payload, class Positions, class... Options>
  COHORT_DEVICE auto operator()(Group /*group*/, const Payload& x, const Positions& from, Options... options) const {
    accepts<kind::valid, kind::fill, kind::scratch>::check<Options...>();
    static_assert(integer<value_of<Positions>>, "cohort: a gather's positions are integers");
    using T = value_of<Payload>;
    constexpr int n = payload<Payload>::size;
    constexpr bool fills = has_option<kind::fill, Options...>;
    const within_block<Group> group;
    const auto sources = items_beside<long long, Payload, integer<value_of<Positions>>>(from);
    const int count = valid_items(group.size() * n, options...).count;
    const auto source = [&](int i) {
      target::expect(fills || is_below(sources[i], count), "gather is given a position outside its valid items");
      return !fills || is_below(sources[i], count) ? static_cast<int>(sources[i]) : 0;
    };

    auto values = fetch(group, as_items<T>(x), source, options...);
    if constexpr (fills) {
      COHORT_UNROLL
      for (int i = 0; i < n; ++i) {
        if (!is_below(sources[i], count)) values[i] = convert<T>(get_option<kind::fill>(options...).value);
      }
    }
    return shaped_like<Payload>(values);
  }
};

struct rotate_function : with_sources {
  template <any_group Group, class Payload, class Distance, class... Options>
  COHORT_DEVICE auto operator()(Group /*group*/, const Payload& x, Distance distance, Options... options) const {
    accepts<kind::valid, kind::scratch>::check<Options...>();
    static_assert(integer<Distance>, "cohort: rotate takes an integer distance after the payload");
    constexpr int n = payload<Payload>::size;
    const within_block<Group> group;
    const auto tile = valid_items(group.size() * n, options...);
    const int ahead = modulo(integer_or_zero(distance), max_of(tile.count, 1));
    const auto source = [&](int i) {
      const int own = position<layout_of<Payload>, n>(group.rank(), group.size(), i);
      return !tile.has(own) ? own : own + ahead < tile.count ? own + ahead : own + ahead - tile.count;
    };
    return shaped_like<Payload>(fetch(group, as_items<value_of<Payload>>(x), source, options...));
  }

 private:
  template <class Integer>
  COHORT_DEVICE static int modulo(Integer value, int count) {
    const auto rest = static_cast<int>(value % static_cast<decltype(+value)>(count));
    return rest < 0 ? rest + count : rest;
  }
};

}  // namespace detail

/// gather(group, x, positions, options...) gives for each item the one at that position of the sequence, in x's layout.
COHORT_OBJECT detail::gather_function gather{};

/// rotate(group, x, distance, options...) gives for each item the one that stands that far after it, going round.
COHORT_OBJECT detail::rotate_function rotate{};

}  // namespace cohort
