// co::device::expand, segment_ids and for_each_item.
#pragma once

#include <string_view>

#include <cohort/device/counts.hpp>
#include <cohort/device/spread_launch.hpp>
#include <cohort/kernel/expand/tasks.hpp>

namespace cohort {
namespace detail {

// With `cuts`, segments may reach past the end of `out`.
template <class In, class Segments, class Order, class Out, class... Options>
void expand_rows(auto& launcher, const view<In>& values, const Segments& given, const optional_array<Order>& order,
                 const view<Out>& out, bool cuts, const Options&... options) {
  const index columns = count_of(columns_in(options...));
  const index rows = room_in(launcher.name(), out, "out", columns) / columns;
  refuse_overlap(launcher.name(), values, "values", out);
  auto segments = read_ragged(launcher, given, order, rows, cuts, out);
  const index sources = rows_of(launcher.name(), values, columns);
  if (cuts && is_same<Segments, fixed_size>) {
    segments.count = min_of(segments.count, sources);
  } else if (sources != segments.count) {
    fail(launcher.name(), "values has ", sources, " rows, but there are ", segments.count, " segments");
  }
  start_spread<decltype(columns_in(options...))>(launcher, expand_task<In, Out>{{}, values.begin(), out.begin()},
                                                 segments, order, {1, rows, columns}, 1, out, options...);
}

template <class Segments, class Order, class Out, class... Options>
void number_rows(auto& launcher, const Segments& given, const optional_array<Order>& order,
                 const integer_output<Out>& ids, bool cuts, const Options&... options) {
  const index rows = size_of(ids.out, launcher.name(), "the size of out");
  const auto segments = read_ragged(launcher, given, order, rows, cuts, ids.out);
  ids.require_room(launcher.name(), "out", segments.count - 1);
  start_spread<absent>(launcher, number_task<Out>{{}, ids.out.begin()}, segments, order, {1, rows, 1}, 1, ids.out,
                       options...);
}

struct expand_algorithm {
  static constexpr std::string_view name = "expand";

  template <class Values, class Segments, class Out, class... Options>
  static void run(auto& launcher, const Values& values, const Segments& segments, Out& out, Options... options) {
    accepts<kind::columns, kind::on, kind::workspace, kind::checked, kind::tune>::check<Options...>();
    expand_rows(launcher, input_view(values), without_order(segments), order_in(segments), writable_view(out), false,
                options...);
  }
};

struct segment_ids_algorithm {
  static constexpr std::string_view name = "segment_ids";

  template <class Segments, class Out, class... Options>
  static void run(auto& launcher, const Segments& segments, Out& out, Options... options) {
    accepts<kind::on, kind::workspace, kind::checked, kind::tune>::check<Options...>();
    number_rows(launcher, without_order(segments), order_in(segments), integers_in(out), false, options...);
  }
};

struct for_each_item_algorithm {
  static constexpr std::string_view name = "for_each_item";

  template <class Segments, integer Count, class F, class... Options>
  static void run(auto& launcher, const Segments& given, Count count, F f, Options... options) {
    accepts<kind::on, kind::workspace, kind::checked, kind::tune>::check<Options...>();
    const index limit = checked_size(count, launcher.name(), "the number of items", 0, longest_array);
    const auto order = order_in(given);
    const index places = order.is_given ? size_of(order.array, launcher.name(), "the size of order") : limit;
    const view nothing{left_out{}, 0};
    const auto segments = read_ragged(launcher, without_order(given), order, places, true, nothing);
    start_spread<absent>(launcher, visit_task<F>{{}, f, limit}, segments, order, {1, places, 1}, 1, nothing,
                         options...);
  }
};

}  // namespace detail

namespace device {

/// expand(values, segments, out, options...) writes row s of `values` to each row of `out` that lies in segment s.
inline constexpr detail::device_algorithm<detail::expand_algorithm> expand{};

/// segment_ids(segments, out, options...) writes s to each item of `out` that lies in segment s.
inline constexpr detail::device_algorithm<detail::segment_ids_algorithm> segment_ids{};

/// for_each_item(segments, n, f, options...) calls f(item, segment) once for each item below n that lies in a segment,
/// in no order, and with the work divided evenly. Both arguments are long longs.
inline constexpr detail::device_algorithm<detail::for_each_item_algorithm> for_each_item{};

}  // namespace device
}  // namespace cohort
