// scatter: each item to the position that the caller names.
#pragma once

#include <cohort/coop/detail/arguments.hpp>
#include <cohort/coop/exchange.hpp>
#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/options.hpp>
#include <cohort/group/shared_tile.hpp>

namespace cohort {
namespace detail {

struct scatter_function {
  template <any_group Group, class Payload, class Ranks, class... Options>
  COHORT_DEVICE auto operator()(Group /*group*/, const Payload& x, const Ranks& to, Options... options) const {
    accepts<kind::valid, kind::fill, kind::guarded, kind::scratch>::check<Options...>();
    static_assert(integer<value_of<Ranks>>, "cohort: a scatter's ranks are integers");
    using T = value_of<Payload>;
    constexpr int n = payload<Payload>::size;
    const within_block<Group> group;
    const auto place = [&](int i) { return position<layout_of<Payload>, n>(group.rank(), group.size(), i); };
    const auto ranks = items_beside<long long, Payload, integer<value_of<Ranks>>>(to);
    const auto sent = valid_items(group.size() * n, options...);
    constexpr scratch_size size = need<within_block<Group>, Payload>(1);
    const shared_tile<T, n> tile{acquire_scratch<size.bytes, size.align, ends_with_barrier>(group, options...)};

    auto values = as_items<T>(x);
    if constexpr (has_option<kind::fill, Options...>) {
      auto filled = blank<items<T, n>>();
      for (T& value : filled) value = convert<T>(get_option<kind::fill>(options...).value);
      tile.write_grain(group.rank(), filled);
      group.sync();
    }
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      if (!sent.has(place(i))) continue;
      if (has_option<kind::guarded, Options...> && !is_below(ranks[i], group.size() * n)) continue;
      target::expect(is_below(ranks[i], group.size() * n),
                     "scatter is given a rank outside its tile; co::guarded drops those");
      tile[static_cast<int>(ranks[i])] = values[i];
    }
    group.sync();
    if constexpr (is_same<layout_of<Payload>, blocked>) {
      values = tile.read_grain(group.rank());
    } else {
      COHORT_UNROLL
      for (int i = 0; i < n; ++i) values[i] = tile[place(i)];
    }
    group.sync();
    return shaped_like<Payload>(values);
  }

  template <class Group, class Payload, class...>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t blocks) {
    return exchange_function<blocked>::need<Group, Payload>(blocks);
  }
};

}  // namespace detail

/// scatter(group, x, ranks, options...) gives the sequence in which x[i] stands at position ranks[i], in x's layout.
COHORT_OBJECT detail::scatter_function scatter{};

}  // namespace cohort
