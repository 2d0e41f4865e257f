// Segmented reduce over offsets: one kernel reduces the chunks, and a second joins the segments that cross their seams.
#pragma once

#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/chunks.hpp>
#include <cohort/kernel/head_flags.hpp>
#include <cohort/kernel/running_totals.hpp>
#include <cohort/kernel/segment_cursor.hpp>
#include <cohort/kernel/tile_input.hpp>
#include <cohort/kernel/types.hpp>
#include <cohort/target/grid.hpp>
#include <cohort/tuning/segmented_reduce.hpp>

namespace cohort::detail {

// What a chunk leaves for the segments that cross its two seams.
template <class A>
struct alignas(greater(alignof(A), size_t{16})) chunk_ends {
  static constexpr index starts_fresh = -1;    // no segment crosses into the chunk
  static constexpr index passes_through = -2;  // one does, and crosses out again

  index finished_segment;  // the segment that crosses in and ends here, or one of the above
  A first;                 // the total of that segment's items in this chunk
  A last;                  // likewise for a segment that crosses out
};

template <class Input, class Offsets, class Output, class Op, class Init, class Requested>
struct segmented_reduce_call {
  using types = computation<Input, Output, Requested>;

  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    return types::template describe<Op>(arch, sizeof(known_value<Offsets, index>));
  }

  Input values;
  segment_list<Offsets> list;
  Output out;
  Op op;
  Init init;
  void* ends;  // a chunk_ends for each chunk, if there are several

  template <class A>
  COHORT_DEVICE typename types::output result(const optional<A>& total) {
    const auto with_init = join(op, initial_value<A>(init), total);
    return convert<typename types::output>(with_init.value_or(identity<Op, A>()));
  }
};

template <class Call>
using accumulator_in = typename accumulator_of<typename Call::types, decltype(Call::values)>::type;

template <class Selector, class Call>
COHORT_DEVICE void reduce_chunk(Call& call) {
  using A = accumulator_in<Call>;
  constexpr int threads = threads_of<Selector, Call>;
  constexpr int n = policy_of<Selector, Call>.items_per_thread;
  constexpr int batch = policy_of<Selector, Call>.segments_per_thread;
  constexpr int X = policy_of<Selector, Call>.x;
  constexpr int tile_items = threads * n;
  constexpr int alignment = tile_alignment(Call::describe(COHORT_ARCH).input_bytes, tile_items);

  target::assume_flat_block();
  const block<threads> group;
  const running_totals<A, threads, n> totals;
  const head_flags<threads, n> flags;
  target::let_next_kernel_start();
  if constexpr (X & 4) {
    if (group.rank() == threads - 1 && call.list.items <= index{target::block_count()} * 2 * tile_items) {
      const index share = divide_up(call.list.items, index{target::block_count()});
      prefetch_items(call.values, lesser(share * target::block_index(), call.list.items),
                     lesser(share * (target::block_index() + 1), call.list.items));
    }
  }
  const chunk work = find_chunk<tile_items, alignment>(group, call.list, call.values);
  const auto offsets = call.list.offsets + work.first_segment;
  const auto out = call.out + work.first_segment;
  segment_cursor<threads, batch, bare<decltype(offsets)>> cursor{offsets, work.segments, group.rank()};
  const auto ends = [&]() -> auto& { return static_cast<chunk_ends<A>*>(call.ends)[target::block_index()]; };

  optional<A> carry;  // at rank 0: the total so far of a segment that goes on past the tile
  for (int start = 0; start == 0 || start < work.end; start += tile_items) {
    const int count = lesser(work.end - start, tile_items);
    const auto input = call.values + (work.origin + start);
    const auto tile_start = static_cast<unsigned>(work.origin + start);

    const auto fetched = fetch_tile<n>(group, input, count);
    if (group.rank() == threads - 1) {
      if constexpr (X & 1) prefetch_items(input, count, lesser(work.end - start, 2 * tile_items));
      if constexpr (X & 2) {
        const float density = __fdividef(static_cast<float>(work.segments), static_cast<float>(work.end + 1));
        prefetch_items(
            offsets,
            lesser(work.segments, static_cast<int>(density * static_cast<float>(start ? start + tile_items : 0))),
            lesser(work.segments, static_cast<int>(density * static_cast<float>(start + 2 * tile_items))));
      }
    }
    cursor.advance(tile_start, static_cast<unsigned>(count), [&](unsigned end) { flags.mark(end); });
    group.sync();

    const auto heads = flags.take(start == 0 ? work.begin : -1, count);
    auto x = arrange_tile<A>(group, input, fetched, count, totals.row_memory());
    x[0] = append(call.op, carry, x[0]);
    const bool goes_on = group.rank() == 0 && !flags.take_next();
    totals.scan(x, heads, call.op);

    const auto total_before = [&](unsigned end, auto length) {
      const auto begin = static_cast<unsigned>(start == 0 ? work.begin : 0);
      return optional<A>{totals.total_through(lesser(end - 1, tile_items - 1U), length, begin, call.op), length != 0};
    };
    cursor.revisit(tile_start, [&](int segment, unsigned end, auto length) {
      const auto total = total_before(end, length);
      if (segment == 0 && work.continues_segment) {
        ends().first = *total;
      } else {
        out[segment] = call.result(total);
      }
    });
    if (group.rank() != 0) continue;
    if (start + tile_items < work.end) {
      carry = optional<A>{totals.total_at_end(), goes_on};
    } else {
      carry = total_before(static_cast<unsigned>(count), static_cast<unsigned>(work.open_items));
    }
  }

  if (group.rank() != 0 || target::block_count() == 1) return;
  ends().last = *carry;
  ends().finished_segment = !work.continues_segment ? chunk_ends<A>::starts_fresh
                            : work.segments == 0    ? chunk_ends<A>::passes_through
                                                    : work.first_segment;
}

