// co::device::argmin, argmax and their segmented forms.
#pragma once

#include <cstddef>
#include <limits>
#include <string_view>

#include <cohort/device/reduce.hpp>
#include <cohort/kernel/recipes/position.hpp>

namespace cohort {
namespace detail {

struct index_format {
  std::size_t bytes;
  bool is_signed;
};

// An unsigned output's largest value stands for -1.
inline void require_index_room(std::string_view where, index rows, index_format indices) {
  const unsigned long long all_ones = ~0ULL >> (64 - 8 * indices.bytes);
  const unsigned long long most = indices.is_signed ? all_ones / 2 : all_ones - 1;
  if (rows > 0 && static_cast<unsigned long long>(rows - 1) > most) {
    fail(where, "an index may be as large as ", rows - 1, ", but the items of out hold at most ", most);
  }
}

// Narrow positions are faster, and serve this many rows.
inline constexpr index most_narrow_rows = std::numeric_limits<unsigned>::max();

// Checks that the output's items can hold every index, and starts the search. Wide is `absent` if they never need it.
template <class Narrow, class Wide, class In, class Picks, class Segments, class Out, class... Options>
void find_positions(auto& launcher, const view<In>& values, const Picks& picks, const Segments& segments,
                    const view<Out>& out, index_format indices, const Options&... options) {
  const index rows = picks.rows(launcher.name(), shape_in(launcher.name(), values, options...).rows);
  require_index_room(launcher.name(), rows, indices);
  if constexpr (is_given<Wide>) {
    if (rows > most_narrow_rows)
      return reduce_by_recipe<true>(launcher, values, picks, segments, out, Wide{}, options...);
  }
  reduce_by_recipe<true>(launcher, values, picks, segments, out, Narrow{}, options...);
}

template <bool Greatest, class Values, class Segments, class Out, class... Options>
void run_position(auto& launcher, const Values& values, const Segments& segments, Out& out_array, Options... options) {
  accepts<kind::columns, kind::indices, kind::where, kind::on, kind::workspace, kind::checked,
          kind::tune>::check<Options...>();
  const auto out = writable_view(out_array);
  using Index = output_at<decltype(out.begin()), index>;
  static_assert(integer<Index> && !is_same<Index, bool>,
                "cohort: argmin and argmax write indices, so out holds integers");
  using Narrow = decltype(with_absent_rows(position_recipe<Greatest, unsigned>{}, options...));
  using Wide = decltype(with_absent_rows(position_recipe<Greatest, index>{}, options...));
  find_positions<Narrow, choose<(sizeof(Index) > sizeof(unsigned)), Wide, absent>>(
      launcher, input_view(values), picks_in(segments, options...), without_order(segments), out,
      {sizeof(Index), signed_integer<Index>}, options...);
}

template <bool Greatest>
struct position_algorithm {
  static constexpr std::string_view name = Greatest ? "argmax" : "argmin";

  template <class Values, class Out, class... Options>
  static void run(auto& launcher, const Values& values, Out& out, Options... options) {
    run_position<Greatest>(launcher, values, absent{}, out, options...);
  }
};

template <bool Greatest>
struct segmented_position_algorithm {
  static constexpr std::string_view name = Greatest ? "segmented_argmax" : "segmented_argmin";

  template <class Values, class Segments, class Out, class... Options>
  static void run(auto& launcher, const Values& values, const Segments& segments, Out& out, Options... options) {
    run_position<Greatest>(launcher, values, segments, out, options...);
  }
};

}  // namespace detail

namespace device {

/// argmin(values, out, options...) writes the index of the first least value, or of the first NaN, or -1 if there is
/// no value.
inline constexpr detail::device_algorithm<detail::position_algorithm<false>> argmin{};

/// Like argmin, for the greatest value.
inline constexpr detail::device_algorithm<detail::position_algorithm<true>> argmax{};

/// segmented_argmin(values, segments, out, options...) is argmin for each segment. Indices count from the start of
/// `values`, or of the sequence that co::indices picks.
inline constexpr detail::device_algorithm<detail::segmented_position_algorithm<false>> segmented_argmin{};

/// Like segmented_argmin, for the greatest value.
inline constexpr detail::device_algorithm<detail::segmented_position_algorithm<true>> segmented_argmax{};

}  // namespace device
}  // namespace cohort
