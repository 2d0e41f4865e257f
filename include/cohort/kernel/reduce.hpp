// Reduce in one launch: each block folds a run of tiles, and the last to finish folds the blocks' totals.
#pragma once

#include <cohort/coop/load.hpp>
#include <cohort/coop/reduce.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/arrivals.hpp>
#include <cohort/kernel/policy.hpp>
#include <cohort/kernel/recipes.hpp>
#include <cohort/kernel/staged_tile.hpp>
#include <cohort/kernel/types.hpp>
#include <cohort/tuning/reduce.hpp>

namespace cohort::detail {

template <class Arrays>
struct reduce_call : Arrays {
  using default_selector = default_reduce_selector;

  index items;
  int chunk_items;
  void* totals;  // an accumulator for each block, if there are several
  arrivals finished;

  COHORT_ANYWHERE static constexpr size_t shared_bytes(reduce_policy policy) {
    return tile_bytes(policy, Arrays::describe(0).input_bytes);
  }
  COHORT_ANYWHERE static constexpr size_t static_bytes(reduce_policy policy) {
    return 2 * collective_bytes(policy.block_threads, sizeof(typename Arrays::planned_accumulator));
  }
};

// The total of `count` items in tiles of rows of N, at rank 0. fold_own(start, n) folds the first n items of the
// thread's row in the tile at `start`.
template <int N, class A, int Threads, class Recipe, class FoldOwn>
COHORT_DEVICE optional<A> fold_tiles(block<Threads> group, Recipe& recipe, int count, FoldOwn fold_own) {
  constexpr bool any_order = Recipe::template takes_any_order<A>;
  const auto across_threads = [&](const A& value, int items) {
    return *reduce_to_root(group, value, recipe.op, valid{divide_up(items, N)}, accumulate<A>);
  };
  optional<A> total;
  for (int start = 0; start < count; start += Threads * N) {
    const int own = clamp(count - start - group.rank() * N, 0, N);
    const A row = fold_own(start, own);
    total = join(
        recipe.op, total,
        any_order ? optional<A>{row, own > 0} : optional<A>{across_threads(row, count - start), group.rank() == 0});
  }
  return any_order ? optional<A>{across_threads(*total, count), count > 0} : total;
}

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    reduce_kernel(Call call) {
  using A = accumulator_in<Call>;
  constexpr int threads = threads_of<Selector, Call>;
  constexpr int n = policy_of<Selector, Call>.items_per_thread;
  target::assume_flat_block();
  const block<threads> group;
  const bool alone = target::block_count() == 1;

  const index first = index{target::block_index()} * call.chunk_items;
  const auto count = static_cast<int>(lesser(call.items - first, index{call.chunk_items}));
  const tile_stream<item_in<Call>, typename Call::input, threads, n> tiles{dynamic_shared<unsigned char>(),
                                                                           call.values + first, count};
  if (!alone) call.finished.enter(group);
  auto total = fold_tiles<n, A>(group, call.recipe, count, [&](int start, int own) {
    return fold_row(call.recipe, tiles.take(start), own, first + start + group.rank() * n);
  });

  if (!alone) {
    constexpr int row = clamp(32 / static_cast<int>(sizeof(A)), 1, 8);
    A* totals = static_cast<A*>(call.totals);
    if (group.rank() == 0) totals[target::block_index()] = *total;
    if (!call.finished.is_last(group)) return;
    total = fold_tiles<row, A>(group, call.recipe, target::block_count(), [&](int start, int own) {
      return fold(load<row>(group, totals + start, valid{target::block_count() - start}), call.recipe.op,
                  limit<false>{own});
    });
  }
  if (group.rank() == 0) call.out[0] = call.recipe.template finish<typename Call::output>(total);
}

}  // namespace cohort::detail
