#include "launch.hpp"

#include <sched.h>

#include <algorithm>
#include <bit>
#include <exception>
#include <optional>
#include <thread>
#include <utility>

#include "report.hpp"

namespace cohort::detail::sim {
namespace {

std::size_t cores() {
  static const auto count = [] {
    cpu_set_t allowed{};
    sched_getaffinity(0, sizeof allowed, &allowed);
    return static_cast<std::size_t>(CPU_COUNT(&allowed));
  }();
  return count;
}

// At least two, so that races between blocks can show. Past 16, the launch's lock is the bottleneck.
std::size_t usual_residents(const grid& blocks, bool cooperative) {
  if (cooperative) return blocks.blocks();
  const std::size_t wanted = std::max<std::size_t>(std::clamp<std::size_t>(cores(), 2, 16), blocks.cluster_blocks());
  return std::min<std::size_t>(wanted, blocks.resident_limit());
}

void unpark(seat& sleeper) {
  sleeper.parked = false;
  sleeper.unparked.notify_one();
}

}  // namespace

launch::launch(const launch_shape& shape, kernel_call call, const settings& chosen, fibre_pool& fibres,
               worker_pool& workers)
    : shape_{shape},
      call_{call},
      settings_{chosen},
      grid_{shape, chosen.seed},
      fibres_{fibres},
      workers_{workers},
      grid_barrier_{grid_.blocks()},
      usual_residents_{usual_residents(grid_, shape.cooperative)},
      allowed_residents_{usual_residents_} {
  residents_.reserve(grid_.resident_limit());
}

std::string launch::run() {
  work();
  {
    auto held = lock();
    ended_.wait(held, [&] { return residents_.empty() && !has_room(); });
  }
  workers_.dismiss();
  return std::move(failure_);
}

void launch::work() noexcept {
  auto held = lock();
  try {
    std::optional<seat> here;  // It borrows from the fibre pool, so it comes and goes under the lock.
    while (has_room()) {
      if (!here) here.emplace(fibres_, shape_, call_, settings_.exited);
      const placement place = admit(*here);
      recruit();
      here->unparked.wait(held, [&] { return place.cluster->complete() || failed(); });
      held.unlock();
      run_block(*here, place);
      held.lock();
      retire(*here);
    }
  } catch (const std::exception& error) {
    fail(error.what());
  }
  if (residents_.empty()) ended_.notify_one();
}

void launch::run_block(seat& here, const placement& place) noexcept {
  block& running = here.block;
  running.start(place);
  while (!failed() && attend(here, running.run_turn())) {
  }
  running.finish();

  if (running.failure() != nullptr) {
    const auto held = lock();
    fail(describe_failure(running, running.failure()));
  } else if (running.accusation() != verdict::none && !running.threads().all_exited()) {
    const auto held = lock();
    fail(describe_verdict(running, patience()));
  }
}

// Does what the block's threads cannot do for themselves, after a turn. Returns whether the block goes on.
bool launch::attend(seat& here, bool ran) {
  block& running = here.block;
  if (running.failure() != nullptr) return false;
  for (const scope which : scopes) {
    if (running.take_arrival(which)) arrive(*running.barrier_of(which));
  }
  if (running.threads().all_exited() || running.accusation() != verdict::none) return false;
  if (running.take_stall()) stall(here);
  if (!running.wake_from_wide_barriers() && !ran) park(here);
  return true;
}

void launch::arrive(wide_barrier& barrier) {
  const auto held = lock();
  ++barrier.arrived;
  settle(barrier);
}

void launch::settle(wide_barrier& barrier) {
  if (barrier.arrived == 0 || barrier.arrived + barrier.excused < barrier.blocks) return;
  barrier.arrived = 0;
  ++barrier.openings;
  ++epoch_;
  for (seat* other : residents_) {
    if (other->parked && (&barrier == &grid_barrier_ || &barrier == &other->cluster->barrier)) unpark(*other);
  }
}

void launch::stall(seat& here) {
  auto held = lock();
  const std::uint64_t progress = here.block.progress();
  here.stalls_in_a_row = here.stall_progress == progress ? here.stalls_in_a_row + 1 : 1;
  here.stall_progress = progress;
  here.stall_epoch = epoch_;
  const auto only_waits = [&](const seat* each) {
    return each->parked || (each->stall_epoch == epoch_ && each->stall_progress == each->block.progress());
  };
  if (started_ < grid_.blocks() && !has_room() && std::ranges::all_of(residents_, only_waits)) widen();

  // With a core for each block, giving this one up mostly feeds other processes, so do it less and less.
  const bool crowded = residents_.size() > cores();
  const bool due = std::has_single_bit(here.stalls_in_a_row) || here.stalls_in_a_row % 1024 == 0;
  held.unlock();
  if (crowded || due) std::this_thread::yield();
}

void launch::park(seat& here) {
  auto held = lock();
  if (here.block.wake_from_wide_barriers()) return;
  if (std::ranges::none_of(scopes, [&](scope which) { return here.block.waits_for(which); })) {
    const std::array<const block*, 1> alone{&here.block};
    fail(describe_deadlock(alone));
    return;
  }
  here.parked = true;
  check_for_deadlock(*here.cluster);
  here.unparked.wait(held, [&] { return !here.parked || failed(); });
}

bool launch::has_room() const {
  if (failed() || started_ == grid_.blocks()) return false;
  const bool within_cluster = started_ % grid_.cluster_blocks() != 0;
  return within_cluster || residents_.size() + grid_.cluster_blocks() <= allowed_residents_;
}

// Each recruit brings the next, so a launch that ends early never wakes the rest.
void launch::recruit() {
  try {
    if (has_room()) workers_.request(job_);
  } catch (const std::exception& error) {
    fail(error.what());
  }
}

void launch::widen() {
  const std::size_t wanted = std::max(2 * residents_.size(), residents_.size() + grid_.cluster_blocks());
  allowed_residents_ = std::min<std::size_t>(std::max(allowed_residents_, wanted), grid_.resident_limit());
  recruit();
}

placement launch::admit(seat& here) {
  const auto rank = static_cast<unsigned>(started_ % grid_.cluster_blocks());
  if (rank == 0) newest_cluster_ = std::make_shared<cluster>(grid_.cluster_blocks());
  here.cluster = newest_cluster_;
  here.cluster->members[rank].memory = here.block.memory();
  ++here.cluster->joined;
  if (rank > 0 && here.cluster->complete()) {
    for (seat* other : residents_) {
      if (other->cluster == here.cluster) unpark(*other);
    }
  }
  here.block.accuse(verdict::none);
  residents_.push_back(&here);
  ++epoch_;

  const std::uint64_t position = started_++;
  std::optional<random_bits> random;
  if (settings_.seed) random.emplace(random_bits{*settings_.seed}() + position);
  return {grid_.block_at(position), here.cluster.get(), rank, shape_.cooperative ? &grid_barrier_ : nullptr, random};
}

void launch::retire(seat& here) {
  std::erase(residents_, &here);
  ++epoch_;
  if (allowed_residents_ > usual_residents_) --allowed_residents_;
  const placement& place = here.block.place();
  here.cluster->members[place.cluster_rank].exited = true;
  for (wide_barrier* barrier : {&here.cluster->barrier, &grid_barrier_}) {
    if (!barrier->first_to_exit) barrier->first_to_exit = place.index;
  }
  // A GPU excuses a whole block from its cluster's barrier, but not from the grid's.
  if (here.block.excuses_exits() && !failed()) {
    wide_barrier& barrier = here.cluster->barrier;
    if (here.block.has_arrived(scope::cluster)) --barrier.arrived;
    ++barrier.excused;
    settle(barrier);
  }
  check_for_deadlock(*here.cluster);
}

// Only a block's cluster can wake it, or in a cooperative launch the grid.
void launch::check_for_deadlock(const cluster& around) {
  if (failed() || (shape_.cooperative && started_ < grid_.blocks())) return;
  const auto involved = [&](const seat* each) { return shape_.cooperative || each->cluster.get() == &around; };
  if (std::ranges::any_of(residents_, [&](const seat* each) { return involved(each) && !each->parked; })) return;
  std::vector<const block*> stuck;
  for (const seat* each : residents_) {
    if (involved(each)) stuck.push_back(&each->block);
  }
  if (!stuck.empty()) fail(describe_deadlock(stuck));
}

void launch::fail(std::string reason) {
  if (failed_.exchange(true)) return;
  failure_ = std::move(reason);
  for (seat* each : residents_) unpark(*each);
}

}  // namespace cohort::detail::sim
