// One launch: which blocks are resident, and the waits between them.
#pragma once

#include <pthread.h>

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "block.hpp"
#include "cluster.hpp"
#include "grid.hpp"
#include "settings.hpp"
#include "workers.hpp"

namespace cohort::detail::sim {

/// An OS thread's place in a launch, where it runs one block after another. The launch's lock guards it.
struct seat {
  /// The watchdog's notes.
  struct observation {
    bool made = false;
    std::uint64_t steps = 0, polls = 0, progress = 0, exits = 0;
    seconds cpu{}, cpu_since_step{}, cpu_since_any_exit{}, since_poll{};
  };

  seat(fibre_pool& pool, const launch_shape& shape, kernel_call call, exited_threads exited)
      : block{pool, shape, call, exited} {}

  sim::block block;
  std::shared_ptr<sim::cluster> cluster;
  pthread_t os_thread = pthread_self();

  bool parked = false;  // Asleep, since all its threads wait and some wait for other blocks.
  std::condition_variable unparked;

  // The block only polls if both of these are still current.
  std::uint64_t stall_epoch = 0, stall_progress = 0;
  std::uint64_t stalls_in_a_row = 0;

  observation seen;
};

/// About one block for each core is resident. More join when all of those only poll, since they may be waiting for one
/// that has not started.
class launch {
 public:
  /// Throws std::invalid_argument for a shape that a GPU would refuse.
  launch(const launch_shape& shape, kernel_call call, const settings& chosen, fibre_pool& fibres, worker_pool& workers);

  /// Runs blocks on the calling thread and on workers. Returns why the launch failed, or the empty string.
  std::string run();

  // For the watchdog, which holds the lock.

  [[nodiscard]] std::unique_lock<std::mutex> lock() { return std::unique_lock{mutex_}; }
  [[nodiscard]] std::span<seat* const> residents() const { return residents_; }
  [[nodiscard]] std::uint64_t blocks_ended() const { return started_ - residents_.size(); }
  [[nodiscard]] seconds patience() const { return settings_.patience; }
  [[nodiscard]] bool failed() const { return failed_.load(std::memory_order_relaxed); }

  /// Lets twice as many blocks be resident, up to the limit.
  void widen();

 private:
  // These take the lock when they need it.
  void work() noexcept;
  void run_block(seat& here, const placement& place) noexcept;
  bool attend(seat& here, bool ran);
  void arrive(wide_barrier& barrier);
  void stall(seat& here);
  void park(seat& here);

  // These need the lock.
  [[nodiscard]] bool has_room() const;
  void recruit();
  placement admit(seat& here);
  void retire(seat& here);
  void settle(wide_barrier& barrier);
  void check_for_deadlock(const cluster& around);
  void fail(std::string reason);

  const launch_shape& shape_;
  const kernel_call call_;
  const settings settings_;
  const grid grid_;
  fibre_pool& fibres_;
  worker_pool& workers_;
  const std::function<void()> job_{[this] { work(); }};

  std::mutex mutex_;
  std::condition_variable ended_;
  std::vector<seat*> residents_;
  std::shared_ptr<cluster> newest_cluster_;
  wide_barrier grid_barrier_;
  std::uint64_t started_ = 0;
  std::uint64_t epoch_ = 1;  // Rises whenever a block starts or ends, or a barrier opens.
  std::size_t usual_residents_, allowed_residents_;
  std::string failure_;
  std::atomic<bool> failed_{false};
};

}  // namespace cohort::detail::sim
