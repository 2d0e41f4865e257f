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

// Columns is `index`, or `absent` for one.
template <class Arrays, class Columns, bool Reverse>
struct difference_call : Arrays {
  using default_selector = default_selector_for<adjacent_difference_policy>;
  static constexpr int direction = Reverse ? 1 : -1;

  Columns columns;
  index items;

  // From an item to its neighbour.
  COHORT_DEVICE index step() const {
    if constexpr (is_given<Columns>) {
      return direction * columns;
    } else {
      return direction;
    }
  }

  COHORT_ANYWHERE static constexpr size_t shared_bytes(adjacent_difference_policy /*policy*/) { return 0; }
  COHORT_ANYWHERE static constexpr size_t static_bytes(adjacent_difference_policy /*policy*/) { return 0; }
};

// In an Inner tile, every item exists and has a neighbour.
template <int N, bool Inner, int Threads, class Call>
COHORT_DEVICE void write_differences(block<Threads> group, Call& call, index start) {
  using A = accumulator_in<Call>;
  const auto count = option_if<!Inner>(valid{call.items - start});
  const auto x = load<N>(group, call.values + start, count);
  const index first = start + group.rank() * N;
  const auto exists = [&](index item) { return Inner || (item >= 0 && item < call.items); };

  // Neighbours that the thread does not hold are read again, from the cache.
  constexpr bool has_columns = is_given<decltype(Call::columns)>;
  auto neighbours = x;
  if constexpr (Inner && has_columns) {
    neighbours = load<N>(group, call.values + (start + call.step()));
  } else {
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      if (const int held = i + Call::direction; !has_columns && held >= 0 && held < N) {
        neighbours[i] = x[held];
      } else if (exists(first + i + call.step())) {
        neighbours[i] = call.values[first + i + call.step()];
      }
    }
  }

  auto results = blank<items<typename Call::output, N>>();
  COHORT_UNROLL
  for (int i = 0; i < N; ++i) {
    if (!exists(first + i)) continue;
    A result = convert<A>(x[i]);
    if (exists(first + i + call.step())) result = combine(call.recipe.op, result, convert<A>(neighbours[i]));
    results[i] = convert<typename Call::output>(result);
  }
  store(group, call.out + start, results, count);
}

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    adjacent_difference_kernel(launch_stamp stamp, Call call) {
  constexpr int n = policy_of<Selector, Call>.items_per_thread;
  const auto group = checked_block<Selector, Call>(stamp);
  const index start = index{target::block_index()} * group.size() * n;
  const index end = start + group.size() * n;
  if (start + call.step() >= 0 && max_of(end, end + call.step()) <= call.items) {
    write_differences<n, true>(group, call, start);
  } else {
    write_differences<n, false>(group, call, start);
  }
}

template <class Selector, class Call>
struct adjacent_difference_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &adjacent_difference_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
