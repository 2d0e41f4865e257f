#include "watchdog.hpp"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <thread>
#include <utility>

#include "report.hpp"

namespace cohort::detail::sim {
namespace {

using namespace std::chrono_literals;

// Time is counted in ticks or in CPU time, so neither a loaded machine nor a stopped process looks like a spin.
constexpr seconds tick = 25ms;

// A loop through barriers, or through atomics that change something, may be honest work, so it gets much longer.
constexpr int benefit_of_doubt = 10;

// TSan holds back most signals until the thread calls into it, which a spinning thread never does. Not this one.
constexpr int interrupt_signal = SIGSYS;

// The signal may come late, when the OS thread has moved on to a block that nobody accuses.
void on_interrupt(int /*signal*/, siginfo_t* /*info*/, void* context) {
  block* running = block::current();
  if (running == nullptr || running->accusation() == verdict::none || !running->threads().interruptible()) return;
  // This handler never returns, so it restores the signal mask itself.
  pthread_sigmask(SIG_SETMASK, &static_cast<ucontext_t*>(context)->uc_sigmask, nullptr);
  running->stop();
}

void interrupt(seat& stuck, seconds patience) {
  // The host program blocks the signal in its launching thread, so the process is all that can be ended.
  if (stuck.seen.cpu_since_step > 2 * patience + 1s) {
    std::fprintf(stderr, "cohort: %s\n", describe_verdict(stuck.block, patience).c_str());
    std::abort();
  }
  stuck.block.accuse(verdict::never_yields);
  struct sigaction handler{};
  handler.sa_sigaction = on_interrupt;
  handler.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(interrupt_signal, &handler, nullptr);
  pthread_kill(stuck.os_thread, interrupt_signal);
}

seconds cpu_time(pthread_t thread) {
  clockid_t clock{};
  timespec time{};
  pthread_getcpuclockid(thread, &clock);
  clock_gettime(clock, &time);
  return std::chrono::seconds{time.tv_sec} + std::chrono::nanoseconds{time.tv_nsec};
}

/// Whether that much CPU time is more than a loop around so many polls would take.
bool did_real_work(seconds cpu, std::uint64_t polls) {
  const seconds longest_poll = under_tsan() ? 20ms : 200us;
  return cpu > 2ms && cpu > longest_poll * static_cast<double>(polls);
}

/// Updates `noted`, and returns by how much.
template <class T>
T advance(T& noted, T now) {
  return now - std::exchange(noted, now);
}

}  // namespace

struct watchdog::watch::findings {
  bool exits = false, work = false, polls = false;
  bool all_poll = true;  // Or are parked.
  seconds cpu_since_steps{};
};

watchdog::watch::watch(watchdog& owner, launch& watched) : owner_{owner}, launch_{watched} {
  const std::scoped_lock lock{owner.mutex_};
  if (!owner.started_) start_thread(patrol, &owner);
  owner.started_ = true;
  owner.watch_ = this;
  owner.needed_.notify_one();
}

watchdog::watch::~watch() {
  const std::scoped_lock lock{owner_.mutex_};
  owner_.watch_ = nullptr;
}

void* watchdog::patrol(void* self) {
  auto& dog = *static_cast<watchdog*>(self);
  for (;;) {
    std::this_thread::sleep_for(tick);
    std::unique_lock lock{dog.mutex_};
    if (dog.watch_ != nullptr) {
      dog.watch_->inspect();
    } else {
      dog.needed_.wait(lock);
    }
  }
}

void watchdog::watch::inspect() {
  const auto held = launch_.lock();
  findings found;
  found.exits = advance(blocks_ended_, launch_.blocks_ended()) != 0;
  for (seat* resident : launch_.residents()) observe(*resident, found);
  if (found.exits) {
    for (seat* resident : launch_.residents()) resident->seen.cpu_since_any_exit = {};
  }
  only_polling_ = found.exits || found.work ? seconds{} : only_polling_ + tick;
  since_exit_or_widening_ = found.exits ? seconds{} : since_exit_or_widening_ + tick;

  if (launch_.failed()) {
    clear_after_failure();
  } else if (!launch_.residents().empty()) {
    judge(found);
  }
}

void watchdog::watch::observe(seat& resident, findings& found) const {
  seat::observation& seen = resident.seen;
  const block& running = resident.block;
  const seconds elapsed = advance(seen.cpu, cpu_time(resident.os_thread));
  const seconds cpu = std::exchange(seen.made, true) ? elapsed : seconds{};
  const std::uint64_t polls = advance(seen.polls, running.polls());
  const bool stepped = advance(seen.steps, running.threads().steps()) != 0;
  const bool progressed = advance(seen.progress, running.progress()) != 0;
  const bool exits = advance(seen.exits, running.threads().exits()) != 0;

  seen.cpu_since_step = stepped ? seconds{} : seen.cpu_since_step + cpu;
  seen.cpu_since_any_exit += cpu;
  seen.since_poll = polls != 0 ? seconds{} : seen.since_poll + tick;

  found.exits |= exits;
  found.polls |= polls != 0;
  found.work |= progressed || did_real_work(cpu, polls);
  found.all_poll &= resident.parked || (seen.polls != 0 && seen.since_poll < launch_.patience() / 2);
  found.cpu_since_steps += seen.cpu_since_step;
}

void watchdog::watch::judge(const findings& found) {
  const seconds patience = launch_.patience();
  const auto residents = launch_.residents();
  const auto most = [&](seconds seat::observation::* measure) -> seat& {
    return **std::ranges::max_element(residents, {}, [&](const seat* each) { return each->seen.*measure; });
  };
  const auto awake = std::ranges::find(residents, false, &seat::parked);

  // Many spinning threads share the cores, and it would take any one of them very long to use up its own time.
  seat& rudest = most(&seat::observation::cpu_since_step);
  seat& busiest = most(&seat::observation::cpu_since_any_exit);
  if (rudest.seen.cpu_since_step >= patience || found.cpu_since_steps >= benefit_of_doubt * patience) {
    interrupt(rudest, patience);
  } else if (only_polling_ >= patience && found.all_poll && awake != residents.end()) {
    (*awake)->block.accuse(verdict::only_polls);
  } else if (busiest.seen.cpu_since_any_exit >= benefit_of_doubt * patience) {
    busiest.block.accuse(verdict::never_ends);
  } else if (found.polls && since_exit_or_widening_ >= patience / benefit_of_doubt) {
    // A wait that also counts its attempts with an atomic looks like progress to its own block.
    since_exit_or_widening_ = {};
    launch_.widen();
  }
}

// Blocks notice a failure between turns, which a thread that never yields keeps them from reaching.
void watchdog::watch::clear_after_failure() {
  for (seat* resident : launch_.residents()) {
    if (resident->seen.cpu_since_step >= tick) interrupt(*resident, launch_.patience());
  }
}

}  // namespace cohort::detail::sim
