// Checks on the outputs of a call whose result has a size that only the device knows.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

#include <cohort/device/argmin.hpp>
#include <cohort/device/arrays.hpp>

namespace cohort::detail {

// An output of integers. The C library knows their format only at run time.
template <class Out>
struct integer_output {
  view<Out> out;
  index_format format;

  void require_room(std::string_view where, std::string_view name, index largest) const {
    const unsigned long long most = ~0ULL >> (64 - 8 * format.bytes + (format.is_signed ? 1 : 0));
    if (largest > 0 && static_cast<unsigned long long>(largest) > most)
      fail(where, name, " may have to hold ", largest, ", but its items hold at most ", most);
  }

  // For the number of results, of which there are at most `rows`.
  void require_count(std::string_view where, index rows) const {
    if (out.size() != 1) fail(where, "count has ", out.size(), " items, but must have one");
    require_room(where, "count", rows);
  }
};

// Items of an empty type, as a discard iterator has, lose nothing that an `index` would keep.
template <class Out>
using integer_at = choose<std::is_empty_v<output_at<Out, index>>, index, output_at<Out, index>>;

template <class Array>
auto integers_in(Array& array) {
  const auto out = writable_view(array);
  using T = integer_at<decltype(out.begin())>;
  static_assert(integer<T> && !is_same<T, bool> && sizeof(T) <= sizeof(index),
                "cohort: a count, lengths, an order and offsets are arrays of integers");
  return integer_output<decltype(out.begin())>{out, {sizeof(T), signed_integer<T>}};
}

// The size of an output that has whole rows, however few.
template <class Out>
index room_in(std::string_view where, const view<Out>& out, std::string_view name, index columns = 1) {
  const index size = size_of(out, where, name);
  if (size % columns != 0)
    fail(where, name, " has ", size, " items, which is no whole number of rows of ", columns, " columns");
  return size;
}

}  // namespace cohort::detail
