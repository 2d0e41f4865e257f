// co::device::adjacent_difference.
#pragma once

#include <string_view>

#include <cohort/device/arrays.hpp>
#include <cohort/device/launcher.hpp>
#include <cohort/kernel/adjacent_difference.hpp>
#include <cohort/kernel/recipes/fold.hpp>

namespace cohort {
namespace detail {

// Checks the sizes, and starts the kernel.
template <class In, class Out, class Recipe, class... Options>
void start_differences(auto& launcher, const view<In>& values, const view<Out>& out, const Recipe& recipe,
                       const Options&... options) {
  const auto columns = columns_in(options...);
  const index items = rows_of(launcher.name(), values, count_of(columns)) * count_of(columns);
  require_same_size(launcher.name(), values, "values", out);
  refuse_overlap(launcher.name(), values, "values", out);
  if (items == 0) return;
  using Call = difference_call<arrays<In, Out, Recipe>, bare<decltype(columns)>, has_option<kind::reverse, Options...>>;
  const auto kernel = launcher.inspect(adjacent_difference_entry<selector_type<Call, Options...>, Call>{});
  launcher.start(kernel, divide_up(items, index{kernel.tile_items()}),
                 Call{{values.begin(), out.begin(), recipe}, columns, items});
}

struct adjacent_difference_algorithm {
  static constexpr std::string_view name = "adjacent_difference";

  template <class Values, class Out, class Op, class... Options>
    requires(!any_option<Op>)
  static void run(auto& launcher, const Values& values, Out& out, Op op, Options... options) {
    accepts<kind::reverse, kind::accumulate, kind::columns, kind::on, kind::workspace, kind::checked,
            kind::tune>::check<Options...>();
    const fold_recipe<Op, absent, accumulate_type<absent, Options...>> recipe{op, {}};
    start_differences(launcher, input_view(values), writable_view(out), recipe, options...);
  }

  template <class Values, class Out, any_option... Options>
  static void run(auto& launcher, const Values& values, Out& out, Options... options) {
    run(launcher, values, out, subtract{}, options...);
  }
};

}  // namespace detail

namespace device {

/// adjacent_difference(values, out, [op], options...) writes op(values[i], values[i - 1]) to out[i], and the first
/// value unchanged. With co::reverse it takes the next value, and leaves the last unchanged. The default op subtracts.
inline constexpr detail::device_algorithm<detail::adjacent_difference_algorithm> adjacent_difference{};

}  // namespace device
}  // namespace cohort
