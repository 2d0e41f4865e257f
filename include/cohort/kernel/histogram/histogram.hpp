// Histogram. A block counts in shared memory, and adds its counters to the output at the end.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/histogram/binning.hpp>
#include <cohort/kernel/histogram/counters.hpp>
#include <cohort/kernel/histogram/lookup.hpp>
#include <cohort/kernel/histogram/samples.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/tuning/histogram.hpp>

namespace cohort::detail {

// Samples of one byte are counted by their values, and each value finds its bin at the end.
template <class Rule>
COHORT_ANYWHERE constexpr bool counts_values(size_t sample_bytes) {
  return sample_bytes == 1 && !is_same<Rule, index_bins>;
}

template <class Input, class Count, class Rule, class Counters>
struct histogram_call {
  using default_selector = default_selector_for<histogram_policy>;
  using planned_accumulator = known_value<Input, double>;  // a sample

  Input samples;
  index items;
  Count* counts;  // zero at first
  unsigned bins;
  Rule rule;
  Counters counters;
  lookup_sizes lookups{};

  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    return {.arch = arch,
            .input_bytes = sizeof(known_value<source_type<Input>, double>),
            .accumulator_bytes = sizeof(planned_accumulator),
            .output_bytes = sizeof(Count),
            .op = operator_kind::addition};
  }
  // The counters' size is chosen at run time.
  COHORT_ANYWHERE static constexpr size_t shared_bytes(histogram_policy /*policy*/) { return 0; }
  COHORT_ANYWHERE static constexpr size_t static_bytes(histogram_policy /*policy*/) { return 0; }
};

// Adds the block's share of the samples to the counters that find(sample) names.
template <int N, int Threads, class Call, class Find>
COHORT_DEVICE void count_samples(block<Threads> group, const Call& call, unsigned counters, const Find& find) {
  const auto source = source_of(call.samples);
  using tile = sample_tile<bare<decltype(source)>, N>;
  const auto count = [&](const typename tile::stored& item) {
    call.counters.add(find(apply_maps(call.samples, item)), counters, call.counts);
  };
  const auto slices = static_cast<int>(call.counters.slices);
  const index reader = target::block_index() / slices;
  const index readers = target::block_count() / slices;
  const index lead = min_of(index{tile::lead(source)}, call.items);
  const index tiles = (call.items - lead) / (Threads * N);
  for (index number = reader; number < tiles; number += readers) {
    const auto x = tile::read(group, source + (lead + number * Threads * N));
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) count(x[i]);
  }
  // What lies before and after the whole tiles.
  const index in_tiles = tiles * Threads * N;
  COHORT_NO_UNROLL
  for (index i = reader * Threads + group.rank(); i < call.items - in_tiles; i += readers * Threads) {
    count(source[i < lead ? i : i + in_tiles]);
  }
}

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    histogram_kernel(launch_stamp stamp, Call call) {
  using Sample = value_at<decltype(call.samples)>;
  using Rule = decltype(call.rule);
  constexpr size_t sample_bytes = sizeof(typename Call::planned_accumulator);
  constexpr bool by_bytes = counts_values<Rule>(sample_bytes);
  constexpr int n = policy_of<Selector, Call>.items_per_thread;
  const auto group = checked_block<Selector, Call>(stamp);
  const unsigned words = call.counters.words();
  for (auto i = static_cast<unsigned>(group.rank()); i < words; i += threads_of<Selector, Call>)
    dynamic_shared<unsigned>()[i] = 0;
  group.sync();

  unsigned char* tables = dynamic_shared<unsigned char>() + round_up(words, 4U) * sizeof(unsigned);
  const auto find = guided<Sample>(group, call.rule, call.bins, call.lookups, tables);
  if constexpr (by_bytes) {
    count_samples<n>(group, call, 256, [](Sample sample) -> unsigned { return from_bytes<unsigned char>(sample); });
  } else if constexpr (sample_bytes == 2 && !is_same<Rule, index_bins>) {
    if (call.lookups.patterns > 0) {
      count_samples<n>(group, call, call.bins, pattern_table<Sample>{group, find, tables});
    } else {
      count_samples<n>(group, call, call.bins, find);
    }
  } else {
    count_samples<n>(group, call, call.bins, find);
  }

  group.sync();
  call.counters.flush(group, [&](unsigned bin, unsigned total) {
    if constexpr (by_bytes) bin = find(from_bytes<Sample>(bin));
    if (bin < call.bins) target::atomic_add(call.counts + bin, static_cast<bare<decltype(*call.counts)>>(total));
  });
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
