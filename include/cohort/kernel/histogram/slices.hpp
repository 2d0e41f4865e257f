// A histogram of more bins than shared memory holds, in two kernels. The bins fall into *slices* that do fit. The first
// kernel orders each tile of samples by slice, and keeps 16 bits of each. The second counts one slice in each block,
// from that slice's part of every tile.
#pragma once

#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/grid/tile_input.hpp>
#include <cohort/kernel/histogram/lookup.hpp>
#include <cohort/kernel/histogram/samples.hpp>
#include <cohort/target/grid.hpp>

namespace cohort::detail {

// What the first kernel leaves for the second.
struct sliced_samples {
  static constexpr int tile_items = 16384;
  static constexpr int most_slices = 2047;  // one more takes the samples that do not count

  int slice_bits;
  int slices;
  int tiles;
  unsigned short* places;  // each sample's bin within its slice, tile by tile
  unsigned short* starts;  // for each tile, where each slice starts in it, and where the last ends
  unsigned* totals;        // each slice's samples; zero at first
};

inline constexpr int slicing_threads = 512;
inline constexpr int slice_counters = sliced_samples::most_slices + 1;
inline constexpr size_t slicing_bytes = sliced_samples::tile_items * 2 + 2 * slice_counters * sizeof(unsigned);

// The bins of the thread's N items of a tile, which has `count` items.
template <int N, int Threads, class Input, class Find>
COHORT_DEVICE items<unsigned, N> find_bins(block<Threads> group, const Input& tile, int count, const Find& find) {
  using Source = source_type<Input>;
  constexpr int n = clamp(64 / next_power_of_two(sizeof(value_at<Source>)), 1, N);
  using reader = sample_tile<Source, n>;
  const Source source = source_of(tile);
  const bool is_whole = count == Threads * N && reader::lead(source) == 0;
  items<unsigned, N> bins;
  COHORT_UNROLL
  for (int first = 0; first < N; first += n) {
    const auto exists = [&](int i) { return (first + i) * Threads < count - group.rank(); };
    auto x = blank<items<value_at<Source>, n>>();
    if (is_whole) {
      x = reader::read(group, source + first * Threads);
    } else {
      COHORT_UNROLL
      for (int i = 0; i < n; ++i) {
        if (exists(i)) x[i] = (source + group.rank())[(first + i) * Threads];
      }
    }
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) bins[first + i] = exists(i) ? find(apply_maps(tile, x[i])) : no_bin;
  }
  return bins;
}

// Each slice has several counters, so that the lanes of a warp seldom meet in one.
template <class Input, class Rule>
__global__ void __launch_bounds__(slicing_threads, 2)
    slice_samples_kernel(Input samples, index first, int count, unsigned bins, Rule rule, lookup_sizes sizes,
                         sliced_samples to) {
  constexpr int tile_items = sliced_samples::tile_items;
  constexpr int n = tile_items / slicing_threads;
  constexpr int each = slice_counters / slicing_threads;
  target::assume_flat_block();
  const block<slicing_threads> group;
  auto* ordered = dynamic_shared<unsigned short>();
  auto* cursors = reinterpret_cast<unsigned*>(ordered + tile_items);
  unsigned* totals = cursors + slice_counters;
  const auto find = guided<value_at<Input>>(group, rule, bins, sizes, dynamic_shared<unsigned char>() + slicing_bytes);
  const int copy_bits = min_of(target::highest_bit(static_cast<unsigned>(slice_counters / (to.slices + 1))), 5);
  // A sample's place in its slice, and below that the byte at which its counter lies.
  const auto pack = [&](unsigned bin) {
    const unsigned slice = bin < bins ? bin >> to.slice_bits : static_cast<unsigned>(to.slices);
    const unsigned counter = slice << copy_bits | (static_cast<unsigned>(target::lane()) & ((1U << copy_bits) - 1));
    return (bin & ((1U << to.slice_bits) - 1)) << 16 | counter * unsigned{sizeof(unsigned)};
  };
  const auto count_in = [&](unsigned packed) {
    return target::atomic_add(
        reinterpret_cast<unsigned*>(reinterpret_cast<char*>(cursors) + (target::as_computed(packed) & 0xffff)), 1U);
  };
  for (int slice = group.rank(); slice < to.slices; slice += slicing_threads) totals[slice] = 0;

  for (int tile = target::block_index(); tile < to.tiles; tile += target::block_count()) {
    // Count the slices, and find where each starts.
    const int start = tile * tile_items;
    if (group.rank() == 0)
      prefetch_items(samples + first, start + index{target::block_count()} * tile_items, tile_items, count);
    target::write_wide(cursors + group.rank() * each, items<unsigned, each>{});
    const auto own =
        transform(find_bins<n>(group, samples + (first + start), min_of(count - start, int{tile_items}), find), pack);
    group.sync();
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) count_in(own[i]);
    group.sync();
    const auto starts = exclusive_sum(group, target::read_wide<items<unsigned, each>>(cursors + group.rank() * each));
    target::write_wide(cursors + group.rank() * each, starts);
    group.sync();
    for (int slice = group.rank(); slice <= to.slices; slice += slicing_threads) {
      const unsigned begin = cursors[slice << copy_bits];
      to.starts[tile * (to.slices + 1) + slice] = static_cast<unsigned short>(begin);
      if (slice < to.slices) totals[slice] += cursors[(slice + 1) << copy_bits] - begin;
    }
    group.sync();

    // Put the samples in that order, and write them.
    COHORT_UNROLL
    for (int first_own = 0; first_own < n; first_own += 8) {
      items<unsigned, 8> places;
      COHORT_UNROLL
      for (int i = 0; i < 8; ++i) places[i] = count_in(own[first_own + i]);
      COHORT_UNROLL
      for (int i = 0; i < 8; ++i) ordered[places[i]] = static_cast<unsigned short>(own[first_own + i] >> 16);
    }
    group.sync();
    COHORT_UNROLL
    for (int at = 0; at < tile_items; at += 8 * slicing_threads) {
      const int place = at + 8 * group.rank();
      target::write_wide(to.places + start + place, target::read_wide<items<unsigned short, 8>>(ordered + place));
    }
  }
  for (int slice = group.rank(); slice < to.slices; slice += slicing_threads)
    target::atomic_add(to.totals + slice, totals[slice]);
}

