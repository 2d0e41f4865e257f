// Chooses and starts the kernels of a histogram.
#pragma once

#include <algorithm>
#include <bit>

#include <cohort/device/launcher.hpp>
#include <cohort/kernel/histogram/histogram.hpp>
#include <cohort/kernel/histogram/slices.hpp>

namespace cohort::detail {

// The tables for a block that has `samples` to count, and so many bytes to spare. Each must save more than it costs to
// fill.
template <class Rule>
lookup_sizes size_lookups(unsigned bins, index samples, std::size_t sample_bytes, std::size_t spare_bytes) {
  const lookup_sizes patterns{.patterns = 1 << 16};
  if (!is_same<Rule, index_bins> && sample_bytes == 2 && bins < 0xffff && samples >= 2 * index{patterns.patterns} &&
      patterns.bytes() <= spare_bytes) {
    return patterns;
  }
  if (!has_edges<Rule> || bins < 4 || samples < 4 * index{bins}) return {};
  lookup_sizes guide{.cells = std::min(4 * std::bit_ceil(bins), 16384U), .edges = bins <= 8192 ? bins : 0};
  if (guide.bytes() > spare_bytes) guide.edges = 0;
  while (guide.bytes() > spare_bytes) guide.cells = guide.cells > 2 ? guide.cells / 2 : 0;
  return guide;
}

// What a block may have beside `bytes`.
inline std::size_t spare_shared_bytes(const auto& launcher, std::size_t bytes) {
  const auto most = static_cast<std::size_t>(launcher.machine().most_shared_bytes());
  return most - std::min(most, round_up(bytes, std::size_t{16}));
}

template <class Selector, class Call>
void start_counting(const auto& launcher, Call call) {
  const histogram_entry<Selector, Call> entry{};
  auto kernel = launcher.inspect(entry);
  kernel.shared_bytes = call.counters.words() * sizeof(unsigned);
  if (kernel.accumulator_bytes > 1) {
    const index each = std::max(call.items / kernel.blocks_to_fill, std::min(call.items, index{kernel.tile_items()}));
    call.lookups = size_lookups<decltype(call.rule)>(call.bins, each, kernel.accumulator_bytes,
                                                     spare_shared_bytes(launcher, kernel.shared_bytes));
    if (call.lookups.bytes() > 0)
      kernel.shared_bytes = round_up(kernel.shared_bytes, std::size_t{16}) + call.lookups.bytes();
  }
  const index slices = call.counters.slices;
  const index to_fill =
      std::max(launcher.blocks_to_fill(entry, kernel.policy.block_threads, kernel.shared_bytes) / slices, index{1});
  // A block's counters have 32 bits.
  const index readers = std::max(std::min(to_fill, divide_up(call.items, index{kernel.tile_items()})),
                                 divide_up(call.items, index{1} << 31));
  launcher.start(kernel, readers * slices, call);
}

// Counts by slices, if there are enough samples for that and the workspace has room. Gives whether it does.
template <class Input, class Count, class Rule>
bool starts_by_slices(auto& launcher, Input samples, index items, Count* counts, unsigned bins, const Rule& rule,
                      int to_fill) {
  constexpr int tile_items = sliced_samples::tile_items;
  // A round's workspace stays within what the pool keeps.
  constexpr index most_tiles = 1792;
  constexpr std::size_t static_bytes = 4096;
  sliced_samples sliced{};
  sliced.slice_bits =
      std::min(bits_for(std::bit_floor(spare_shared_bytes(launcher, static_bytes) / sizeof(unsigned))), 15);
  sliced.slices = static_cast<int>(divide_up(bins, 1U << sliced.slice_bits));
  const index tiles = divide_up(items, index{tile_items});
  if (tiles < to_fill || sliced.slices > sliced_samples::most_slices) return false;
  const index rounds = divide_up(tiles, most_tiles);
  const index round_tiles = divide_up(tiles, rounds);

  const auto take = [&] {
    launcher.take(sliced.places, round_tiles * tile_items);
    launcher.take(sliced.starts, round_tiles * (sliced.slices + 1));
    launcher.take(sliced.totals, sliced.slices);
  };
  if (!launcher.has_room_for(take)) return false;

  const slice_samples_entry<Input, Rule> slicing{};
  const count_slices_entry<Count> counting{};
  const lookup_sizes lookups =
      size_lookups<Rule>(bins, items, 0, spare_shared_bytes(launcher, slicing_bytes + static_bytes));
  const std::size_t shared_bytes = slicing_bytes + lookups.bytes();
  const std::size_t counter_bytes = sizeof(unsigned) << sliced.slice_bits;
  const int slicers = launcher.blocks_to_fill(slicing, slicing_threads, shared_bytes);
  // Each slice may round its number of blocks up, and few slices should still take one wave.
  const int wave = launcher.blocks_to_fill(counting, slice_threads, counter_bytes);
  const int shares = std::max(wave - sliced.slices, divide_up(wave, 2));

  for (index first = 0; first < items; first += round_tiles * tile_items) {
    const auto count = static_cast<int>(std::min(items - first, round_tiles * tile_items));
    sliced.tiles = divide_up(count, tile_items);
    launcher.clear(sliced.totals, static_cast<std::size_t>(sliced.slices) * sizeof(unsigned));
    launcher.start({std::min(slicers, sliced.tiles), slicing_threads, shared_bytes}, slicing, samples, first, count,
                   bins, rule, lookups, sliced);
    launcher.start({shares + sliced.slices, slice_threads, counter_bytes}, counting, sliced,
                   static_cast<unsigned>(divide_up(count, shares)), counts);
  }
  return true;
}

template <class... Options, class Input, class Count, class Rule>
void start_histogram(auto& launcher, Input samples, index items, Count* counts, unsigned bins, const Rule& rule) {
  using Dense = histogram_call<Input, Count, Rule, dense_counters>;
  using Cached = histogram_call<Input, Count, Rule, cached_counters>;
  using Selector = selector_type<Dense, Options...>;
  launcher.clear(counts, bins * sizeof(Count));
  if (items == 0) return;

  const auto kernel = launcher.inspect(histogram_entry<Selector, Dense>{});
  const unsigned counted = counts_values<Rule>(kernel.accumulator_bytes) ? 256 : bins;
  const unsigned slices =
      divide_up(counted, static_cast<unsigned>(spare_shared_bytes(launcher, 0) / sizeof(unsigned)) - 1);
  const bool is_dense = static_cast<int>(slices) <= kernel.policy.most_passes;
  // Every pass would search the edges again.
  if ((!is_dense || (has_edges<Rule> && slices > 1)) &&
      starts_by_slices(launcher, samples, items, counts, bins, rule, kernel.blocks_to_fill))
    return;
  if (!is_dense) return start_counting<Selector>(launcher, Cached{samples, items, counts, bins, rule, {}});
  constexpr int copied_words = 8192;
  const int copies = clamp(copied_words / next_power_of_two(static_cast<int>(counted)), 1, target::warp_size);
  start_counting<Selector>(
      launcher,
      Dense{samples, items, counts, bins, rule, {slices, divide_up(counted, slices), static_cast<unsigned>(copies)}});
}

}  // namespace cohort::detail
