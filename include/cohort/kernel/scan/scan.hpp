// Scans in one pass, plain or segmented. A block takes one large tile, which waits in shared memory while the tiles
// before it finish. Each thread goes over its grain twice: for its total, and for the results.
#pragma once

#include <cohort/coop/detail/flag_bits.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/grid/tile_chain.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/kernel/rows/staged_tile.hpp>
#include <cohort/kernel/scan/heads.hpp>
#include <cohort/target/grid.hpp>
#include <cohort/tuning/scan.hpp>

namespace cohort::detail {

// What the tiles of a scan share, if there are several.
struct scan_state {
  int tiles = 1;                      // in each column
  target::signal* signals = nullptr;  // the count of tiles begun, and then each column's chain
  index signal_count = 0;
  index* first_offsets = nullptr;  // for each tile and for the end, the first offset that may give it a head
};

// Segments is a segment_list, or `absent`.
template <class Arrays, class Segments, bool Exclusive, bool Reverse>
struct scan_call : Arrays {
  using default_selector = default_scan_selector;
  static constexpr bool exclusive = Exclusive, reverse = Reverse;

  Segments segments;
  index rows;
  scan_state state{};

  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    return with_segments<Segments>(Arrays::describe(arch));
  }

  // Results take the place of the input if they have its size.
  COHORT_ANYWHERE static constexpr size_t results_at(scan_policy policy) {
    const problem p = describe(0);
    return p.input_bytes == p.output_bytes ? 0 : shared_step(tile_bytes(policy, p.input_bytes));
  }
  COHORT_ANYWHERE static constexpr size_t shared_bytes(scan_policy policy) {
    return results_at(policy) + tile_bytes(policy, describe(0).output_bytes);
  }
  COHORT_ANYWHERE static constexpr size_t static_bytes(scan_policy policy) {
    return collective_bytes(policy.block_threads, sizeof(span_total<typename Arrays::planned_accumulator>)) +
           (is_given<Segments> ? static_cast<size_t>(policy.block_threads) * 8 : 0);
  }
};

inline constexpr int prepare_threads = 256;

// Clears the signals. With segments, a warp also finds each tile's offsets.
template <bool Reverse, class Segments>
__global__ void __launch_bounds__(prepare_threads)
    prepare_scan_kernel(scan_state state, Segments segments, int tile_items) {
  target::assume_flat_block();
  target::let_next_kernel_start();
  const index rank = index{target::block_index()} * prepare_threads + block<prepare_threads>::rank();
  if (rank < state.signal_count) state.signals[rank] = 0;
  if constexpr (is_given<Segments>) {
    const index tile = rank / target::warp_size;
    if (tile > state.tiles) return;
    const index first = first_head_from<Reverse>(warp{}, segments, tile * tile_items);
    if (warp::rank() == 0) state.first_offsets[tile] = first;
  }
}

// Tiles are numbered as they begin, so every tile that one waits for is already running.
template <int Threads>
COHORT_DEVICE int take_ticket(block<Threads> group, const scan_state& state) {
  if (state.tiles == 1) return target::block_index();
  int& ticket = *reinterpret_cast<int*>(target::static_shared<sizeof(int), alignof(int), scan_state>());
  target::wait_for_previous_kernel();
  if (group.rank() == 0) ticket = static_cast<int>(target::atomic_add(state.signals, target::signal{1}));
  group.sync();
  return ticket;
}

// Scans a grain in parts of P from `running`, and gives its total. read(first) gives a part, and write(first, before,
// through) gets the totals before and through each of its items.
template <bool Reverse, int P, class A, int N, class Op, class Read, class Write>
COHORT_DEVICE A scan_grain(Op& op, const flag_bits<N>& heads, optional<A> running, Read read, Write write) {
  COHORT_UNROLL
  for (int step = 0; step < N; step += P) {
    const int first = Reverse ? N - P - step : step;
    items<A, P> x = read(first);
    auto before = x;
    COHORT_UNROLL
    for (int within = 0; within < P; ++within) {
      const int i = Reverse ? P - 1 - within : within;
      before[i] = *running;
      x[i] = append(op, optional<A>{*running, !heads[first + i] && running}, x[i]);
      running = optional<A>{x[i]};
    }
    write(first, before, x);
  }
  return *running;
}

// The fewest items that fill whole 16-byte accesses in a grain of N, or else that divide it.
COHORT_ANYWHERE constexpr int part_items(int n, size_t input_bytes, size_t output_bytes) {
  const size_t unit = min_of(target::access_width(input_bytes), target::access_width(output_bytes));
  return min_of(static_cast<int>(target::widest_access / unit), n & -n);
}

