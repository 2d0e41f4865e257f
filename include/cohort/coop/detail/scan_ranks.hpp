// The scan of one value from each rank, written once over the levels.
#pragma once

#include <cohort/coop/detail/fold.hpp>
#include <cohort/coop/detail/restarts.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/optional.hpp>
#include <cohort/group/lanes.hpp>
#include <cohort/group/level.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail {

// Shuffles are never optimised away, so a caller says which results it wants. The others are placeholders.
template <bool Reverse, bool Before, bool Aggregate>
struct scan_request {
  static constexpr bool reverse = Reverse, before = Before, aggregate = Aggregate;
};

template <class T>
struct rank_scan {
  optional<T> before;  // missing at the first rank, and at ranks that hold no value
  T through;
  T aggregate;
  T prefix;  // what rank 0 got from the prefix function
};

// How many of the first `count` places are scanned before this one. Negative for a place past them.
template <bool Reverse, bool Whole>
COHORT_DEVICE int places_before(int place, limit<Whole> count) {
  return Reverse ? count.count - 1 - place : count.has(place) ? place : -1;
}

template <bool Reverse, bool Whole>
COHORT_DEVICE int scanned_last(limit<Whole> count) {
  return Reverse ? 0 : max_of(count.count - 1, 0);
}

// The total from the last head through the caller's value. `heads` is the ballot of the lanes that have one, so no
// flags are shuffled.
template <bool Reverse, int Width, bool Regular, class T, class Op, bool Whole>
COHORT_DEVICE flagged<T> scan_to_head(const lanes<Width, Regular>& group, T value, unsigned heads, Op& op,
                                      limit<Whole> ranks) {
  constexpr auto route = Reverse ? target::route::from_above : target::route::from_below;
  const int places = places_before<Reverse>(group.rank(), ranks);
  // Both masks run from the caller's lane, in the top bit, back through the scan. Comparing them spares a bit search,
  // which is a slow instruction.
  const unsigned behind = Reverse ? target::reverse_bits(heads >> target::lane()) : heads << (31 - target::lane());
  const unsigned first = 1U << 31 >> max_of(places, 0);
  COHORT_UNROLL
  for (int distance = 1; distance < Width; distance *= 2) {
    const bool joins = (behind | first) < 1U << (32 - distance);
    const T earlier = target::shuffle<route>(group.mask, value, distance, joins);
    if (joins) value = combine(op, earlier, value);
  }
  return {value, behind >= first ? 1U : 0U};
}

template <class Request, int Width, bool Regular, class T, class Op, bool Whole, class Prefix = absent>
COHORT_DEVICE rank_scan<T> scan_ranks(const lanes<Width, Regular>& group, const T& value, Op& op, limit<Whole> ranks,
                                      Prefix prefix = {}) {
  constexpr auto route = Request::reverse ? target::route::from_above : target::route::from_below;
  rank_scan<T> result{{}, value, value, value};

  if constexpr (is_restarting<Op> && Width > 1) {
    result.through = scan_to_head<Request::reverse>(group, value.value, target::ballot(group.mask, value.has_head != 0),
                                                    op.op, ranks);
  } else {
    COHORT_UNROLL
    for (int distance = 1; distance < Width; distance *= 2) {
      result.through = append(op, group.template fetch<route>(result.through, distance, ranks), result.through);
    }
  }
  if constexpr (Request::before && Width > 1) {
    if constexpr (is_same<Op, plus_operator> && integer<T> && !is_same<T, bool>) {
      const auto difference = static_cast<wrapping<T>>(result.through) - static_cast<wrapping<T>>(value);
      result.before = optional<T>{static_cast<T>(difference), places_before<Request::reverse>(group.rank(), ranks) > 0};
    } else {
      result.before = group.template fetch<route>(result.through, 1, ranks);
    }
  }
  if constexpr (Request::aggregate)
    result.aggregate = group.broadcast(result.through, scanned_last<Request::reverse>(ranks));
  if constexpr (is_given<Prefix>) {
    if (group.rank() == 0) result.prefix = prefix(result.aggregate);
    result.prefix = group.broadcast(result.prefix, 0);
  }
  return result;
}

template <class Request, class Level, class T, class Op, bool Whole, class Prefix = absent>
COHORT_DEVICE rank_scan<T> scan_ranks(const Level& level, const T& value, Op& op, limit<Whole> ranks,
                                      Prefix prefix = {}) {
  if constexpr (Level::may_narrow) {
    if (level.narrows()) return scan_ranks<Request>(level.narrowed(), value, op, ranks, prefix);
  }
  constexpr bool reverse = Request::reverse;
  const auto member = level.member();
  const auto members = members_of(level, ranks);
  const auto own_ranks = in_member(level, ranks);
  const auto inner = scan_ranks<scan_request<reverse, true, false>>(member, value, op, own_ranks);
  level.post(member.rank() == scanned_last<reverse>(own_ranks), inner.through);

  level.gather(member.rank() == scanned_last<reverse>(own_ranks));
  if (level.leads()) {
    // Replies to each member with the total of those before it.
    using over_grains = scan_request<reverse, true, Request::aggregate || !Level::one_round>;
    const auto leader = level.leader();
    optional<T> total;
    using in_round = round_limit<Level, Whole>;
    for_each_round<reverse>(level, members, [&](int first, in_round own, in_round grains) {
      auto grain = level.read_posts(first, own);
      const auto scan = scan_ranks<over_grains>(leader, fold<reverse>(grain, op, own), op, grains);
      scan_serially<reverse, true>(grain, op, own, join(op, total, scan.before));
      level.write_replies(first, own, grain);
      total = optional<T>{append(op, total, scan.aggregate)};
    });
    if (Request::aggregate && leader.rank() == 0) level.announce(total_notice, *total);
    if constexpr (is_given<Prefix>) {
      if (level.rank() == 0) level.announce(prefix_notice, prefix(*total));
    }
  }
  level.release(is_given<Prefix>);

  const bool counts = ranks.has(level.rank());
  const optional<T> reply{level.collect(), counts && places_before<reverse>(level.member_index(), members) > 0};
  const auto before = max_size<bare<decltype(member)>> == 1 ? reply : join(op, reply, inner.before);
  return {before, append(op, before, value), Request::aggregate ? level.announced(total_notice) : value,
          is_given<Prefix> ? level.announced(prefix_notice) : value};
}

}  // namespace cohort::detail
