// The environment variables.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

namespace cohort::detail::sim {

using seconds = std::chrono::duration<double>;

/// Whether barriers and collectives wait for threads that have exited, and if not, what reading one's value does.
enum class exited_threads : std::uint8_t { report, excuse, read_poison };

struct settings {
  std::optional<std::uint64_t> seed;
  seconds patience{10};
  exited_threads exited = exited_threads::report;
  bool allows_host_pointers = false;

  /// An empty variable counts as unset. Throws std::invalid_argument for a malformed one.
  static settings from_environment();
};

}  // namespace cohort::detail::sim
