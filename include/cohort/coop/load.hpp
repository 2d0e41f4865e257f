// load: a tile from memory into the group's registers.
#pragma once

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

// The items of one thread that lie side by side in memory.
template <class T, int N, class Layout>
using run_of = items<T, is_same<Layout, blocked> ? N : 1>;

// Whether a thread may move each of its runs in wide accesses.
template <class Layout, int N, class Group, class T, bool Whole>
COHORT_DEVICE bool moves_wide(Group group, const T* first, limit<Whole> tile) {
  constexpr size_t width = target::access_width(sizeof(run_of<T, N, Layout>));
  return width > alignof(T) && target::is_aligned(first, width) &&
         tile.has(position<Layout, N>(group.rank(), group.size(), N - 1));
}

template <int N, class Layout>
struct load_function {
  template <any_group Group, class Iterator, class... Options>
  COHORT_DEVICE auto operator()(Group group, Iterator first, Options... options) const {
    accepts<kind::valid, kind::fill, kind::scratch>::check<Options...>();
    using T = value_at<Iterator>;
    const auto tile = valid_items(group.size() * N, options...);
    const auto place = [&](int i) { return position<Layout, N>(group.rank(), group.size(), i); };

    if constexpr (is_plain_pointer<Iterator>) {
      if (moves_wide<Layout, N>(group, first, tile)) {
        using run = run_of<T, N, Layout>;
        auto runs = blank<items<run, N / run::size()>>();
        COHORT_UNROLL
        for (int i = 0; i < runs.size(); ++i) runs[i] = target::read_wide<run>(first + place(i));
        return from_bytes<items<T, N, Layout>>(runs);
      }
    }
    auto x = blank<items<T, N, Layout>>();
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      if constexpr (has_option<kind::fill, Options...>) x[i] = convert<T>(get_option<kind::fill>(options...).value);
      if (tile.has(place(i))) x[i] = first[place(i)];
    }
    return x;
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
