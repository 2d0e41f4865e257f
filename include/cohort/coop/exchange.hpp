// exchange: the same sequence in another layout.
#pragma once

#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/options.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/group/shared_tile.hpp>

namespace cohort {
namespace detail {

template <class To>
struct exchange_function {
  template <any_group Group, class T, int N, class From, class... Options>
  COHORT_DEVICE items<T, N, To> operator()(Group group, const items<T, N, From>& x, Options... options) const {
    accepts<kind::scratch>::check<Options...>();
    static_assert(!spans_blocks<Group>, "cohort: exchange works within a block");
    auto result = from_bytes<items<T, N, To>>(x);
    if constexpr (!is_same<From, To> && N > 1 && max_size<Group> > 1 && !spans_blocks<Group>) {
      constexpr scratch_size size = need<Group, items<T, N>>(1);
      using key = raw_bytes<size.bytes, size.align>;
      const shared_tile<T, N> tile{acquire_scratch<size.bytes, size.align, key>(group, options...)};
      const auto stripe = [&](int i) -> T& { return tile[position<striped, N>(group.rank(), group.size(), i)]; };
      if constexpr (is_same<To, blocked>) {
        COHORT_UNROLL
        for (int i = 0; i < N; ++i) stripe(i) = x[i];
        group.sync();
        result = tile.read_row(group.rank());
      } else {
        tile.write_row(group.rank(), x);
        group.sync();
        COHORT_UNROLL
        for (int i = 0; i < N; ++i) result[i] = stripe(i);
      }
      group.sync();
    }
    return result;
  }

  template <class Group, class Payload, class...>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t /*blocks*/) {
    using tile = shared_tile<value_of<Payload>, payload<Payload>::size>;
    return {tile::bytes(max_size<Group>), tile::align};
  }
};

}  // namespace detail

/// exchange<Layout>(group, x, options...) gives the group's sequence in that layout.
template <class Layout>
COHORT_OBJECT detail::exchange_function<Layout> exchange{};

}  // namespace cohort
