// The environment variables.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

namespace cohort::detail::sim {

using seconds = std::chrono::duration<double>;

struct settings {
  std::optional<std::uint64_t> seed;
  seconds patience{10};

  /// An empty variable counts as unset. Throws std::invalid_argument for a malformed one.
  static settings from_environment();
};

}  // namespace cohort::detail::sim
