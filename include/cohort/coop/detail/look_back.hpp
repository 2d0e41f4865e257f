// Finds the total of a chain's earlier tiles, grouped the same way on every run.
//
// 32 tiles make a batch, whose totals are scanned by a fixed tree. Batches fold strictly from the left. A tile starts
// from the nearest batch whose running total is known and folds the later ones itself, which repeats the very steps
// that those batches take. So timing changes who computes a total, but never its bits. Sums of integers need no
// fixed order, and take a shorter way.
#pragma once

#include <cohort/coop/broadcast.hpp>
#include <cohort/coop/detail/chain_slots.hpp>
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

// Lane i has the total of the batch i + 1 before this one, and lane `nearest` a running total.
template <class T, class Op>
COHORT_DEVICE folded<T> fold_batches(const T& seen, int nearest, const flagged<T>& own, restarting<Op> op) {
  if constexpr (sums_exactly<T, Op>) {
    const T before = sum_lanes(seen, warp::rank() <= nearest);
    return {before, op(flagged<T>{before, 1}, own)};
  } else {
    // One loop takes every step, this batch's too, so that the compiler cannot round two copies differently.
    const auto lanes = lanes_of(warp{});
    flagged<T> running{lanes.broadcast(seen, nearest), 1};
    T before = running.value;
    COHORT_NO_UNROLL
    for (int i = nearest - 1; i >= -1; --i) {
      before = running.value;
      running = op(running, i < 0 ? own : flagged<T>{lanes.broadcast(seen, i), 0});
    }
    return {before, running};
  }
}

// One warp posts its tile's total, and waits for that of all tiles before it. The first tile's total has a head, and
// what that tile gets is a placeholder.
template <class T, class Op>
COHORT_DEVICE T look_back(const chain_link<T>& link, const flagged<T>& own, restarting<Op> op) {
  static_assert(batch_tiles == target::warp_size);
  using content = typename chain_slots<T>::content;
  const chain_slots<T> slots{link.chain};
  const int batch = link.tile / batch_tiles;
  const int place = link.tile % batch_tiles;
  const int batch_slot = link.chain.tiles + batch;
  const int lane = warp::rank();
  if (lane == 0) slots.post(link.tile, own);

  // Lane i watches tile i of this batch, and the batch i + 1 before it, until a nearer one is closed.
  auto in_batch = blank<content>();
  auto earlier = blank<content>();
  const auto lanes_with = [](const content& seen, posted state) {
    return target::ballot(target::all_lanes, seen.state == state);
  };
  const auto poll = [&] {
    const bool is_needed = lanes_with(earlier, posted::closed) << (31 - lane) == 0;
    if (lane < place && in_batch.state == posted::not_yet) in_batch = slots.read(link.tile - place + lane);
    if (lane < batch && is_needed) earlier = slots.read(batch_slot - 1 - lane);
  };

  unsigned closed = 0;
  do {
    poll();
    closed = lanes_with(in_batch, posted::closed);
  } while ((lanes_with(in_batch, posted::not_yet) & ((1U << place) - 1)) > closed);
  const folded<T> near = fold_batch(in_batch.value, closed, place, own, op.op);
  const bool ends_batch = place == batch_tiles - 1 && lane == 0;
  if (ends_batch) slots.post(batch_slot, near.through);
  if (closed != 0 || batch == 0) return near.before;

  int nearest = 0;
  for (;; poll()) {
    closed = lanes_with(earlier, posted::closed);
    nearest = target::lowest_bit(closed | 1U << 31);
    if (closed != 0 && (lanes_with(earlier, posted::not_yet) & ((1U << nearest) - 1)) == 0) break;
  }
  const folded<T> far = fold_batches(earlier.value, nearest, near.through, op);
  if (ends_batch && near.through.has_head == 0) slots.post(batch_slot, far.through);
  return place > 0 ? combine(op.op, far.before, near.before) : far.before;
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
