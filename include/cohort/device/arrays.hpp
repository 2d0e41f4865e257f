// Checks on the arrays that a device-wide algorithm is given.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <type_traits>

#include <cohort/host/error.hpp>
#include <cohort/host/options.hpp>
#include <cohort/host/view.hpp>
#include <cohort/kernel/rows/columns.hpp>

namespace cohort::detail {

// Sizes stay below this, so that no sum of them overflows, no grid is too large and a reproducible sum has room.
inline constexpr index longest_array = index{1} << 40;

template <class Iterator>
index size_of(const view<Iterator>& array, std::string_view where, std::string_view name) {
  return checked_size(array.size(), where, name, 0, longest_array);
}

template <class Iterator>
inline constexpr bool is_writable = !std::is_const_v<std::remove_pointer_t<Iterator>>;
template <class Source, class F>
inline constexpr bool is_writable<mapped<Source, F>> = false;

template <class Array>
auto writable_view(Array& array) {
  const auto all = output_view(array);
  static_assert(is_writable<decltype(all.begin())>, "cohort: the output array is read-only");
  return all;
}

// The memory beneath an array, where the library can see it.
struct memory_span {
  const void* begin = nullptr;
  const void* end = nullptr;

  friend bool operator==(const memory_span&, const memory_span&) = default;

  [[nodiscard]] bool overlaps(const memory_span& other) const {
    const std::less<> less;
    return begin != end && other.begin != other.end && less(begin, other.end) && less(other.begin, end);
  }
};

template <class Iterator>
memory_span memory_of(const Iterator& first, std::size_t count) {
  if constexpr (is_plain_pointer<Iterator>) {
    return {first, first + count};
  } else if constexpr (!is_same<source_type<Iterator>, Iterator>) {
    return memory_of(first.source, count);
  } else {
    return {};
  }
}

template <class Iterator>
memory_span memory_of(const view<Iterator>& array) {
  return memory_of(array.begin(), array.size());
}

template <class In, class Out>
void refuse_overlap(std::string_view where, const view<In>& in, std::string_view in_name, const view<Out>& out) {
  if (memory_of(in).overlaps(memory_of(out))) fail(where, "the output overlaps ", in_name);
}

// For an algorithm that can run in place.
template <class In, class Out>
void refuse_partial_overlap(std::string_view where, const view<In>& in, std::string_view in_name,
                            const view<Out>& out) {
  if (memory_of(in) != memory_of(out) && memory_of(in).overlaps(memory_of(out))) {
    fail(where, "the output overlaps ", in_name, ", but is not the same array");
  }
}

template <class In, class Out>
void require_same_size(std::string_view where, const view<In>& in, std::string_view in_name, const view<Out>& out) {
  if (out.size() != in.size()) fail(where, "out has ", out.size(), " items, but ", in_name, " has ", in.size());
}

// Takes any of a call's arguments: an array, something that holds arrays, such as co::bounds, or neither.
template <class Argument>
void refuse_in_workspace(std::string_view where, const Argument& argument, const memory_span& workspace) {
  if constexpr (is_same<Argument, memory_span>) {
    if (argument.overlaps(workspace)) fail(where, "the workspace overlaps an array");
  } else if constexpr (device_array<const Argument>) {
    refuse_in_workspace(where, memory_of(input_view(argument)), workspace);
  } else if constexpr (requires {
                         argument.begins;
                         argument.ends;
                       }) {
    refuse_in_workspace(where, argument.begins, workspace);
    refuse_in_workspace(where, argument.ends, workspace);
  } else if constexpr (requires { requires is_view<decltype(argument.array)>; }) {
    refuse_in_workspace(where, argument.array, workspace);
  }
}

// The number of columns as an `index`, or `absent`.
template <class... Options>
auto columns_in(const Options&... options) {
  if constexpr (has_option<kind::columns, Options...>) {
    return get_option<kind::columns>(options...).count;
  } else {
    return absent{};
  }
}

template <class Iterator>
index rows_of(std::string_view where, const view<Iterator>& values, index columns) {
  const index size = size_of(values, where, "the size of values");
  if (size % columns != 0)
    fail(where, "values has ", size, " items, which is no whole number of rows of ", columns, " columns");
  return size / columns;
}

// `reason` goes on from "but".
template <class Iterator, class... Reason>
void require_rows(std::string_view where, const view<Iterator>& out, index rows, index columns,
                  const Reason&... reason) {
  const index size = size_of(out, where, "the size of out");
  if (size / columns == rows && size % columns == 0) return;
  if (columns == 1) fail(where, "out has ", size, " items, but ", reason...);
  fail(where, "out has ", size, " items in rows of ", columns, " columns, but ", reason...);
}

}  // namespace cohort::detail
