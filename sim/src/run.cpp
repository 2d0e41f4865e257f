// The simulated device, which runs one launch at a time.
#include <pthread.h>

#include <cohort/sim/host.hpp>
#include <exception>
#include <mutex>

#include "launch.hpp"
#include "report.hpp"
#include "watchdog.hpp"

namespace cohort::detail::sim {
namespace {

struct device {
  std::mutex turn;
  std::uint64_t launches = 0;
  fibre_pool fibres;
  worker_pool workers;
  sim::watchdog watchdog;
  device* inherited = nullptr;  // Stays reachable, so that a leak checker in a forked child is content.
};

// Never destroyed: its threads outlive main, and static destructors may launch kernels.
device& the_device() {
  static device* instance = [] {
    // A forked child has none of the pooled threads, so it starts afresh.
    pthread_atfork(nullptr, nullptr, [] {
      auto* fresh = new device;
      fresh->inherited = instance;
      instance = fresh;
    });
    return new device;
  }();
  return *instance;
}

}  // namespace

std::string run(const launch_shape& shape, const void* kernel, void (*body)(void*), void* context) {
  if (block::current() != nullptr) fail("a kernel cannot launch another");
  device& simulated = the_device();
  const std::scoped_lock lock{simulated.turn};
  const std::uint64_t ordinal = ++simulated.launches;
  std::string failure;
  try {
    launch running{shape, {body, context}, settings::from_environment(), simulated.fibres, simulated.workers};
    const watchdog::watch watch{simulated.watchdog, running};
    failure = running.run();
  } catch (const std::exception& error) {
    failure = error.what();
  }
  return failure.empty() ? failure : describe_launch(ordinal, kernel, shape) + failure;
}

}  // namespace cohort::detail::sim
