// The options that pick, weigh and mask a call's rows, and their checks.
#pragma once

#include <string_view>

#include <cohort/device/segments.hpp>
#include <cohort/kernel/gather/faults.hpp>
#include <cohort/kernel/gather/picks.hpp>
#include <cohort/kernel/rows/layout.hpp>

namespace cohort {

namespace detail::kind {
COHORT_OPTION_KIND(indices);
COHORT_OPTION_KIND(weights);
COHORT_OPTION_KIND(where);
}  // namespace detail::kind

/// Row i of the call's sequence is row `array[i]` of the values. Segments, ids, weights and flags refer to that
/// sequence. The array must outlive this.
template <class Iterator>
struct indices : detail::option<detail::kind::indices> {
  view<Iterator> array;

  template <detail::device_array Array>
  explicit indices(const Array& given) : array(detail::input_view(given)) {}
};
template <detail::device_array Array>
indices(const Array&) -> indices<detail::input_iterator<Array>>;

/// The weights of a sum, a mean or a histogram. With h for each row, each serves 1 / h of its columns. The array must
/// outlive this.
template <class Iterator>
struct weights : detail::option<detail::kind::weights> {
  view<Iterator> array;

  template <detail::device_array Array>
  explicit weights(const Array& given) : array(detail::input_view(given)) {}
};
template <detail::device_array Array>
weights(const Array&) -> weights<detail::input_iterator<Array>>;

/// Rows whose flag is false are absent. The array must outlive this.
template <class Iterator>
struct where : detail::option<detail::kind::where> {
  view<Iterator> array;

  template <detail::device_array Array>
  explicit where(const Array& flags) : array(detail::input_view(flags)) {}
};
template <detail::device_array Array>
where(const Array&) -> where<detail::input_iterator<Array>>;

namespace detail {

// For libcohort, only the plan knows whether it is given.
template <class Iterator>
struct optional_array {
  view<Iterator> array;
  bool is_given;
};

template <class Option>
auto array_in([[maybe_unused]] const Option& option) {
  if constexpr (is_given<Option>) {
    return optional_array<decltype(option.array.begin())>{option.array, true};
  } else {
    return optional_array<left_out>{{left_out{}, 0}, false};
  }
}

template <class Segments>
auto order_in(const Segments& /*segments*/) {
  return array_in(absent{});
}
template <class Order, class Offsets>
optional_array<Order> order_in(const grouped<Order, Offsets>& given) {
  return {given.order, true};
}

// The segments that count places.
template <class Segments>
const Segments& without_order(const Segments& segments) {
  return segments;  // NOLINT(bugprone-return-const-ref-from-parameter): it is a call's argument
}
template <class Order, class Offsets>
const view<Offsets>& without_order(const grouped<Order, Offsets>& given) {
  return given.offsets;
}

// Names the first index that is used and lies outside [0, limit).
template <class Indices, class Flags, class Span>
void validate_indices(const auto& launcher, const view<Indices>& array, std::string_view name, const Flags& flags,
                      const Span& span, index limit) {
  if constexpr (is_there<Indices>) {
    const auto [cause, at] = find_fault(launcher, used_indices<Indices, Flags, Span>{array.begin(), flags, span, limit},
                                        static_cast<index>(array.size()));
    if (cause == fault::negative) fail(launcher.name(), name, "[", at, "] is negative");
    if (cause != fault::none) fail(launcher.name(), name, "[", at, "] is too large: there are ", limit, " rows");
  }
}

template <class Indices, class Order, class Weights, class Flags>
struct given_picks {
  using kernel_form = row_picks<Indices, Order, Weights, Flags>;
  static constexpr bool has_any = is_there<Indices> || is_there<Order> || is_there<Weights> || is_there<Flags>;

  optional_array<Indices> indices;
  optional_array<Order> order;
  optional_array<Weights> weights;
  optional_array<Flags> flags;

  [[nodiscard]] index rows(std::string_view where, index sources) const {
    return indices.is_given ? size_of(indices.array, where, "the size of indices") : sources;
  }

  // Checks the sizes against values of so many rows.
  template <class Out>
  [[nodiscard]] kernel_form read(std::string_view where, index sources, const view<Out>& out) const {
    const index count = rows(where, sources);
    if (count > 0 && sources == 0) fail(where, "indices has ", count, " items, but there are no rows to pick");
    const auto require_one_each = [&](const auto& given, std::string_view name) {
      if (given.is_given && given.array.size() != static_cast<std::size_t>(count))
        fail(where, name, " has ", given.array.size(), " items, but there are ", count, " rows");
      refuse_overlap(where, given.array, name, out);
    };
    require_one_each(indices, "indices");
    require_one_each(order, "order");
    require_one_each(flags, "where");
    refuse_overlap(where, weights.array, "weights", out);
    return {indices.array.begin(), order.array.begin(), weights.array.begin(), flags.array.begin(), count, sources};
  }

  // How many weights a row of the sequence has.
  [[nodiscard]] index heads(std::string_view where, const row_shape& sequence) const {
    if (!weights.is_given) return 1;
    const index size = size_of(weights.array, where, "the size of weights");
    const index each = sequence.rows > 0 ? size / sequence.rows : 1;
    if (each * sequence.rows != size || each == 0)
      fail(where, "weights has ", size, " items, but there are ", sequence.rows, " rows");
    if (sequence.columns % each != 0)
      fail(where, "there are ", each, " weights for each row, which does not divide ", sequence.columns, " columns");
    return each;
  }

  // Segments is the kernels' form of them, or `absent`.
  template <class Segments>
  void validate(const auto& launcher, const kernel_form& picks, [[maybe_unused]] const Segments& segments) const {
    if constexpr (with_segments<Segments>({}).segments == segment_kind::by_offsets) {
      validate_indices(launcher, order.array, "order", left_out{}, segments, picks.rows);
      if (!order.is_given)
        return validate_indices(launcher, indices.array, "indices", picks.flags, segments, picks.sources);
    }
    validate_indices(launcher, indices.array, "indices", picks.flags, absent{}, picks.sources);
  }
};

template <class Segments, class... Options>
auto picks_in(const Segments& segments, const Options&... options) {
  const auto rows = array_in(get_option<kind::indices>(options...));
  const auto order = order_in(segments);
  const auto factors = array_in(get_option<kind::weights>(options...));
  const auto flags = array_in(get_option<kind::where>(options...));
  return given_picks<decltype(rows.array.begin()), decltype(order.array.begin()), decltype(factors.array.begin()),
                     decltype(flags.array.begin())>{rows, order, factors, flags};
}

// What the kernels read.
template <class Values, class Picks>
using picked_input = choose<Picks::has_any, picked<Values, typename Picks::kernel_form>, Values>;

}  // namespace detail
}  // namespace cohort
