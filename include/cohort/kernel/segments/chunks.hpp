// Splits segmented work evenly over workers, whatever the segments' lengths, and joins what they leave.
//
// The work is one sequence of steps: a segment's items, then its end, then the next segment's items. Each worker takes
// a run of it, a *chunk*, and finds where that run starts by searching the offsets (the "merge path").
#pragma once

#include <cohort/coop/load.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/kernel/segments/forms.hpp>
#include <cohort/kernel/segments/search.hpp>
#include <cohort/kernel/segments/span_total.hpp>
#include <cohort/tuning/segmented_reduce.hpp>

namespace cohort::detail {

// Positions within a chunk fit in an int.
inline constexpr int longest_chunk = 1 << 30;

// A place in the sequence of steps: all earlier segments have ended, and all earlier items are taken.
struct cut {
  index segment;
  index item;
  index taken;  // how many of the items of `segment` lie before the cut
};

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

// The cut at which segment + item is `goal`, whose segment is known to lie in [low, high]. A segment whose last item
// lies before the cut also ends before it.
template <class Group, class Offsets>
COHORT_DEVICE cut cut_at(Group group, const segment_list<Offsets>& list, index goal, index low, index high) {
  const index segment = search(group, low, high, [&](index s) { return last_step_of(list, s) <= goal; });
  const index begin = list.offset(segment);
  const index item = segment < list.count ? clamp(goal - segment, begin, list.items) : begin;
  return {segment, item, item - begin};
}

struct even_cut : cut {
  index steps;  // up to the next cut, or one less
};

// A thread or a warp finds where chunk `number` of `chunks` equal ones starts.
template <class Group, class Offsets>
COHORT_DEVICE even_cut find_cut(Group group, const segment_list<Offsets>& list, index number, index chunks) {
  const index first = list.offset(0);
  const index length = divide_up(count_steps(list, first), chunks);
  const index goal = first + number * length;
  const cut found = cut_at(group, list, goal, 0, number > 0 ? list.count : 0);
  return {found, goal + length - found.item - found.segment};
}

// What a chunk leaves for the segments that cross its two seams.
template <class A>
struct alignas(max_of(alignof(A), size_t{16})) chunk_ends {
  static constexpr index starts_fresh = -1;    // no segment crosses into the chunk
  static constexpr index passes_through = -2;  // one does, and crosses out again

  index finished;  // the output of the segment that crosses in and ends here, or one of the above
  A first;         // the total of that segment's items in this chunk
  A last;          // likewise for a segment that crosses out

  COHORT_DEVICE void describe(bool continues_segment, bool ends_any, index first_output) {
    finished = !continues_segment ? starts_fresh : ends_any ? first_output : passes_through;
  }
};

// Room for the chunk_ends of any accumulator of this size.
COHORT_ANYWHERE constexpr size_t ends_bytes(size_t accumulator_bytes) {
  const size_t align = clamp(accumulator_bytes & (0 - accumulator_bytes), sizeof(index), size_t{128});
  return round_up(align + 2 * accumulator_bytes, max_of(align, size_t{16}));
}

// What the kernels of segmented reduce share.
template <class Arrays, class Segments>
struct chunked_call : Arrays {
  using default_selector = default_segmented_reduce_selector;

  Segments segments;
  index chunks = 0;      // in each column
  void* ends = nullptr;  // a chunk_ends for each chunk, column by column, if a column has several

  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    return with_segments<Segments>(Arrays::describe(arch));
  }

  COHORT_ANYWHERE static constexpr size_t shared_bytes(segmented_reduce_policy /*policy*/) { return 0; }
  COHORT_ANYWHERE static constexpr size_t static_bytes(segmented_reduce_policy /*policy*/) { return 0; }

  template <class A>
  COHORT_DEVICE chunk_ends<A>& ends_of(index column, index chunk) const {
    static_assert(sizeof(chunk_ends<A>) <= ends_bytes(sizeof(typename Arrays::planned_accumulator)));
    return static_cast<chunk_ends<A>*>(ends)[column * chunks + chunk];
  }

  template <class A>
  COHORT_DEVICE auto result(const optional<A>& total) {
    return this->recipe.template finish<typename Arrays::output>(total);
  }
};

// One block finishes the segments that cross the seams of `count` chunks, the first of which starts a column.
template <class A, class Group, class Call>
COHORT_DEVICE void join_seams(Group group, Call& call, const chunk_ends<A>* ends, int count) {
  constexpr int n = sizeof(A) <= 4 ? 3 : sizeof(A) <= 8 ? 2 : 1;
  joining<decltype(call.recipe.op)> op{call.recipe.op};
  auto carry = blank<span_total<A>>();
  COHORT_NO_UNROLL
  for (int start = 0; start < count; start += group.size() * n) {
    auto own = blank<items<chunk_ends<A>, n>>();
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      const int at = start + group.rank() * n + i;
      own[i].finished = own[i].starts_fresh;
      if (at < count) own[i] = ends[at];
    }
    const auto parts = transform(own, [](const chunk_ends<A>& e) {
      return span_total<A>{e.last, e.finished == e.passes_through ? span::open : span::closed};
    });
    const auto before = exclusive_scan(group, parts, op, init{carry}, with_aggregate);
    carry = op(carry, before.aggregate);
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      if (own[i].finished < 0) continue;
      call.out[own[i].finished] =
          call.result(optional<A>{combine(call.recipe.op, before.values[i].value, own[i].first)});
    }
  }
}

}  // namespace cohort::detail
