// Finds the total of a chain's earlier tiles, grouped the same way on every run.
//
// The totals form a fixed tree (see chain_slots.hpp), and the tile that ends a batch posts the batch's total. So timing
// changes no bits, and a float sum's error grows with the logarithm of its length.
#pragma once

#include <cohort/coop/broadcast.hpp>
#include <cohort/coop/detail/chain_slots.hpp>
#include <cohort/coop/detail/fold.hpp>
#include <cohort/coop/detail/restarts.hpp>
#include <cohort/coop/detail/scan_ranks.hpp>
#include <cohort/coop/reduce.hpp>
#include <cohort/core/bytes.hpp>
#include <cohort/core/chain.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/lanes.hpp>
#include <cohort/group/warp.hpp>

namespace cohort::detail {

// A sum of integers is the same in any order, so a warp's own reduction can take the place of the steps below. That
// matters, since a whole block waits for each instruction here.
template <class T, class Op>
inline constexpr bool sums_exactly = (integer<T> || is_same<T, tally>) && !is_same<T, bool> &&
                                     sizeof(T) <= sizeof(index) && is_same<bare<Op>, plus_operator>;

// The sum of the lanes that count.
template <class T>
COHORT_DEVICE T sum_lanes(T value, bool counts) {
  constexpr int part_bits = sizeof(T) <= 4 ? 32 : 24;
  const auto bits = counts ? static_cast<unsigned long long>(value) : 0;
  unsigned long long sum = 0;
  COHORT_UNROLL
  for (int first = 0; first < 8 * static_cast<int>(posted_bytes<T>); first += part_bits) {
    const auto part = static_cast<unsigned>(bits >> first) & ~0U >> (32 - part_bits);
    sum += static_cast<unsigned long long>(reduce(warp{}, part, plus)) << first;
  }
  return static_cast<T>(sum);
}

// The total before some tiles, and that with them.
template <class T>
struct folded {
  T before;
  flagged<T> through;
};

// Lane i has the total of tile i of a batch, of which those in `closed` are. The tile at `place` has `own`.
template <class T, class Op>
COHORT_DEVICE folded<T> fold_batch(const T& seen, unsigned closed, int place, const flagged<T>& own, Op& op) {
  const int lane = warp::rank();
  if constexpr (sums_exactly<T, Op>) {
    const T before = sum_lanes(seen, lane < place && closed >> lane <= 1);
    return {before, restarting<Op>{op}(flagged<T>{before, closed != 0 ? 1U : 0U}, own)};
  } else {
    // What lies before a closed total does not matter. It counts as heads, so that the operator never sees it.
    const auto lanes = lanes_of(warp{});
    const unsigned heads =
        target::ballot(target::all_lanes, lane == place ? own.has_head != 0 : lane > place || closed >> lane != 0);
    const auto through =
        scan_to_head<false>(lanes, lane == place ? own.value : seen, heads, op, limit<true>{batch_tiles});
    return {lanes.broadcast(through.value, max_of(place - 1, 0)), lanes.broadcast(through, place)};
  }
}

// One warp posts its tile's total, and waits for that of all tiles before it. The first tile's total has a head, and
// what that tile gets is a placeholder.
template <class T, class Op>
COHORT_DEVICE T look_back(const chain_link<T>& link, flagged<T> own, restarting<Op> op) {
  static_assert(batch_tiles == target::warp_size);
  using content = typename chain_slots<T>::content;
  const chain_slots<T> slots{link.chain.words, chain_slot_count(link.chain.tiles)};
  const int lane = warp::rank();
  const auto post = [&](chain_node<batch_tiles> at) {
    if (lane == 0) slots.post(at.slot(), own);
  };
  // Lane i watches sibling i. Levels above are read meanwhile, so that each need not wait for the memory in turn.
  const auto poll = [&](content& seen, chain_node<batch_tiles> of) {
    if (lane < of.place() && seen.state == posted::not_yet) seen = slots.read(of.sibling(lane));
  };
  const auto lanes_with = [](const content& seen, posted state) {
    return target::ballot(target::all_lanes, seen.state == state);
  };

  chain_node<batch_tiles> node{link.chain.tiles, link.tile};
  post(node);
  auto seen = blank<items<content, 3>>();
  poll(seen[2], node.parent().parent());
  optional<T> before;
  bool ends_all = true;
  COHORT_NO_UNROLL
  for (;; node = node.parent()) {
    unsigned closed = 0;
    do {
      poll(seen[0], node);
      poll(seen[1], node.parent());
      closed = lanes_with(seen[0], posted::closed);
    } while ((lanes_with(seen[0], posted::not_yet) & ((1U << node.place()) - 1)) > closed);
    const folded<T> batch = fold_batch(seen[0].value, closed, node.place(), own, op.op);
    before = join(op.op, optional<T>{batch.before, node.place() > 0}, before);
    own = batch.through;
    if (closed != 0 || node.number == 0) break;
    ends_all &= node.ends_batch();
    if (ends_all) post(node.parent());
    seen = {{seen[1], seen[2], blank<content>()}};
  }
  for (; ends_all && node.ends_batch(); node = node.parent()) post(node.parent());
  return *before;
}

namespace kind {
COHORT_OPTION_KIND(earlier_tiles);
}  // namespace kind

// Gives all threads of a group the total of the tiles before the link's, in return for its own.
template <class Group, class T>
struct earlier_tiles : option<kind::earlier_tiles> {
  static_assert(!spans_blocks<Group> && max_size<Group> >= target::warp_size,
                "cohort: a tile of a chain belongs to a block or a part of one, of at least 32 threads");

  chain_link<T> link;

  template <class Op>
  COHORT_DEVICE optional<flagged<T>> operator()(const flagged<T>& own, restarting<Op> op) const {
    const Group group;
    target::expect(group.size() >= target::warp_size, "a tile of a chain needs at least 32 threads");
    target::expect(link.tile >= 0 && link.tile < link.chain.tiles, "a tile lies outside its chain");
    if (link.chain.tiles == 1) return {};
    T before = blank<T>();
    if (group.rank() < target::warp_size) {
      before = look_back(link, flagged<T>{own.value, link.tile == 0 ? 1U : own.has_head}, op);
    }
    return optional<flagged<T>>{{broadcast(group, before, 0), 1}, link.tile > 0};
  }

  template <class A, class Op>
    requires(!is_restarting<Op>)
  COHORT_DEVICE optional<A> operator()(const A& own, Op& op) const {
    static_assert(is_same<A, T>, "cohort: a chain must hold the type in which the scan computes");
    const auto before = (*this)(flagged<T>{convert<T>(own), 0}, restarting<Op>{op});
    return optional<A>{convert<A>(before->value), before.has_value()};
  }
};

template <class Prefix>
inline constexpr bool is_link = false;
template <class F>
inline constexpr bool is_link<prefix<F>> = is_link<bare<F>>;
template <class T>
inline constexpr bool is_link<chain_link<T>> = true;

template <class Group, class T>
COHORT_DEVICE earlier_tiles<Group, T> tiles_before(Group /*group*/, const chain_link<T>& link) {
  return {{}, link};
}

}  // namespace cohort::detail
