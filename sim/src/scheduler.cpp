#include "scheduler.hpp"

#include <cstdlib>
#include <utility>

constinit thread_local uint3 threadIdx{};

namespace cohort::detail::sim {
namespace {

// A warp that runs on through its shuffles stays in cache, and exposes missing barriers. It must still give way in
// the end, since it may be waiting for another.
constexpr unsigned collectives_per_turn = 64;

constinit thread_local scheduler* active = nullptr;

}  // namespace

scheduler::scheduler(fibre_pool& pool, dim3 extents, void (*main)())
    : fibres_{pool, warps_for(extents.x * extents.y * extents.z)}, main_{main} {
  threads_.reserve(std::size_t{extents.x} * extents.y * extents.z);
  for (unsigned z = 0; z < extents.z; ++z) {
    for (unsigned y = 0; y < extents.y; ++y) {
      for (unsigned x = 0; x < extents.x; ++x) threads_.push_back({&fibres_[threads()], {x, y, z}, {}});
    }
  }
  home_.adopt_caller();
}

void scheduler::start(std::optional<random_bits> random) {
  active = this;
  random_ = random;
  alive_ = threads();
  rank_ = threads() - 1;
  started_ = exited_ = {};
  for (unsigned warp = 0; warp < warps(); ++warp) wake(warp, lanes_of(warp));
  if (under_tsan()) {
    for (const thread& each : threads_) {
      each.stack->identify();
      steps_.raise();  // TSan is slow to create a fibre, and the watchdog must not take that for a spin.
    }
  }
  block_start_.release();
}

bool scheduler::run_turn() {
  if (ready_warps_ == 0) return false;
  const unsigned next = choose(ready_warps_, warp() + 1);
  ready_warps_ &= ~bit(next);
  turn_lanes_ = std::exchange(ready_[next], 0);
  turn_credit_ = collectives_per_turn;
  rank_ = next * warp_lanes;
  home_.switch_to(advance());
  return true;
}

void scheduler::finish() {
  for (unsigned warp = 0; warp < warps(); ++warp) {
    for (const unsigned lane : members{started_[warp] & ~exited_[warp]}) {
      fibre& stack = *threads_[warp * warp_lanes + lane].stack;
      if (under_tsan()) {
        tsan_become(stack.tsan_identity());
        block_end_.release();
        tsan_become(home_.tsan_identity());
      }
      stack.abandon();
    }
  }
  block_end_.acquire();
}

void scheduler::wake_now(unsigned lanes) {
  if (turn_credit_ == 0) {
    wake(warp(), lanes);
  } else {
    --turn_credit_;
    turn_lanes_ |= lanes;
  }
}

void scheduler::suspend() {
  allow_interrupts(false);
  steps_.raise();
  fibre& self = *threads_[rank_].stack;
  fibre& next = advance();
  if (&next != &self) self.switch_to(next);
  allow_interrupts(true);
}

void scheduler::stop() {
  turn_lanes_ = 0;
  suspend();
  std::abort();
}

// Were each thread to acquire as it resumed, it would also be ordered after what faster ones had done since.
void scheduler::synchronise(unsigned warps, unsigned lanes) {
  if (!under_tsan()) return;
  allow_interrupts(false);
  ordering& barrier = threads_[lowest(warps) * warp_lanes + lowest(lanes)].barrier;
  for (const auto half : {&ordering::release, &ordering::acquire}) {
    for (const unsigned warp : members{warps}) {
      for (const unsigned lane : members{lanes & lanes_of(warp)}) {
        tsan_become(threads_[warp * warp_lanes + lane].stack->tsan_identity());
        (barrier.*half)();
      }
    }
  }
  tsan_become(threads_[rank_].stack->tsan_identity());
  allow_interrupts(true);
}

void scheduler::enter(fcontext::transfer_t transfer) {
  scheduler& self = *active;
  self.threads_[self.rank_].stack->arrive(transfer);
  self.block_start_.acquire();
  self.allow_interrupts(true);
  self.main_();
  self.allow_interrupts(false);
  self.block_end_.release();
  self.exited_[self.warp()] |= bit(self.lane());
  --self.alive_;
  self.exits_.raise();
  self.suspend();
  std::abort();
}

unsigned scheduler::choose(unsigned set, unsigned in_order_from) {
  return next_from(set, random_ ? static_cast<unsigned>((*random_)()) : in_order_from);
}

fibre& scheduler::advance() {
  if (turn_lanes_ == 0) return home_;
  const unsigned next = choose(turn_lanes_, 0);
  turn_lanes_ &= ~bit(next);
  rank_ = warp() * warp_lanes + next;
  const thread& chosen = threads_[rank_];
  threadIdx = chosen.index;
  if (!has(started_[warp()], next)) {
    started_[warp()] |= bit(next);
    chosen.stack->prepare(enter);
  }
  return *chosen.stack;
}

void scheduler::allow_interrupts(bool allowed) {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  interruptible_.store(allowed, std::memory_order_relaxed);
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

}  // namespace cohort::detail::sim
