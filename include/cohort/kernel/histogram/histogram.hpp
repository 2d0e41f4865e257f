// Histogram. A block counts in shared memory, and adds its counters to the output at the end.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/histogram/binning.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/signals.hpp>
#include <cohort/tuning/histogram.hpp>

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

  template <int Threads, class Count>
  COHORT_DEVICE void flush(block<Threads> group, unsigned bins, Count* counts) const {
    for (auto place = static_cast<unsigned>(group.rank()); place < slice_bins; place += Threads) {
      const unsigned* first = dynamic_shared<unsigned>() + place * copies;
      unsigned total = 0;
      for (unsigned i = 0; i < copies; ++i) total += first[(i + place) & (copies - 1)];
      if (total != 0 && first_bin() + place < bins) target::atomic_add(counts + first_bin() + place, Count{total});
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

  template <int Threads, class Count>
  COHORT_DEVICE static void flush(block<Threads> group, unsigned /*bins*/, Count* counts) {
    for (const unsigned* owner = dynamic_shared<unsigned>() + group.rank(); owner < dynamic_shared<unsigned>() + slots;
         owner += Threads) {
      if (*owner != 0) target::atomic_add(counts + (*owner - 1), Count{owner[slots]});
    }
  }
};

template <class Input, class Count, class Rule, class Counters>
struct histogram_call {
  using default_selector = default_histogram_selector;

  Input samples;
  index items;
  Count* counts;  // zero at first
  unsigned bins;
  Rule rule;
  Counters counters;

  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    return {.arch = arch,
            .input_bytes = sizeof(known_value<source_type<Input>, double>),
            .accumulator_bytes = sizeof(known_value<Input, double>),
            .output_bytes = sizeof(Count),
            .op = operator_kind::addition};
  }
  // The counters' size is chosen at run time.
  COHORT_ANYWHERE static constexpr size_t shared_bytes(histogram_policy /*policy*/) { return 0; }
  COHORT_ANYWHERE static constexpr size_t static_bytes(histogram_policy /*policy*/) { return 0; }
};

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    histogram_kernel(Call call, launch_stamp stamp) {
  constexpr int threads = threads_of<Selector, Call>;
  constexpr int n = policy_of<Selector, Call>.items_per_thread;
  const auto group = checked_block<Selector, Call>(stamp);
  for (auto i = static_cast<unsigned>(group.rank()); i < call.counters.words(); i += threads)
    dynamic_shared<unsigned>()[i] = 0;
  group.sync();

  // Order does not matter, so a tile is read as stripes of runs that fill one wide access each.
  const auto source = source_of(call.samples);
  using stored = value_at<bare<decltype(source)>>;
  constexpr bool wide = is_plain_pointer<bare<decltype(source)>> && alignof(stored) == sizeof(stored);
  constexpr int run = wide ? clamp(static_cast<int>(target::widest_access / sizeof(stored)), 1, n & -n) : 1;
  const auto count = [&](const stored& item) {
    call.counters.add(call.rule(apply_maps(call.samples, item), call.bins), call.bins, call.counts);
  };

  const auto slices = static_cast<int>(call.counters.slices);
  const index reader = target::block_index() / slices;
  const index readers = target::block_count() / slices;
  index aligned = 0;
  if constexpr (wide)
    aligned = min_of(static_cast<index>((0 - target::address_of(source)) / sizeof(stored) % run), call.items);
  const index tiles = (call.items - aligned) / (threads * n);
  for (index tile = reader; tile < tiles; tile += readers) {
    auto runs = blank<items<items<stored, run>, n / run>>();
    COHORT_UNROLL
    for (int i = 0; i < n / run; ++i) {
      const auto first = source + (aligned + tile * threads * n) + (i * threads + group.rank()) * run;
      if constexpr (wide) {
        runs[i] = target::read_wide<items<stored, run>>(first);
      } else {
        runs[i][0] = first[0];
      }
    }
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) count(runs[i / run][i % run]);
  }
  // What lies before and after the whole tiles.
  const index in_tiles = tiles * threads * n;
  COHORT_NO_UNROLL
  for (index i = reader * threads + group.rank(); i < call.items - in_tiles; i += readers * threads) {
    count(source[i < aligned ? i : i + in_tiles]);
  }

  group.sync();
  call.counters.flush(group, call.bins, call.counts);
}

inline constexpr int copy_threads = 256;

template <class Count, class Output>
__global__ void __launch_bounds__(copy_threads) copy_counts_kernel(const Count* counts, Output out, int bins) {
  const int bin = target::block_index() * copy_threads + target::thread_in_block();
  if (bin < bins) out[bin] = static_cast<output_at<Output, index>>(counts[bin]);
}

template <class Selector, class Call>
struct histogram_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &histogram_kernel<Selector, Call>; }
};

template <class Count, class Output>
struct copy_counts_entry {
  static constexpr auto kernel() { return &copy_counts_kernel<Count, Output>; }
};

}  // namespace cohort::detail
