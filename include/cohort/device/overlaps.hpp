// Finds the memory beneath a call's arrays, and refuses outputs and workspace that overlap it.
#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string_view>

#include <cohort/host/error.hpp>
#include <cohort/host/view.hpp>

namespace cohort::detail {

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
void refuse_overlap(std::string_view where, const view<In>& in, std::string_view in_name, const view<Out>& out) {
  refuse_overlaps_with(where, in, in_name, {{"the output", memory_of(out)}});
}

// For an algorithm that can run in place.
template <class In, class Out>
void refuse_partial_overlap(std::string_view where, const view<In>& in, std::string_view in_name,
                            const view<Out>& out) {
  if (any_memory(in, [&](memory_span read) { return read != memory_of(out) && read.overlaps(memory_of(out)); })) {
    fail(where, "the output overlaps ", in_name, ", but is not the same array");
  }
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

}  // namespace cohort::detail
