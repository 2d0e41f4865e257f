// Inclusive and exclusive scans and sums.
#pragma once

#include <cohort/coop/detail/flag_bits.hpp>
#include <cohort/coop/detail/fold.hpp>
#include <cohort/coop/detail/levels.hpp>
#include <cohort/coop/detail/look_back.hpp>
#include <cohort/coop/detail/restarts.hpp>
#include <cohort/coop/detail/scan_ranks.hpp>
#include <cohort/coop/reduce.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/options.hpp>

namespace cohort {

/// What a scan returns with co::with_aggregate.
template <class Payload, class T>
struct scanned {
  Payload values;
  T aggregate;
};

namespace detail {

template <class... Options>
inline constexpr bool has_link = is_link<bare<option_type<kind::prefix, Options...>>>;

template <class... Options>
inline constexpr bool has_prefix_function = has_option<kind::prefix, Options...> && !has_link<Options...>;

// The caller's prefix function on values of type A, or `absent`.
template <class A, class... Options>
COHORT_DEVICE auto prefix_function(Options&... options) {
  if constexpr (has_prefix_function<Options...>) {
    auto& given = get_option<kind::prefix>(options...);
    return [&given](const A& aggregate) { return convert<A>(given.function(aggregate)); };
  } else {
    return absent{};
  }
}

// What comes before a rank: the earlier ranks, and with a link also the chain's earlier tiles.
template <class T, class Op, class... Options>
COHORT_DEVICE optional<T> all_before(const rank_scan<T>& scan, [[maybe_unused]] Op& op, Options&... options) {
  if constexpr (has_link<Options...>) {
    return join(op, get_option<kind::earlier_tiles>(options...)(scan.aggregate, op), scan.before);
  } else {
    return scan.before;
  }
}

template <class A, class... Options>
using scan_post = choose<has_option<kind::restart_at, Options...>, flagged<A>, A>;

// Scans the tile's items in place, and returns their aggregate if an option asks for it.
template <bool Exclusive, class Level, class A, int N, class Op, bool Whole, class... Options>
COHORT_DEVICE A scan_items(const Level& level, items<A, N>& x, Op& op, limit<Whole> tile, Options&... options) {
  constexpr bool reverse = has_option<kind::reverse, Options...>;
  constexpr bool seeded = has_prefix_function<Options...>;
  constexpr bool aggregate = has_option<kind::prefix, Options...> || has_option<kind::with_aggregate, Options...>;
  const auto own = tile.from(level.rank() * N);
  const auto ranks = tile.runs_of(N);
  const auto start = initial_value<A>(options...);
  const auto prefix = prefix_function<A>(options...);
  // An exclusive scan gives the identity where nothing comes before an item.
  const auto or_identity = [](const optional<A>& before) {
    return Exclusive ? optional<A>{before.value_or(identity<Op, A>())} : before;
  };

  if constexpr (has_option<kind::restart_at, Options...>) {
    const auto heads = as_flag_bits(get_option<kind::restart_at>(options...).flags, own);
    auto local = x;
    const flagged<A> total{scan_serially<reverse, false>(local, op, own, optional<A>{}, heads), heads.any() ? 1U : 0U};
    restarting<Op> flagged_op{op};
    const auto scan =
        scan_ranks<scan_request<reverse, true, aggregate>>(level, total, flagged_op, ranks, on_flagged<A>(prefix));
    const auto seed = seeded ? optional<A>{scan.prefix.value, !(scan.before && scan.before->has_head)} : start;
    const auto earlier = all_before(scan, flagged_op, options...);
    const auto before = join(op, seed, optional<A>{earlier->value, earlier.has_value()});
    if constexpr (Exclusive) {
      scan_serially<reverse, true>(x, op, own, or_identity(before), heads, or_identity(start));
    } else {
      // Finishing the local scan tests each flag once, where scanning again would keep them all across the barriers.
      const auto carried = heads.template before_first<reverse>(before.has_value());
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) {
        if (!own.has(i)) continue;
        x[i] = carried[i] ? combine(op, *before, local[i]) : append(op, start, local[i]);
      }
    }
    return scan.aggregate.value;
  } else {
    constexpr bool through_is_result = N == 1 && !Exclusive && !has_link<Options...>;
    using request = scan_request<reverse, !through_is_result, aggregate>;
    const auto scan = scan_ranks<request>(level, fold<reverse>(x, op, own), op, ranks, prefix);
    const auto seed = seeded ? optional<A>{scan.prefix} : start;
    if constexpr (through_is_result) {
      if (own.has(0)) x[0] = append(op, seed, scan.through);
    } else {
      scan_serially<reverse, Exclusive>(x, op, own, or_identity(join(op, seed, all_before(scan, op, options...))));
    }
    return scan.aggregate;
  }
}

template <bool Exclusive>
struct scan_function : needs_operator {
  using needs_operator::operator();

