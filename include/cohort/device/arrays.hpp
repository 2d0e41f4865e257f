// Checks on the sizes and types of the arrays that a device-wide algorithm is given.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

#include <cohort/device/overlaps.hpp>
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
template <class... Parts>
inline constexpr bool is_writable<zip<Parts...>> = false;

template <class... Keys>
constexpr void require_key_alignment() {
  static_assert(((alignof(Keys) <= 128) && ...),
                "cohort: a key may be aligned to at most 128 bytes, as shared memory is");
}

template <class Array>
auto writable_view(Array& array) {
  const auto all = output_view(array);
  static_assert(is_writable<decltype(all.begin())>, "cohort: the output array is read-only");
  return all;
}

template <class In, class Out>
void require_same_size(std::string_view where, const view<In>& in, std::string_view in_name, const view<Out>& out) {
  if (out.size() != in.size()) fail(where, "out has ", out.size(), " items, but ", in_name, " has ", in.size());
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
