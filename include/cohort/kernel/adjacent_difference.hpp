// A function of each item and its neighbour in the same column. Each block takes one tile.
#pragma once

#include <cohort/coop/adjacent_difference.hpp>
#include <cohort/coop/load.hpp>
#include <cohort/coop/store.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/tuning/adjacent_difference.hpp>

namespace cohort::detail {

template <class Arrays, bool Reverse>
struct difference_call : Arrays {
  using default_selector = default_selector_for<adjacent_difference_policy>;
  static constexpr int direction = Reverse ? 1 : -1;

  index items;

  COHORT_ANYWHERE static constexpr size_t shared_bytes(adjacent_difference_policy /*policy*/) { return 0; }
  COHORT_ANYWHERE static constexpr size_t static_bytes(adjacent_difference_policy /*policy*/) { return 0; }
};

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    adjacent_difference_kernel(Call call, launch_stamp stamp) {
  using A = accumulator_in<Call>;
  using Value = value_at<typename Call::input>;
  constexpr int n = policy_of<Selector, Call>.items_per_thread;
  const auto group = checked_block<Selector, Call>(stamp);
  const index start = index{target::block_index()} * group.size() * n;
  const valid count{call.items - start};
  const auto x = load<n>(group, call.values + start, count);

  // The thread's items [begin, end) have neighbours. Those that it does not hold, it reads again from the cache.
  const index first = start + group.rank() * n;
  const index step = Call::direction * count_of(call.columns);
  const auto place_of = [&](index item) { return static_cast<int>(clamp(item - first, index{0}, index{n})); };
  const int begin = place_of(-step);
  const int end = place_of(call.items - max_of(step, index{0}));
  const auto is_held = [](int i) {
    return !is_given<decltype(Call::columns)> && i + Call::direction >= 0 && i + Call::direction < n;
  };
  auto neighbours = x;
  COHORT_UNROLL
  for (int i = 0; i < n; ++i) {
    if (is_held(i)) {
      neighbours[i] = x[i + Call::direction];
    } else if (i >= begin && i < end) {
      neighbours[i] = static_cast<Value>(call.values[first + step + i]);
    }
  }

  auto results = blank<items<typename Call::output, n>>();
  COHORT_UNROLL
  for (int i = 0; i < n; ++i) {
    if (i >= place_of(call.items)) break;
    const A item = convert<A>(x[i]);
    const bool has_neighbour = i >= begin && i < end;
    results[i] =
        convert<typename Call::output>(has_neighbour ? combine(call.recipe.op, item, convert<A>(neighbours[i])) : item);
  }
  store(group, call.out + start, results, count);
}

template <class Selector, class Call>
struct adjacent_difference_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &adjacent_difference_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
