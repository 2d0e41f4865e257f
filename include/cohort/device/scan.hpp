// co::device::inclusive_scan, exclusive_scan and their segmented forms.
#pragma once

#include <string_view>

#include <cohort/device/arrays.hpp>
#include <cohort/device/gaps.hpp>
#include <cohort/device/scan_launch.hpp>
#include <cohort/device/segments.hpp>
#include <cohort/kernel/recipes/fold.hpp>

namespace cohort {
namespace detail {

// Checks the sizes of a scan, and starts it. Segments is `absent` for one over all values.
template <bool Exclusive, class Values, class Segments, class Out, class Recipe, class... Options>
void scan_by_recipe(auto& launcher, const view<Values>& values, const Segments& given, const view<Out>& out,
                    const Recipe& recipe, const Options&... options) {
  const row_shape shape = shape_in(launcher.name(), values, options...);
  require_same_size(launcher.name(), values, "values", out);
  refuse_partial_overlap(launcher.name(), values, "values", out);
  const auto start = [&](const auto& segments) {
    const arrays<Values, Out, Recipe> all{values.begin(), out.begin(), recipe};
    if (values.size() > 0) start_any_scan<Exclusive>(launcher, all, segments, shape, options...);
  };
  if constexpr (is_runs<Segments>) {
    start(read_runs(launcher, given, shape.rows, out));
  } else if constexpr (is_given<Segments>) {
    auto segments = read_segments(launcher, given, shape.rows, out);
    constexpr segment_kind form = decltype(segments)::kind;
    if (values.size() == 0) return;
    if constexpr (form == segment_kind::by_bounds) {
      if (segments.count > 0) segments.summed_lengths = sum_lengths(launcher, segments);
    }
    if constexpr (has_option<kind::clears_gaps, Options...> && form != segment_kind::by_size) {
      if (wants_gaps_cleared(options...)) {
        refuse_overlap(launcher.name(), values, "values, whose gaps would be cleared", out);
        clear_gaps(launcher, out, segments, shape);
      }
    }
    if (segments.count > 0) start(segments);
  } else {
    start(absent{});
  }
}

template <bool Exclusive, class Values, class Out, class Op, class... Options>
auto scan_recipe_for(const view<Values>& /*values*/, const view<Out>& /*out*/, Op op, const Options&... options) {
  accepts<kind::init, kind::reverse, kind::accumulate, kind::columns, kind::on, kind::workspace, kind::checked,
          kind::tune>::check<Options...>();
  using Recipe = fold_recipe<Op, option_type<kind::init, Options...>, accumulate_type<absent, Options...>>;
  static_assert(!Exclusive || has_option<kind::init, Options...> ||
                    has_identity<Op, typename arrays<Values, Out, Recipe>::planned_item>,
                "cohort: an exclusive scan needs co::init or an operator with an identity");
  return Recipe{op, get_option<kind::init>(options...)};
}

template <bool Exclusive, class Values, class Segments, class Out, class Op, class... Options>
void run_scan(auto& launcher, const Values& values_array, const Segments& given, Out& out_array, Op op,
              Options... options) {
  const auto values = input_view(values_array);
  const auto out = writable_view(out_array);
  scan_by_recipe<Exclusive>(launcher, values, given, out, scan_recipe_for<Exclusive>(values, out, op, options...),
                            options...);
}

template <bool Exclusive>
struct scan_algorithm {
  static constexpr std::string_view name = Exclusive ? "exclusive_scan" : "inclusive_scan";

  template <class Values, class Out, class Op, class... Options>
  static void run(auto& launcher, const Values& values, Out& out, Op op, Options... options) {
    run_scan<Exclusive>(launcher, values, absent{}, out, op, options...);
  }
};

template <bool Exclusive>
struct segmented_scan_algorithm {
  static constexpr std::string_view name = Exclusive ? "segmented_exclusive_scan" : "segmented_inclusive_scan";

  template <class Values, class Segments, class Out, class Op, class... Options>
  static void run(auto& launcher, const Values& values, const Segments& segments, Out& out, Op op, Options... options) {
    run_scan<Exclusive>(launcher, values, segments, out, op, options...);
  }
};

}  // namespace detail

namespace device {

/// inclusive_scan(values, out, op, options...) writes the fold of values[0] to values[i] to out[i], in place or not.
inline constexpr detail::device_algorithm<detail::scan_algorithm<false>> inclusive_scan{};

/// exclusive_scan(values, out, op, options...) writes the fold of the values before values[i] to out[i].
inline constexpr detail::device_algorithm<detail::scan_algorithm<true>> exclusive_scan{};

/// segmented_inclusive_scan(values, segments, out, op, options...) scans each segment by itself. Outputs that lie in no
/// segment are left alone.
inline constexpr detail::device_algorithm<detail::segmented_scan_algorithm<false>> segmented_inclusive_scan{};

/// The exclusive form of segmented_inclusive_scan.
inline constexpr detail::device_algorithm<detail::segmented_scan_algorithm<true>> segmented_exclusive_scan{};

}  // namespace device
}  // namespace cohort
