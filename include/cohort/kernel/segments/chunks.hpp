// Splits segmented work evenly over workers, whatever the segments' lengths.
//
// The work is one sequence of steps: a segment's items, then its end, then the next segment's items. Each worker takes
// an equal part of it, a *chunk*, and finds where that starts by searching the offsets (the "merge path").
#pragma once

#include <cohort/coop/load_balance.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/kernel/segments/forms.hpp>

namespace cohort::detail {

// Positions within a chunk fit in an int.
inline constexpr int longest_chunk = 1 << 30;

// The steps of all segments, which start at item `first`.
template <class Offsets>
COHORT_DEVICE index count_steps(const segment_list<Offsets>& list, index first) {
  return max_of(list.offset(list.count) - first, index{0}) + list.count;
}

// The step at which a segment's last item is taken, counted like a goal.
template <class Offsets>
COHORT_DEVICE index last_step_of(const segment_list<Offsets>& list, index segment) {
  return list.offset(segment + 1) + segment;
}

// The cut at which segment + item is `goal`, whose segment is known to lie in [low, high]. It lies within the values,
// whatever the offsets hold.
template <class Group, class Offsets>
COHORT_DEVICE cut cut_at(Group group, const segment_list<Offsets>& list, index goal, index low, index high) {
  const cut found = merge_path(group, list, list.count, goal, among{low + 1, high + 1});
  const index excess = max_of(found.item - list.items, index{0});
  return {found.segment, found.item - excess, found.taken - excess};
}

// A thread or a warp finds where chunk `number` of `chunks` equal ones starts.
template <class Group, class Offsets>
COHORT_DEVICE cut find_cut(Group group, const segment_list<Offsets>& list, index number, index chunks) {
  const index first = list.offset(0);
  const index length = divide_up(count_steps(list, first), chunks);
  const index goal = first + number * length;
  return cut_at(group, list, goal, 0, number > 0 ? list.count : 0);
}

}  // namespace cohort::detail
