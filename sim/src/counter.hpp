// A count that one OS thread raises and others watch.
#pragma once

#include <atomic>
#include <cstdint>

namespace cohort::detail::sim {

class counter {
 public:
  /// With a single writer, this needs no locked instruction.
  void raise() { value_.store(value() + 1, std::memory_order_relaxed); }

  [[nodiscard]] std::uint64_t value() const { return value_.load(std::memory_order_relaxed); }

 private:
  std::atomic<std::uint64_t> value_{0};
};

}  // namespace cohort::detail::sim
