// Arrays that own nothing: view, transformed, tabulated and zipped.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>

#include <cohort/core/iterators.hpp>
#include <cohort/core/traits.hpp>
#include <cohort/host/buffer.hpp>
#include <cohort/host/error.hpp>

namespace cohort {

/// `count` items from a random-access device iterator.
template <class Iterator>
class view {
 public:
  template <detail::integer Count>
  view(Iterator first, Count count) : first_(first), count_(detail::checked_size(count, "view", "count")) {
    if constexpr (std::is_pointer_v<Iterator>) {
      if (first == nullptr && count_ > 0) detail::fail("view", "the pointer is null, but count is ", count_);
    }
  }

  [[nodiscard]] Iterator begin() const { return first_; }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(count_); }

 private:
  Iterator first_;
  detail::index count_;
};

template <class Iterator, class Count>
view(Iterator, Count) -> view<Iterator>;

namespace detail {

template <class Array>
inline constexpr bool is_view = false;
template <class Iterator>
inline constexpr bool is_view<view<Iterator>> = true;

template <class Array>
inline constexpr bool is_buffer = false;
template <class T>
inline constexpr bool is_buffer<buffer<T>> = true;

// Thrust's device_ptr, known by its shape.
template <class Pointer>
concept wrapped_pointer = requires(Pointer pointer) { requires std::is_pointer_v<decltype(pointer.get())>; };

template <class Array>
concept device_array = is_view<bare<Array>> || is_buffer<bare<Array>> ||
                       requires(Array& array) { requires wrapped_pointer<decltype(array.data())>; };

template <class Iterator>
auto unwrapped(Iterator iterator) {
  if constexpr (wrapped_pointer<Iterator>) {
    return iterator.get();
  } else {
    return iterator;
  }
}

template <class Array>
auto output_view(Array& array) {
  static_assert(device_array<Array>,
                "cohort: an array is a co::buffer, a thrust::device_vector or co::view{first, count} in device memory");
  if constexpr (!is_view<bare<Array>>) {
    return view{unwrapped(array.data()), array.size()};
  } else if constexpr (wrapped_pointer<decltype(array.begin())>) {
    return view{array.begin().get(), array.size()};
  } else {
    return array;
  }
}

// Pointers become pointers to const, so that one kernel serves both kinds.
template <class Array>
auto input_view(const Array& array) {
  const auto all = output_view(array);
  using Iterator = decltype(all.begin());
  if constexpr (std::is_pointer_v<Iterator>) {
    return view<const std::remove_pointer_t<Iterator>*>{all.begin(), all.size()};
  } else {
    return all;
  }
}

template <class Array>
using input_iterator = decltype(input_view(some<const Array>()).begin());

template <class First, class... Rest>
zip<First, Rest...> zip_of(const First& first, const Rest&... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return {first};
  } else {
    return {first, detail::zip_of(rest...)};
  }
}

struct zipped_function {
  template <class First, class... Rest>
  auto operator()(const First& first, const Rest&... rest) const {
    for (const std::size_t size : {std::size_t{first.size()}, std::size_t{rest.size()}...}) {
      if (size != first.size())
        detail::fail("zipped", "one array has ", first.size(), " items, but another has ", size);
    }
    return view{detail::zip_of(detail::input_view(first).begin(), detail::input_view(rest).begin()...), first.size()};
  }
};

}  // namespace detail

/// f of each item of `array`, computed when it is read. The array must outlive the result.
template <class Array, class F>
auto transformed(const Array& array, F f) {
  const auto source = detail::input_view(array);
  return view{detail::mapped<decltype(source.begin()), F>{source.begin(), f}, source.size()};
}

/// f(0) to f(count - 1), computed when they are read. The index is a long long.
template <detail::integer Count, class F>
auto tabulated(Count count, F f) {
  return view{detail::mapped<detail::counter, F>{{0}, f}, detail::checked_size(count, "tabulated", "count")};
}

/// zipped(a, b, ...) gives arrays of one size, read together as co::zipped_items. co::transformed passes their parts as
/// separate arguments. The arrays must outlive the result.
inline constexpr detail::zipped_function zipped{};

}  // namespace cohort

// NOLINTBEGIN(bugprone-std-namespace-modification): structured bindings ask for these.
template <class... Parts>
struct std::tuple_size<cohort::zipped_item<Parts...>> : std::integral_constant<std::size_t, sizeof...(Parts)> {};
template <std::size_t I, class... Parts>
struct std::tuple_element<I, cohort::zipped_item<Parts...>> : std::tuple_element<I, std::tuple<Parts...>> {};
// NOLINTEND(bugprone-std-namespace-modification)
