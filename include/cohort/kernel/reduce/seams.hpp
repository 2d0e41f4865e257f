// What the chunks of a segmented reduce leave for the segments that cross between them, and how those are joined.
#pragma once

#include <cohort/coop/detail/restarts.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/kernel/segments/forms.hpp>
#include <cohort/tuning/segmented_reduce.hpp>

namespace cohort::detail {

// What a chunk leaves for the segments that cross its two seams.
template <class A>
struct alignas(max_of(alignof(A), size_t{16})) chunk_ends {
  static constexpr index starts_fresh = -1;    // no segment crosses into the chunk
  static constexpr index passes_through = -2;  // one does, and crosses out again

  index finished;  // the output of the segment that crosses in and ends here, or one of the above
  A first;         // the total of that segment's items in this chunk
  A last;          // likewise for a segment that crosses out

  COHORT_DEVICE static index finishing(bool continues_segment, bool ends_any, index first_output) {
    return !continues_segment ? starts_fresh : ends_any ? first_output : passes_through;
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
  using default_selector = default_selector_for<segmented_reduce_policy>;

  Segments segments;
  index chunks = 0;
  void* ends = nullptr;  // a chunk_ends for each chunk, if there are several

  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    return with_segments<Segments>(Arrays::describe(arch));
  }

  COHORT_ANYWHERE static constexpr size_t shared_bytes(segmented_reduce_policy /*policy*/) { return 0; }
  COHORT_ANYWHERE static constexpr size_t static_bytes(segmented_reduce_policy /*policy*/) { return 0; }

  template <class A>
  COHORT_DEVICE chunk_ends<A>& ends_of(index chunk) const {
    static_assert(sizeof(chunk_ends<A>) <= ends_bytes(sizeof(typename Arrays::planned_accumulator)));
    return static_cast<chunk_ends<A>*>(ends)[chunk];
  }

  template <class A>
  COHORT_DEVICE auto result(const optional<A>& total) {
    return this->recipe.template finish<typename Arrays::output>(total);
  }
};

// One block finishes the segments that cross the seams of all `count` chunks.
template <class Group, class Call>
COHORT_DEVICE void join_seams(Group group, Call& call, int count) {
  using A = accumulator_in<Call>;
  const chunk_ends<A>* ends = &call.template ends_of<A>(0);

  constexpr int n = sizeof(A) <= 4 ? 3 : sizeof(A) <= 8 ? 2 : 1;
  const restarting<decltype(call.recipe.op)> op{call.recipe.op};
  auto carry = blank<flagged<A>>();
  COHORT_NO_UNROLL
  for (int start = 0; start < count; start += group.size() * n) {
    // ptxas may widen the last scan's reads over a word that this one writes, which racecheck would report.
    if (start > 0) group.sync();
    auto own = blank<items<chunk_ends<A>, n>>();
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      const int at = start + group.rank() * n + i;
      own[i].finished = own[i].starts_fresh;
      if (at < count) own[i] = ends[at];
    }
    const auto parts = transform(
        own, [](const chunk_ends<A>& e) { return flagged<A>{e.last, e.finished == e.passes_through ? 0U : 1U}; });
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
