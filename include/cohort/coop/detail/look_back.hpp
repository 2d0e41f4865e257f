// Finds the total of a chain's earlier tiles, grouped the same way on every run.
//
// 32 tiles make a batch, whose totals are scanned by a fixed tree. Batches fold strictly from the left. A tile starts
// from the nearest batch whose running total is known and folds the later ones itself, which repeats the very steps
// that those batches take. So timing changes who computes a total, but never its bits.
#pragma once

#include <cohort/coop/broadcast.hpp>
#include <cohort/coop/detail/restarts.hpp>
#include <cohort/coop/detail/scan_ranks.hpp>
#include <cohort/core/bytes.hpp>
#include <cohort/core/chain.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/lanes.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/target/signals.hpp>

namespace cohort::detail {

// An open total has no head. A closed one owes nothing to earlier tiles.
enum class posted : unsigned { not_yet, open, closed };  // NOLINT(performance-enum-size): fills a register

// A batch's slot holds its own total while that is open, and then the running total. Each word carries the state beside
// its part of the total, so a reader needs no fence.
//
// All waiting tiles poll the same few lines of the L2 cache, which can limit the whole chain. So words are few, and the
// slots' first words lie side by side, then their second words, and so on.
template <class T>
class chain_slots {
  static constexpr int count = slot_words(sizeof(T));

  // Two words carry three of these: one each, and a half of the one between.
  using parts = words<6 * round_up(count, 2)>;
  COHORT_DEVICE static constexpr int whole_part(int i) { return i / 2 * 3 + i % 2 * 2; }
  COHORT_DEVICE static constexpr int shared_part(int i) { return i / 2 * 3 + 1; }

 public:
  struct content {
    T value;
    posted state;
  };

  COHORT_DEVICE explicit chain_slots(const chain<T>& memory)
      : first_(memory.words + 1), slots_(chain_slot_count(memory.tiles)) {}

  COHORT_DEVICE void post(int slot, const flagged<T>& total) const {
    parts value{};
    COHORT_COPY_BYTES(value.word, static_cast<const void*>(&total.value), sizeof(T));
    const auto state = static_cast<unsigned>(total.has_head != 0 ? posted::closed : posted::open);
    COHORT_UNROLL
    for (int i = 0; i < count; ++i) {
      const unsigned high = (value.word[shared_part(i)] >> i % 2 * 16) << 16 | state;
      target::write_signal(word(slot, i), target::signal{high} << 32 | value.word[whole_part(i)]);
    }
  }

  // Not yet posted, unless all of the slot's words come from one post.
  COHORT_DEVICE content read(int slot) const {
    parts value{};
    unsigned state = 0;
    COHORT_UNROLL
    for (int i = 0; i < count; ++i) {
      const target::signal found = target::read_signal(word(slot, i));
      const auto high = static_cast<unsigned>(found >> 32);
      const unsigned own_state = sizeof(T) <= 4 ? high : high & 0xffff;
      value.word[whole_part(i)] = static_cast<unsigned>(found);
      value.word[shared_part(i)] |= high >> 16 << i % 2 * 16;
      state = i == 0 || state == own_state ? own_state : 0;
    }
    return {from_bytes<T>(value), static_cast<posted>(state)};
  }

 private:
  COHORT_DEVICE target::signal* word(int slot, int i) const { return first_ + (i * slots_ + slot); }

  target::signal* first_;
  index slots_;
};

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
  const auto lanes = lanes_of(warp{});
  if (lane == 0) slots.post(link.tile, own);

  // Lane i watches tile i of this batch, and the batch i + 1 before it, until a nearer one is closed.
  auto in_batch = blank<content>();
  auto earlier = blank<content>();
  const auto lanes_with = [](const content& seen, posted state) {
    return target::ballot(target::all_lanes, seen.state == state);
  };
  const auto poll = [&] {
#ifndef ALLPOLL
    const bool is_needed = lanes_with(earlier, posted::closed) << (31 - lane) == 0;
#else
    const bool is_needed = true;
#endif
    if (lane < place && in_batch.state == posted::not_yet) in_batch = slots.read(link.tile - place + lane);
    if (lane < batch && is_needed) earlier = slots.read(batch_slot - 1 - lane);
  };

  // What lies before a closed total does not matter. It counts as heads, so that the operator never sees it.
  unsigned closed = 0;
  do {
    poll();
    closed = lanes_with(in_batch, posted::closed);
  } while ((lanes_with(in_batch, posted::not_yet) & ((1U << place) - 1)) > closed);
  const unsigned heads =
      target::ballot(target::all_lanes, lane == place ? own.has_head != 0 : lane > place || closed >> lane != 0);
  const auto through =
      scan_to_head<false>(lanes, lane == place ? own.value : in_batch.value, heads, op.op, limit<true>{batch_tiles});
  const flagged<T> batch_so_far = lanes.broadcast(through, place);
  const T before = lanes.broadcast(through.value, max_of(place - 1, 0));
  const bool ends_batch = place == batch_tiles - 1 && lane == 0;
  if (ends_batch) slots.post(batch_slot, batch_so_far);
  if (closed != 0 || batch == 0) return before;

  int nearest = 0;
  for (;; poll()) {
    closed = lanes_with(earlier, posted::closed);
    nearest = target::lowest_bit(closed | 1U << 31);
    if (closed != 0 && (lanes_with(earlier, posted::not_yet) & ((1U << nearest) - 1)) == 0) break;
  }
  // One loop takes every step, this batch's too, so that the compiler cannot round two copies differently.
  flagged<T> running{lanes.broadcast(earlier.value, nearest), 1};
  T before_batch = running.value;
  COHORT_NO_UNROLL
  for (int i = nearest - 1; i >= -1; --i) {
    before_batch = running.value;
    running = op(running, i < 0 ? batch_so_far : flagged<T>{lanes.broadcast(earlier.value, i), 0});
  }
  if (ends_batch && batch_so_far.has_head == 0) slots.post(batch_slot, running);
  return place > 0 ? combine(op.op, before_batch, before) : before_batch;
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
