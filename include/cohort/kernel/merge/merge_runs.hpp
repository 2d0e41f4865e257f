// A pass of a merge sort. It merges groups of 2^levels runs, and so takes several levels for one trip through memory.
// Each block brings the parts of the runs that make up one tile of the result, and merges them pair by pair.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/merge/cuts.hpp>
#include <cohort/kernel/merge/keyed_tile.hpp>
#include <cohort/kernel/merge/sort_call.hpp>

namespace cohort::detail {

// A tile of a pass's result, within the group of runs that it comes from.
struct result_tile {
  run_group runs;
  index rank;  // of its first item in the merge of the runs
  int count;
  place from;

  template <class Call>
  COHORT_DEVICE result_tile(const Call& call, const long_tile& tile, int capacity) {
    const int levels = call.plan.levels_done + call.plan.levels_per_pass;
    const index first = index{tile.number} >> levels << levels;
    runs.begin = tile.begin + first * capacity;
    runs.width = index{capacity} << call.plan.levels_done;
    runs.end = min_of(runs.begin + (index{capacity} << levels), tile.end);
    rank = (tile.number - first) * capacity;
    count = static_cast<int>(min_of(runs.end - start(), index{capacity}));
    from = place_before(call.passes_left(tile) + 1);
  }

  COHORT_DEVICE index start() const { return runs.begin + rank; }
  COHORT_DEVICE bool is_last() const { return start() + count == runs.end; }
};

// The slots of a tile's runs, as a heap: node k is the merge of nodes 2k and 2k + 1, and the parts that come from
// global memory are the nodes from Ways on. A merged node starts where a thread's grain does.
template <int Ways>
struct merge_tree {
  slot_run nodes[2 * Ways];
  index sources[Ways];
  int levels;

  // begin(j) and end(j) are the tile's cuts in run j. The parts add up to the tile even if those are out of order.
  template <int N, int Period, class Begin, class End>
  COHORT_DEVICE void lay_out(const result_tile& tile, Begin begin, End end) {
    int counts[2 * Ways];
    int left = tile.count;
    int used = 1;
    COHORT_UNROLL
    for (int j = 0, slot = 0; j < Ways; ++j) {
      const index first = begin(j);
      const auto count = static_cast<int>(clamp(end(j) - first, index{0}, index{left}));
      slot = slot_for<Period>(first, slot);
      sources[j] = first;
      nodes[Ways + j] = {slot, count};
      counts[Ways + j] = count;
      slot += count, left -= count;
      if (count > 0) used = max_of(bits_for(j + 1), 1);
    }
    levels = used;
    COHORT_UNROLL
    for (int row = Ways / 2; row > 0; row /= 2) {
      COHORT_UNROLL
      for (int k = row, slot = 0; k < 2 * row; ++k) {
        counts[k] = counts[2 * k] + counts[2 * k + 1];
        nodes[k] = {slot, counts[k]};
        slot += static_cast<int>(round_up(static_cast<unsigned>(counts[k]), unsigned{N}));
      }
    }
  }

