// The options of the collectives. Device-wide algorithms share init, reverse and accumulate.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/operators.hpp>
#include <cohort/core/option_list.hpp>
#include <cohort/core/traits.hpp>

namespace cohort {
namespace detail {

namespace kind {
COHORT_OPTION_KIND(accumulate);
COHORT_OPTION_KIND(algorithm);
COHORT_OPTION_KIND(ascending);
COHORT_OPTION_KIND(bins_per_thread);
COHORT_OPTION_KIND(by);
COHORT_OPTION_KIND(descending);
COHORT_OPTION_KIND(edge);
COHORT_OPTION_KIND(fill);
COHORT_OPTION_KIND(guarded);
COHORT_OPTION_KIND(init);
COHORT_OPTION_KIND(key_bits);
COHORT_OPTION_KIND(prefix);
COHORT_OPTION_KIND(restart_at);
COHORT_OPTION_KIND(reverse);
COHORT_OPTION_KIND(scratch);
COHORT_OPTION_KIND(small_scratch);
COHORT_OPTION_KIND(valid);
COHORT_OPTION_KIND(with_aggregate);
COHORT_OPTION_KIND(with_counts);
}  // namespace kind

template <class A>
struct accumulate_option : option<kind::accumulate> {
  using type = A;
};

template <int K>
struct bins_per_thread_option : option<kind::bins_per_thread> {
  static constexpr int count = K;
};

struct atomic_option : option<kind::algorithm> {};
struct sort_option : option<kind::algorithm> {};

// The type that co::accumulate names, or else Default.
template <class Default, class... Options>
using accumulate_type = typename choose<has_option<kind::accumulate, Options...>,
                                        option_type<kind::accumulate, Options...>, type_is<Default>>::type;

// The type in which a collective computes on values of type T.
template <class T, class Op, class... Options>
using group_accumulator = accumulate_type<choose<is_built_in<Op>, widened<T>, T>, Options...>;

}  // namespace detail

/// Only the first `count` items of the group's sequence count. The same in all threads, and clamped to the tile.
struct valid : detail::option<detail::kind::valid> {
  int count;

  template <detail::integer Count>
  COHORT_ANYWHERE constexpr explicit valid(Count n) : count(0) {
    constexpr int most = 0x7fffffff;
    if (n > Count{}) count = static_cast<unsigned long long>(n) < most ? static_cast<int>(n) : most;
  }
};

/// What load gives for items past `valid`, and scatter and compact for places that get no item.
template <class T>
struct fill : detail::option<detail::kind::fill> {
  T value;

  COHORT_ANYWHERE constexpr explicit fill(const T& v) : value(v) {}
};
template <class T>
fill(T) -> fill<T>;

/// A value that is folded in first, once, after conversion to the accumulator type.
template <class T>
struct init : detail::option<detail::kind::init> {
  T value;

  COHORT_ANYWHERE constexpr explicit init(const T& v) : value(v) {}
};
template <class T>
init(T) -> init<T>;

/// Rank 0 calls f(aggregate) once, and the scan folds the result in first. An lvalue is held by reference.
/// Given a chain_link in place of f, the scan goes on from the chain's earlier tiles.
template <class F>
struct prefix : detail::option<detail::kind::prefix> {
  F function;

  COHORT_DEVICE explicit prefix(F f) : function(static_cast<F&&>(f)) {}
};
template <class F>
prefix(F&&) -> prefix<F>;

/// A scan starts again at each item whose flag is set. The flags have the shape of the scanned payload.
template <class Flags>
struct restart_at
    : detail::option<detail::choose<detail::flag_payload<Flags>, detail::kind::restart_at, detail::kind::ignored>> {
  static_assert(!detail::address<Flags>, "cohort: co::restart_at takes the thread's flags, not a pointer to them");
  static_assert(detail::address<Flags> || detail::flag_payload<Flags>,
                "cohort: co::restart_at takes flags that convert to bool; for a predicate, pass co::transform(x, f)");

  Flags flags;

  COHORT_ANYWHERE constexpr explicit restart_at(const Flags& f) : flags(f) {}

  template <class T, detail::size_t N>
    requires detail::is_same<Flags, items<T, N>>
  COHORT_ANYWHERE constexpr explicit restart_at(const T (&array)[N]) : flags{} {
    COHORT_UNROLL
    for (int i = 0; i < Flags::size(); ++i) flags[i] = array[i];
  }
};
template <class Flags>
restart_at(const Flags&) -> restart_at<Flags>;
template <class T, detail::size_t N>
restart_at(const T (&)[N]) -> restart_at<items<T, N>>;

/// The neighbouring tile's item that touches this tile. Only the value in the thread at that end counts.
template <class T>
struct edge : detail::option<detail::kind::edge> {
  T value;