inline constexpr int slice_threads = 1024;

// A slice has a block for each `quota` of its samples, and they take turns at the tiles.
struct slice_share {
  int slice = -1;
  int number = 0;
  int blocks = 0;
};

COHORT_DEVICE slice_share find_share(block<slice_threads> group, const sliced_samples& from, unsigned quota) {
  constexpr int each = slice_counters / slice_threads;
  auto& found =
      *reinterpret_cast<slice_share*>(target::static_shared<sizeof(slice_share), alignof(slice_share), slice_share>());
  if (group.rank() == 0) found = {};
  items<int, each> blocks{};
  for (int i = 0; i < each; ++i) {
    if (group.rank() * each + i < from.slices)
      blocks[i] = static_cast<int>(divide_up(from.totals[group.rank() * each + i], quota));
  }
  group.sync();
  const auto before = exclusive_sum(group, blocks);
  for (int i = 0; i < each; ++i) {
    const int number = target::block_index() - before[i];
    if (number >= 0 && number < blocks[i]) found = {group.rank() * each + i, number, blocks[i]};
  }
  group.sync();
  return found;
}

template <class Count>
__global__ void __launch_bounds__(slice_threads)
    count_slices_kernel(sliced_samples from, unsigned quota, Count* counts) {
  constexpr int run = 8;
  target::assume_flat_block();
  const block<slice_threads> group;
  auto* counters = dynamic_shared<unsigned>();
  const int bins = 1 << from.slice_bits;
  const slice_share share = find_share(group, from, quota);
  if (share.slice < 0) return;
  for (int bin = 4 * group.rank(); bin < bins; bin += 4 * slice_threads)
    target::write_wide(counters + bin, items<unsigned, 4>{});
  group.sync();

  // Teams of threads take a tile each, and are large enough to read an average part in a step or two.
  const unsigned runs = from.totals[share.slice] / static_cast<unsigned>(from.tiles * run);
  const int team_bits = clamp(target::highest_bit(runs | 1), 2, 10);
  const int step = share.blocks * (slice_threads >> team_bits);
  const auto part_of = [&](int tile) {
    const unsigned short* starts = from.starts + min_of(tile, from.tiles - 1) * (from.slices + 1) + share.slice;
    return items<int, 2>{{starts[0], starts[1]}};
  };
  int tile = (group.rank() >> team_bits) * share.blocks + share.number;
  for (auto next = part_of(tile); tile < from.tiles; tile += step) {
    const auto [begin, end] = next.values;
    next = part_of(tile + step);
    for (int at = (begin & -run) + (group.rank() & ((1 << team_bits) - 1)) * run; at < end; at += run << team_bits) {
      const auto places =
          target::read_wide<items<unsigned short, run>>(from.places + tile * sliced_samples::tile_items + at);
      COHORT_UNROLL
      for (int i = 0; i < run; ++i) {
        if (at + i >= begin && at + i < end) target::atomic_add(counters + places[i], 1U);
      }
    }
  }

  group.sync();
  for (int bin = group.rank(); bin < bins; bin += slice_threads) {
    if (counters[bin] != 0) target::atomic_add(counts + (share.slice * bins + bin), Count{counters[bin]});
  }
}

template <class Input, class Rule>
struct slice_samples_entry {
  static constexpr auto kernel() { return &slice_samples_kernel<Input, Rule>; }
};

template <class Count>
struct count_slices_entry {
  static constexpr auto kernel() { return &count_slices_kernel<Count>; }
};

}  // namespace cohort::detail
