// What a row's value becomes with co::weights and co::where. A recipe converts such a term to its item type.
#pragma once

#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/operators.hpp>
#include <cohort/kernel/recipes/fold.hpp>

namespace cohort::detail {

template <class T>
struct sum_and_weight {
  T sum, weight;

  COHORT_DEVICE friend sum_and_weight operator+(const sum_and_weight& a, const sum_and_weight& b) {
    return {a.sum + b.sum, a.weight + b.weight};
  }
};

template <class T, class Weight>
struct weighted {
  T value;
  Weight weight;

  template <arithmetic Item>
  COHORT_DEVICE explicit operator Item() const {
    static_assert(arithmetic<T> && arithmetic<Weight>, "cohort: with co::weights, values and weights are numbers");
    return multiplies(convert<Item>(value), convert<Item>(weight));
  }

  template <class Item>
  COHORT_DEVICE explicit operator sum_and_weight<Item>() const {
    return {static_cast<Item>(*this), convert<Item>(weight)};
  }
};

template <class T, class Weight, class Out>
struct default_accumulator<weighted<T, Weight>, Out>
    : default_accumulator<typename default_accumulator<T, Weight>::type, Out> {};

// Zero bytes stand for an absent row.
template <class T>
struct maybe {
  T value;
  unsigned is_present;

  template <class Item>
  COHORT_DEVICE explicit operator maybe<Item>() const {
    return {is_present != 0 ? convert<Item>(value) : blank<Item>(), is_present};
  }
};

template <class T>
struct if_present : type_is<T> {};
template <class T>
struct if_present<maybe<T>> : type_is<T> {};

}  // namespace cohort::detail
