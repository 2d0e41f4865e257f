// co::device::inclusive_scan, exclusive_scan and their segmented forms.
#pragma once

#include <algorithm>
#include <string_view>

#include <cohort/device/arrays.hpp>
#include <cohort/device/chains.hpp>
#include <cohort/device/segments.hpp>
#include <cohort/kernel/recipes/fold.hpp>
#include <cohort/kernel/scan/scan.hpp>
#include <cohort/kernel/segments/rerouted.hpp>

namespace cohort {
namespace detail {

template <class Selector, bool Exclusive, bool Reverse, class Arrays, class Segments>
void start_scan(auto& launcher, const Arrays& all, const Segments& segments, index rows) {
  using Call = scan_call<Arrays, Segments, Exclusive, Reverse>;
  const auto kernel = launcher.inspect(scan_entry<Selector, Call>{});
  const index columns = count_of(all.columns);
  const index tiles = divide_up(rows, index{kernel.tile_items()});
  Call call{all, rows, take_chains(launcher, tiles, kernel.accumulator_bytes, columns), nullptr, segments};
  if constexpr (is_given<Segments> && !is_key_runs<Segments>) {
    if (tiles > 1) {
      const index words = columns * call.chains.words_each;
      const index threads = std::max(words, (tiles + 1) * target::warp_size);
      launcher.take(call.first_offsets, tiles + 1);
      launcher.start({divide_up(threads, index{clearing_threads}), clearing_threads},
                     prepare_scan_entry<Reverse, Segments>{}, call.chains, words, segments, kernel.tile_items(),
                     call.first_offsets);
    }
    launcher.start(kernel, tiles * columns, call, tiles > 1);
  } else {
    start_chained(launcher, kernel, call, columns);
  }
}

// The exclusive sum that other algorithms take of their own tables.
template <class In, class Out>
void start_sum(auto& launcher, In in, Out out, index count) {
  start_scan<default_selector_for<scan_policy>, true, false>(launcher, sum_arrays<In, Out>{in, out, {}, {}}, absent{},
                                                             count);
}

template <class Segments>
const index* sum_lengths(auto& launcher, const Segments& segments) {
  index* sums = nullptr;
  launcher.take(sums, segments.count + 1);
  start_sum(launcher, mapped<counter, length_of<Segments>>{{0}, {segments}}, sums, segments.count + 1);
  return sums;
}

// Checks the sizes of a scan, and starts it. Segments is `absent` for one over all values.
template <bool Exclusive, class Values, class Segments, class Out, class Recipe, class... Options>
void scan_by_recipe(auto& launcher, const view<Values>& values, const Segments& given, const view<Out>& out,
                    const Recipe& recipe, const Options&... options) {
  const auto columns = columns_in(options...);
  const index rows = rows_of(launcher.name(), values, count_of(columns));
  require_same_size(launcher.name(), values, "values", out);
  refuse_partial_overlap(launcher.name(), values, "values", out);
  const auto start = [&]<class In, class To, class List>(In in, To to, const List& segments) {
    constexpr bool reverses = has_option<kind::reverse, Options...>;
    using Arrays = arrays<In, To, Recipe, bare<decltype(columns)>>;
    start_scan<selector_type<scan_call<Arrays, List, Exclusive, reverses>, Options...>, Exclusive, reverses>(
        launcher, Arrays{in, to, recipe, columns}, segments, rows);
  };
  if constexpr (is_runs<Segments>) {
    const auto segments = read_runs(launcher, given, rows, out);
    if (rows > 0) start(values.begin(), out.begin(), segments);
  } else if constexpr (is_given<Segments>) {
    auto segments = read_segments(launcher, given, rows, out);
    if (rows == 0 || segments.count == 0) return;
    if constexpr (decltype(segments)::kind == segment_kind::by_bounds) {
      segments.summed_lengths = sum_lengths(launcher, segments);
      start(reroute(values.begin(), segments, count_of(columns)), reroute(out.begin(), segments, count_of(columns)),
            segment_list<const index*>{segments.summed_lengths, segments.count, rows});
    } else {
      start(values.begin(), out.begin(), segments);
    }
  } else if (rows > 0) {
    start(values.begin(), out.begin(), absent{});
  }
}

template <bool Exclusive, class Values, class Segments, class Out, class Op, class... Options>
void run_scan(auto& launcher, const Values& values_array, const Segments& given, Out& out_array, Op op,
              Options... options) {
  accepts<kind::init, kind::reverse, kind::accumulate, kind::columns, kind::on, kind::workspace, kind::checked,
          kind::tune>::check<Options...>();
  const auto values = input_view(values_array);
  const auto out = writable_view(out_array);
  using Recipe = fold_recipe<Op, option_type<kind::init, Options...>, accumulate_type<absent, Options...>>;
  using Arrays = arrays<decltype(values.begin()), decltype(out.begin()), Recipe>;
  static_assert(!Exclusive || has_option<kind::init, Options...> || has_identity<Op, typename Arrays::planned_item>,
                "cohort: an exclusive scan needs co::init or an operator with an identity");
  scan_by_recipe<Exclusive>(launcher, values, given, out, Recipe{op, get_option<kind::init>(options...)}, options...);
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