  // Options are not copied, so that a named co::prefix keeps its function's state.
  template <any_group Group, class Payload, class Op, class... Options>
    requires(!any_option<Op>)
  COHORT_DEVICE auto operator()(Group group, const Payload& x, Op op, Options&&... options) const {
    if constexpr (has_link<Options...>) {
      const auto earlier = tiles_before(group, get_option<kind::prefix>(options...).function);
      return scan(group, x, op, options..., earlier);
    } else {
      return scan(group, x, op, options...);
    }
  }

  template <class Group, class Payload, class... Options>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t blocks) {
    using T = value_of<Payload>;
    return either(level_scratch<Group, scan_post<accumulate_type<T, Options...>, Options...>>(blocks),
                  level_scratch<Group, scan_post<accumulate_type<widened<T>, Options...>, Options...>>(blocks));
  }

 private:
  template <class Group, class Payload, class Op, class... Options>
  COHORT_DEVICE static auto scan(Group group, const Payload& x, Op& op, Options&... options) {
    using A = group_accumulator<value_of<Payload>, Op, Options...>;
    using Result = accumulate_type<value_of<Payload>, Options...>;
    check<Payload, has_identity<Op, A>, Options...>();

    auto values = from_bytes<items<A, payload<Payload>::size>>(as_items<A>(x));
    const auto tile = valid_items(group.size() * values.size(), options...);
    const auto level = enter_level<scan_post<A, Options...>>(group, options...);
    A aggregate = identity<Op, A>();
    if (!tile.is_empty()) {
      aggregate = scan_items<Exclusive>(level, values, op, tile, options...);
      leave_level<Options...>(group);
    } else if constexpr (has_link<Options...> && !decltype(tile)::whole) {
      target::require(has_identity<Op, A>, "a tile of a chain is empty, but the operator has no identity");
      get_option<kind::earlier_tiles>(options...)(aggregate, op);
    }
    const auto result = as_payload<Result, Payload>(values);
    if constexpr (has_option<kind::with_aggregate, Options...>) {
      return scanned<bare<decltype(result)>, Result>{result, convert<Result>(aggregate)};
    } else {
      return result;
    }
  }

  template <class Payload, bool HasIdentity, class... Options>
  COHORT_DEVICE static void check() {
    accepts<kind::valid, kind::init, kind::with_aggregate, kind::prefix, kind::reverse, kind::accumulate,
            kind::restart_at, kind::scratch, kind::earlier_tiles>::check<Options...>();
    constexpr bool init = has_option<kind::init, Options...>;
    constexpr bool prefix = has_prefix_function<Options...>;
    constexpr bool restarts = has_option<kind::restart_at, Options...>;
    static_assert(is_same<layout_of<Payload>, blocked>,
                  "cohort: a scan needs blocked items; convert them with exchange<blocked>()");
    static_assert(!(init && prefix), "cohort: a scan takes co::init or co::prefix, not both");
    static_assert(!Exclusive || HasIdentity || init || !has_link<Options...>,
                  "cohort: an exclusive scan along a chain needs co::init or an operator with an identity");
    static_assert(!Exclusive || HasIdentity || init || has_option<kind::prefix, Options...>,
                  "cohort: an exclusive scan needs co::init, co::prefix or an operator with an identity");
    static_assert(!Exclusive || HasIdentity || !(prefix && restarts),
                  "cohort: an exclusive scan that restarts needs co::init or an operator with an identity");
    if constexpr (restarts) {
      using Flags = decltype(option_type<kind::restart_at, Options...>::flags);
      static_assert(is_same<items_like<bool, Flags>, items<bool, payload<Payload>::size>>,
                    "cohort: co::restart_at needs one blocked flag for each item");
    }
  }
};

}  // namespace detail

/// inclusive_scan(group, x, op, options...) gives for each item the fold of all items up to and including it.
COHORT_OBJECT detail::scan_function<false> inclusive_scan{};

/// exclusive_scan(group, x, op, options...) gives for each item the fold of all items before it.
COHORT_OBJECT detail::scan_function<true> exclusive_scan{};

/// inclusive_sum(group, x, options...) is inclusive_scan with plus.
COHORT_OBJECT detail::summing<detail::scan_function<false>> inclusive_sum{};

/// exclusive_sum(group, x, options...) is exclusive_scan with plus.
COHORT_OBJECT detail::summing<detail::scan_function<true>> exclusive_sum{};

}  // namespace cohort
