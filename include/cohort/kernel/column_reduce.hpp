// Segmented reduce over wide rows. Each thread walks down one column of one chunk, so a warp reads neighbouring items.
// A second kernel joins each column's seams.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/chunks.hpp>
#include <cohort/kernel/columns.hpp>
#include <cohort/kernel/fold_range.hpp>
#include <cohort/kernel/policy.hpp>
#include <cohort/target/grid.hpp>

namespace cohort::detail {

template <class Arrays, class Segments>
struct column_call : chunked_call<Arrays, Segments> {
  static constexpr int most_join_threads = sizeof(typename Arrays::planned_accumulator) <= 16 ? 1024 : 32;

  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    problem p = chunked_call<Arrays, Segments>::describe(arch);
    p.by_rows = true;
    return p;
  }
};

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    column_reduce_kernel(Call call) {
  using A = accumulator_in<Call>;
  constexpr int n = policy_of<Selector, Call>.items_per_thread;
  target::assume_flat_block();
  target::let_next_kernel_start();
  const block<threads_of<Selector, Call>> group;
  const index rank = index{target::block_index()} * group.size() + group.rank();
  const index column = rank % call.columns;
  const index number = rank / call.columns;
  if (number >= call.chunks) return;

  const auto values = column_of(call.values, column, call.columns);
  const auto out = column_of(call.out, column, call.columns);
  const cut from = find_cut(thread{}, call.segments.in_a_row(), {}, number, call.chunks);
  // Segments that follow each other say which rows come next. Neighbouring threads ask for different ones.
  constexpr int rows_ahead = policy_of<Selector, Call>.x;
  const auto at_once = static_cast<int>(lesser(call.columns, index{16}));
  const auto own_row = static_cast<int>(column % at_once);
  index asked = from.item;
  const auto ask_ahead = [&](index row) {
    if (rows_ahead == 0 || decltype(call.segments)::kind == segment_kind::by_bounds || asked > row + rows_ahead) return;
    if (asked + own_row < call.segments.items) prefetch_item(values, asked + own_row);
    asked += at_once;
  };
  index taken = from.taken;
  index segment = from.segment;
  for (index steps = from.next_goal - from.item - segment; segment < call.segments.count; ++segment) {
    item_range rows = call.segments.range(segment);
    rows.begin = lesser(rows.begin + taken, rows.end);
    const bool ends_here = rows.end - rows.begin <= steps;
    if (!ends_here) rows.end = rows.begin + steps;
    const auto total = fold_range<item_in<Call>, n>(thread{}, call.recipe, values, rows, ask_ahead);
    if (!ends_here) {
      if (call.chunks > 1) call.template ends_of<A>(column, number).last = *total;
      break;
    }
    if (taken > 0) {
      call.template ends_of<A>(column, number).first = *total;
    } else {
      out[segment] = call.result(total);
    }
    steps -= rows.end - rows.begin + 1;
    taken = 0;
  }
  if (call.chunks > 1) {
    call.template ends_of<A>(column, number)
        .describe(from.taken > 0, segment > from.segment, from.segment * call.columns + column);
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

}  // namespace cohort::detail