template <class Selector, class Call>
COHORT_DEVICE void scan_tile(Call& call, index column, int order) {
  using A = accumulator_in<Call>;
  using Out = typename Call::output;
  constexpr auto policy = policy_of<Selector, Call>;
  constexpr int n = policy.items_per_thread;
  constexpr int tile_items = policy.block_threads * n;
  constexpr bool reverse = Call::reverse;
  const block<policy.block_threads> group;
  const scan_state& state = call.state;
  const int tile = reverse ? state.tiles - 1 - order : order;
  const index start = index{tile} * tile_items;
  const auto values = column_of(call.values, column, call.columns) + start;
  const auto in_tile = [&](index item) {
    return static_cast<int>(clamp(item - start, index{-1}, index{tile_items + 1}));
  };

  const staged_input<A, bare<decltype(values)>, n, typename Call::planned_item> input{dynamic_shared<unsigned char>()};
  constexpr int p = part_items(n, sizeof(typename decltype(input)::stored), sizeof(Out));
  // Memory is asked for at once. Other input is computed, and only within the segments.
  constexpr bool asks_early = lies_in_memory<typename Call::input>;
  if constexpr (asks_early) input.request(values, 0, in_tile(call.rows));

  // Items outside the segments count as heads, so that no operator sees them.
  int begin = in_tile(0);
  int end = in_tile(call.rows);
  flag_bits<n> heads{};
  if constexpr (is_given<decltype(call.segments)>) {
    begin = in_tile(call.segments.offset(0));
    end = in_tile(call.segments.offset(call.segments.count));
    const bool alone = state.tiles == 1;
    heads = find_heads<reverse, n>(group, call.segments, start, alone ? 0 : state.first_offsets[tile],
                                   alone ? call.segments.count + 1 : state.first_offsets[tile + 1]);
  }
  if constexpr (!asks_early) input.request(values, begin, end);
  const int grain_begin = begin - group.rank() * n;
  const int grain_end = end - group.rank() * n;
  add_heads_outside(heads, grain_begin + (reverse ? 0 : 1), grain_end - (reverse ? 1 : 0));

  input.wait();
  const auto read = [&](int first) { return input.template read<p>(values, first, grain_begin, grain_end); };
  joining<decltype(call.recipe.op)> op{call.recipe.op};
  const span_total<A> grain{scan_grain<reverse, p>(op.op, heads, optional<A>{}, read, [](int, auto, auto) {}),
                            heads.any() ? span::closed : span::open};
  const auto grains = [&] {
    const init nothing{blank<span_total<A>>()};
    if constexpr (reverse) {
      return exclusive_scan(group, grain, op, nothing, with_aggregate, cohort::reverse);
    } else {
      return exclusive_scan(group, grain, op, nothing, with_aggregate);
    }
  }();

  span_total<A> before_grain = grains.values;
  if (state.tiles > 1) {
    auto& before_tile = *reinterpret_cast<span_total<A>*>(
        target::static_shared<sizeof(grain), alignof(span_total<A>), span_total<A>>());
    if (group.rank() < target::warp_size) {
      const tile_chain<A> chain{state.signals + 1 + column * chain_signals(state.tiles, sizeof(A)), state.tiles};
      const auto found = chain.exchange(order, grains.aggregate, op);
      if (group.rank() == 0) before_tile = found;
    }
    group.sync();
    before_grain = op(before_tile, before_grain);
  }

  // A grain with nothing before it starts with a head.
  auto* results = reinterpret_cast<Out*>(dynamic_shared<unsigned char>() + Call::results_at(policy));
  scan_grain<reverse, p>(
      op.op, heads, optional<A>{before_grain.value}, read, [&](int first, auto before, auto through) {
        constexpr bool harmless =
            arithmetic<Out> && (floating<Out> || integer<A>) && commutes<decltype(call.recipe.op), A>;
        auto part = blank<items<Out, p>>();
        COHORT_UNROLL
        for (int i = 0; i < p; ++i) {
          if (!harmless && (first + i < grain_begin || first + i >= grain_end)) continue;
          part[i] = call.recipe.template finish<Out>(Call::exclusive ? optional<A>{before[i], !heads[first + i]}
                                                                     : optional<A>{through[i]});
        }
        target::write_wide(results + (group.rank() * n + first), part);
      });
  write_out<n>(results, column_of(call.out, column, call.columns) + start, begin, end);
}

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    scan_kernel(Call call, launch_stamp stamp) {
  const int ticket = take_ticket(checked_block<Selector, Call>(stamp), call.state);
  const auto columns = static_cast<int>(count_of(call.columns));
  scan_tile<Selector>(call, ticket % columns, ticket / columns);
}

template <class Selector, class Call>
struct scan_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &scan_kernel<Selector, Call>; }
};

template <bool Reverse, class Segments>
struct prepare_scan_entry {
  static constexpr auto kernel() { return &prepare_scan_kernel<Reverse, Segments>; }
};

}  // namespace cohort::detail