template <class Call>
inline constexpr int seam_threads = sizeof(typename Call::types::planned) <= 16 ? 512 : 32;

// One block scans the seams' earlier parts, restarting where a segment starts, and adds each later part.
template <class Call>
COHORT_DEVICE void join_seams(Call& call, int count) {
  using A = accumulator_in<Call>;
  constexpr int n = sizeof(A) <= 4 ? 8 : sizeof(A) <= 8 ? 4 : 1;
  const block<seam_threads<Call>> group;
  const auto* ends = static_cast<const chunk_ends<A>*>(call.ends);
  target::assume_flat_block();
  target::wait_for_previous_kernel();

  auto carry = blank<A>();
  for (int start = 0; start < count; start += group.size() * n) {
    const valid left{count - start};
    const auto earlier = load<n>(group, ends + start, left);
    const auto later = load<n>(group, ends + start + 1, left);
    const auto heads = transform(earlier, [](const auto& e) { return e.finished_segment != e.passes_through; });
    auto parts = transform(earlier, [](const auto& e) { return e.last; });
    parts[0] = append(call.op, optional<A>{carry, group.rank() == 0 && start > 0 && !heads[0]}, parts[0]);
    const auto scan = inclusive_scan(group, parts, call.op, restart_at{heads}, left, with_aggregate, accumulate<A>);
    carry = scan.aggregate;
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      if (group.rank() * n + i >= left.count || later[i].finished_segment < 0) continue;
      call.out[later[i].finished_segment] = call.result(optional<A>{combine(call.op, scan.values[i], later[i].first)});
    }
  }
}

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    segmented_reduce_kernel(Call call) {
  reduce_chunk<Selector>(call);
}

template <class Call>
__global__ void __launch_bounds__(seam_threads<Call>) segmented_seams_kernel(Call call, int count) {
  join_seams(call, count);
}

}  // namespace cohort::detail
