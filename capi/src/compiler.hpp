// What turns a program into code. Each function throws a `failure` if it fails.
#pragma once

#include <string>
#include <vector>

#include "program.hpp"

namespace cohort::detail::capi {

// A compiler's output, as the cache holds it.
struct binary {
  std::string image;
  std::vector<std::string> symbols{};
};

class compiler {
 public:
  virtual ~compiler() = default;

  // All but the program itself that affects what `compile` gives.
  [[nodiscard]] virtual std::string toolchain(const program& source) = 0;
  [[nodiscard]] virtual binary compile(const program& source) = 0;
};

}  // namespace cohort::detail::capi
