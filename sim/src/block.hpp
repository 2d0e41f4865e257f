// A resident block: its threads, and what they wait for.
#pragma once

#include <array>
#include <atomic>
#include <cohort/sim/device.hpp>
#include <cohort/sim/host.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "cluster.hpp"
#include "counter.hpp"
#include "scheduler.hpp"
#include "settings.hpp"
#include "shared_memory.hpp"

namespace cohort::detail::sim {

struct kernel_call {
  void (*body)(void*);
  void* context;
};

/// Which block of the launch is to run.
struct placement {
  uint3 index;
  sim::cluster* cluster;
  unsigned cluster_rank;
  wide_barrier* grid_barrier;  // Null unless the launch is cooperative.
  std::optional<random_bits> random;
};

/// What the watchdog holds against a block.
enum class verdict : std::uint8_t { none, never_yields, only_polls, never_ends };

/// What a thread did last, which is what it waits for if it is suspended.
enum class action : std::uint8_t {
  work,
  poll,
  converge,
  shuffle,
  vote,
  warp_barrier,
  block_barrier,
  tile_barrier,
  named_barrier,
  cluster_wait,
  grid_wait
};

/// Tells a thread that tries the same things over and over from one that works through data, by Brent's method of
/// finding cycles.
class repeat_detector {
 public:
  bool repeats(std::uint64_t attempt) {
    if (attempt == remembered_) {
      misses_ = 0;
      return true;
    }
    if (++misses_ > window_) {
      remembered_ = attempt;
      window_ += misses_;
      misses_ = 0;
    }
    return false;
  }

 private:
  std::uint64_t remembered_ = 0;
  unsigned misses_ = 0, window_ = 0;
};

struct thread_state {
  action last = action::work;
  unsigned mask = 0;       // Of a warp collective.
  std::size_t detail = 0;  // A shuffle's size, a vote's kind, a tile's size or a named barrier's id.
  unsigned source_lane = 0;
  unsigned result = 0;
  const void* in = nullptr;
  void* out = nullptr;
  std::int64_t value = 0;  // Given to a vote.
  call_site site{};

  repeat_detector attempts;
  unsigned polls = 0, polls_epoch = 0;
  std::array<unsigned, scopes.size()> halves{};  // Arrivals and waits so far, so it is odd between the two.
};

/// Runs one block after another of the same launch, on the OS thread that constructs it. As in `scheduler`, some
/// functions are for the simulated threads, and others for home.
class block {
 public:
  block(fibre_pool& pool, const launch_shape& shape, kernel_call call, exited_threads exited);

  /// The block that this OS thread is running, if any.
  static block* current() { return current_; }

  [[nodiscard]] const launch_shape& shape() const { return shape_; }
  [[nodiscard]] bool excuses_exits() const { return exited_ != exited_threads::report; }
  [[nodiscard]] const scheduler& threads() const { return scheduler_; }
  [[nodiscard]] const thread_state& state_of(unsigned rank) const { return states_[rank]; }
  [[nodiscard]] const placement& place() const { return place_; }
  [[nodiscard]] const std::shared_ptr<shared_memory>& memory() const { return memory_; }
  [[nodiscard]] wide_barrier* barrier_of(scope which) const {
    return which == scope::cluster ? &place_.cluster->barrier : place_.grid_barrier;
  }

  /// Over all blocks so far: exits and atomics that changed something, and repeated attempts that did not.
  [[nodiscard]] std::uint64_t progress() const { return scheduler_.exits() + changes_.value(); }
  [[nodiscard]] std::uint64_t polls() const { return polls_.value(); }

  /// Any OS thread may accuse the block, which then ends the launch after its turn.
  void accuse(verdict found) { accusation_ = found; }
  [[nodiscard]] verdict accusation() const { return accusation_; }

  // At home.

  void start(const placement& place);
  bool run_turn() { return scheduler_.run_turn(); }
  void finish();

  /// Why the thread that ran last has failed, or null.
  [[nodiscard]] const char* failure() const { return failure_.front() != '\0' ? failure_.data() : nullptr; }

  /// Whether, since the last call, a thread has polled for a while and the block has made no progress.
  bool take_stall();

  /// Whether, since the last call, the last of the block's threads has arrived at the barrier.
  bool take_arrival(scope which);

