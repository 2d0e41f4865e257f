// The scan of one value from each rank, written once over the levels.
#pragma once

#include <cohort/coop/fold.hpp>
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
  return Reverse ? 0 : greater(count.count - 1, 0);
}

template <class Request, int Width, bool Regular, class T, class Op, bool Whole, class Prefix = absent>
COHORT_DEVICE rank_scan<T> scan_ranks(const lanes<Width, Regular>& group, const T& value, Op& op, limit<Whole> ranks,
                                      Prefix prefix = {}) {
  constexpr auto route = Request::reverse ? target::route::from_above : target::route::from_below;
  const int earlier_ranks = places_before<Request::reverse>(group.rank(), ranks);
  rank_scan<T> result{{}, value, value, value};

  COHORT_UNROLL
  for (int distance = 1; distance < Width; distance *= 2) {
    const T earlier = target::shuffle<route>(group.mask, result.through, distance, distance <= earlier_ranks);
    if (distance <= earlier_ranks) result.through = combine(op, earlier, result.through);
  }
  if constexpr (Request::before && Width > 1) {
    if constexpr (is_same<Op, plus_operator> && integer<T> && !is_same<T, bool>) {
      const auto difference = static_cast<wrapping<T>>(result.through) - static_cast<wrapping<T>>(value);
      result.before = optional<T>{static_cast<T>(difference), earlier_ranks > 0};
    } else {
      result.before =
          optional<T>{target::shuffle<route>(group.mask, result.through, 1, earlier_ranks > 0), earlier_ranks > 0};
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
  constexpr bool reverse = Request::reverse;
  const auto member = level.member();
  const auto members = ranks.runs_of(level.member_width());
  const auto own_ranks = in_member(level, ranks);
  const auto inner = scan_ranks<scan_request<reverse, true, false>>(member, value, op, own_ranks);
  level.post(member.rank() == scanned_last<reverse>(own_ranks), inner.through);

  level.gather(member.rank() == scanned_last<reverse>(own_ranks));
  if (level.leads()) {
    // Replies to each member with the total of those before it.
    using over_rows = scan_request<reverse, true, Request::aggregate || !Level::one_round>;
    const auto leader = level.leader();
    optional<T> total;
    COHORT_NO_UNROLL
    for (int round = 0; round < rounds(level, members); ++round) {
      const int first = (reverse ? rounds(level, members) - 1 - round : round) * round_size(level);
      const auto in_round = members.template window<Level::full_rows>(first, round_size(level));
      const auto own = in_round.window(leader.rank() * Level::row, Level::row);
      auto row = level.read_posts(first + leader.rank() * Level::row, own);
      const auto rows = scan_ranks<over_rows>(leader, fold<reverse>(row, op, own), op, in_round.runs_of(Level::row));
      scan_serially<reverse, true>(row, op, own, join(op, total, rows.before));
      level.write_replies(first + leader.rank() * Level::row, own, row);
      total = optional<T>{append(op, total, rows.aggregate)};
    }
    if (Request::aggregate && leader.rank() == 0) {
      level.announce(0, *total);
      if constexpr (is_given<Prefix>) level.announce(1, prefix(*total));
    }
  }
  level.release();

  const bool counts = ranks.has(level.rank());
  const optional<T> reply{level.collect(), counts && places_before<reverse>(level.member_index(), members) > 0};
  const auto before = join(op, reply, inner.before);
  return {before, append(op, before, value), Request::aggregate ? level.announced(0) : value,
          is_given<Prefix> ? level.announced(1) : value};
}

}  // namespace cohort::detail
