// Segmented reduce over wide rows. Each thread walks down one column of one chunk, so a warp reads neighbouring items.
// A second kernel joins each column's seams.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/recipes/grains.hpp>
#include <cohort/kernel/reduce/seams.hpp>
#include <cohort/kernel/rows/columns.hpp>
#include <cohort/kernel/segments/chunks.hpp>
#include <cohort/target/grid.hpp>
#include <cohort/target/transfer.hpp>

namespace cohort::detail {

COHORT_ANYWHERE constexpr int most_join_threads_for(size_t accumulator_bytes) {
  return accumulator_bytes <= 16 ? 1024 : 32;
}

template <class Arrays, class Segments>
struct column_call : chunked_call<Arrays, Segments> {
  static constexpr int most_join_threads = most_join_threads_for(sizeof(typename Arrays::planned_accumulator));

  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    problem p = chunked_call<Arrays, Segments>::describe(arch);
    p.by_rows = true;
    return p;
  }
};

// N items of a column in one thread's registers. They are read together whatever segments they belong to, so short
// segments keep as many reads under way as long ones.
template <class Item, int N, class Input>
class column_window {
 public:
  COHORT_DEVICE explicit column_window(const Input& column) : column_(column) {}

  // The total of `count` rows from `row` on. Rows before `readable_end` may be read ahead.
  template <class Recipe>
  COHORT_DEVICE auto fold(Recipe& recipe, index row, index count, index readable_end) {
    optional<typename Recipe::template accumulator<Item>> total;
    COHORT_NO_UNROLL
    while (count > 0) {
      if (static_cast<size_t>(row - first_) >= static_cast<size_t>(held_)) read(row, readable_end);
      const auto begin = static_cast<int>(row - first_);
      const auto taken = static_cast<int>(min_of(count, index{held_ - begin}));
      total = fold_part(recipe, total, x_, begin, begin + taken, first_);
      row += taken;
      count -= taken;
    }
    return total;
  }

 private:
  COHORT_DEVICE void read(index row, index readable_end) {
    first_ = row;
    held_ = static_cast<int>(min_of(readable_end - row, index{N}));
    auto from = source_of(column_ + row);
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      if constexpr (lies_in_memory<Input>) from.first = target::as_computed(from.first);
      if (i < held_) x_[i] = convert<Item>(apply_maps(column_, static_cast<value_at<source_type<Input>>>(from[0])));
      from = from + 1;
    }
  }

  Input column_;
  items<Item, N> x_ = blank<items<Item, N>>();
  index first_ = 0;
  int held_ = 0;
};

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    column_reduce_kernel(launch_stamp stamp, Call call) {
  using A = accumulator_in<Call>;
  const auto group = checked_block<Selector, Call>(stamp);
  target::let_next_kernel_start();
  const index rank = index{target::block_index()} * group.size() + group.rank();
  const index column = rank % call.columns;
  const index number = rank / call.columns;
  if (number >= call.chunks) return;

  const auto values = column_of(call.values, column, call.columns);
  const auto out = column_of(call.out, column, call.columns);
  column_window<item_in<Call>, policy_of<Selector, Call>.items_per_thread, bare<decltype(values)>> window{values};
  const even_cut from = find_cut(thread{}, call.segments.end_to_end(), number, call.chunks);
  const auto ends = [&]() -> auto& { return call.template ends_of<A>(column, number); };
  if (call.chunks > 1) ends().describe(from.taken > 0, false, 0);

  const index gapless_end = call.segments.gapless_end();
  index taken = from.taken;
  index steps = from.steps;
  for (index segment = from.segment; segment < call.segments.count; ++segment) {
    const item_range rows = call.segments.range(segment);
    const index begin = min_of(rows.begin + taken, rows.end);
    const index length = rows.end - begin;
    const auto total = window.fold(call.recipe, begin, min_of(length, steps), max_of(rows.end, gapless_end));
    if (length > steps) {
      if (call.chunks > 1) ends().last = *total;
      break;
    }
    if (taken > 0) {
      ends().first = *total;
      ends().describe(true, true, segment * call.columns + column);
    } else {
      out[segment] = call.result(total);
    }
    steps -= length + 1;
    taken = 0;
  }
}

template <class Call>
__global__ void __launch_bounds__(Call::most_join_threads) column_seams_kernel(Call call) {
  target::assume_flat_block();
  target::wait_for_previous_kernel();
  const choose<Call::most_join_threads == target::warp_size, warp, block<>> group;
  join_seams(group, call, &call.template ends_of<accumulator_in<Call>>(target::block_index(), 0),
             static_cast<int>(call.chunks));
}

template <class Selector, class Call>
struct column_reduce_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &column_reduce_kernel<Selector, Call>; }
};

template <class Call>
struct column_seams_entry {
  static constexpr auto kernel() { return &column_seams_kernel<Call>; }
};

}  // namespace cohort::detail
