// co::device::inclusive_scan, exclusive_scan and their segmented forms.
#pragma once

#include <algorithm>
#include <string_view>

#include <cohort/device/arrays.hpp>
#include <cohort/device/launcher.hpp>
#include <cohort/device/segments.hpp>
#include <cohort/kernel/recipes/fold.hpp>
#include <cohort/kernel/scan/scan.hpp>
#include <cohort/kernel/segments/rerouted.hpp>

namespace cohort {
namespace detail {

template <class Selector, class Call>
void start_scan(auto& launcher, Call call) {
  const auto kernel = launcher.inspect(scan_entry<Selector, Call>{});
  const index columns = count_of(call.columns);
  const index tiles = divide_up(call.rows, index{kernel.tile_items()});
  checked_size(tiles * columns, launcher.name(), "the number of tiles that this input takes", 1, 1 << 30);
  scan_state& state = call.state;
  state.tiles = static_cast<int>(tiles);
  if (tiles > 1) {
    constexpr bool segmented = is_given<decltype(call.segments)>;
    state.chain_words = chain_words(tiles, kernel.accumulator_bytes);
    const index words = columns * state.chain_words;
    launcher.take(state.chains, words);
    if (segmented) launcher.take(state.first_offsets, tiles + 1);
    const index threads = std::max(words, segmented ? (tiles + 1) * target::warp_size : 0);
    launcher.start({divide_up(threads, index{prepare_threads}), prepare_threads},
                   prepare_scan_entry<Call::reverse, decltype(call.segments)>{}, state, words, call.segments,
                   kernel.tile_items());
  }
  launcher.start(kernel, tiles * columns, call, tiles > 1);
}

template <class Segments>
const index* sum_lengths(auto& launcher, const Segments& segments) {
  using Arrays = arrays<mapped<counter, length_of<Segments>>, index*, fold_recipe<plus_operator, absent, absent>>;
  index* sums = nullptr;
  launcher.take(sums, segments.count + 1);
  start_scan<default_selector_for<scan_policy>>(
      launcher, scan_call<Arrays, absent, true, false>{{{{0}, {segments}}, sums, {}, {}}, {}, segments.count + 1});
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
    using Call = scan_call<arrays<In, To, Recipe, bare<decltype(columns)>>, List, Exclusive,
                           has_option<kind::reverse, Options...>>;
    start_scan<selector_type<Call, Options...>>(launcher, Call{{in, to, recipe, columns}, segments, rows});
  };
  if constexpr (is_given<Segments>) {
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
