// The method that sorts by bits: its workspace and its two launches.
#pragma once

#include <cstddef>
#include <limits>

#include <cohort/device/launcher.hpp>
#include <cohort/device/sort_task.hpp>
#include <cohort/kernel/sort/passes.hpp>
#include <cohort/kernel/sort/tiles.hpp>

namespace cohort::detail {

// The order of keys with this many bytes, by the bits within `range`.
template <bool Masked>
by_ordinal<Masked> order_by_bits(std::string_view where, std::size_t key_bytes, bool descends, key_bits range) {
  const int bits = 8 * static_cast<int>(key_bytes);
  if (range.begin > range.end || range.end > bits) fail(where, "key_bits is no range within the key's ", bits, " bits");
  const auto below = [](int bit) { return bit == 0 ? 0 : ~wide_ordinal{0} >> (64 - bit); };
  return {descends ? below(bits) : 0, below(range.end - range.begin), min_of(range.begin, bits - 1)};
}

// A row of a table takes 4 bytes for each bucket, so four rows are a tenth of so many items.
template <class Arrays>
index items_worth_a_row(const sort_task<Arrays>& task, const sort_shape& shape) {
  return divide_up(160 * index{shape.buckets}, static_cast<index>(task.keys.item_bytes + task.values.item_bytes));
}

struct pass_tiling {
  int tile_items;
  // The full tiles, beside which each range may have a partial one. It never falls as the input grows.
  index most_tiles;
};

// A small input gets shorter tiles, so that up to 32 blocks share it: their counts are added up one after another. One
// block is left for the triage.
inline pass_tiling tile_passes(index items, index shortest_tile, const sort_policy& policy, index blocks_to_fill) {
  const index whole = sort_shape{policy}.pass_tile;
  const index sharers = clamp(blocks_to_fill - 1, index{1}, index{32});
  const index share = round_up(max_of(divide_up(items, sharers), shortest_tile),
                               index{target::warp_size} * policy.pass_items_per_thread);
  return {static_cast<int>(min_of(share, whole)), max_of(items / whole, min_of(items / shortest_tile, sharers))};
}

// The tables of the passes. Their sizes hold for any keys, and for segments that hold each item once.
template <class Arrays>
sort_work take_sort_work(auto& launcher, const sort_task<Arrays>& task, const sort_shape& shape, index blocks,
                         pass_tiling tiling, int joined_items) {
  const index items = task.arrays.items;
  const index most_long = items / (shape.capacity + 1);
  const bool is_wide = items > std::numeric_limits<unsigned>::max();
  const index row_words = (is_wide ? 2 : 1) * index{shape.buckets};
  // Without segments the workspace stays near the input's size, so many long ranges that are small take several rounds.
  const index affordable = items / items_worth_a_row(task, shape);
  const index per_round = is_given<typename Arrays::segments_type> ? most_long : min_of(most_long, affordable);

  sort_work work{};
  work.ranges_per_round = static_cast<int>(clamp(per_round, index{1}, index{1} << 24));
  work.queue_size = most_long + work.ranges_per_round;
  // Any two neighbouring runs of buckets pass joined_items, or lie beside a long range at one of the depths.
  const int depths = 2 * shape.passes_for(8 * static_cast<int>(task.keys.item_bytes));
  work.most_short_ranges = (2 * depths + 4) * (most_long + 1) + items / shape.window +
                           (joined_items < shape.capacity ? 2 * items / joined_items : 0);
  work.joined_items = joined_items;
  work.pass_items = tiling.tile_items;
  work.chunk_starts.is_wide = work.bucket_starts.is_wide = is_wide;
  work.is_in_place = task.is_in_place();
  work.home_is_output = task.home_is_output();

  const index tiles = tiling.most_tiles + work.ranges_per_round;
  launcher.take(work.counters, 1);
  launcher.take(work.short_ranges, work.most_short_ranges);
  launcher.take(work.queue, work.queue_size);
  launcher.take(work.tiles, tiles);
  launcher.take(work.counts_through, tiles * shape.buckets);
  launcher.take(work.chunk_starts.cells, min_of(blocks, tiles) * row_words);
  launcher.take(work.bucket_starts.cells, index{work.ranges_per_round} * row_words);
  return work;
}

template <class Arrays, bool Masked, class... Options>
void start_sort(auto& launcher, sort_task<Arrays> task, by_ordinal<Masked> order, const Options&... /*options*/) {
  using Tiles = tile_sort_call<Arrays, by_ordinal<Masked>>;
  using Passes = pass_call<Arrays, by_ordinal<Masked>>;
  using Selector = selector_type<Tiles, Options...>;
  const index items = task.arrays.items;
  index segments = 1;
  index longest = items;
  if constexpr (Tiles::has_segments) segments = task.arrays.segments.count;
  if constexpr (Tiles::has_rows) longest = task.arrays.segments.offsets.size;
  if (items == 0 || segments == 0) return;

  const auto tiles = launcher.inspect(tile_sort_entry<Selector, Tiles>{});
  const sort_shape shape{tiles.policy};
  const bool has_long = longest > shape.capacity;
  const index window = Tiles::has_marks ? shape.window : shape.capacity / longest * longest;
  const index windows = window == 0 ? 0 : divide_up(items, window);

  // A small input is spread over more blocks than it would fill.
  const auto joined_items =
      static_cast<int>(clamp(3 * items / (2 * tiles.blocks_to_fill), index{shape.capacity / 4}, index{shape.capacity}));

  sort_work work{};
  if (has_long || Tiles::has_marks) {
    const auto passes = launcher.inspect(sort_passes_entry<Selector, Passes>{});
    const pass_tiling tiling = tile_passes(items, items_worth_a_row(task, shape), passes.policy, passes.blocks_to_fill);
    const index wanted = max_of(tiling.most_tiles + 1, segments / (4 * passes.policy.block_threads)) + 1;
    const index blocks = min_of(wanted, index{passes.blocks_to_fill});
    // With a bucket for each ordinal, one pass takes all items home.
    const bool takes_one_pass = order.most < static_cast<wide_ordinal>(shape.buckets);
    if (has_long) task.take_places(launcher, !takes_one_pass || task.keys.plans_in_place || task.values.plans_in_place);
    work = take_sort_work(launcher, task, shape, blocks, tiling, joined_items);
    if (Tiles::has_marks) launcher.take(work.marks, mark_words_for(items));
    launcher.start_together(passes, blocks, Passes{{task.arrays, order, work}});
  }
  const index most_tiles = windows + (work.queue_size > 0 ? 2 * items / joined_items : 0);
  launcher.start(tiles, min_of(most_tiles, index{tiles.blocks_to_fill}),
                 Tiles{{task.arrays, order, work}, windows, static_cast<int>(window)}, has_long || Tiles::has_marks);
}

}  // namespace cohort::detail
