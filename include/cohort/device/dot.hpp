// co::device::segmented_dot.
#pragma once

#include <string_view>

#include <cohort/device/counts.hpp>
#include <cohort/device/recipes.hpp>
#include <cohort/device/spread_launch.hpp>
#include <cohort/kernel/expand/dot.hpp>

namespace cohort {
namespace detail {

template <class Sum, class Left, class Right, class Picks, class Segments, class Out, class... Options>
void start_dots(auto& launcher, const view<Left>& a, const view<Right>& b, const Picks& chosen, const Segments& given,
                const view<Out>& out, index columns, const Options&... options) {
  const std::string_view name = launcher.name();
  refuse_overlap(name, a, "a", out);
  refuse_overlap(name, b, "b", out);
  const auto picks = chosen.read(name, room_in(name, b, "b", columns) / columns, out);
  const auto segments = read_segments(launcher, given, picks.rows, out);
  if (const index rows = room_in(name, a, "a", columns) / columns; rows != segments.count)
    fail(name, "a has ", rows, " rows, but there are ", segments.count, " segments");
  const index size = size_of(out, name, "the size of out");
  const index heads = picks.rows > 0 ? size / picks.rows : 1;
  if (heads == 0 || heads * picks.rows != size)
    fail(name, "out has ", size, " items, but there are ", picks.rows, " rows");
  if (columns % heads != 0)
    fail(name, "out has ", heads, " items for each row, which does not divide ", columns, " columns");
  chosen.validate(launcher, picks, segments);
  const dot_task<Left, Right, decltype(picks.indices), Out, Sum> task{a.begin(), b.begin(), picks.indices,
                                                                      picks.sources, out.begin()};
  start_spread<index>(launcher, task, segments, chosen.order, {1, picks.rows, columns}, heads, out, options...);
}

struct dot_algorithm {
  static constexpr std::string_view name = "segmented_dot";

  template <class Left, class Right, class Segments, class Out, class... Options>
  static void run(auto& launcher, const Left& a, const Right& b, const Segments& segments, Out& out_array,
                  Options... options) {
    accepts<kind::accumulate, kind::columns, kind::indices, kind::on, kind::workspace, kind::checked,
            kind::tune>::check<Options...>();
    const auto out = writable_view(out_array);
    using Sum =
        typename product_sum<input_iterator<Left>, input_iterator<Right>, decltype(out.begin()), Options...>::type;
    start_dots<Sum>(launcher, input_view(a), input_view(b), picks_in(segments, options...), without_order(segments),
                    out, count_of(columns_in(options...)), options...);
  }
};

}  // namespace detail

namespace device {

/// segmented_dot(a, b, segments, out, options...) writes, for each row i of segment s, the dot product of row s of `a`
/// and row i of `b`. If `out` has h items for each row, each takes 1 / h of the columns.
inline constexpr detail::device_algorithm<detail::dot_algorithm> segmented_dot{};

}  // namespace device
}  // namespace cohort