  // The node among the `row` from `row` on that this slot falls to.
  COHORT_DEVICE int node_at(int slot, int row) const {
    int node = row;
    for (int step = row / 2; step > 0; step /= 2) {
      if (nodes[node + step].first <= slot) node += step;
    }
    return node;
  }
};

template <int Ways, class Tile, class Call>
COHORT_DEVICE const merge_tree<Ways>& plant_tree(Call& call, const result_tile& tile, index number) {
  using Group = typename Tile::group;
  using Tree = merge_tree<Ways>;
  auto& tree = *reinterpret_cast<Tree*>(target::static_shared<sizeof(Tree), alignof(Tree), Tree>());
  const run_group runs = tile.runs;
  if (call.plan.cuts == nullptr) {
    const auto* keys = call.keys.memory(tile.from);
    const index middle = runs.border(1);
    const index* cuts = share_two_cuts(Group{}, [&](int side) {
      return cut_two(warp{}, keys + runs.begin, middle - runs.begin, keys + middle, runs.end - middle,
                     tile.rank + side * tile.count, call.before);
    });
    const auto cut = [&](int side, int j) {
      return j > 1 ? 0 : (j == 0 ? runs.begin + cuts[side] : middle + tile.rank + side * tile.count - cuts[side]);
    };
    if (Group::rank() == 0) {
      tree.template lay_out<Tile::n, Call::period>(
          tile, [&](int j) { return cut(0, j); }, [&](int j) { return cut(1, j); });
    }
  } else if (Group::rank() == 0) {
    items<index, Ways> begins, ends;
    COHORT_UNROLL
    for (int j = 0; j < Ways; ++j) {
      begins[j] = call.plan.cuts[number * Ways + j];
      ends[j] = tile.is_last() ? runs.border(j + 1) : call.plan.cuts[(number + 1) * Ways + j];
    }
    tree.template lay_out<Tile::n, Call::period>(
        tile, [&](int j) { return begins[j]; }, [&](int j) { return ends[j]; });
  }
  Group::sync();
  return tree;
}

// The warps take turns to bring a part.
template <int Ways, class Tile>
COHORT_DEVICE void fetch_parts(const Tile& tile, const merge_tree<Ways>& tree, place from) {
  using Group = typename Tile::group;
  if (const int own = Group::rank() / warp::size(); own < Ways) {
    const target::bulk_loads loads;
    COHORT_NO_UNROLL
    for (int j = own; j < Ways; j += Group::size() / warp::size()) {
      tile.fetch(loads, from == place::spare ? place::spare : place::home, tree.sources[j], tree.nodes[Ways + j]);
    }
    loads.wait();
  }
  Group::sync();
}

// Gives the thread's grain of the merge of all parts.
template <int Ways, class Tile>
COHORT_DEVICE typename Tile::grain merge_parts(const Tile& tile, const merge_tree<Ways>& tree) {
  using Group = typename Tile::group;
  const int first = Group::rank() * Tile::n;
  const int last_row = Ways >> tree.levels;
  typename Tile::grain own;
  COHORT_NO_UNROLL
  for (int row = Ways / 2;; row /= 2) {
    const int node = tree.node_at(first, row);
    const slot_run merged = tree.nodes[node];
    if (first - merged.first < merged.count) {
      tile.merge(own, tree.nodes[2 * node], tree.nodes[2 * node + 1], first - merged.first);
    }
    Group::sync();
    if (row == last_row) return own;
    tile.write(first, own);
    Group::sync();
  }
}

template <class Selector, class Call>
inline constexpr int ways_of = 1 << policy_of<Selector, Call>.levels_per_pass;

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    merge_runs_kernel(launch_stamp stamp, Call call) {
  using Tile = keyed_tile<Selector, Call>;
  const auto group = checked_block<Selector, Call>(stamp);
  const Tile tile{call};
  take_turn();
  call.for_tiles_with(group, call.plan.levels_done + 1, [&](index number) {
    const long_tile where = call.tile(number);
    const int passes = call.passes_left(where);
    if (passes < 0) return;
    const result_tile result{call, where, Tile::capacity};
    const auto& tree = plant_tree<ways_of<Selector, Call>, Tile>(call, result, number);
    fetch_parts(tile, tree, result.from);
    tile.store(merge_parts(tile, tree), passes, result.start(), result.count);
  });
}

template <class Selector, class Call>
struct merge_runs_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &merge_runs_kernel<Selector, Call>; }
};

// A thread finds the cuts at the start of each tile.
template <class Selector, class Call>
__global__ void __launch_bounds__(cut_threads) cut_runs_kernel(launch_stamp stamp, Call call) {
  constexpr int ways = ways_of<Selector, Call>;
  target::assume_flat_block();
  target::require(stamp == stamp_of<Selector, Call>, "a kernel was launched for another policy or architecture");
  take_turn();
  const index number = index{target::block_index()} * cut_threads + block<cut_threads>::rank();
  if (number >= call.tiles_with(call.plan.levels_done + 1)) return;
  const long_tile where = call.tile(number);
  if (where.levels <= call.plan.levels_done) return;
  const result_tile tile{call, where, keyed_tile<Selector, Call>::capacity};
  const auto cuts = cut_many<ways>(call.keys.memory(tile.from), tile.runs, tile.rank, call.before);
  COHORT_UNROLL
  for (int j = 0; j < ways; ++j) call.plan.cuts[number * ways + j] = cuts[j];
}

template <class Selector, class Call>
struct cut_runs_entry {
  static constexpr auto kernel() { return &cut_runs_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
