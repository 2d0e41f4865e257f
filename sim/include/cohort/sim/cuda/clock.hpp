// The counters of time.
#pragma once

#include <sys/types.h>

namespace cohort::detail::sim {

long long cycles();

}  // namespace cohort::detail::sim

// The C library's. <time.h> would also take names such as `time` from the program.
extern "C" clock_t clock() noexcept;

/// Counts nanoseconds, as the cycles of a GPU at 1 GHz. Kernels wait with it, so it yields.
template <class = void>
long long clock64() {
  return cohort::detail::sim::cycles();
}
