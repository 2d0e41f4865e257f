// Checks on the arrays that a device-wide algorithm is given.
#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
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

template <class Iterator>
inline constexpr bool is_zip = false;
template <class... Parts>
inline constexpr bool is_zip<zip<Parts...>> = true;

// Whether test(memory) holds for an array, or for any of those that are zipped into it.
template <class Iterator>
bool any_memory(const view<Iterator>& array, const auto& test) {
  if constexpr (!is_zip<source_type<Iterator>>) {
    return test(memory_of(array));
  } else if constexpr (!is_zip<Iterator>) {
    return any_memory(view{array.begin().source, array.size()}, test);
  } else if constexpr (requires { array.begin().rest; }) {
    return any_memory(view{array.begin().first, array.size()}, test) ||
           any_memory(view{array.begin().rest, array.size()}, test);
  } else {
    return any_memory(view{array.begin().first, array.size()}, test);
  }
}

template <class In, class Out>
void refuse_overlap(std::string_view where, const view<In>& in, std::string_view in_name, const view<Out>& out) {
  if (any_memory(in, [&](memory_span read) { return read.overlaps(memory_of(out)); }))
    fail(where, "the output overlaps ", in_name);
}

// For an algorithm that can run in place.
template <class In, class Out>
void refuse_partial_overlap(std::string_view where, const view<In>& in, std::string_view in_name,
                            const view<Out>& out) {
  if (any_memory(in, [&](memory_span read) { return read != memory_of(out) && read.overlaps(memory_of(out)); })) {
    fail(where, "the output overlaps ", in_name, ", but is not the same array");
  }
}

struct named_memory {
  std::string_view name;
  memory_span memory;
};

using named_outputs = std::initializer_list<named_memory>;

template <class In>
void refuse_overlaps_with(std::string_view where, const view<In>& in, std::string_view in_name, named_outputs outputs) {
  for (const named_memory& out : outputs) {
    if (any_memory(in, [&](memory_span read) { return read.overlaps(out.memory); }))
      fail(where, out.name, " overlaps ", in_name);
  }
}

// No output overlaps the input or another output.
template <class In>
void refuse_overlaps(std::string_view where, const view<In>& in, std::string_view in_name, named_outputs outputs) {
  refuse_overlaps_with(where, in, in_name, outputs);
  for (const named_memory& out : outputs) {
    for (const named_memory* other = outputs.begin(); other != &out; ++other) {
      if (out.memory.overlaps(other->memory)) fail(where, out.name, " overlaps ", other->name);
    }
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
    any_memory(input_view(argument),
               [&](memory_span used) { return refuse_in_workspace(where, used, workspace), false; });
  } else if constexpr (requires {
                         argument.begins;
                         argument.ends;
                       }) {
    refuse_in_workspace(where, argument.begins, workspace);
    refuse_in_workspace(where, argument.ends, workspace);
  } else if constexpr (requires {
                         requires is_view<decltype(argument.order)> && is_view<decltype(argument.offsets)>;
                       }) {
    refuse_in_workspace(where, argument.order, workspace);
    refuse_in_workspace(where, argument.offsets, workspace);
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
