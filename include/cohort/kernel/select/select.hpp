// select and partition, in one pass. A block tests a tile, lists what it keeps, learns how much the tiles before it
// kept, and writes after that.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/kernel/grid/chained_tiles.hpp>
#include <cohort/kernel/grid/tile_input.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/select/outputs.hpp>
#include <cohort/kernel/select/places.hpp>
#include <cohort/kernel/select/rows.hpp>
#include <cohort/tuning/select.hpp>

namespace cohort::detail {

// The predicate for flags.
struct is_set {
  template <class Flag>
  COHORT_DEVICE bool operator()(const Flag& flag) const {
    return convert<bool>(flag);
  }
};

// 1 for what a predicate keeps, and else 0.
template <class Keep>
struct one_if {
  Keep keep;

  template <class T>
  COHORT_DEVICE unsigned operator()(const T& item) {
    return static_cast<bool>(keep(item)) ? 1 : 0;
  }
};

// Tested is the values or their flags. Values is `absent` in the first case, and Rows is a row_tiling or `absent`.
template <class Tested, class Keep, class Values, class Rows, class Out, class Count, bool Partitions>
struct select_call {
  using default_selector = default_selector_for<select_policy>;
  static constexpr bool partitions = Partitions, has_flags = is_given<Values>, has_rows = is_given<Rows>;

  Tested tested;
  index rows;
  short_output<Out> out;
  Count count;
  tile_chain chain;
  const index* all_kept;  // where a partition's other items begin
  Values values;
  Rows tiling;
  Keep keep;

  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    using Moved = planned_value<choose<has_flags, Values, Tested>>;
    return {.arch = arch,
            .input_bytes = sizeof(staged_value<Tested>),
            .accumulator_bytes = sizeof(index),
            .output_bytes = sizeof(output_at<Out, Moved>),
            .by_rows = has_rows};
  }

  COHORT_ANYWHERE static constexpr size_t places_at(select_policy policy) {
    return shared_step(tile_bytes(policy, describe(0).input_bytes));
  }
  COHORT_ANYWHERE static constexpr size_t shared_bytes(select_policy policy) {
    return places_at(policy) + tile_bytes(policy, sizeof(tile_place));
  }
  COHORT_ANYWHERE static constexpr size_t static_bytes(select_policy policy) {
    return collective_bytes(policy.block_threads, sizeof(index));
  }
};

// The rows of a tile. Where several tiles share a row, the last of them counts it.
struct selected_tile {
  index start;
  int size;
  row_slice slice{1, 0, 1};

  COHORT_DEVICE bool counts() const { return slice.first + slice.count == slice.stride; }
};

template <int Items, class Call>
COHORT_DEVICE selected_tile locate_tile(const Call& call, int number) {
  if constexpr (Call::has_rows) {
    const row_tiling& each = call.tiling;
    const index start = index{number / each.slices} * each.rows;
    const index first = index{number % each.slices} * each.slice_columns;
    return {start,
            static_cast<int>(min_of(call.rows - start, index{each.rows})),
            {each.columns, first, static_cast<int>(min_of(each.columns - first, index{each.slice_columns}))}};
  } else {
    const index start = index{number} * Items;
    return {start, static_cast<int>(min_of(call.rows - start, index{Items}))};
  }
}

// Waits for a tile, of which the thread has `own` items.
template <int N, class Stream, class Keep>
COHORT_DEVICE flag_bits<N> test_grain(Stream& input, int own, Keep& keep) {
  constexpr int p = part_items(N, sizeof(typename Stream::stored));
  input.wait();
  flag_bits<N> kept{};
  COHORT_UNROLL
  for (int first = 0; first < N; first += p) {
    const auto part = input.template peek<p>(first);
    COHORT_UNROLL
    for (int i = 0; i < p; ++i) {
      if (first + i < own && static_cast<bool>(keep(part[i]))) kept.set(first + i);
    }
  }
  return kept;
}

// Values that go by flags are read late, and only if they move. Where nearly all their sectors do, they come meanwhile.
template <class Call>
COHORT_DEVICE void prefetch_values(const Call& call, const selected_tile& tile, int kept) {
  constexpr int sector_items = max_of(64 / Call::describe(0).output_bytes, 1);
  if (!Call::partitions && index{kept} * sector_items < tile.size * min_of(tile.slice.stride, index{sector_items}))
    return;
  prefetch_items(call.values, tile.start * tile.slice.stride + tile.slice.first, index{tile.size} * tile.slice.count,
                 call.rows * tile.slice.stride);
}

// Writes the listed items or rows to the output, from `at` on.
template <int Threads, class Call, class Stream>
COHORT_DEVICE void write_listed(block<Threads> group, const Call& call, const selected_tile& tile,
                                [[maybe_unused]] const Stream& input, place_list list, index at) {
  if constexpr (Call::has_rows) {
    copy_rows(group, call.values + tile.start * tile.slice.stride, list, tile.slice, call.out, at);
  } else if constexpr (Call::has_flags) {
    const auto values = call.values + tile.start;
    call.out.write(group, at, 0, list.count, [&](int i) -> value_at<decltype(call.values)> { return values[list[i]]; });
  } else {
    call.out.write(group, at, 0, list.count, [&](int i) { return input.at(list[i]); });
  }
}

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    select_kernel(launch_stamp stamp, Call call) {
  constexpr auto policy = policy_of<Selector, Call>;
  constexpr int n = policy.items_per_thread;
  constexpr int tile_items = policy.block_threads * n;
  const auto group = checked_block<Selector, Call>(stamp);
  const bool prefetches = group.rank() == group.size() - 1;
  unsigned char* memory = dynamic_shared<unsigned char>();

  // Take the next tile. Memory stays busy with a later one while this one waits for others.
  const auto link = call.chain.template take<tally>(group);
  const selected_tile tile = locate_tile<tile_items>(call, link.tile);
  auto input = stream_tile<n>(group, call.tested + tile.start, tile.size, memory);
  if (prefetches && !Call::has_rows)
    prefetch_items(call.tested, tile.start + index{policy.tiles_ahead} * tile_items, tile_items, call.rows);

  // List what it keeps, and learn how much the earlier tiles kept.
  const auto flags = test_grain<n>(input, tile.size - group.rank() * n, call.keep);
  const place_list kept = list_places<Call::partitions>(group, flags, memory + Call::places_at(policy));
  if constexpr (Call::has_flags) {
    if (prefetches && call.out.size > 0) prefetch_values(call, tile, kept.count);
  }
  const index before = count_before(group, link, tile.counts() ? kept.count : 0);

  write_listed(group, call, tile, input, kept, before);
  if constexpr (Call::partitions) {
    const place_list others{kept.places + kept.count, tile.size - kept.count};
    write_listed(group, call, tile, input, others, *call.all_kept + (tile.start - before));
  }
  if (link.tile == link.chain.tiles - 1 && group.rank() == 0) write_count(call.count, before + kept.count);
}

template <class Selector, class Call>
struct select_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &select_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
