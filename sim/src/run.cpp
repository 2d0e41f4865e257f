// The simulated device, which runs one launch at a time.
#include <pthread.h>

#include <cohort/sim/host.hpp>
#include <exception>
#include <mutex>
#include <stdexcept>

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
  return run(shape, kernel, body, context, {});
}

std::string run(const launch_shape& shape, const void* kernel, void (*body)(void*), void* context,
                const host_pointer& found) {
  if (block::current() != nullptr) fail("a kernel cannot launch another");
  device& simulated = the_device();
  const std::scoped_lock lock{simulated.turn};
  const std::uint64_t ordinal = ++simulated.launches;
  std::string failure;
  try {
    const settings chosen = settings::from_environment();
    if (found.address != nullptr && !chosen.allows_host_pointers) throw std::invalid_argument{describe(found)};
    launch running{shape, {body, context}, chosen, simulated.fibres, simulated.workers};
    const watchdog::watch watch{simulated.watchdog, running};
    failure = running.run();
  } catch (const std::exception& error) {
    failure = error.what();
  }
  return failure.empty() ? failure : describe_launch(ordinal, kernel, shape) + failure;
}

}  // namespace cohort::detail::sim
