// Folds a range of items straight from memory, for kernels whose ranges do not line up as tiles.
#pragma once

#include <cohort/coop/reduce.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/recipes.hpp>
#include <cohort/kernel/segments.hpp>
#include <cohort/target/transfer.hpp>

namespace cohort::detail {

// Reads up to N items from `position` on, straight into one thread's registers, and folds them.
template <class Item, int N, class Recipe, class Input>
COHORT_DEVICE auto read_and_fold(Recipe& recipe, const Input& input, int count, index position) {
  const Input first = input + position;
  auto x = blank<items<Item, N>>();
  COHORT_UNROLL
  for (int i = 0; i < N; ++i) {
    if (i < count) x[i] = convert<Item, value_at<Input>>(first[i]);
  }
  return fold_row(recipe, x, count, position);
}

// The total of a range, in every thread of the group, which is one thread or a warp.
// Each step first calls on_step(position).
template <class Item, int N, class Group, class Recipe, class Input, class OnStep = absent>
COHORT_DEVICE auto fold_range(Group group, Recipe& recipe, const Input& values, item_range range, OnStep on_step = {}) {
  using A = typename Recipe::template accumulator<Item>;
  optional<A> total;
  COHORT_NO_UNROLL
  for (index first = range.begin; first < range.end; first += group.size() * N) {
    if constexpr (is_given<OnStep>) on_step(first);
    const auto count = static_cast<int>(lesser(range.end - first, index{group.size() * N}));
    const A row = read_and_fold<Item, N>(recipe, values, count - group.rank() * N, first + group.rank() * N);
    total =
        optional<A>{append(recipe.op, total, reduce(group, row, recipe.op, valid{divide_up(count, N)}, accumulate<A>))};
  }
  return total;
}

// Asks for the cache line of an item that will soon be read.
template <class Input>
COHORT_DEVICE void prefetch_item([[maybe_unused]] const Input& input, [[maybe_unused]] index position) {
  if constexpr (lies_in_memory<Input>) target::prefetch_line(&source_of(input)[position]);
}

}  // namespace cohort::detail
