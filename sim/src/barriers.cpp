// A block's barriers, and its share in those of its cluster and grid.
#include <bit>
#include <utility>

#include "block.hpp"

namespace cohort::detail::sim {

void block::open_barrier(unsigned warps) {
  scheduler_.synchronise(warps, ~0U);
  for (const unsigned warp : members{warps}) {
    if (expected_lanes(warp) != 0) scheduler_.wake(warp, expected_lanes(warp));
  }
}

void block::settle_block_barrier() {
  block_barrier_state& barrier = block_barrier_;
  if (barrier.arrived == 0 || barrier.arrived + excused_threads_ != scheduler_.threads()) return;
  barrier.arrived = 0;
  barrier.last_count = std::exchange(barrier.count, 0);
  open_barrier(first_bits(scheduler_.warps()));
}

// A thread from another call site is not counted, so the block deadlocks and the report shows both sites.
int block::block_barrier(bool predicate, call_site site, bool divergent) {
  thread_state& state = self();
  state.last = action::block_barrier;
  state.site = site;
  block_barrier_state& barrier = block_barrier_;
  if (barrier.arrived == 0) {
    barrier.site = site;
    barrier.divergent = divergent;
  }
  barrier.count += predicate ? 1 : 0;
  if (same(site, barrier.site) || (divergent && barrier.divergent)) {
    ++barrier.arrived;
    settle_block_barrier();
  }
  scheduler_.suspend();
  return barrier.last_count;
}

void block::tile_barrier(unsigned threads) {
  self().last = action::tile_barrier;
  self().detail = threads;
  const unsigned tile = scheduler_.rank() / threads, warps = threads / warp_lanes;
  unsigned& arrived = tile_arrivals_[max_block_threads / threads + tile];
  if (++arrived == threads) {
    arrived = 0;
    open_barrier(first_bits(warps) << tile * warps);
  }
  scheduler_.suspend();
}

void block::named_barrier(int id, int threads) {
  constexpr int lanes = warp_lanes;
  const int most = static_cast<int>(scheduler_.warps()) * lanes;
  if (id < 1 || id > 15) fail("a named barrier's id must be from 1 to 15, not %d", id);
  if (threads < lanes || threads > most || threads % lanes != 0) {
    fail("named barrier %d needs a multiple of 32 threads from 32 to %d, not %d", id, most, threads);
  }
  named_barrier_state& barrier = named_barriers_[static_cast<std::size_t>(id)];
  if (barrier.pending++ == 0) barrier.threads = threads;
  if (threads != barrier.threads) {
    fail("named barrier %d is called for %d threads while others wait there for %d", id, threads, barrier.threads);
  }
  self().last = action::named_barrier;
  self().detail = static_cast<std::size_t>(id);

  const unsigned warp = scheduler_.warp();
  barrier.lanes[warp] |= bit(scheduler_.lane());
  if (barrier.lanes[warp] == scheduler_.lanes_of(warp)) barrier.whole_warps |= bit(warp);
  if (std::popcount(barrier.whole_warps) * lanes == threads) {
    for (const unsigned leaving : members{barrier.whole_warps}) {
      barrier.pending -= static_cast<unsigned>(std::popcount(std::exchange(barrier.lanes[leaving], 0)));
    }
    open_barrier(std::exchange(barrier.whole_warps, 0));
  }
  scheduler_.suspend();
}

wide_barrier& block::required_barrier(scope which) {
  wide_barrier* barrier = barrier_of(which);
  if (barrier == nullptr) fail("a grid barrier needs a cooperative launch");
  return *barrier;
}

void block::arrive(scope which) {
  wide_barrier& barrier = required_barrier(which);
  unsigned& halves = self().halves[index(which)];
  if (halves % 2 != 0) fail("the thread arrives at the %s barrier twice without waiting", name_of(which));
  barrier.phases[halves++ / 2 % 2].release();
  ++wide_[index(which)].arrived;
}

void block::wait(scope which) {
  wide_barrier& barrier = required_barrier(which);
  unsigned& halves = self().halves[index(which)];
  if (halves % 2 == 0) fail("the thread waits at the %s barrier without having arrived", name_of(which));
  const unsigned phase = halves++ / 2;
  if (barrier.openings == phase) {
    self().last = which == scope::cluster ? action::cluster_wait : action::grid_wait;
    wide_state& wide = wide_[index(which)];
    wide.awaited = phase + 1;
    wide.waiting[scheduler_.warp()] |= bit(scheduler_.lane());
    wide.waiting_warps |= bit(scheduler_.warp());
    scheduler_.suspend();
  } else {
    // Threads still asleep in this phase must wake before the caller can wait for the next.
    wake_from_wide_barriers();
  }
  barrier.phases[phase % 2].acquire();
}

bool block::take_arrival(scope which) {
  wide_state& wide = wide_[index(which)];
  if (wide.arrived == 0 || wide.arrived + wide.excused != scheduler_.threads()) return false;
  wide.arrived = 0;
  wide.excused += std::exchange(wide.leaving, 0);
  ++wide.phases;
  return true;
}

bool block::has_arrived(scope which) const { return wide_[index(which)].phases > barrier_of(which)->openings; }

bool block::wake_from_wide_barriers() {
  bool woken = false;
  for (const scope which : scopes) {
    wide_state& wide = wide_[index(which)];
    if (!waits_for(which) || barrier_of(which)->openings != wide.awaited) continue;
    for (const unsigned warp : members{std::exchange(wide.waiting_warps, 0)}) {
      scheduler_.wake(warp, std::exchange(wide.waiting[warp], 0));
    }
    woken = true;
  }
  return woken;
}

}  // namespace cohort::detail::sim
