// What the library knows about an iterator, and those that it makes itself.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/traits.hpp>
#include <cohort/core/zipped_item.hpp>

namespace cohort::detail {

template <class Iterator>
struct iterator_value : type_is<bare<decltype(some<Iterator>()[0])>> {};

// An iterator that gives proxies names the real type, unless it is only for output.
template <class Iterator>
  requires(!is_same<typename Iterator::value_type, void>)
struct iterator_value<Iterator> : type_is<bare<typename Iterator::value_type>> {};

template <class Iterator>
using value_at = typename iterator_value<Iterator>::type;

// An iterator that can only be written, and so does not say what it expects.
template <class Iterator>
concept takes_any_value = requires { typename Iterator::value_type; } &&
                          (is_same<typename Iterator::value_type, void> ||
                           !requires(Iterator it) { static_cast<typename Iterator::value_type>(it[0]); });

// The type to write through an iterator: that of its items, or else Natural.
template <class Iterator, class Natural>
using output_at = typename choose<takes_any_value<Iterator>, type_is<Natural>, iterator_value<Iterator>>::type;

// Whether neighbouring items may be moved in one wide access.
template <class Iterator>
inline constexpr bool is_plain_pointer = false;
template <class T>
inline constexpr bool is_plain_pointer<T*> = is_one_of<T, bare<T>, const bare<T>>;

// first, first + 1, first + 2 and so on.
struct counter {
  index first;

  COHORT_DEVICE index operator[](index i) const { return first + i; }
  COHORT_ANYWHERE counter operator+(index i) const { return {first + i}; }
};

// Every step-th item of another iterator.
template <class Source>
struct spaced {
  using value_type = output_at<Source, void>;
  Source first;
  index step;

  COHORT_DEVICE decltype(auto) operator[](index i) const { return first[i * step]; }
  COHORT_DEVICE spaced operator+(index i) const { return {first + i * step, step}; }
};

// Several iterators that move together.
template <class First, class... Rest>
struct zip {
  using value_type = zipped_item<value_at<First>, value_at<Rest>...>;
  First first;
  zip<Rest...> rest;

  COHORT_DEVICE value_type operator[](index i) const { return {first[i], rest[i]}; }
  COHORT_ANYWHERE zip operator+(index i) const { return {first + i, rest + i}; }
};

template <class Last>
struct zip<Last> {
  using value_type = zipped_item<value_at<Last>>;
  Last first;

  COHORT_DEVICE value_type operator[](index i) const { return {first[i]}; }
  COHORT_ANYWHERE zip operator+(index i) const { return {first + i}; }
};

// A function of each item of another iterator.
template <class Source, class F>
struct mapped {
  Source source;
  F function;

  COHORT_DEVICE auto operator[](index i) const {
    const value_at<Source> item = source[i];
    F copy = function;  // Its call operator need not be const.
    return detail::call_map(copy, item);
  }
  COHORT_ANYWHERE mapped operator+(index i) const { return {source + i, function}; }
};

// nvcc shows host code `void` for the deduced return type of a __device__ function, so this cannot ask operator[].
template <class Source, class F>
struct iterator_value<mapped<Source, F>> : map_result<F, value_at<Source>> {
  static_assert(!is_same<typename iterator_value::type, void>,
                "cohort: a map must return a value, and a __device__ functor must spell out its return type");
};

// The iterator beneath all maps.
template <class Iterator>
COHORT_DEVICE auto source_of(const Iterator& iterator) {
  return iterator;
}
template <class Source, class F>
COHORT_DEVICE auto source_of(const mapped<Source, F>& iterator) {
  return source_of(iterator.source);
}

template <class Iterator>
struct source_type_of : type_is<Iterator> {};
template <class Source, class F>
struct source_type_of<mapped<Source, F>> : source_type_of<Source> {};
template <class Iterator>
using source_type = typename source_type_of<Iterator>::type;

template <class Source>
inline constexpr bool is_memory = is_plain_pointer<Source>;
template <class Source>
inline constexpr bool is_memory<spaced<Source>> = is_plain_pointer<Source>;

// Whether the items beneath an input's maps have addresses.
template <class Input>
inline constexpr bool lies_in_memory = is_memory<source_type<Input>>;

// What the iterator gives for an item of its source.
template <class Iterator, class T>
COHORT_DEVICE T apply_maps(const Iterator& /*iterator*/, const T& item) {
  return item;
}
template <class Source, class F, class T>
COHORT_DEVICE auto apply_maps(const mapped<Source, F>& iterator, const T& item) {
  F copy = iterator.function;
  const auto mapped_item = apply_maps(iterator.source, item);
  return detail::call_map(copy, mapped_item);
}

}  // namespace cohort::detail
