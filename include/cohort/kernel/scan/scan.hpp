// Scans in one pass, plain or segmented. A block takes one large tile, which waits in shared memory while the tiles
// before it finish. Each thread goes over its grain twice: for its total, and for the results.
#pragma once

#include <cohort/coop/chain.hpp>
#include <cohort/coop/load_balance.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/coop/stream.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/kernel/scan/late_prefix.hpp>
#include <cohort/kernel/scan/prepare.hpp>
#include <cohort/kernel/scan/results.hpp>
#include <cohort/kernel/segments/runs.hpp>
#include <cohort/tuning/scan.hpp>

namespace cohort::detail {

// Segments is a segment_list, a key_runs, or `absent`.
template <class Arrays, class Segments, bool Exclusive, bool Reverse>
struct scan_call : Arrays {
  using default_selector = default_selector_for<scan_policy>;
  static constexpr bool exclusive = Exclusive, reverse = Reverse;

  index rows;
  tile_chain chain;
  index* first_offsets;  // see prepare.hpp
  Segments segments;

  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    return with_segments<Segments>(Arrays::describe(arch));
  }

  // Results take the place of the input if they have its size.
  COHORT_ANYWHERE static constexpr size_t results_at(scan_policy policy) {
    const problem p = describe(0);
    return p.input_bytes == p.output_bytes ? 0 : shared_step(tile_bytes(policy, p.input_bytes));
  }
  COHORT_ANYWHERE static constexpr size_t keys_at(scan_policy policy) {
    const int round = round_items(policy.items_per_thread, describe(0).input_bytes, describe(0).output_bytes);
    return results_at(policy) + static_cast<size_t>(policy.block_threads * round_pitch(policy.items_per_thread, round,
                                                                                       describe(0).output_bytes));
  }
  COHORT_ANYWHERE static constexpr size_t shared_bytes(scan_policy policy) {
    if (!is_key_runs<Segments>) return keys_at(policy);
    return shared_step(keys_at(policy)) + tile_bytes(policy, describe(0).offset_bytes);
  }
  COHORT_ANYWHERE static constexpr size_t static_bytes(scan_policy policy) {
    return collective_bytes(policy.block_threads, sizeof(flagged<typename Arrays::planned_accumulator>)) +
           (is_given<Segments> ? static_cast<size_t>(policy.block_threads) * 8 : 0);
  }
};

// A block's tile. Its places count from its start, and stop just outside its ends.
template <class A, int Items>
struct scan_tile {
  chain_link<A> link;
  int number;  // in memory's order, which a reverse scan's chain goes against

  COHORT_DEVICE index start() const { return index{number} * Items; }
  COHORT_DEVICE int place_of(index row) const {
    return static_cast<int>(clamp(row - start(), index{-1}, index{Items + 1}));
  }
};

template <int N, int Threads, class Call>
COHORT_DEVICE auto take_tile(block<Threads> group, const Call& call) {
  using A = accumulator_in<Call>;
  constexpr int few_tiles = 1024;
  // In a small input the wait for a ticket is a large share of the time. Some block will take this tile.
  if (group.rank() == 0 && call.chain.tiles > 1 && call.chain.tiles <= few_tiles) {
    prefetch_items(call.values, index{target::block_index()} * Threads * N, Threads * N, call.rows);
  }
  const auto link = call.chain.template take<A>(group);
  return scan_tile<A, Threads * N>{link, Call::reverse ? link.chain.tiles - 1 - link.tile : link.tile};
}

// The places [begin, end) of a tile lie in the segments.
template <int N>
struct tile_segments {
  int begin, end;
  flag_bits<N> heads;
};

// Items outside the segments count as heads, so that no operator sees them.
template <int N, int Threads, class Call, class Tile>
COHORT_DEVICE tile_segments<N> find_segments(block<Threads> group, Call& call, const Tile& tile,
                                             [[maybe_unused]] unsigned char* memory) {
  tile_segments<N> found{tile.place_of(0), tile.place_of(call.rows), {}};
  using Segments = decltype(call.segments);
  if constexpr (is_key_runs<Segments>) {
    found.heads = run_tile<Threads, N, Segments, Call::reverse>{group, call.segments, tile.start(), memory}.heads();
  } else if constexpr (is_given<Segments>) {
    const auto& list = call.segments;
    const index* first = call.first_offsets;
    found.begin = tile.place_of(list[0]);
    found.end = tile.place_of(list[list.count]);
    const among near =
        call.chain.tiles == 1 ? among{0, list.count + 1} : among{first[tile.number], first[tile.number + 1]};
    found.heads =
        segment_heads<N>(group, list.offsets, list.count, tile.start(), near, option_if<Call::reverse>(reverse));
  }
  const int own = group.rank() * N;
  add_heads_outside(found.heads, found.begin - own + (Call::reverse ? 0 : 1),
                    found.end - own - (Call::reverse ? 1 : 0));
  return found;
}

