// The parts of the hints, the clock and the atomics that need the C library.
#include <pthread.h>

#include <cohort/sim/cuda/atomics.hpp>
#include <cohort/sim/cuda/clock.hpp>
#include <cohort/sim/cuda/hints.hpp>
#include <cstdio>
#include <cstring>
#include <ctime>

namespace cohort::detail::sim {

void fail_assumption(const char* builtin, call_site site) {
  char message[512];
  std::snprintf(message, sizeof message, "%s is false at %s:%d", builtin, site.file, site.line);
  fail(message);
}

long long cycles() {
  yield();
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000'000LL + now.tv_nsec;
}

// Not every CPU can do this in one instruction.
void exchange_16_bytes(void* address, const void* expected, const void* value, void* old) {
  constexpr std::size_t bytes = 16;
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  if (reinterpret_cast<std::uintptr_t>(address) % bytes != 0) fail("misaligned address in an atomic of 16 bytes");
  pthread_mutex_lock(&lock);
  std::memcpy(old, address, bytes);
  const bool changes =
      (expected == nullptr || std::memcmp(old, expected, bytes) == 0) && std::memcmp(old, value, bytes) != 0;
  if (changes) std::memcpy(address, value, bytes);
  pthread_mutex_unlock(&lock);
  after_atomic(address, 0, changes);
}

}  // namespace cohort::detail::sim
