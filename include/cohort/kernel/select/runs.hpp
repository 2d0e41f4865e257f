// unique, run_length_encode and reduce_by_key, in one pass. A block lists the heads of the runs in a tile, and learns
// how many came before. At each head it writes that run's key, and what was measured of the run before. The place at
// the end of the keys counts as one more head.
#pragma once

#include <cohort/coop/chain.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/grid/chained_tiles.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/segments/runs.hpp>
#include <cohort/kernel/select/measures.hpp>
#include <cohort/tuning/select.hpp>

namespace cohort::detail {

// Measure is one of measures.hpp or folds.hpp.
template <class Runs, class KeysOut, class Count, class Measure>
struct runs_call {
  using default_selector = default_selector_for<select_policy>;
  using planned_accumulator = typename Measure::planned_carry;

  tile_chain chain;
  short_output<KeysOut> keys_out;
  Count count;
  Runs runs;
  Measure measure;

  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    return Measure::describe({.arch = arch,
                              .input_bytes = Runs::offset_bytes,
                              .accumulator_bytes = sizeof(index),
                              .output_bytes = sizeof(output_at<KeysOut, planned_value<typename Runs::keys_type>>),
                              .segments = Runs::kind});
  }

  COHORT_ANYWHERE static constexpr size_t places_at(select_policy policy) {
    return shared_step(tile_bytes(policy, Runs::offset_bytes));
  }
  COHORT_ANYWHERE static constexpr size_t measure_at(select_policy policy) {
    return places_at(policy) + shared_step(tile_bytes(policy, sizeof(tile_place)));
  }
  COHORT_ANYWHERE static constexpr size_t shared_bytes(select_policy policy) {
    return measure_at(policy) + Measure::shared_bytes(policy);
  }
  COHORT_ANYWHERE static constexpr size_t static_bytes(select_policy policy) {
    return collective_bytes(policy.block_threads, sizeof(flagged<planned_accumulator>)) +
           2 * sizeof(planned_accumulator);
  }
};

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    runs_kernel(launch_stamp stamp, Call call) {
  constexpr auto policy = policy_of<Selector, Call>;
  constexpr int threads = policy.block_threads, n = policy.items_per_thread;
  using Meter = typename decltype(call.measure)::template meter<threads, n>;
  const auto group = checked_block<Selector, Call>(stamp);
  unsigned char* memory = dynamic_shared<unsigned char>();

  // Take the next tile. Memory stays busy with a later one while this one waits for others.
  const auto link = call.chain.template take<tally>(group);
  const index start = index{link.tile} * threads * n;
  run_tile<threads, n, decltype(call.runs)> keys{group, call.runs, start, memory};
  Meter meter{call.measure, start, keys.size(), memory + Call::measure_at(policy)};
  if (group.rank() == threads - 1) {
    const index ahead = start + index{policy.tiles_ahead} * threads * n;
    prefetch_items(call.runs.keys, ahead, threads * n, call.runs.items);
    meter.prefetch(ahead, call.runs.items);
  }

  // Find the heads, measure up to each, and learn what the earlier tiles leave.
  const bool is_last = keys.size() < threads * n;
  flag_bits<n> flags = keys.heads();
  meter.measure(flags);
  if (is_last) flags.set_if_within(keys.size() - group.rank() * n);
  const place_list heads = list_places(group, flags, memory + Call::places_at(policy));
  const index before = meter.join(link, heads);

  const int runs = heads.count - (is_last ? 1 : 0);
  call.keys_out.write(group, before, 0, runs, [&](int i) { return keys[heads[i]]; });
  meter.write(heads, before);
  if (is_last && group.rank() == 0) write_count(call.count, before + runs);
}

template <class Selector, class Call>
struct runs_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &runs_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
