// Histogram. A block counts in shared memory, and adds its counters to the output at the end.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/histogram/binning.hpp>
#include <cohort/kernel/histogram/counters.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/tuning/histogram.hpp>

namespace cohort::detail {

template <class Input, class Count, class Rule, class Counters>
struct histogram_call {
  using default_selector = default_selector_for<histogram_policy>;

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
    histogram_kernel(launch_stamp stamp, Call call) {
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
