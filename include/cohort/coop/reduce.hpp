// reduce, sum and their root-only forms.
#pragma once

#include <cohort/coop/detail/fold.hpp>
#include <cohort/coop/detail/levels.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/operators.hpp>
#include <cohort/core/optional.hpp>
#include <cohort/core/options.hpp>
#include <cohort/target/warp.hpp>

namespace cohort {
namespace detail {

// reduce_ranks gives the total of one value from each of the first `ranks` ranks: to all, or else only to rank 0.
template <bool ToAll, int Width, bool Regular, class T, class Op, bool Whole>
COHORT_DEVICE T reduce_ranks(const lanes<Width, Regular>& group, T value, Op& op, limit<Whole> ranks) {
  if constexpr (Width == target::warp_size && target::has_warp_reduction<Op, T>) {
    return target::reduce_warp<Op>(group.mask, ranks.has(group.rank()) ? value : identity<Op, T>());
  } else if constexpr (Regular && Whole && commutes<Op, T> && !(floating<T> && is_extremum<Op>)) {
    // Partners get the same bits in either order, so all lanes end alike. A tie of 0 and -0 would not.
    COHORT_UNROLL
    for (int distance = 1; distance < Width; distance *= 2) {
      value = combine(op, value, target::shuffle<target::route::across>(group.mask, value, distance));
    }
    return value;
  } else {
    COHORT_UNROLL
    for (int distance = 1; distance < Width; distance *= 2) {
      const auto later = group.template fetch<target::route::from_above>(value, distance, ranks);
      if (later) value = combine(op, value, *later);
    }
    return ToAll ? group.broadcast(value, 0) : value;
  }
}

template <bool ToAll, class Level, class T, class Op, bool Whole>
COHORT_DEVICE T reduce_ranks(const Level& level, T value, Op& op, limit<Whole> ranks) {
  if constexpr (Level::may_narrow) {
    if (level.narrows()) return reduce_ranks<ToAll>(level.narrowed(), value, op, ranks);
  }
  const auto member = level.member();
  level.post(member.rank() == 0, reduce_ranks<false>(member, value, op, in_member(level, ranks)));
  level.gather(member.rank() == 0);
  if (level.leads()) {
    const auto leader = level.leader();
    bool begun = false;
    using in_round = round_limit<Level, Whole>;
    for_each_round<false>(level, members_of(level, ranks), [&](int first, in_round own, in_round grains) {
      const T total = reduce_ranks<false>(leader, fold(level.read_posts(first, own), op, own), op, grains);
      value = append(op, optional<T>{value, begun && leader.rank() == 0}, total);
      begun = true;
    });
    if (ToAll && leader.rank() == 0) level.announce(total_notice, value);
  }
  level.release();
  return ToAll ? level.announced(total_notice) : value;
}

template <bool ToAll, class Level, class T, int N, class Op, bool Whole>
COHORT_DEVICE T reduce_items(const Level& level, const items<T, N>& x, Op& op, limit<Whole> tile) {
  return reduce_ranks<ToAll>(level, fold(x, op, tile.from(level.rank() * N)), op, tile.runs_of(N));
}

template <bool ToAll, class Level, class T, int N, class Op, bool Whole>
COHORT_DEVICE T reduce_items(const Level& level, const items<T, N, striped>& x, Op& op, limit<Whole> tile) {
  const int size = level.size();
  if constexpr (commutes<Op, T>) {
    const auto own = tile.window(level.rank(), N * size).runs_of(size);
    return reduce_ranks<ToAll>(level, fold(x, op, own), op, tile.window(0, size));
  } else {
    // A thread's items are not neighbours in the sequence, so order takes one reduction for each stripe.
    T total = blank<T>();
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      if (!tile.has(i * size)) break;
      const T stripe = reduce_ranks<ToAll>(level, x[i], op, tile.window(i * size, size));
      total = append(op, optional<T>{total, i > 0 && (ToAll || level.rank() == 0)}, stripe);
    }
    return total;
  }
}

template <bool ToAll, class Level, class T, int N, class Op, bool Whole>
COHORT_DEVICE T reduce_items(const Level& level, const items<T, N, warp_striped>& x, Op& op, limit<Whole> tile) {
  static_assert(commutes<Op, T>,
                "cohort: only built-in operators on numbers reduce warp-striped items; convert them with exchange");
  const int spacing = item_spacing<warp_striped>(level.rank(), level.size());
  const auto own = tile.window(position<warp_striped, N>(level.rank(), level.size(), 0), N * spacing).runs_of(spacing);
  return reduce_ranks<ToAll>(level, fold(x, op, own), op, ranks_with_items<warp_striped, N>(tile, level.size()));
}

// Catches a call that has an option where its operator belongs.
struct needs_operator {
  template <any_group Group, class Payload, any_option Op, class... Options>
  COHORT_DEVICE void operator()(Group /*group*/, const Payload& /*x*/, Op /*op*/, Options&&... /*options*/) const {
    static_assert(!any_option<Op>, "cohort: the operator is missing; it comes before the options");
  }
};

template <bool ToAll>
struct reduce_function : needs_operator {
  using needs_operator::operator();

  template <any_group Group, class Payload, class Op, class... Options>
    requires(!any_option<Op>)
  COHORT_DEVICE auto operator()(Group group, const Payload& x, Op op, Options... options) const {
    accepts<kind::valid, kind::init, kind::accumulate, kind::scratch>::check<Options...>();
    using A = group_accumulator<value_of<Payload>, Op, Options...>;
    using Result = accumulate_type<value_of<Payload>, Options...>;

    const auto tile = valid_items(group.size() * payload<Payload>::size, options...);
    const auto start = initial_value<A>(options...);
    const auto level = enter_level < A, target::has_warp_reduction<Op, A> && integer < A >> (group, options...);
    A total = start.value_or(identity<Op, A>());
    if (!tile.is_empty()) {
      total = reduce_items<ToAll>(level, as_items<A>(x), op, tile);
      if (ToAll || group.rank() == 0) total = append(op, start, total);
      leave_level<Options...>(group);
    }
    if constexpr (ToAll) {
      return convert<Result>(total);
    } else {
      return optional<Result>{convert<Result>(total), group.rank() == 0};
    }
  }

  template <class Group, class Payload, class... Options>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t blocks) {
    using T = value_of<Payload>;
    return either(level_scratch<Group, accumulate_type<T, Options...>>(blocks),
                  level_scratch<Group, accumulate_type<widened<T>, Options...>>(blocks));
  }
};

// A collective whose operator is plus.
template <class Function>
struct summing : Function {
  template <any_group Group, class Payload, class... Options>
  COHORT_DEVICE auto operator()(Group group, const Payload& x, Options&&... options) const {
    return Function::operator()(group, x, plus_operator{}, options...);
  }
};

}  // namespace detail

/// reduce(group, x, op, options...) folds the group's items in order, and gives the result to every thread.
COHORT_OBJECT detail::reduce_function<true> reduce{};

/// Like reduce, but gives an optional that holds the result at rank 0 only.
COHORT_OBJECT detail::reduce_function<false> reduce_to_root{};

/// sum(group, x, options...) is reduce with plus.
COHORT_OBJECT detail::summing<detail::reduce_function<true>> sum{};

/// sum_to_root(group, x, options...) is reduce_to_root with plus.
COHORT_OBJECT detail::summing<detail::reduce_function<false>> sum_to_root{};

}  // namespace cohort