  COHORT_ANYWHERE constexpr explicit edge(const T& v) : value(v) {}
};
template <class T>
edge(T) -> edge<T>;

/// A sort looks only at the bits of each key from `begin` up to, but without, `end`. The same in all threads.
struct key_bits : detail::option<detail::kind::key_bits> {
  int begin, end;

  template <detail::integer Begin, detail::integer End>
  COHORT_ANYWHERE constexpr key_bits(Begin lowest, End past_highest) : begin(place(lowest)), end(place(past_highest)) {}

 private:
  // A place that no key has stays one.
  template <class Place>
  COHORT_ANYWHERE static constexpr int place(Place bit) {
    return static_cast<unsigned long long>(bit) <= 64 ? static_cast<int>(bit) : 65;
  }
};

/// A sort orders items by keys. Each argument is a pointer to a field of the item, or a function of it. The first key
/// decides, and later ones break its ties.
template <class... Functions>
struct by {};

template <class First, class... Rest>
struct by<First, Rest...> : detail::option<detail::kind::by> {
  First first;
  by<Rest...> rest;

  COHORT_ANYWHERE constexpr explicit by(First function, Rest... others) : first(function), rest{others...} {}
};
template <class First, class... Rest>
by(First, Rest...) -> by<First, Rest...>;

/// The caller's memory for one group, in place of automatic scratch. KnownBytes is 0 unless it comes from an array.
template <detail::size_t KnownBytes = 0>
struct scratch : detail::option<detail::kind::scratch> {
  static constexpr detail::size_t known_bytes = KnownBytes;
  void* pointer;
  detail::size_t bytes;

  template <detail::integer Size>
  COHORT_ANYWHERE constexpr scratch(void* first, Size size)
      : pointer(first), bytes(size > Size{} ? static_cast<detail::size_t>(size) : 0) {}

  template <class T, detail::size_t N>
  COHORT_ANYWHERE constexpr explicit scratch(T (&array)[N]) : pointer(array), bytes(sizeof array) {}
};
template <class Size>
scratch(void*, Size) -> scratch<>;
template <class T, detail::size_t N>
scratch(T (&)[N]) -> scratch<sizeof(T) * N>;

/// A scan returns {values, aggregate}.
COHORT_OBJECT detail::option<detail::kind::with_aggregate> with_aggregate{};

/// radix_rank returns {ranks, counts, starts}.
COHORT_OBJECT detail::option<detail::kind::with_counts> with_counts{};

/// A scan runs from the last item to the first. For shift and adjacent_difference, an item's neighbour is the next one.
COHORT_OBJECT detail::option<detail::kind::reverse> reverse{};

/// A scatter drops the items whose ranks lie outside its tile.
COHORT_OBJECT detail::option<detail::kind::guarded> guarded{};

/// An exchange or a radix sort takes less scratch, for more barriers.
COHORT_OBJECT detail::option<detail::kind::small_scratch> small_scratch{};

/// The least key comes first. This is the default of sort.
COHORT_OBJECT detail::option<detail::kind::ascending> ascending{};

/// The greatest key comes first. This is the default of top_k.
COHORT_OBJECT detail::option<detail::kind::descending> descending{};

/// Computes in type A. A collective also returns that type.
template <class A>
COHORT_OBJECT detail::accumulate_option<A> accumulate{};

/// How many counters a histogram or radix_rank returns to each thread.
template <int K>
COHORT_OBJECT detail::bins_per_thread_option<K> bins_per_thread{};

namespace algorithm {
/// A histogram counts each sample with an atomic addition. This is the default.
COHORT_OBJECT detail::atomic_option atomic{};
/// A histogram sorts its samples and counts their runs.
COHORT_OBJECT detail::sort_option sort{};
}  // namespace algorithm

}  // namespace cohort
