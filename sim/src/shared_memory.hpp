// Where an OS thread keeps its block's shared memory.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace cohort::detail::sim {

/// Dynamic shared memory is an allocation. `__shared__` variables lie in the thread-local storage of the program or
/// library that defines them, at the same offset in every OS thread.
class shared_memory {
 public:
  /// Belongs to the calling OS thread. `translate` knows of variables only if asked to `locate_variables`.
  shared_memory(std::size_t dynamic_bytes, bool locate_variables);

  [[nodiscard]] void* dynamic() const { return dynamic_.get(); }
  void poison_dynamic();

  /// The place in `other` that corresponds to `own`, or null if `own` is not in shared memory.
  [[nodiscard]] const void* translate(const void* own, const shared_memory& other) const;

 private:
  struct segment {
    std::size_t module;  // The loader's number for it, or 0 for dynamic shared memory.
    const std::byte* first;
    std::size_t bytes;
  };

  std::unique_ptr<void, void (*)(void*)> dynamic_;
  std::vector<segment> segments_;
};

/// The thread-local storage of all that is loaded.
std::size_t thread_local_bytes();

}  // namespace cohort::detail::sim
