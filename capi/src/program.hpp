// The source that is compiled for a plan.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "description.hpp"

namespace cohort::detail::capi {

// A kernel's entry type (see kernel/entry.hpp) as the library has instantiated it, with stand-ins.
struct entry_name {
  std::string spelling;
  std::size_t call_bytes = 0;  // 0 for a kernel that has no policy
  bool is_check = false;
};

struct program {
  std::string source;  // defines the types capi::entry_0, entry_1 and so on
  std::size_t entries = 0;
  std::string operator_source{};  // the caller's text, which the source includes as a file of its own
  std::string lto_ir{};
};

inline constexpr const char* operator_file = "operator.hpp";

// A plan's kernels.
program write_program(const description& plan, std::string_view selector, std::span<const entry_name* const> entries);

// A kernel that validates offsets, bounds or edges. It depends on their type alone, so many plans share it.
program write_check(const description& plan, const entry_name& entry);

struct embedded_header {
  const char* name;
  const char* text;
  bool is_simulator;
};

// Cohort's headers, the simulator's and those of jit/, by the names under which they are included.
extern const std::vector<embedded_header> embedded_headers;
extern const char* const embedded_headers_digest;

}  // namespace cohort::detail::capi
