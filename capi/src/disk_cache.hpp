// The folder in which binaries outlast a process. It keeps those that were used last, up to a size.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "compiler.hpp"
#include "files.hpp"

namespace cohort::detail::capi {

class disk_cache {
 public:
  // Reads the environment, and makes the folder. A bad limit, or a folder that others can write to, is a `failure`.
  disk_cache();

  [[nodiscard]] std::optional<binary> read(const std::string& key) const;

  // Gives the cause if the binary is not kept, as on a full or read-only disk.
  [[nodiscard]] std::optional<std::string> write(const std::string& key, const binary& code) const;

 private:
  std::uintmax_t most_bytes_;
  std::optional<fs::path> folder_;  // nothing if it cannot be made, as in a read-only home
};

}  // namespace cohort::detail::capi
