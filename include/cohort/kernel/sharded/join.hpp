// Folds the partials of neighbouring ranks in their order. A thread or a warp takes one line.
#pragma once

#include <cohort/coop/reduce.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/kernel/recipes/partial.hpp>
#include <cohort/tuning/reduce.hpp>

namespace cohort::detail {

// Which partials a join takes, and where their results go.
struct joined_ranks {
  int first, count;
  index first_result = 0;
};

struct join_shape {
  const void* partials;  // `lines` for each rank
  void* out;
  index lines;
  joined_ranks ranks;
  const joined_ranks* found_ranks = nullptr;  // some of those, if only the device knows which
  const index* starts = nullptr;              // of the shards, if the totals have positions
};

// Arrays has a partial_recipe. Unless the join Finishes, its results are partials too.
template <class Arrays, bool Finishes>
struct join_call : join_shape {
  using default_selector = default_selector_for<reduce_policy>;
  using arrays_type = Arrays;
  static constexpr bool finishes = Finishes;

  int lanes;  // of a line
  typename Arrays::recipe_type recipe;

  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    problem p = Arrays::describe(arch);
    p.input_bytes = p.accumulator_bytes = p.output_bytes;
    return p;
  }
  COHORT_ANYWHERE static constexpr size_t shared_bytes(reduce_policy /*policy*/) { return 0; }
  COHORT_ANYWHERE static constexpr size_t static_bytes(reduce_policy /*policy*/) { return 0; }
};

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>)) join_ranks_kernel(launch_stamp stamp, Call call) {
  using Arrays = typename Call::arrays_type;
  using Partial = typename Arrays::output;
  using A = shared_total<accumulator_in<Arrays>>;
  const auto group = checked_block<Selector, Call>(stamp);
  const int lane = group.rank() % call.lanes;
  const index line = index{target::block_index()} * (group.size() / call.lanes) + group.rank() / call.lanes;
  const joined_ranks ranks = call.found_ranks != nullptr ? *call.found_ranks : call.ranks;
  if (line >= call.lines || ranks.count == 0) return;

  const auto join_totals = [&](const optional<A>& a, const optional<A>& b) { return join(call.recipe.op, a, b); };
  const int each = divide_up(ranks.count, call.lanes);
  optional<A> total;
  for (int rank = ranks.first + lane * each; rank < ranks.first + min_of((lane + 1) * each, ranks.count); ++rank) {
    const auto own = static_cast<const Partial*>(call.partials)[rank * call.lines + line].template get<A>();
    const A counted = counted_from(*own, call.starts != nullptr ? call.starts[rank] : 0);
    total = join_totals(total, optional<A>{counted, own.has_value()});
  }
  if (call.lanes > 1) total = *reduce_to_root(warp{}, total, join_totals);
  if (lane > 0) return;

  if constexpr (Call::finishes) {
    using Out = typename Arrays::declared_output;
    typename Arrays::recipe_type::whole& whole = call.recipe;
    static_cast<Out*>(call.out)[ranks.first_result + line] = whole.template finish<Out>(total);
  } else {
    static_cast<Partial*>(call.out)[line] = Partial::of(total);
  }
}

template <class Arrays, bool Finishes>
struct join_ranks_entry : tuned_entry<default_selector_for<reduce_policy>, join_call<Arrays, Finishes>> {
  static constexpr auto kernel() {
    return &join_ranks_kernel<default_selector_for<reduce_policy>, join_call<Arrays, Finishes>>;
  }
};

}  // namespace cohort::detail
