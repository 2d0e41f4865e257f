// Checks and starts a reduction whose rows are picked, weighed or masked, whatever its recipe.
#pragma once

#include <cohort/device/lane_layout.hpp>
#include <cohort/device/picks.hpp>
#include <cohort/device/reduce_launch.hpp>
#include <cohort/kernel/gather/reduce.hpp>

namespace cohort::detail {

// Segments as the kernels over lanes take them.
template <class Segments>
auto walkable(auto& launcher, Segments segments) {
  if constexpr (Segments::kind == segment_kind::by_size) {
    return walkable_form<Segments>{{segments.offsets}, segments.count, segments.items};
  } else {
    if constexpr (Segments::kind == segment_kind::by_bounds) {
      if (segments.count > 0) segments.summed_lengths = sum_lengths(launcher, segments);
    }
    return segments;
  }
}

template <class Columns>
index count_head_lines(const auto& kernel, index head_columns) {
  return divide_up(head_columns,
                   index{is_given<Columns> ? cells_per_thread(kernel.input_bytes, kernel.accumulator_bytes) : 1});
}

template <class Selector, class Columns, class Arrays, class Segments>
void start_by_lanes(auto& launcher, const Arrays& all, const Segments& segments, const row_shape& shape, index heads) {
  // Serial sums stay this short, for the sake of their accuracy.
  constexpr int longest_share = 128;
  constexpr index tile_steps = 32;
  using Call = gather_reduce_call<Arrays, Segments, Columns>;
  const auto kernel = launcher.inspect(gather_reduce_entry<Selector, Call>{});
  const int threads = kernel.policy.block_threads;
  const lane_layout layout =
      lay_out_lanes(launcher.name(), shape, heads, count_head_lines<Columns>(kernel, shape.columns / heads), threads);
  Call call{all, segments, layout, std::min(gathered_height(threads), layout.teams * longest_share),
            count_lane_chunks(segments.items + segments.count, layout, kernel.policy.tiles_per_block * tile_steps,
                              kernel.blocks_to_fill)};
  take_row_seams(launcher, call, kernel.accumulator_bytes);
  launcher.start(kernel, call.chunks * layout.bands.value(), call);
  join_row_seams(launcher, call, kernel.accumulator_bytes);
}

// The input of Arrays is a `picked`, and `shape` is that of its sequence. Segments is `absent` for one over all rows.
template <class Arrays, class Segments, class... Options>
void start_picked(auto& launcher, const Arrays& all, const Segments& given, const row_shape& shape, index heads,
                  const Options&... options) {
  using Columns = decltype(columns_in(options...));
  const auto segments = or_whole(given, shape.rows);
  if (segments.count == 0 || shape.batches == 0) return;
  if constexpr (is_given<Columns> || has_option<kind::batches, Options...>) {
    using Selector = selector_type<chunked_call<Arrays, Segments>, Options...>;
    if (is_given<Columns> || batch_rows_in(options...) > 0)
      return start_by_lanes<Selector, Columns>(launcher, all, walkable(launcher, segments), shape, heads);
  }
  // With one column, the usual kernels take the terms as they would any computed input.
  if constexpr (!is_given<Columns> && is_given<Segments>) {
    start_segmented_reduce(launcher, all, segments, shape, get_option<kind::tune>(options...));
  } else if constexpr (!is_given<Columns>) {
    start_reduce<Options...>(launcher, all, shape.rows);
  }
}

}  // namespace cohort::detail
