// A block's warp collectives. The last lane to arrive does the work for all.
#include <algorithm>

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

}  // namespace

void block::check_mask(unsigned mask, const char* what) {
  if (!has(mask, scheduler_.lane()))
    fail("lane %u calls %s but is outside its mask 0x%08x", scheduler_.lane(), what, mask);
  const unsigned absent = mask & ~scheduler_.lanes_of(scheduler_.warp());
  if (absent != 0) {
    fail("the mask 0x%08x of %s names lane %u, which does not exist in this partial warp", mask, what, lowest(absent));
  }
}

// Lanes that disagree keep waiting: some may belong to an earlier collective, and if not, the deadlock is reported.
bool block::completes_rendezvous(action kind, unsigned mask, std::size_t detail) {
  thread_state& state = self();
  state.last = kind;
  state.mask = mask;
  state.detail = detail;
  unsigned& arrived = in_rendezvous_[scheduler_.warp()];
  arrived |= bit(scheduler_.lane());
  if ((arrived & mask) != mask) return false;
  const auto agrees = [&](const auto& lane) { return lane.last == kind && lane.mask == mask && lane.detail == detail; };
  if (lanes_where(warp_states(), mask, agrees) != mask) return false;
  arrived &= ~mask;
  scheduler_.wake_now(mask);
  return true;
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
  if (completes_rendezvous(action::shuffle, mask, bytes)) exchange(warp_states(), mask, bytes);
  scheduler_.suspend();
}

unsigned block::vote(unsigned mask, vote_kind kind, std::int64_t value) {
  check_mask(mask, "a warp vote");
  thread_state& state = self();
  state.value = value;
  if (completes_rendezvous(action::vote, mask, static_cast<std::size_t>(kind))) {
    if (kind == vote_kind::match) {
      match(warp_states(), mask);
    } else {
      give_result(warp_states(), mask, fold(warp_states(), mask, kind));
    }
  }
  scheduler_.suspend();
  return state.result;
}

void block::warp_barrier(unsigned mask) {
  mask &= scheduler_.lanes_of(scheduler_.warp());
  check_mask(mask, "__syncwarp");
  if (completes_rendezvous(action::warp_barrier, mask, 0)) scheduler_.synchronise(bit(scheduler_.warp()), mask);
  scheduler_.suspend();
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