  /// Whether the block as a whole has arrived for the barrier's current phase, and whether any thread waits for it.
  [[nodiscard]] bool has_arrived(scope which) const;
  [[nodiscard]] bool waits_for(scope which) const { return wide_[index(which)].waiting_warps != 0; }

  /// Wakes the threads whose cluster or grid barrier has opened. Returns whether there were any.
  bool wake_from_wide_barriers();

  // In a thread: see device.hpp.

  void shuffle(unsigned mask, int source_lane, const void* in, void* out, std::size_t bytes);
  unsigned vote(unsigned mask, vote_kind kind, std::int64_t value);
  unsigned converged_lanes(call_site site);
  void warp_barrier(unsigned mask);
  int block_barrier(bool predicate, call_site site, bool divergent);
  void tile_barrier(unsigned threads);
  void named_barrier(int id, int threads);
  void arrive(scope which);
  void wait(scope which);
  const void* map_shared(const void* own, int block_rank);
  int shared_owner(const void* address);
  void fence();

  /// Gives way after an attempt that changed nothing, or after one that changed something.
  void poll(std::uint64_t attempt);
  void note_change();

  [[noreturn, gnu::format(printf, 2, 3)]] void fail(const char* format, ...);
  [[noreturn]] void stop() { scheduler_.stop(); }

 private:
  using lane_sets = std::array<unsigned, max_block_warps>;

  struct block_barrier_state {
    call_site site{};
    bool divergent = false;
    unsigned arrived = 0;
    int count = 0, last_count = 0;
  };

  struct named_barrier_state {
    int threads = 0;
    unsigned pending = 0;  // Threads that have arrived.
    unsigned whole_warps = 0;
    lane_sets lanes{};
  };

  struct wide_state {
    unsigned arrived = 0;  // Threads, in the current phase.
    unsigned excused = 0;  // Threads that have exited, and owe no arrival from this phase on
    unsigned leaving = 0;  // or from the next.
    unsigned phases = 0;   // For which the whole block has arrived.
    unsigned awaited = 0;  // The opening that the waiting threads need.
    unsigned waiting_warps = 0;
    lane_sets waiting{};
  };

  static constexpr std::size_t index(scope which) { return static_cast<std::size_t>(which); }
  static bool same(call_site first, call_site second);
  static void thread_main();

  thread_state& self() { return states_[scheduler_.rank()]; }
  thread_state* warp_states() { return &states_[std::size_t{scheduler_.warp()} * warp_lanes]; }
  void check_mask(unsigned mask, const char* what);
  [[nodiscard]] unsigned expected_lanes(unsigned warp) const { return scheduler_.lanes_of(warp) & ~excused_[warp]; }
  void join_rendezvous(action kind, unsigned mask, std::size_t detail);
  void settle_rendezvous(const thread_state& waiter);
  void settle_block_barrier();
  void excuse_caller();
  void open_barrier(unsigned warps);
  wide_barrier& required_barrier(scope which);
  void note_failure(const char* prefix, const char* text);

  static constinit thread_local block* current_;

  scheduler scheduler_;
  std::vector<thread_state> states_;
  std::shared_ptr<shared_memory> memory_;
  const launch_shape& shape_;
  kernel_call call_;
  exited_threads exited_;
  placement place_{};

  // The threads that have exited, if nothing waits for those.
  lane_sets excused_{};
  unsigned excused_threads_ = 0;

  // A block that finishes leaves all of these at rest for the next, and after one that fails there is no next.
  lane_sets in_rendezvous_{};
  block_barrier_state block_barrier_;
  std::array<unsigned, max_block_warps> tile_arrivals_{};  // A binary heap, whose root at 1 is the largest tile.
  std::array<named_barrier_state, 16> named_barriers_;

  std::array<wide_state, scopes.size()> wide_;
  ordering fences_;

  counter changes_, polls_;
  std::uint64_t progress_at_last_poll_ = 0;
  unsigned polls_epoch_ = 0, polls_to_stall_ = 0;
  bool stalled_ = false;

  std::atomic<verdict> accusation_{verdict::none};
  std::array<char, 1024> failure_{};
};

}  // namespace cohort::detail::sim
