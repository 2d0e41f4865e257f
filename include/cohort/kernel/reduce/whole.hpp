// Reduce in one launch: each block folds its share of the tiles, and the last to finish folds the blocks' totals.
#pragma once

#include <cohort/coop/load.hpp>
#include <cohort/coop/reduce.hpp>
#include <cohort/coop/stream.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/grid/arrivals.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/kernel/recipes/grains.hpp>
#include <cohort/kernel/reduce/range.hpp>
#include <cohort/tuning/reduce.hpp>

namespace cohort::detail {

template <class Arrays>
struct reduce_call : Arrays {
  using default_selector = default_selector_for<reduce_policy>;

  index items;
  index chunk_items;
  void* totals;  // an accumulator for each block, if there are several
  arrivals finished;

  COHORT_ANYWHERE static constexpr size_t shared_bytes(reduce_policy policy) {
    return tile_bytes(policy, Arrays::describe(0).input_bytes);
  }
  COHORT_ANYWHERE static constexpr size_t static_bytes(reduce_policy policy) {
    return 2 * collective_bytes(policy.block_threads, sizeof(typename Arrays::planned_accumulator));
  }
};

// The total, at rank 0, of the tiles that start every `step` items within `count` items. fold_own(start, n) folds the
// first n items of the thread's grain in the tile at `start`. `op` joins a thread's own totals.
template <int N, class A, bool AnyOrder, int Threads, class Op, class AcrossOp, class FoldOwn>
COHORT_DEVICE optional<A> fold_tiles(block<Threads> group, Op& op, AcrossOp& across_op, index count, index step,
                                     FoldOwn fold_own) {
  const auto items_at = [&](index start) { return static_cast<int>(min_of(count - start, index{Threads * N})); };
  const auto across_threads = [&](const A& value, index start) {
    return *reduce_to_root(group, value, across_op, valid{divide_up(items_at(start), N)}, accumulate<A>);
  };
  optional<A> total;
  for (index start = 0; start < count; start += step) {
    const int own = clamp(items_at(start) - group.rank() * N, 0, N);
    const A grain = fold_own(start, own);
    total = join(op, total,
                 AnyOrder ? optional<A>{grain, own > 0} : optional<A>{across_threads(grain, start), group.rank() == 0});
  }
  return AnyOrder ? optional<A>{across_threads(*total, 0), count > 0} : total;
}

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    reduce_kernel(launch_stamp stamp, Call call) {
  using A = accumulator_in<Call>;
  constexpr int threads = threads_of<Selector, Call>;
  constexpr auto policy = policy_of<Selector, Call>;
  constexpr int n = policy.items_per_thread;
  const auto group = checked_block<Selector, Call>(stamp);
  const bool alone = target::block_count() == 1;

  // Narrow items move slowly unless their tiles are aligned, so the few before the first piece are folded apart.
  constexpr bool is_narrow = Call::describe(0).input_bytes < 4;
  const index lead = is_narrow ? min_of(index{items_before_piece(call.values, 0)}, call.items) : 0;

  // Where order does not matter, blocks take turns, so that together they move through memory in one front.
  constexpr bool takes_turns = Call::recipe_type::template takes_any_order<A>;
  auto&& across_op = call.recipe.any_order_op();
  const index first = lead + index{target::block_index()} * (takes_turns ? threads * n : call.chunk_items);
  const index count = takes_turns ? call.items - first : min_of(call.items - first, call.chunk_items);
  const index step = index{threads * n} * (takes_turns ? target::block_count() : 1);
  auto tiles = stream<n>(group, call.values + first, count, stride{step}, accumulate<grain_item_in<Call>>,
                         scratch{dynamic_shared<unsigned char>(), Call::shared_bytes(policy)});
  if (!alone) call.finished.enter(group);
  auto total = fold_tiles<n, A, takes_turns>(group, call.recipe.op, across_op, count, step, [&](index start, int own) {
    const auto x = tiles.take().values;
    const index position = first + start + group.rank() * n;
    return is_narrow && own == n ? fold_grain<A>(call.recipe, x, n, position)
                                 : fold_grain<A>(call.recipe, x, own, position);
  });

  if (!alone) {
    constexpr int grain = clamp(32 / static_cast<int>(sizeof(A)), 1, 8);
    A* totals = static_cast<A*>(call.totals);
    if (group.rank() == 0) totals[target::block_index()] = *total;
    if (!call.finished.is_last(group)) return;
    // The lead may leave the last block no items.
    const int blocks =
        is_narrow &&
                lead + (target::block_count() - index{1}) * (takes_turns ? threads * n : call.chunk_items) >= call.items
            ? target::block_count() - 1
            : target::block_count();
    total = fold_tiles<grain, A, takes_turns>(
        group, across_op, across_op, blocks, threads * grain, [&](index start, int own) {
          return fold(load<grain>(group, totals + start, valid{blocks - start}), across_op, limit<false>{own});
        });
  }
  if (group.rank() != 0) return;
  if constexpr (is_narrow) total = join(call.recipe.op, fold_alone<4>(call, {0, lead}), total);
  call.out[0] = call.recipe.template finish<typename Call::output>(total);
}

template <class Selector, class Call>
struct reduce_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &reduce_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
