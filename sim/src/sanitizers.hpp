// The sanitizers' interfaces. The symbols are weak, so one build of the simulator serves programs with and without
// them.
#pragma once

#include <cstddef>

extern "C" {
[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void* fiber);
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
[[gnu::weak]] void __tsan_acquire(void* address);
[[gnu::weak]] void __tsan_release(void* address);

[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom, std::size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_stack, const void** old_bottom, std::size_t* old_size);
[[gnu::weak]] void __asan_poison_memory_region(const volatile void* address, std::size_t size);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* address, std::size_t size);
}

namespace cohort::detail::sim {

inline bool under_tsan() { return __tsan_create_fiber != nullptr; }
inline bool under_asan() { return __asan_poison_memory_region != nullptr; }

/// Makes TSan attribute what follows to another fibre, without ordering the two.
inline void tsan_become(void* identity) {
  constexpr unsigned no_sync = 1;
  __tsan_switch_to_fiber(identity, no_sync);
}

/// Tells TSan that what precedes a `release` happens before what follows a later `acquire`.
class ordering {
 public:
  void release() {
    if (under_tsan()) __tsan_release(this);
  }

  void acquire() {
    if (under_tsan()) __tsan_acquire(this);
  }
};

}  // namespace cohort::detail::sim
