// Chooses and starts the kernels of a scan.
#pragma once

#include <algorithm>

#include <cohort/device/chains.hpp>
#include <cohort/device/row_layout.hpp>
#include <cohort/device/shapes.hpp>
#include <cohort/kernel/recipes/fold.hpp>
#include <cohort/kernel/scan/rows.hpp>
#include <cohort/kernel/scan/scan.hpp>

namespace cohort::detail {

// Clears the chain, and finds the offsets near each of so many tiles.
template <bool Reverse, class Segments>
void prepare_scan(auto& launcher, const tile_chain& chain, const Segments& segments, index tiles, int tile_rows,
                  index* first_offsets) {
  if constexpr (has_offsets<Segments>) {
    const index threads = std::max(chain.word_count, (tiles + 1) * target::warp_size);

    launcher.start({divide_up(threads, index{clearing_threads}), clearing_threads},
                   prepare_scan_entry<Reverse, end_to_end_of<Segments>>{}, chain, segments.end_to_end(), tiles,
                   tile_rows, first_offsets);
  } else {
    start_clearing(launcher, chain);
  }
}

template <class Selector, bool Exclusive, bool Reverse, class Arrays, class Segments>
void start_scan(auto& launcher, const Arrays& all, const Segments& segments, index items) {
  using Call = scan_call<Arrays, Segments, Exclusive, Reverse>;
  const auto kernel = launcher.inspect(scan_entry<Selector, Call>{});
  const index tiles = divide_up(items, index{kernel.tile_items()});
  Call call{all, items, take_chain(launcher, tiles, kernel.accumulator_bytes), nullptr, segments};
  if (tiles > 1) {
    if (has_offsets<Segments>) launcher.take(call.first_offsets, tiles + 1);
    prepare_scan<Reverse>(launcher, call.chain, segments, tiles, kernel.tile_items(), call.first_offsets);
  }
  launcher.start(kernel, tiles, call, tiles > 1);
}

template <class Selector, bool Exclusive, bool Reverse, class Arrays, class Segments>
void start_row_scan(auto& launcher, const Arrays& all, const Segments& segments, const row_shape& shape) {
  using Call = row_scan_call<Arrays, Segments, Exclusive, Reverse>;
  const auto kernel = launcher.inspect(row_scan_entry<Selector, Call>{});
  const row_room room{kernel.policy, kernel.input_bytes, kernel.accumulator_bytes, is_given<Segments>};
  const auto item_bytes = static_cast<int>(kernel.input_bytes);
  // Each line of a tile has a slot in the chain, so tiles are tall.
  const int band = std::max(room.tile_bytes / std::max(item_bytes, 2) / 192, 1);
  // Results that go straight out would fill only parts of most sectors, if their rows are narrow and uneven.
  const index result_row = shape.columns * static_cast<index>(kernel.output_bytes);
  const bool has_own_tile = kernel.output_bytes != kernel.input_bytes && result_row < 128 && result_row % 32 != 0;
  row_needs needs{.item_bytes = item_bytes,
                  .result_bytes = has_own_tile ? static_cast<int>(kernel.output_bytes) : 0,
                  .rows = shape.rows,
                  .band = shape.columns <= 2 * index{band} ? 2 * band : band,
                  .most_rows = is_given<Segments> ? most_marked_rows : row_room::most_rows,
                  .listed_bytes = with_segments<Segments>({}).segments == segment_kind::by_bounds
                                      ? listed_bytes(kernel.offset_bytes)
                                      : 0,
                  .has_gaps = has_offsets<Segments>,
                  .one_line_each = false};
  Call call{all, {}, 1, {}, nullptr, segments, shape.lines()};
  const auto plan = [&] {
    call.layout = lay_out_rows(launcher.name(), shape, room, needs);
    const index tiles = divide_up(shape.rows, index{call.layout.height});
    call.chain = {checked_tiles(launcher, tiles * call.layout.strips.value())};
    call.tiles = static_cast<int>(tiles);
    if (tiles == 1) return;
    call.chain.word_count = line_chain_words(tiles, call.lines, kernel.accumulator_bytes);
    launcher.take(call.chain.words, call.chain.word_count);
    if (has_offsets<Segments>) launcher.take(call.first_offsets, tiles + 1);
  };
  // In a workspace that is too small, tiles get narrower and so taller. Then lines take turns at the chain.
  while (!launcher.has_room_for(plan)) {
    if (needs.result_bytes > 0) {
      needs.result_bytes = 0;
    } else if (call.tiles == 1 || call.lines == 1) {
      plan();
      break;
    } else if (call.layout.width.value() > 1) {
      needs.band = call.layout.width.value() / 2;
    } else {
      call.lines = divide_up(call.lines, index{2});
    }
  }

  for (index first = 0; first < shape.lines(); first += call.lines) {
    if (call.lines < shape.lines()) {
      call.first_line = static_cast<int>(first);
      call.layout.strips = divisor{static_cast<int>(std::min(call.lines, shape.lines() - first))};
      call.chain.tiles = call.tiles * call.layout.strips.value();
    }
    if (call.tiles > 1)
      prepare_scan<Reverse>(launcher, call.chain, segments, call.tiles, call.layout.height, call.first_offsets);
    launcher.start(kernel, call.chain.tiles, call, call.tiles > 1);
  }
}

// The exclusive sum that other algorithms take of their own tables.
template <class In, class Out>
void start_sum(auto& launcher, In in, Out out, index count) {
  start_scan<default_selector_for<scan_policy>, true, false>(launcher, sum_arrays<In, Out>{in, out, {}}, absent{},
                                                             count);
}

template <class Segments>
const index* sum_lengths(auto& launcher, const Segments& segments) {
  index* sums = nullptr;
  launcher.take(sums, segments.count + 1);
  start_sum(launcher, mapped<counter, length_of<Segments>>{{0}, {segments}}, sums, segments.count + 1);
  return sums;
}

// Segments is any of the kernels' forms, or `absent`. There is at least one row and one segment.
template <bool Exclusive, class Arrays, class Segments, class... Options>
void start_any_scan(auto& launcher, const Arrays& all, const Segments& segments, const row_shape& shape,
                    const Options&... options) {
  constexpr bool reverses = has_option<kind::reverse, Options...>;
  constexpr segment_kind form = with_segments<Segments>({}).segments;
  constexpr bool takes_rows = has_option<kind::columns, Options...> || form == segment_kind::by_bounds;
  constexpr bool is_even = form == segment_kind::none || form == segment_kind::by_size;
  using Selector = selector_type<scan_call<Arrays, Segments, Exclusive, reverses>, Options...>;
  const index items = shape.batches * shape.rows;
  index size = shape.rows;
  if constexpr (form == segment_kind::by_size) size = segments.offsets.size;

  // Even segments are batches, and even batches of one column are segments.
  const auto by_rows = [&](const auto& each, const row_shape& whole) {
    start_row_scan<Selector, Exclusive, reverses>(launcher, all, each, whole);
  };
  if constexpr (takes_rows && is_even) {
    by_rows(absent{}, {items / size, size, shape.columns});
  } else if constexpr (takes_rows) {
    by_rows(segments, shape);
  } else {
    if constexpr (has_option<kind::batches, Options...>) {
      if (batch_rows_in(options...) > 0) {
        if constexpr (is_even) {
          return start_scan<Selector, Exclusive, reverses>(
              launcher, all, segment_list<multiples>{{0, size}, items / size, items}, items);
        } else {
          return by_rows(segments, shape);
        }
      }
    }
    if constexpr (form == segment_kind::none) {
      // Until the tiles fill half the device, their latency counts for more than the length of their chain.
      const auto kernel = launcher.inspect(scan_entry<Selector, scan_call<Arrays, Segments, Exclusive, reverses>>{});
      if (2 * items <= index{kernel.blocks_to_fill} * kernel.tile_items()) {
        return start_scan<smaller_tiles<Selector>, Exclusive, reverses>(launcher, all, segments, items);
      }
    }
    start_scan<Selector, Exclusive, reverses>(launcher, all, segments, items);
  }
}

}  // namespace cohort::detail
