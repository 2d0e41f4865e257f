// What a compiler is given.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace cohort::detail::capi {

struct program {
  std::string source;  // defines the types capi::entry_0, entry_1 and so on
  std::size_t entries = 0;
  std::string operator_source{};  // the caller's text, which the source includes as a file of its own
  std::string lto_ir{};
};

inline constexpr const char* operator_file = "operator.hpp";

struct embedded_header {
  const char* name;
  const char* text;
  bool is_simulator;
};

// Cohort's headers, the simulator's and those of jit/, by the names under which they are included.
extern const std::vector<embedded_header> embedded_headers;
extern const char* const embedded_headers_digest;

}  // namespace cohort::detail::capi
