// The ways in which a caller gives a histogram's bins.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

#include <cohort/device/arrays.hpp>
#include <cohort/device/validate.hpp>
#include <cohort/kernel/histogram/binning.hpp>
#include <cohort/kernel/histogram/edge_faults.hpp>

namespace cohort {

/// Bins of equal width from `low` to `high`. Each holds its lower edge, and the last also holds `high`.
template <class Low, class High>
struct even : detail::option<detail::kind::even> {
  static_assert(detail::arithmetic<Low> && detail::arithmetic<High>, "cohort: co::even takes two numbers");
  Low low;
  High high;

  even(Low first, High last) : low(first), high(last) {}
};
template <class Low, class High>
even(Low, High) -> even<Low, High>;

/// Bins between ascending edges, one more than there are bins. Each holds its lower edge, and the last also holds its
/// upper one. The array must outlive this.
template <class Iterator>
struct edges : detail::option<detail::kind::edges> {
  view<Iterator> array;

  template <detail::device_array Array>
  explicit edges(const Array& given) : array(detail::input_view(given)) {}
};
template <detail::device_array Array>
edges(const Array&) -> edges<detail::input_iterator<Array>>;

namespace detail {

template <class Low, class High>
integer_scale scale_integers(std::string_view where, Low low, High high, unsigned bins) {
  __extension__ using wide = __int128;
  __extension__ using unsigned_wide = unsigned __int128;
  const wide width = wide{high} - wide{low};
  if (width <= 0) fail(where, "co::even has an empty range: low is ", low, " and high is ", high);
  if (width > wide{~0ULL}) fail(where, "co::even may span at most 2^64 - 1, but low is ", low, " and high is ", high);

  // Long division of bins * 2^128, a 64-bit digit at a time.
  const auto divisor = static_cast<unsigned_wide>(width);
  const unsigned_wide first = bins % divisor << 64;
  const unsigned_wide second = first % divisor << 64;
  const unsigned_wide fraction = (first / divisor << 64) + (second + divisor - 1) / divisor;
  using word = unsigned long long;
  return {static_cast<word>(low),
          wide{low} < 0,
          static_cast<word>(width),
          static_cast<word>(bins / divisor),
          static_cast<word>(fraction >> 64),
          static_cast<word>(fraction)};
}

// An end of the range as a finite T: the nearest one, unless that lies half a bin or more outside the range.
template <class T>
T rounded_end(double end, double step, bool is_low) {
  using limits = std::numeric_limits<T>;
  const T nearest =
      is_low ? std::max(static_cast<T>(end), limits::lowest()) : std::min(static_cast<T>(end), limits::max());
  const double outside = is_low ? end - nearest : nearest - end;
  return outside > 0 && 2 * outside >= step ? std::nextafter(nearest, is_low ? limits::infinity() : -limits::infinity())
                                            : nearest;
}

template <class T>
float_scale<T> scale_floats(double low, double high, unsigned bins) {
  using limits = std::numeric_limits<T>;
  const double step = (high - low) / bins;
  const auto scale = static_cast<T>(1 / step);
  // Covers the rounding of the estimate, and of an edge that may be subnormal.
  const double reach = std::max(std::abs(low), std::abs(high)) + limits::min();
  const double margin =
      4 * limits::epsilon() * (reach / step + bins) + 2 * bins * (std::numeric_limits<double>::denorm_min() / step);
  const bool can_estimate = std::isnormal(scale) && margin < bins && reach < limits::max();
  return {.low = low,
          .step = step,
          .first_edge = rounded_end<T>(low, step, true),
          .last_edge = rounded_end<T>(high, step, false),
          .scale = can_estimate ? scale : 0,
          .offset = can_estimate ? static_cast<T>(-low / step) : 0,
          .margin = static_cast<T>(can_estimate ? margin : bins)};
}

template <class Edges>
void validate(const auto& launcher, const edge_bins<Edges>& rule, index count) {
  const auto [cause, at] = find_fault(launcher, rule, count);
  if (cause == fault::not_a_number) fail(launcher.name(), "edges[", at, "] is NaN");
  if (cause == fault::descending)
    fail(launcher.name(), "edges[", at, "] is unsorted: it is less than the edge before it");
}

// read_bins checks the caller's option against the number of counts, and gives the kernel's rule.
template <class Out>
index_bins read_bins(const auto& /*launcher*/, absent /*option*/, const view<Out>& /*counts*/) {
  return {};
}

template <class Low, class High, class Out>
auto read_bins(const auto& launcher, const even<Low, High>& range, const view<Out>& counts) {
  constexpr bool integer_ends = integer<Low> && integer<High>;
  const auto bins = static_cast<unsigned>(counts.size());
  const auto low = static_cast<double>(static_cast<widened<Low>>(range.low));
  const auto high = static_cast<double>(static_cast<widened<High>>(range.high));
  even_bins<integer_ends> rule{};
  if constexpr (integer_ends) {
    rule.for_integers = scale_integers(launcher.name(), range.low, range.high, bins);
  } else {
    if (!std::isfinite(high - low))
      fail(launcher.name(), "co::even needs a finite range, with a width that a double holds");
    if (low >= high) fail(launcher.name(), "co::even has an empty range: low is not less than high");
  }
  rule.for_floats = scale_floats<float>(low, high, bins);
  rule.for_doubles = scale_floats<double>(low, high, bins);
  return rule;
}

template <class Iterator, class Out>
edge_bins<Iterator> read_bins(const auto& launcher, const edges<Iterator>& given, const view<Out>& counts) {
  if (given.array.size() != counts.size() + 1) {
    fail(launcher.name(), "edges has ", given.array.size(), " items, but ", counts.size(), " bins take ",
         counts.size() + 1);
  }
  refuse_overlap(launcher.name(), given.array, "edges", counts);
  const edge_bins<Iterator> rule{given.array.begin()};
  validate(launcher, rule, static_cast<index>(given.array.size()));
  return rule;
}

}  // namespace detail
}  // namespace cohort
