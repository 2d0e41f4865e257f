// Chooses and starts the kernels of a reduction, whatever its recipe.
#pragma once

#include <algorithm>

#include <cohort/device/launcher.hpp>
#include <cohort/device/scan.hpp>
#include <cohort/kernel/reduce/bounds.hpp>
#include <cohort/kernel/reduce/columns.hpp>
#include <cohort/kernel/reduce/segmented.hpp>
#include <cohort/kernel/reduce/whole.hpp>

namespace cohort::detail {

// Chunks fill the device a whole number of times. They are few, so that one block can join what they leave.
template <class Entry>
index count_chunks(index steps, const tuned_kernel<Entry>& kernel, index columns = 1) {
  constexpr index most_chunks = 8192;
  const index to_fill = std::max(kernel.blocks_to_fill / columns, index{1});
  const index tiles = std::max(divide_up(steps, index{kernel.tile_items()}), index{1});
  const index waves =
      std::min(divide_up(tiles, to_fill * kernel.policy.tiles_per_block), divide_up(most_chunks, to_fill * columns));
  return std::max(std::min(waves * to_fill, tiles), divide_up(steps, index{longest_chunk / 2}));
}

template <class... Options, class Arrays>
void start_reduce(auto& launcher, const Arrays& all, index items) {
  using Call = reduce_call<Arrays>;
  using Selector = selector_type<Call, Options...>;
  const auto kernel = launcher.inspect(reduce_entry<Selector, Call>{});
  const index chunk_items =
      round_up(divide_up(std::max(items, index{1}), count_chunks(items, kernel)), index{kernel.tile_items()});
  const index chunks = std::max(divide_up(items, chunk_items), index{1});
  Call call{all, items, chunk_items, nullptr, {}};
  if (chunks > 1) {
    launcher.take(call.totals, chunks, kernel.accumulator_bytes);
    launcher.take(call.finished.word, 1);
  }
  launcher.start(kernel, chunks, call);
}

template <class... Options, class Arrays, class Segments>
void start_tiled(auto& launcher, const Arrays& all, const Segments& segments) {
  using Call = tiled_call<Arrays, Segments>;
  using Selector = selector_type<Call, Options...>;
  const auto kernel = launcher.inspect(segmented_reduce_entry<Selector, Call>{});
  const index columns = count_of(all.columns);
  const index steps = segments.items + segments.count;
  const index shares = count_chunks(steps, kernel, columns);
  const index wave = clamp(kernel.blocks_to_fill / columns, index{1}, shares);
  // The shortest chunk must have four tiles, to be worth its search.
  const bool tapers = steps / shares >= index{4} * division::parts * kernel.tile_items() &&
                      (shares + 2 * wave) * columns <= arrivals::most_blocks;
  const division split{static_cast<int>(shares), static_cast<int>(tapers ? wave : 0)};
  Call call{{all, segments, split.chunks()}, split};
  if (call.chunks > 1) {
    launcher.take(call.ends, call.chunks * columns, ends_bytes(kernel.accumulator_bytes));
    launcher.take(call.finished.word, 1);
  }
  launcher.start(kernel, call.chunks * columns, call);
}

// The most steps that the segments can take. Only the device knows how far bounds overlap.
template <class Segments>
index most_steps(const Segments& segments) {
  constexpr index plenty = index{1} << 30;
  const index copies = Segments::kind == segment_kind::by_bounds ? std::min(segments.count, plenty) : 1;
  return segments.count + std::max(segments.items, copies * std::min(segments.items, plenty));
}

template <class... Options, class Arrays, class Segments>
void start_by_rows(auto& launcher, const Arrays& all, const Segments& segments) {
  using Call = column_call<Arrays, Segments>;
  using Selector = selector_type<Call, Options...>;
  constexpr index fewest_steps = 32;
  const auto kernel = launcher.inspect(column_reduce_entry<Selector, Call>{});
  const int threads = kernel.policy.block_threads;
  const index to_fill = std::max(index{kernel.blocks_to_fill} * threads / all.columns, index{1});
  const index wanted_steps = index{kernel.policy.tiles_per_block} * kernel.policy.items_per_thread;
  const index waves = clamp((segments.items + segments.count) / (to_fill * wanted_steps), index{1}, index{4});
  Call call{{all, segments, std::min(waves * to_fill, divide_up(most_steps(segments), fewest_steps))}};
  if (call.chunks > 1) launcher.take(call.ends, call.chunks * all.columns, ends_bytes(kernel.accumulator_bytes));
  launcher.start(kernel, divide_up(call.chunks * all.columns, index{threads}), call);
  if (call.chunks == 1) return;
  const index warps = std::min(divide_up(call.chunks, index{target::warp_size}),
                               index{most_join_threads_for(kernel.accumulator_bytes) / target::warp_size});
  launcher.start({all.columns, static_cast<int>(warps) * target::warp_size, 0, true}, column_seams_entry<Call>{}, call);
}

template <class... Options, class Arrays, class Segments>
void start_by_bounds(auto& launcher, const Arrays& all, const Segments& segments) {
  using Call = bounds_call<Arrays, Segments>;
  using Selector = selector_type<Call, Options...>;
  const auto kernel = launcher.inspect(bounds_reduce_entry<Selector, Call>{});
  const index blocks =
      std::min(divide_up(most_steps(segments), index{kernel.tile_items()}), index{kernel.blocks_to_fill});
  Call call{{all, segments, blocks * kernel.policy.block_threads / target::warp_size}};
  launcher.take(call.ends, call.chunks, ends_bytes(kernel.accumulator_bytes));
  launcher.take(call.finished.word, 1);
  launcher.start(kernel, blocks, call);
}

// With few columns, blocks stream one column each and meet in the L2 cache. With more, threads take one each.
inline constexpr index most_tiled_columns = 5;

template <class... Options, class Arrays, class Segments>
void start_segmented_reduce(auto& launcher, const Arrays& all, Segments segments) {
  if (segments.count == 0) return;
  constexpr bool has_columns = is_given<decltype(all.columns)>;
  if constexpr (Segments::kind == segment_kind::by_bounds) {
    segments.summed_lengths = sum_lengths(launcher, segments);
    if constexpr (has_columns) {
      start_by_rows<Options...>(launcher, all, segments);
    } else {
      start_by_bounds<Options...>(launcher, all, segments);
    }
  } else {
    if constexpr (has_columns) {
      if (all.columns > most_tiled_columns) return start_by_rows<Options...>(launcher, all, segments);
    }
    start_tiled<Options...>(launcher, all, segments);
  }
}

}  // namespace cohort::detail
