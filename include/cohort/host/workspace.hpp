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

// Lies in the caller's workspace if there is one. Otherwise it is taken from the pool, and returned in stream order.
class temporary {
 public:
  temporary(std::string_view where, std::size_t bytes, target::stream queue, absent /*workspace*/ = {})
      : owned_(nullptr, releaser{queue}) {
    if (bytes == 0) return;
    const auto failure = target::allocate_in_order(pointer_, bytes, queue);
    if (!failure.empty()) fail(where, "cannot allocate ", bytes, " bytes of workspace: ", failure);
    owned_.reset(pointer_);
  }

  temporary(std::string_view where, std::size_t bytes, target::stream queue, workspace given)
      : pointer_(place_in(where, given, bytes)), owned_(nullptr, releaser{queue}) {}

  [[nodiscard]] void* get() const { return pointer_; }

 private:
  struct releaser {
    target::stream queue;
    void operator()(void* pointer) const { target::release_in_order(pointer, queue); }
  };

  void* pointer_ = nullptr;
  std::unique_ptr<void, releaser> owned_;
};

}  // namespace cohort::detail
