// co::device::scatter_reduce.
#pragma once

#include <algorithm>
#include <string_view>

#include <cohort/device/recipes.hpp>
#include <cohort/device/scatter_launch.hpp>

namespace cohort {
namespace detail {

// Checks the sizes of a scatter_reduce by any recipe, and starts it.
template <class In, class Picks, class Ids, class Out, class Recipe, class... Options>
void scatter_by_recipe(auto& launcher, const view<In>& values, const Picks& given, const view<Ids>& ids,
                       const view<Out>& out, const Recipe& recipe, const Options&... options) {
  const std::string_view name = launcher.name();
  row_shape shape = shape_in(name, values, options...);
  refuse_overlap(name, values, "values", out);
  refuse_overlap(name, ids, "ids", out);
  const auto picks = given.read(name, shape.rows, out);
  shape.rows = picks.rows;
  const index heads = given.heads(name, shape);
  if (size_of(ids, name, "the size of ids") != shape.rows)
    fail(name, "ids has ", ids.size(), " items, but there are ", shape.rows, " rows");
  const index lines = std::max(shape.lines(), index{1});
  const index groups =
      checked_size(room_in(name, out, "out", lines) / lines, name, "the number of groups", 0, index{no_group});
  given.validate(launcher, picks, absent{});
  if (groups == 0 || shape.batches == 0) return;

  using Arrays = arrays<picked<In, typename Picks::kernel_form>, Out, Recipe>;
  const Arrays all{{values.begin(), picks}, out.begin(), recipe};
  const bool is_plain =
      shape.lines() == 1 && !given.indices.is_given && !given.weights.is_given && !given.flags.is_given;
  if (!starts_tables<selector_type<scatter_call<Arrays, Ids, absent>, Options...>>(
          launcher, all, ids.begin(), shape, columns_in(options...), heads, groups))
    start_by_groups(launcher, all, ids.begin(), shape, heads, groups, is_plain ? as_words(values) : nullptr,
                    get_option<kind::columns>(options...), get_option<kind::batches>(options...));
}

struct scatter_reduce_algorithm {
  static constexpr std::string_view name = "scatter_reduce";

  template <class Values, class Ids, class Out, class Op, class... Options>
  static void run(auto& launcher, const Values& values, const Ids& ids, Out& out_array, Op op, Options... options) {
    check_reduction_options<Options...>();
    const auto out = writable_view(out_array);
    const auto picks = picks_in(absent{}, options...);
    using Input = picked_input<input_iterator<Values>, bare<decltype(picks)>>;
    scatter_by_recipe(launcher, input_view(values), picks, input_view(ids), out,
                      reduction_recipe<Input, decltype(out.begin())>(op, options...), options...);
  }
};

}  // namespace detail

namespace device {

/// scatter_reduce(values, ids, out, op, options...) writes the fold, in order, of the rows whose id is g to out[g].
/// Other ids are dropped.
inline constexpr detail::device_algorithm<detail::scatter_reduce_algorithm> scatter_reduce{};

}  // namespace device
}  // namespace cohort
