// Temporary device memory for the length of one call.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include <cohort/host/error.hpp>
#include <cohort/host/options.hpp>
#include <cohort/target/host.hpp>

namespace cohort::detail {

inline constexpr std::size_t workspace_alignment = 256;
inline constexpr std::size_t any_workspace = ~std::size_t{0};

// What a caller must provide for `bytes` of temporary data, at whatever alignment.
constexpr std::size_t workspace_size(std::size_t bytes) { return bytes == 0 ? 0 : bytes + workspace_alignment - 1; }

// Where `bytes` of temporary data go in the caller's workspace.
inline void* place_in(std::string_view where, workspace given, std::size_t bytes) {
  if (bytes == 0) return given.pointer;
  if (given.bytes < workspace_size(bytes)) {
    fail(where, "workspace has ", given.bytes, " bytes, but this call needs ", workspace_size(bytes));
  }
  if (given.pointer == nullptr) fail(where, "workspace is a null pointer");
  return std::align(workspace_alignment, bytes, given.pointer, given.bytes);
}

// Lies in the caller's workspace if there is one. Otherwise it is allocated, and released in stream order.
class temporary {
 public:
  temporary(std::string_view where, std::size_t bytes, target::stream queue, absent /*workspace*/ = {})
      : memory_{.queue = queue}, is_owned_(bytes > 0) {
    if (!is_owned_) return;
    const auto failure = memory_.allocate(bytes);
    if (!failure.empty()) fail(where, "cannot allocate ", bytes, " bytes of workspace: ", failure);
  }

  temporary(std::string_view where, std::size_t bytes, target::stream /*queue*/, workspace given)
      : memory_{.pointer = place_in(where, given, bytes)} {}

  temporary(const temporary&) = delete;
  temporary& operator=(const temporary&) = delete;
  ~temporary() {
    if (is_owned_) memory_.release();
  }

  [[nodiscard]] void* get() const { return memory_.pointer; }

 private:
  target::ordered_memory memory_;
  bool is_owned_ = false;
};

}  // namespace cohort::detail
