// Joins the totals of a block's teams, line by line.
#pragma once

#include <cohort/coop/detail/fold.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/optional.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/rows/layout.hpp>

namespace cohort::detail {

// The total of some rows of a line since the last segment began. It is closed if that was within these rows.
template <class A>
class team_total {
 public:
  COHORT_DEVICE explicit team_total(const optional<A>& total = {}, bool is_closed = false)
      : value_(*total), state_((total ? has_value : 0) | (is_closed ? closed : 0)) {}

  COHORT_DEVICE optional<A> get() const { return optional<A>{value_, (state_ & has_value) != 0}; }
  COHORT_DEVICE bool is_closed() const { return (state_ & closed) != 0; }

  template <class Op>
  COHORT_DEVICE team_total then(Op& op, const team_total& later) const {
    if (later.is_closed()) return later;
    team_total both = *this;
    both.value_ = *join(op, get(), later.get());
    both.state_ |= later.state_;
    return both;
  }

 private:
  static constexpr unsigned has_value = 1, closed = 2;

  A value_;
  unsigned state_;
};

// What a team has of a tile, beyond the segments that it finished by itself.
template <class A>
struct team_fold {
  int first_segment = -1;  // one that began before the team's rows and ends in them, if any
  optional<A> first;
  team_total<A> rest;
};

template <class A>
struct team_scan {
  team_total<A> before;  // of the earlier teams
  team_total<A> all;
};

// `memory` holds a total for each thread of a team, and is free
// again after a barrier.
template <class A, int Threads, class Op>
COHORT_DEVICE team_scan<A> scan_teams(block<Threads> group, team_place place, team_total<A> own, Op& op,
                                      unsigned char* memory) {
  const auto [teams, lanes, lane] = place;
  if (teams == 1) return {team_total<A>{}, own};
  auto* totals = reinterpret_cast<team_total<A>*>(memory);
  const int seats = teams * lanes;
  const int rank = group.rank();
  COHORT_NO_UNROLL
  for (int distance = lanes;; distance *= 2) {
    if (rank < seats) totals[rank] = own;
    group.sync();
    if (distance >= seats) break;
    if (rank >= distance && rank < seats) own = totals[rank - distance].then(op, own);
    group.sync();
  }
  if (rank >= seats) return {team_total<A>{}, own};
  return {rank >= lanes ? totals[rank - lanes] : team_total<A>{}, totals[seats - lanes + lane]};
}

}  // namespace cohort::detail
