// The ways in which a caller gives segments.
#pragma once

#include <algorithm>
#include <string_view>

#include <cohort/coop/head_flags.hpp>
#include <cohort/device/arrays.hpp>
#include <cohort/device/validate.hpp>
#include <cohort/kernel/segments/forms.hpp>
#include <cohort/kernel/segments/runs.hpp>

namespace cohort {

/// Segments that all have this size, which must divide the number of values or rows.
struct fixed_size {
  detail::index size;

  template <detail::integer Size>
  explicit fixed_size(Size k) : size(detail::checked_size(k, "fixed_size", "the size", 1)) {}
};

/// Segment s is [begins[s], ends[s]). Segments may leave gaps, overlap and come in any order. The arrays must outlive
/// this.
template <class Begins, class Ends>
struct bounds {
  view<Begins> begins;
  view<Ends> ends;

  template <class BeginArray, class EndArray>
  bounds(const BeginArray& first, const EndArray& last)
      : begins(detail::input_view(first)), ends(detail::input_view(last)) {}
};
template <class BeginArray, class EndArray>
bounds(const BeginArray&, const EndArray&)
    -> bounds<detail::input_iterator<BeginArray>, detail::input_iterator<EndArray>>;

/// What group_by writes: segment g has the rows order[offsets[g]] up to order[offsets[g + 1]]. `order` has an item for
/// each row. The arrays must outlive this.
template <class Order, class Offsets>
struct grouped {
  view<Order> order;
  view<Offsets> offsets;

  template <class OrderArray, class OffsetArray>
  grouped(const OrderArray& rows, const OffsetArray& starts)
      : order(detail::input_view(rows)), offsets(detail::input_view(starts)) {}
};
template <class OrderArray, class OffsetArray>
grouped(const OrderArray&, const OffsetArray&)
    -> grouped<detail::input_iterator<OrderArray>, detail::input_iterator<OffsetArray>>;

/// For the segmented scans: each run of equal neighbours among the keys is a segment. The array must outlive this.
template <class Keys, class Equal = detail::equality>
struct runs {
  view<Keys> array;
  Equal equal;

  template <class Array>
  explicit runs(const Array& keys, Equal same = {}) : array(detail::input_view(keys)), equal(same) {}
};
template <class Array>
runs(const Array&) -> runs<detail::input_iterator<Array>>;
template <class Array, class Equal>
runs(const Array&, Equal) -> runs<detail::input_iterator<Array>, Equal>;

namespace detail {

template <class Segments>
inline constexpr bool is_runs = false;
template <class Keys, class Equal>
inline constexpr bool is_runs<runs<Keys, Equal>> = true;

template <class Keys, class Equal, class Out>
key_runs<Keys, Equal> read_runs(const auto& launcher, const runs<Keys, Equal>& given, index rows,
                                const view<Out>& out) {
  if (size_of(given.array, launcher.name(), "the size of keys") != rows)
    fail(launcher.name(), "keys has ", given.array.size(), " items, but there are ", rows, " values or rows");
  refuse_overlap(launcher.name(), given.array, "keys", out);
  return {given.array.begin(), rows, given.equal};
}

template <class Offsets>
void validate(const auto& launcher, const segment_list<Offsets>& list) {
  const auto [cause, at] = find_fault(launcher, list, list.count + 1);
  if (cause == fault::negative) fail(launcher.name(), "offsets[", at, "] is negative");
  if (cause == fault::too_large)
    fail(launcher.name(), "offsets[", at, "] is too large: the values end at ", list.items);
  if (cause == fault::descending)
    fail(launcher.name(), "offsets[", at, "] is descending: it is less than the offset before it");
}

template <class Begins, class Ends>
void validate(const auto& launcher, const segment_bounds<Begins, Ends>& bounds) {
  const auto [cause, at] = find_fault(launcher, bounds, bounds.count);
  if (cause == fault::negative_begin) fail(launcher.name(), "begins[", at, "] is negative");
  if (cause == fault::negative) fail(launcher.name(), "ends[", at, "] is negative");
  if (cause == fault::too_large) fail(launcher.name(), "ends[", at, "] is too large: the values end at ", bounds.items);
  if (cause == fault::descending) fail(launcher.name(), "ends[", at, "] is less than begins[", at, "]");
}

// read_segments checks the caller's segments against `rows` values and the output, and gives the kernels' form.
template <class Array, class Out>
auto read_segments(const auto& launcher, const Array& array, index rows, const view<Out>& out) {
  const auto offsets = input_view(array);
  static_assert(integer<known_value<input_iterator<Array>, index>>, "cohort: offsets are integers");
  const index count = size_of(offsets, launcher.name(), "the size of offsets");
  refuse_overlap(launcher.name(), offsets, "offsets", out);
  const segment_list<input_iterator<Array>> list{offsets.begin(), std::max(count - 1, index{0}), rows};
  if (count > 0) validate(launcher, list);
  return list;
}

template <class Keys, class Equal, class Out>
segment_list<multiples> read_segments(const auto& /*launcher*/, const runs<Keys, Equal>& /*given*/, index /*rows*/,
                                      const view<Out>& /*out*/) {
  static_assert(sizeof(Keys) == 0, "cohort: co::runs is for the segmented scans; to fold runs, call reduce_by_key");
  return {};
}

template <class Order, class Offsets, class Out>
segment_list<multiples> read_segments(const auto& /*launcher*/, const grouped<Order, Offsets>& /*given*/,
                                      index /*rows*/, const view<Out>& /*out*/) {
  static_assert(sizeof(Order) == 0, "cohort: co::grouped is not for scans and sorts, which need their rows in order");
  return {};
}

template <class Out>
absent read_segments(const auto& /*launcher*/, absent none, index /*rows*/, const view<Out>& /*out*/) {
  return none;
}

// A call with no segments has one of all its rows.
inline segment_list<multiples> or_whole(absent /*segments*/, index rows) { return {{0, rows}, 1, rows}; }
template <class Segments>
Segments or_whole(const Segments& segments, index /*rows*/) {
  return segments;
}

template <class Out>
segment_list<multiples> read_segments(const auto& launcher, fixed_size each, index rows, const view<Out>& /*out*/) {
  if (rows % each.size != 0)
    fail(launcher.name(), "fixed_size is ", each.size, ", which does not divide ", rows, " values or rows");
  return {{0, each.size}, rows / each.size, rows};
}

template <class Begins, class Ends, class Out>
auto read_segments(const auto& launcher, const bounds<Begins, Ends>& given, index rows, const view<Out>& out) {
  static_assert(integer<known_value<Begins, index>> && integer<known_value<Ends, index>>,
                "cohort: bounds are integers");
  if (given.begins.size() != given.ends.size()) {
    fail(launcher.name(), "begins has ", given.begins.size(), " items, but ends has ", given.ends.size());
  }
  const segment_bounds<Begins, Ends> all{given.begins.begin(), given.ends.begin(),
                                         size_of(given.begins, launcher.name(), "the size of begins"), rows};
  refuse_overlap(launcher.name(), given.begins, "begins", out);
  refuse_overlap(launcher.name(), given.ends, "ends", out);
  validate(launcher, all);
  return all;
}

}  // namespace detail
}  // namespace cohort
