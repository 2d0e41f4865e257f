// One flag in shared memory for each item of a tile, set where a segment starts.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/group/block.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

// A flag is a byte, so that any thread can set it with a plain store. Bits would need atomics, and those of
// neighbouring short segments would queue up on one word. One more flag follows the tile, for the next one's first
// item.
template <int Threads, int N>
class head_flags {
  using row = items<bool, N>;

 public:
  static constexpr size_t bytes = Threads * N + 1;

  // The block must sync before the first mark.
  COHORT_DEVICE head_flags() : flags_(reinterpret_cast<bool*>(target::static_shared<bytes, 16, head_flags>())) {
    target::write_wide(own(), row{});
    if (block<Threads>::rank() == 0) flags_[Threads * N] = false;
  }

  COHORT_DEVICE void mark(unsigned position) const { flags_[position] = true; }

  // Gives the thread's flags and clears them. Items outside [begin, end), and the one at `begin`, come back as heads,
  // so that no operator sees them or joins them to others.
  COHORT_DEVICE row take(int begin, int end) const {
    const int first = block<Threads>::rank() * N;
    if (first < begin + 1 || first + N > end) {
      COHORT_NO_UNROLL
      for (int i = first; i < first + N; ++i) {
        if (i <= begin || i >= end) flags_[i] = true;
      }
    }
    const row heads = target::read_wide<row>(own());
    target::write_wide(own(), row{});
    return heads;
  }

  // For rank 0: whether the next tile starts with a head. Clears that flag.
  COHORT_DEVICE bool take_next() const {
    const bool head = flags_[Threads * N];
    flags_[Threads * N] = false;
    return head;
  }

 private:
  COHORT_DEVICE bool* own() const { return flags_ + block<Threads>::rank() * N; }

  bool* flags_;
};

}  // namespace cohort::detail
