// co::device::reduce and segmented_reduce.
#pragma once

#include <string_view>

#include <cohort/device/gather_launch.hpp>
#include <cohort/device/launcher.hpp>
#include <cohort/device/recipes.hpp>
#include <cohort/device/reduce_launch.hpp>
#include <cohort/device/segments.hpp>

namespace cohort {
namespace detail {

template <class Out, class Segments>
void require_result_rows(std::string_view where, const view<Out>& out, const Segments& segments,
                         const row_shape& shape) {
  if constexpr (is_given<Segments>) {
    require_results(where, out, {shape.batches, segments.count, shape.columns}, "there are ", segments.count,
                    " segments");
  } else {
    require_results(where, out, {shape.batches, 1, shape.columns}, "there is one result");
  }
}

// Checks the sizes of a reduction by any recipe, and starts it. Segments is `absent` for one over all values. With
// GivesPlaces, its results are places, which an order turns into rows.
template <bool GivesPlaces = false, class In, class Picks, class Segments, class Out, class Recipe, class... Options>
void reduce_by_recipe(auto& launcher, const view<In>& values, const Picks& chosen, const Segments& given,
                      const view<Out>& out, const Recipe& recipe, const Options&... options) {
  row_shape shape = shape_in(launcher.name(), values, options...);
  refuse_overlap(launcher.name(), values, "values", out);
  if constexpr (Picks::has_any) {
    const auto picks = chosen.read(launcher.name(), shape.rows, out);
    shape.rows = picks.rows;
    const index heads = chosen.heads(launcher.name(), shape);
    const auto segments = read_segments(launcher, given, shape.rows, out);
    require_result_rows(launcher.name(), out, segments, shape);
    chosen.validate(launcher, picks, segments);
    const auto start = [&]<class Output>(const Output& results) {
      const arrays<picked_input<In, Picks>, Output, Recipe> all{{values.begin(), picks}, results, recipe};
      start_picked(launcher, all, segments, shape, heads, options...);
    };
    if constexpr (GivesPlaces && Picks::kernel_form::has_order) {
      start(rows_output<Out, decltype(picks.order)>{out.begin(), picks.order, picks.rows});
    } else {
      start(out.begin());
    }
  } else {
    const arrays<In, Out, Recipe> all{values.begin(), out.begin(), recipe};
    const auto segments = read_segments(launcher, given, shape.rows, out);
    require_result_rows(launcher.name(), out, segments, shape);
    constexpr bool has_rows = is_given<Segments> || has_option<kind::columns, Options...>;
    if constexpr (has_rows || has_option<kind::batches, Options...>) {
      if (has_rows || batch_rows_in(options...) > 0)
        return start_segmented_reduce(launcher, all, or_whole(segments, shape.rows), shape, options...);
    }
    if constexpr (!has_rows) start_reduce<Options...>(launcher, all, shape.rows);
  }
}

// A statistic over offsets is bound by instructions. The kernel for picked rows needs fewer, since a thread's cells
// share their segments and their counts.
constexpr bool statistic_takes_lanes(index columns) { return columns > most_tiled_columns; }

struct every_row : given_picks<left_out, left_out, left_out, left_out> {
  static constexpr bool has_any = true;
};

// Calls start(picks), or start(every_row) where the kernel for picked rows is faster.
template <class Op, class Segments, class Picks, class... Options>
void with_fastest_picks(const Picks& picks, auto start, [[maybe_unused]] const Options&... options) {
  if constexpr (is_statistic<Op> && has_option<kind::columns, Options...> && device_array<const Segments> &&
                !Picks::has_any) {
    if (statistic_takes_lanes(columns_in(options...))) return start(every_row{picks});
  }
  start(picks);
}

template <class Values, class Segments, class Out, class Op, class... Options>
void run_reduce(auto& launcher, const Values& values, const Segments& segments, Out& out_array, Op op,
                Options... options) {
  check_reduction_options<Options...>();
  const auto out = writable_view(out_array);
  const auto picks = picks_in(segments, options...);
  using Input = picked_input<input_iterator<Values>, bare<decltype(picks)>>;
  const auto start = [&](const auto& chosen) {
    reduce_by_recipe(launcher, input_view(values), chosen, without_order(segments), out,
                     reduction_recipe<Input, decltype(out.begin())>(op, options...), options...);
  };
  with_fastest_picks<Op, Segments>(picks, start, options...);
}

struct reduce_algorithm {
  static constexpr std::string_view name = "reduce";

  template <class Values, class Out, class Op, class... Options>
  static void run(auto& launcher, const Values& values, Out& out, Op op, Options... options) {
    run_reduce(launcher, values, absent{}, out, op, options...);
  }
};

struct segmented_reduce_algorithm {
  static constexpr std::string_view name = "segmented_reduce";

  template <class Values, class Segments, class Out, class Op, class... Options>
  static void run(auto& launcher, const Values& values, const Segments& segments, Out& out, Op op, Options... options) {
    run_reduce(launcher, values, segments, out, op, options...);
  }
};

}  // namespace detail

namespace device {

/// reduce(values, out, op, options...) writes the fold of all values, in order, to the one item of `out`.
inline constexpr detail::device_algorithm<detail::reduce_algorithm> reduce{};

/// segmented_reduce(values, segments, out, op, options...) writes the fold of segment s, in order, to out[s].
/// `segments` is an array of offsets, co::fixed_size, co::bounds or co::grouped.
inline constexpr detail::device_algorithm<detail::segmented_reduce_algorithm> segmented_reduce{};

}  // namespace device
}  // namespace cohort
