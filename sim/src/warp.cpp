// A block's warp collectives. The last lane to arrive does the work for all.
#include <algorithm>
#include <cstring>

#include "block.hpp"

namespace cohort::detail::sim {
namespace {

// Every lane's piece is read before any is written, since `out` may be `in`. Copies of a fixed size are inlined, which
// also hides them from TSan.
template <class Piece>
void exchange_piece(const thread_state* lanes, unsigned mask, std::size_t offset) {
  std::array<Piece, warp_lanes> pieces;
  for (const unsigned lane : members{mask}) {
    __builtin_memcpy(&pieces[lane], static_cast<const std::byte*>(lanes[lane].in) + offset, sizeof(Piece));
  }
  for (const unsigned lane : members{mask}) {
    __builtin_memcpy(static_cast<std::byte*>(lanes[lane].out) + offset, &pieces[lanes[lane].source_lane],
                     sizeof(Piece));
  }
}

void exchange(const thread_state* lanes, unsigned mask, std::size_t bytes) {
  std::size_t offset = 0;
  for (; offset + 8 <= bytes; offset += 8) exchange_piece<std::uint64_t>(lanes, mask, offset);
  for (; offset + 4 <= bytes; offset += 4) exchange_piece<std::uint32_t>(lanes, mask, offset);
  for (; offset < bytes; ++offset) exchange_piece<std::byte>(lanes, mask, offset);
}

// A lane whose source is missing reads itself. It notices the change when it resumes, and so gets the blame.
void disown_absent_sources(thread_state* lanes, unsigned present) {
  for (const unsigned lane : members{present}) {
    if (!has(present, lanes[lane].source_lane)) lanes[lane].source_lane = lane;
  }
}

template <class Predicate>
unsigned lanes_where(const thread_state* lanes, unsigned mask, Predicate holds) {
  unsigned found = 0;
  for (const unsigned lane : members{mask}) found |= holds(lanes[lane]) ? bit(lane) : 0;
  return found;
}

std::int64_t combine(vote_kind kind, std::int64_t x, std::int64_t y) {
  switch (kind) {
    case vote_kind::min: return std::min(x, y);
    case vote_kind::max: return std::max(x, y);
    case vote_kind::bit_and: return x & y;
    case vote_kind::bit_or: return x | y;
    case vote_kind::bit_xor: return x ^ y;
    default: return x + y;
  }
}

unsigned fold(const thread_state* lanes, unsigned mask, vote_kind kind) {
  if (kind == vote_kind::ballot) return lanes_where(lanes, mask, [](const auto& lane) { return lane.value != 0; });
  std::int64_t total = lanes[lowest(mask)].value;
  for (const unsigned lane : members{mask & (mask - 1)}) total = combine(kind, total, lanes[lane].value);
  return static_cast<unsigned>(total);
}

void give_result(thread_state* lanes, unsigned mask, unsigned result) {
  for (const unsigned lane : members{mask}) lanes[lane].result = result;
}

void match(thread_state* lanes, unsigned unmatched) {
  while (unmatched != 0) {
    const std::int64_t value = lanes[lowest(unmatched)].value;
    const unsigned peers = lanes_where(lanes, unmatched, [&](const auto& lane) { return lane.value == value; });
    give_result(lanes, peers, peers);
    unmatched &= ~peers;
  }
}

void count_votes(thread_state* lanes, unsigned mask, vote_kind kind) {
  if (kind == vote_kind::match) return match(lanes, mask);
  if (kind != vote_kind::match_all) return give_result(lanes, mask, fold(lanes, mask, kind));
  match(lanes, mask);
  if (lanes[lowest(mask)].result != mask) give_result(lanes, mask, 0);
}

}  // namespace

void block::check_mask(unsigned mask, const char* what) {
  if (!has(mask, scheduler_.lane()))
    fail("lane %u calls %s but is outside its mask 0x%08x", scheduler_.lane(), what, mask);
  const unsigned absent = mask & ~scheduler_.lanes_of(scheduler_.warp());
  if (absent != 0 && !excuses_exits()) {
    fail(
        "the mask 0x%08x of %s names lane %u, which does not exist in this partial warp. A GPU excuses it, and so "
        "does COHORT_SIM_EXITED=excuse",
        mask, what, lowest(absent));
  }
}

void block::join_rendezvous(action kind, unsigned mask, std::size_t detail) {
  thread_state& state = self();
  state.last = kind;
  state.mask = mask;
  state.detail = detail;
  in_rendezvous_[scheduler_.warp()] |= bit(scheduler_.lane());
  settle_rendezvous(state);
  scheduler_.suspend();
}

// Lanes that disagree keep waiting: some may belong to an earlier collective, and if not, the deadlock is reported.
void block::settle_rendezvous(const thread_state& waiter) {
  unsigned& arrived = in_rendezvous_[scheduler_.warp()];
  const unsigned present = waiter.mask & expected_lanes(scheduler_.warp());
  if ((arrived & present) != present) return;
  thread_state* lanes = warp_states();
  const auto agrees = [&](const auto& lane) {
    return lane.last == waiter.last && lane.mask == waiter.mask && lane.detail == waiter.detail;
  };
  if (lanes_where(lanes, present, agrees) != present) return;
  arrived &= ~present;
  scheduler_.wake_now(present);
  if (waiter.last == action::shuffle) {
    if (present != waiter.mask) disown_absent_sources(lanes, present);
    exchange(lanes, present, waiter.detail);
  } else if (waiter.last == action::vote) {
    count_votes(lanes, present, static_cast<vote_kind>(waiter.detail));
  } else {
    scheduler_.synchronise(bit(scheduler_.warp()), waiter.mask);
  }
}

void block::shuffle(unsigned mask, int source_lane, const void* in, void* out, std::size_t bytes) {
  check_mask(mask, "a shuffle");
  const auto source = static_cast<unsigned>(source_lane);
  if (source >= warp_lanes || !has(mask, source)) {
    fail("a shuffle reads lane %d, which is outside its mask 0x%08x", source_lane, mask);
  }
  thread_state& state = self();
  state.source_lane = source;
  state.in = in;
  state.out = out;
  join_rendezvous(action::shuffle, mask, bytes);
  if (state.source_lane == source) return;
  if (exited_ != exited_threads::read_poison) {
    fail(
        "a shuffle reads lane %u, which %s, so the value is undefined. If the kernel never uses it, set "
        "COHORT_SIM_EXITED=poison",
        source, has(scheduler_.lanes_of(scheduler_.warp()), source) ? "has exited" : "does not exist");
  }
  std::memset(out, poison, bytes);
}

unsigned block::vote(unsigned mask, vote_kind kind, std::int64_t value) {
  check_mask(mask, "a warp vote");
  thread_state& state = self();
  state.value = value;
  join_rendezvous(action::vote, mask, static_cast<std::size_t>(kind));
  return state.result;
}

void block::warp_barrier(unsigned mask) {
  mask &= scheduler_.lanes_of(scheduler_.warp());
  check_mask(mask, "__syncwarp");
  join_rendezvous(action::warp_barrier, mask, 0);
}

// The rest of the turn is the other lanes' chance to get here. The first to resume settles it for all that did.
unsigned block::converged_lanes(call_site site) {
  thread_state& state = self();
  state.last = action::converge;
  state.site = site;
  state.result = 0;
  scheduler_.defer();
  if (state.result == 0) {
    const auto here = [&](const auto& lane) {
      return lane.last == action::converge && lane.result == 0 && same(lane.site, site);
    };
    const unsigned peers = lanes_where(warp_states(), scheduler_.ready_in_turn(), here) | bit(scheduler_.lane());
    give_result(warp_states(), peers, peers);
  }
  return state.result;
}

}  // namespace cohort::detail::sim