template <int N>
struct part_heads {
  const flag_bits<N>& all;
  int first;

  COHORT_DEVICE bool operator[](int i) const { return all[first + i]; }
};

// Scans the thread's grain from `running`, a few items at a time, and gives its total. use(first, part) gets each part.
template <class Call, class Input, int N, class A, class Use>
COHORT_DEVICE A scan_grain(Call& call, const Input& input, const flag_bits<N>& heads, optional<A> running, Use use) {
  constexpr int p = part_items(N, sizeof(typename Input::stored), sizeof(typename Call::output));
  COHORT_UNROLL
  for (int step = 0; step < N; step += p) {
    const int first = Call::reverse ? N - p - step : step;
    auto part = input.template peek<p>(first);
    running = optional<A>{scan_serially<Call::reverse, Call::exclusive>(part, call.recipe.op, limit<true>{p}, running,
                                                                        part_heads<N>{heads, first})};
    use(first, part);
  }
  return *running;
}

// The results for a scanned part of the thread's grain. No conversion that could go wrong sees what lies in no segment.
template <class Call, int N, class A, int P>
COHORT_DEVICE auto finish_part(Call& call, const tile_segments<N>& segments, int first, const items<A, P>& part) {
  using Out = typename Call::output;
  constexpr bool harmless = arithmetic<Out> && (floating<Out> || integer<A>) && commutes<decltype(call.recipe.op), A>;
  const int own = target::thread_in_block() * N;
  auto results = blank<items<Out, P>>();
  COHORT_UNROLL
  for (int i = 0; i < P; ++i) {
    if (!harmless && (first + i < segments.begin - own || first + i >= segments.end - own)) continue;
    results[i] = call.recipe.template finish<Out>(optional<A>{part[i], !Call::exclusive || !segments.heads[first + i]});
  }
  return results;
}

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    scan_kernel(launch_stamp stamp, Call call) {
  using A = accumulator_in<Call>;
  constexpr auto policy = policy_of<Selector, Call>;
  constexpr int n = policy.items_per_thread;
  const auto group = checked_block<Selector, Call>(stamp);
  unsigned char* memory = dynamic_shared<unsigned char>();

  // Take the next tile, and find its heads while its items arrive.
  const auto tile = take_tile<n>(group, call);
  auto input =
      stream<n>(group, call.values + tile.start(), tile.place_of(call.rows),
                scratch{memory, Call::shared_bytes(policy)}, accumulate<A>, room_of<typename Call::planned_item>{});
  const auto segments = find_segments<n>(group, call, tile, memory + shared_step(Call::keys_at(policy)));
  input.narrow(segments.begin, segments.end);
  input.wait();

  // Scan the grains' totals, across the block and the earlier tiles. A grain with nothing before it starts with a head.
  const flagged<A> total{scan_grain(call, input, segments.heads, optional<A>{}, [](int, const auto&) {}),
                         segments.heads.any() ? 1U : 0U};
  const flagged<A> before =
      exclusive_scan(group, total, restarting<decltype(call.recipe.op)>{call.recipe.op}, init{blank<flagged<A>>()},
                     prefix{tile.link}, option_if<Call::reverse>(reverse));

  // Scan each grain again from there, and write the results by way of shared memory.
  const scan_results<typename Call::output, n, Call::describe(0).input_bytes> results{memory +
                                                                                      Call::results_at(policy)};
  late_prefix<A, decltype(call.recipe.op)> earlier{optional<A>{before.value}};
  scan_grain(call, input, segments.heads, earlier.start(), [&](int first, const auto& own) {
    const auto part = earlier.template applied<Call::reverse>(own, part_heads<n>{segments.heads, first});
    results.template write<Call::reverse>(group, first, finish_part(call, segments, first, part),
                                          call.out + tile.start(), segments.begin, segments.end);
  });
}

template <class Selector, class Call>
struct scan_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &scan_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
