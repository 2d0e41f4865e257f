// Runs the threads of one block on one OS thread.
#pragma once

#include <array>
#include <atomic>
#include <cohort/sim/cuda/indices.hpp>
#include <optional>
#include <vector>

#include "counter.hpp"
#include "fibre.hpp"
#include "lanes.hpp"
#include "random.hpp"

namespace cohort::detail::sim {

/// Warps take turns. Within a turn the lanes switch straight to one another, and when none is left to run, control
/// goes home: back to the OS thread's own stack. Locks and allocation belong there, since TSan would take them for
/// synchronisation between the simulated threads.
class scheduler {
 public:
  /// Each thread runs `main`, which must not throw.
  scheduler(fibre_pool& pool, dim3 extents, void (*main)());

  [[nodiscard]] unsigned threads() const { return static_cast<unsigned>(threads_.size()); }
  [[nodiscard]] unsigned warps() const { return warps_for(threads()); }
  [[nodiscard]] unsigned lanes_of(unsigned warp) const { return first_bits(threads() - warp * warp_lanes); }
  [[nodiscard]] uint3 index_of(unsigned rank) const { return threads_[rank].index; }
  [[nodiscard]] bool has_exited(unsigned rank) const { return has(exited_[rank / warp_lanes], rank % warp_lanes); }
  [[nodiscard]] bool all_exited() const { return alive_ == 0; }

  /// The thread that is running, or at home the one that ran last.
  [[nodiscard]] unsigned rank() const { return rank_; }
  [[nodiscard]] unsigned warp() const { return rank_ / warp_lanes; }
  [[nodiscard]] unsigned lane() const { return rank_ % warp_lanes; }

  /// The lanes of the running warp that have yet to run in this turn.
  [[nodiscard]] unsigned ready_in_turn() const { return turn_lanes_; }

  /// How often a thread has given way, and how many have exited, over all blocks so far.
  [[nodiscard]] std::uint64_t steps() const { return steps_.value(); }
  [[nodiscard]] std::uint64_t exits() const { return exits_.value(); }

  /// Whether a signal handler on this OS thread may call `stop`.
  [[nodiscard]] bool interruptible() const { return interruptible_.load(std::memory_order_relaxed); }

  // At home.

  /// Readies every thread of a new block. With `random`, they run in a shuffled order.
  void start(std::optional<random_bits> random);

  /// Gives one warp a turn. Returns false if no thread is ready.
  bool run_turn();

  /// Orders the block's work before whatever follows, and drops the threads that have not exited.
  void finish();

  // At home or in a thread.

  /// These lanes run in their warp's next turn.
  void wake(unsigned warp, unsigned lanes) {
    ready_[warp] |= lanes;
    ready_warps_ |= bit(warp);
  }

  // In a thread.

  /// These lanes of the running warp go on in this turn, unless it has lasted long enough.
  void wake_now(unsigned lanes);

  /// Gives way until the caller is woken, which may have happened already.
  void suspend();

  /// Gives way until the warp's next turn.
  void defer() {
    wake(warp(), bit(lane()));
    suspend();
  }

  /// Ends the turn, never to resume.
  [[noreturn]] void stop();

  /// Tells TSan of a barrier between these lanes of each of these warps. All but the caller are suspended.
  void synchronise(unsigned warps, unsigned lanes);

 private:
  struct thread {
    fibre* stack;
    uint3 index;
    ordering barrier;  // For the barriers in which this thread has the lowest rank.
  };

  static void enter(fcontext::transfer_t transfer);
  unsigned choose(unsigned set, unsigned in_order_from);
  fibre& advance();
  void allow_interrupts(bool allowed);

  fibre_pool::loan fibres_;
  std::vector<thread> threads_;
  void (*main_)();
  fibre home_;
  std::optional<random_bits> random_;

  unsigned rank_ = 0;
  unsigned alive_ = 0;
  unsigned turn_lanes_ = 0;
  unsigned turn_credit_ = 0;  // How many more times `wake_now` may prolong the turn.
  unsigned ready_warps_ = 0;
  std::array<unsigned, max_block_warps> ready_{}, started_{}, exited_{};

  ordering block_start_, block_end_;
  counter steps_, exits_;
  std::atomic<bool> interruptible_{false};
};

}  // namespace cohort::detail::sim
