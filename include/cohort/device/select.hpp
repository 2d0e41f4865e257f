// co::device::select and partition.
#pragma once

#include <string_view>

#include <cohort/device/chains.hpp>
#include <cohort/device/counts.hpp>
#include <cohort/device/reduce_launch.hpp>
#include <cohort/kernel/select/select.hpp>

namespace cohort {
namespace detail {

// A tile moves about as many items whatever the width of the rows.
inline row_tiling tiling_for(index columns, int tile_items) {
  const index work = index{2} * tile_items;
  return {columns, static_cast<int>(clamp(work / columns, index{1}, index{tile_items})),
          static_cast<int>(divide_up(columns, work)), static_cast<int>(min_of(columns, work))};
}

// Values is an iterator if `tested` holds their flags, and else `absent`.
template <bool Partitions, class Tested, class Keep, class Values, class Out, class Count, class... Options>
void start_select(auto& launcher, const view<Tested>& tested, const Keep& keep, const Values& values,
                  const view<Out>& out, const integer_output<Count>& count, const Options&... options) {
  constexpr bool has_rows = has_option<kind::columns, Options...>;
  using Call = select_call<Tested, Keep, Values, choose<has_rows, row_tiling, absent>, Out, Count, Partitions>;
  const index columns = count_of(columns_in(options...));
  const index rows = size_of(tested, launcher.name(), "the size of values");
  count.require_count(launcher.name(), rows);
  const short_output<Out> to{out.begin(), room_in(launcher.name(), out, "out", columns)};
  Call call{tested.begin(), rows, to, count.out.begin(), {}, nullptr, values, {}, keep};

  const auto kernel = launcher.inspect(select_entry<selector_type<Call, Options...>, Call>{});
  index tiles = divide_up(rows, index{kernel.tile_items()});
  if constexpr (has_rows) {
    call.tiling = tiling_for(columns, kernel.tile_items());
    tiles = divide_up(rows, index{call.tiling.rows}) * call.tiling.slices;
  }
  if constexpr (Partitions) {
    index* all_kept = nullptr;
    launcher.take(all_kept, 1);
    start_reduce(launcher, sum_arrays<mapped<Tested, one_if<Keep>>, index*>{{tested.begin(), {keep}}, all_kept, {}},
                 rows);
    call.all_kept = all_kept;
  }
  call.chain = take_chain(launcher, max_of(tiles, index{1}), posted_bytes<tally>);
  start_chained(launcher, kernel, call);
}

template <bool Partitions, class In, class Keep, class Out, class Count, class... Options>
void select_by_predicate(auto& launcher, const view<In>& values, const Keep& keep, const view<Out>& out,
                         const integer_output<Count>& count, const Options&... options) {
  refuse_overlaps(launcher.name(), values, "values", {{"out", memory_of(out)}, {"count", memory_of(count.out)}});
  start_select<Partitions>(launcher, values, keep, absent{}, out, count, options...);
}

template <bool Partitions, class In, class Flags, class Out, class Count, class... Options>
void select_by_flags(auto& launcher, const view<In>& values, const view<Flags>& flags, const view<Out>& out,
                     const integer_output<Count>& count, const Options&... options) {
  const index columns = count_of(columns_in(options...));
  const index rows = rows_of(launcher.name(), values, columns);
  if (size_of(flags, launcher.name(), "the size of keep") != rows)
    fail(launcher.name(), "keep has ", flags.size(), " flags, but values has ", rows, columns > 1 ? " rows" : " items");
  const named_outputs outputs{{"out", memory_of(out)}, {"count", memory_of(count.out)}};
  refuse_overlaps_with(launcher.name(), flags, "keep", outputs);
  refuse_overlaps(launcher.name(), values, "values", outputs);
  start_select<Partitions>(launcher, flags, is_set{}, values.begin(), out, count, options...);
}

template <bool Partitions>
struct select_algorithm {
  static constexpr std::string_view name = Partitions ? "partition" : "select";

  template <class Values, class Keep, class Out, class Count, class... Options>
  static void run(auto& launcher, const Values& values, const Keep& keep, Out& out, Count& count, Options... options) {
    accepts<kind::columns, kind::on, kind::workspace, kind::checked, kind::tune>::check<Options...>();
    if constexpr (device_array<const Keep>) {
      select_by_flags<Partitions>(launcher, input_view(values), input_view(keep), writable_view(out),
                                  integers_in(count), options...);
    } else if constexpr (has_option<kind::columns, Options...>) {
      static_assert(sizeof(Keep) == 0, "cohort: rows are kept by flags; make those with co::tabulated(rows, f)");
    } else if constexpr (is_pointer<Keep> || requires { keep.begin(); }) {
      static_assert(sizeof(Keep) == 0, "cohort: keep is a predicate object, or an array of flags in device memory");
    } else {
      select_by_predicate<Partitions>(launcher, input_view(values), keep, writable_view(out), integers_in(count),
                                      options...);
    }
  }
};

}  // namespace detail

namespace device {

/// select(values, keep, out, count, options...) writes the kept values in order, and their number to count[0]. `keep`
/// is an array of flags, or a predicate. Writing stops at the end of `out`, but all are counted.
inline constexpr detail::device_algorithm<detail::select_algorithm<false>> select{};

/// partition(values, keep, out, count, options...) is like select, and then writes the other values, also in order.
inline constexpr detail::device_algorithm<detail::select_algorithm<true>> partition{};

}  // namespace device
}  // namespace cohort
