// Searches for needles in no order. A binary search would fetch a sector of memory for each bit of an answer. Here the
// leading bits come from a table in shared memory, and each sector after that is a node that gives several.
#pragma once

#include <cohort/coop/load.hpp>
#include <cohort/coop/partition_point.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/search/call.hpp>
#include <cohort/target/grid.hpp>

namespace cohort::detail {

// Samples past the end repeat the last item, so the comparator sees only real ones.
template <class Call>
COHORT_DEVICE sorted_item<Call> sample_of(const Call& call, int row, index number) {
  return call.sorted[min_of((number + 1) << call.plan.shape.spacing(row), call.items) - 1];
}

template <class Call>
COHORT_DEVICE bool waits_for_work(const Call& call) {
  target::wait_for_previous_kernel();
  target::let_next_kernel_start();
  return call.plan.any_is_left == nullptr || *call.plan.any_is_left;
}

inline constexpr int grow_tree_threads = 256;

template <class Call>
__global__ void __launch_bounds__(grow_tree_threads) grow_tree_kernel(Call call) {
  target::assume_flat_block();
  if (!waits_for_work(call)) return;
  auto* samples = static_cast<sorted_item<Call>*>(call.plan.tree);
  const index own = index{target::block_index()} * grow_tree_threads + block<grow_tree_threads>::rank();
  const index threads = index{target::block_count()} * grow_tree_threads;
  for (int row = call.plan.shape.rows - 1; row >= 0; --row) {
    const index room = call.plan.shape.room(call.items, row);
    for (index i = own; i < room; i += threads) samples[i] = sample_of(call, row, i);
    samples += room;
  }
}

template <class Call>
struct grow_tree_entry {
  static constexpr auto kernel() { return &grow_tree_kernel<Call>; }
};

// The table is a heap, with the children of slot k in slots 2k and 2k + 1. In sorted order, the samples of each level
// would all share a bank.
template <class Group, class Call>
COHORT_DEVICE void fill_table(Group group, const Call& call, sorted_item<Call>* table) {
  const tree_shape shape = call.plan.shape;
  for (int slot = group.rank() + 1; slot < 1 << shape.table_bits; slot += group.size()) {
    const int level = target::highest_bit(static_cast<unsigned>(slot));
    const int number = ((2 * (slot - (1 << level)) + 1) << (shape.table_bits - 1 - level)) - 1;
    table[slot] = sample_of(call, shape.rows, number);
  }
  group.sync();
}

// The N needles of a thread on their way down, and how many samples of the present row each has passed.
template <class Call, int N, int NodeBits>
class descent {
  using Item = sorted_item<Call>;
  static constexpr int node_items = 1 << NodeBits;
  static_assert(sizeof(Item) <= sizeof(typename Call::planned_accumulator),
                "cohort: give the input's lambda a trailing return type");

 public:
  items<needle_item<Call>, N> needles = blank<items<needle_item<Call>, N>>();
  items<index, N> passed;

  COHORT_DEVICE void through_table(Call& call, const Item* table) {
    items<int, N> slot;
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) slot[i] = 1;
    for (int level = 0; level < call.plan.shape.table_bits; ++level) {
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) {
        const Item item = table[slot[i]];
        slot[i] = 2 * slot[i] + (call.passes(item, needles[i]) ? 1 : 0);
      }
    }
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) passed[i] = slot[i] - (1 << call.plan.shape.table_bits);
  }

  COHORT_DEVICE void through_nodes(Call& call) {
    const tree_shape shape = call.plan.shape;
    const auto* samples = static_cast<const Item*>(call.plan.tree);
    COHORT_NO_UNROLL
    for (int row = shape.rows - 1; row >= 0; --row) {
      step_down(shape.samples(call.items, row + 1), NodeBits);
      pass_nodes<false>(call, samples, [](index /*first*/) { return node_items; });
      samples += shape.room(call.items, row);
    }
  }

  // A leaf is a stretch of the sorted items themselves. It is halved until it is as short as a node.
  COHORT_DEVICE void through_leaves(Call& call) {
    const tree_shape shape = call.plan.shape;
    step_down(shape.samples(call.items, 0), shape.leaf_bits);
    COHORT_NO_UNROLL
    for (index half = index{1} << (shape.leaf_bits - 1); half >= node_items; half >>= 1) {
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) {
        const Item item = call.sorted[min_of(passed[i] + half, call.items) - 1];
        if (call.passes(item, needles[i]) && passed[i] + half < call.items) passed[i] += half;
      }
    }
    pass_nodes<true>(call, call.sorted,
                     [&](index first) { return static_cast<int>(min_of(call.items - first, index{node_items})); });
  }

 private:
  // A needle that has passed all of a row's samples goes on among the items of the last.
  COHORT_DEVICE void step_down(index samples, int bits) {
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) passed[i] = min_of(passed[i], samples - 1) << bits;
  }

  // Small nodes are read whole, and all before any is looked at. Only in a leaf can a needle pass a node's last item.
  template <bool IsLeaf, class Row, class Count>
  COHORT_DEVICE void pass_nodes(Call& call, const Row& row, Count count_from) {
    if constexpr (node_items * sizeof(Item) <= 64) {
      auto nodes = blank<items<items<Item, node_items>, N>>();
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) {
        if constexpr (IsLeaf) {
          nodes[i] = load<node_items>(thread{}, row + passed[i], valid{count_from(passed[i])});
        } else {
          nodes[i] = target::read_wide<items<Item, node_items>>(row + passed[i]);
        }
      }
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) {
        const int count = count_from(passed[i]);
        int more = 0;
        COHORT_UNROLL
        for (int k = 0; k < node_items - (IsLeaf ? 0 : 1); ++k) {
          if (k < count && call.passes(nodes[i][k], needles[i])) ++more;
        }
        passed[i] += more;
      }
    } else {
      for (int i = 0; i < N; ++i) {
        const index end = passed[i] + count_from(passed[i]) - (IsLeaf ? 0 : 1);
        passed[i] = partition_point(thread{}, passed[i], end, [&](index k) {
          const Item item = row[k];
          return call.passes(item, needles[i]);
        });
      }
    }
  }
};

// Each block fills its table once, and then takes its share of the tiles.
template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    search_tree_kernel(launch_stamp stamp, Call call) {
  constexpr auto policy = policy_of<Selector, Call>;
  constexpr int n = policy.items_per_thread;
  const auto group = checked_block<Selector, Call>(stamp);
  if (!waits_for_work(call)) return;
  auto* table = dynamic_shared<sorted_item<Call>>();
  fill_table(group, call, table);

  const int tile = group.size() * n;
  const int own = (group.rank() - warp::rank()) * n + warp::rank();
  for (index first = index{target::block_index()} * tile + own; first < call.count;
       first += index{target::block_count()} * tile) {
    // Past the end, the last needle stands in.
    const auto number = [&](int i) { return min_of(first + i * warp::size(), call.count - 1); };
    bool has_work = call.plan.is_left == nullptr;
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) has_work = has_work || call.plan.is_left[number(i) / needles_per_batch];
    if (!has_work) continue;

    descent<Call, n, policy.node_bits> way;
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) way.needles[i] = call.needles[number(i)];
    way.through_table(call, table);
    if (call.plan.shape.leaf_bits > 0) {
      way.through_nodes(call);
      way.through_leaves(call);
    }
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      if (first + i * warp::size() < call.count) call.answer(number(i), min_of(way.passed[i], call.items));
    }
  }
}

template <class Selector, class Call>
struct search_tree_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &search_tree_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
