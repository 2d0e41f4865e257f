// co::device::reduce and segmented_reduce.
#pragma once

#include <string_view>

#include <cohort/device/arrays.hpp>
#include <cohort/device/launcher.hpp>
#include <cohort/device/reduce_launch.hpp>
#include <cohort/device/segments.hpp>
#include <cohort/kernel/recipes/fold.hpp>
#include <cohort/kernel/recipes/reproducible.hpp>

namespace cohort {
namespace detail {

// Checks the sizes of a reduction by any recipe, and starts it. Segments is `absent` for one over all values.
template <class In, class Segments, class Out, class Recipe, class... Options>
void reduce_by_recipe(auto& launcher, const view<In>& values, const Segments& given, const view<Out>& out,
                      const Recipe& recipe, const Options&... options) {
  const arrays<In, Out, Recipe> all{values.begin(), out.begin(), recipe};
  const row_shape shape = shape_in(launcher.name(), values, options...);
  refuse_overlap(launcher.name(), values, "values", out);
  if constexpr (is_given<Segments>) {
    const auto segments = read_segments(launcher, given, shape.rows, out);
    require_results(launcher.name(), out, {shape.batches, segments.count, shape.columns}, "there are ", segments.count,
                    " segments");
    start_segmented_reduce(launcher, all, segments, shape, options...);
  } else {
    require_results(launcher.name(), out, {shape.batches, 1, shape.columns}, "there is one result");
    const segment_list<multiples> whole{{0, shape.rows}, 1, shape.rows};
    if constexpr (has_option<kind::columns, Options...>) {
      start_segmented_reduce(launcher, all, whole, shape, options...);
    } else {
      if constexpr (has_option<kind::batches, Options...>) {
        if (batch_rows_in(options...) > 0) return start_segmented_reduce(launcher, all, whole, shape, options...);
      }
      start_reduce<Options...>(launcher, all, shape.rows);
    }
  }
}

template <class In, class Out, class Op, class... Options>
auto reduction_recipe(const view<In>& /*values*/, const view<Out>& /*out*/, Op op, const Options&... options) {
  using Init = option_type<kind::init, Options...>;
  using Requested = accumulate_type<absent, Options...>;
  using Plain = fold_recipe<Op, Init, Requested>;
  constexpr bool float_sum =
      is_same<Op, plus_operator> && is_one_of<typename arrays<In, Out, Plain>::planned_item, float, double>;
  static_assert(float_sum || !has_option<kind::reproducible, Options...>,
                "cohort: co::reproducible is for co::plus on floats and doubles");
  using Recipe =
      choose<float_sum && has_option<kind::reproducible, Options...>, reproducible_recipe<Init, Requested>, Plain>;
  return Recipe{op, get_option<kind::init>(options...)};
}

template <class Values, class Segments, class Out, class Op, class... Options>
void run_reduce(auto& launcher, const Values& values_array, const Segments& segments, Out& out_array, Op op,
                Options... options) {
  accepts<kind::init, kind::accumulate, kind::columns, kind::reproducible, kind::on, kind::workspace, kind::checked,
          kind::tune>::check<Options...>();
  const auto values = input_view(values_array);
  const auto out = writable_view(out_array);
  const auto recipe = reduction_recipe(values, out, op, options...);
  using A = typename arrays<decltype(values.begin()), decltype(out.begin()), bare<decltype(recipe)>>::planned_item;
  static_assert(has_option<kind::init, Options...> || has_identity<Op, A>,
                "cohort: the input may be empty, so a reduce needs co::init or an operator with an identity");
  reduce_by_recipe(launcher, values, segments, out, recipe, options...);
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
/// `segments` is an array of offsets, co::fixed_size or co::bounds.
inline constexpr detail::device_algorithm<detail::segmented_reduce_algorithm> segmented_reduce{};

}  // namespace device
}  // namespace cohort
