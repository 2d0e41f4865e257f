// The two ways in which a block keeps a histogram's counters in shared memory.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/block.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/signals.hpp>

namespace cohort::detail {

// A counter for every bin of one slice. Where bins are few, each has several copies side by side, so that the lanes of
// a warp count in different banks. Where they are many, `slices` blocks read the same samples.
struct dense_counters {
  unsigned slices;
  unsigned slice_bins;
  unsigned copies;

  // A spare bin takes the samples that do not count, which is cheaper than a branch.
  COHORT_ANYWHERE unsigned words() const { return (slice_bins + 1) * copies; }

  template <class Count>
  COHORT_DEVICE void add(unsigned bin, unsigned /*bins*/, Count* /*counts*/) const {
    unsigned* own_copy = dynamic_shared<unsigned>() + (static_cast<unsigned>(target::lane()) & (copies - 1));
    target::atomic_add(own_copy + min_of(bin - first_bin(), slice_bins) * copies, 1U);
  }

  // Calls add(bin, total) for each counter that is not zero.
  template <int Threads, class Add>
  COHORT_DEVICE void flush(block<Threads> group, Add add) const {
    for (auto place = static_cast<unsigned>(group.rank()); place < slice_bins; place += Threads) {
      const unsigned* first = dynamic_shared<unsigned>() + place * copies;
      unsigned total = 0;
      for (unsigned i = 0; i < copies; ++i) total += first[(i + place) & (copies - 1)];
      if (total != 0) add(first_bin() + place, total);
    }
  }

  COHORT_DEVICE unsigned first_bin() const {
    return static_cast<unsigned>(target::block_index()) % slices * slice_bins;
  }
};

// For more bins than shared memory holds. Each slot of a hash table goes to the first bin that asks for it, and other
// bins are counted in global memory. A common bin asks early, and so does not queue up on one global address.
struct cached_counters {
  static constexpr unsigned slices = 1;
  static constexpr int slot_bits = 12;
  static constexpr unsigned slots = 1U << slot_bits;

  COHORT_ANYWHERE static unsigned words() { return 2 * slots; }

  template <class Count>
  COHORT_DEVICE static void add(unsigned bin, unsigned bins, Count* counts) {
    if (bin >= bins) return;
    unsigned* owner = dynamic_shared<unsigned>() + (bin * 0x9e3779b1U >> (32 - slot_bits));
    const unsigned found = target::replace_if(owner, 0U, bin + 1);
    if (found == 0 || found == bin + 1) {
      target::atomic_add(owner + slots, 1U);
    } else {
      target::atomic_add(counts + bin, Count{1});
    }
  }

  template <int Threads, class Add>
  COHORT_DEVICE static void flush(block<Threads> group, Add add) {
    for (const unsigned* owner = dynamic_shared<unsigned>() + group.rank(); owner < dynamic_shared<unsigned>() + slots;
         owner += Threads) {
      if (*owner != 0) add(*owner - 1, owner[slots]);
    }
  }
};

}  // namespace cohort::detail
