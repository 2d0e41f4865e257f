// The types in which a device-wide algorithm computes, and the policy that follows from them.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/core/traits.hpp>

#include <cohort/target/lambdas.hpp>
#include <cohort/target/thread.hpp>
#include <cohort/tuning/problem.hpp>

namespace cohort::detail {

template <class Iterator>
inline constexpr bool hides_value = false;
template <class Source, class F>
inline constexpr bool hides_value<mapped<Source, F>> = target::hides_result<F> || hides_value<Source>;
template <class... Parts>
inline constexpr bool hides_value<zip<Parts...>> = (hides_value<Parts> || ...);

// The type of an iterator's items, or Guess where host code cannot know it.
template <class Iterator, class Guess>
using known_value = typename choose<hides_value<Iterator>, type_is<Guess>, iterator_value<Iterator>>::type;

template <class Iterator>
inline constexpr bool goes_through_indices = requires { requires Iterator::picks_type::has_indices; };

// Whether a recipe's results are partials (see recipes/partial.hpp). The output then only lends them its address.
template <class Recipe>
inline constexpr bool stops_early = requires { typename Recipe::whole; };

template <class T>
struct address_of_partials {
  using value_type = T;
  T* first;

  COHORT_ANYWHERE address_of_partials(T* pointer) : first(pointer) {}
  template <class Output>
    requires requires(Output out) { out.pointer; }
  address_of_partials(const Output& out) : first(static_cast<T*>(out.pointer)) {}

  COHORT_DEVICE T& operator[](index i) const { return first[i]; }
  COHORT_DEVICE address_of_partials operator+(index i) const { return {first + i}; }
};

// What every kernel gets: the arrays, and a recipe (see recipes/fold.hpp).
// Host and kernel both plan with the `planned` types, which they agree on even if only the kernel knows the input's
// type, and which are at least as large as the real ones.
template <class Input, class Output, class Recipe>
struct arrays {
  using input = Input;
  using recipe_type = Recipe;
  using declared_output = output_at<Output, absent>;
  using guess = choose<arithmetic<declared_output> || !is_given<declared_output>, double, declared_output>;
  using planned_input = known_value<Input, guess>;
  using planned_item = typename Recipe::template item<planned_input, declared_output>;
  using planned_result = typename Recipe::template result<planned_item>;
  using destination = choose<stops_early<Recipe>, address_of_partials<planned_result>, Output>;
  using output = output_at<destination, planned_result>;
  using planned_accumulator = typename Recipe::template accumulator<planned_item>;

  Input values;
  destination out;
  Recipe recipe;

  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    using stored = choose<lies_in_memory<Input>, value_at<source_type<Input>>, planned_item>;
    static_assert(alignof(stored) <= 128 && alignof(planned_item) <= 128 && alignof(output) <= 128,
                  "cohort: an item, accumulator or output may be aligned to at most 128 bytes, as shared memory is");
    return {.arch = arch,
            .input_bytes = sizeof(stored),
            .accumulator_bytes = Recipe::sums_grains ? sizeof(planned_item) : sizeof(planned_accumulator),
            .output_bytes = sizeof(output),
            .op = Recipe::kind,
            .is_reproducible = Recipe::sums_grains,
            .is_gathered = goes_through_indices<Input>};
  }
};

// The real types, for kernels only.
template <class Call>
struct kernel_types {
  using item =
      typename Call::recipe_type::template item<value_at<typename Call::input>, typename Call::declared_output>;
  using grain_item = typename Call::recipe_type::template grain_item<value_at<typename Call::input>, item>;
  using accumulator = typename Call::recipe_type::template accumulator<item>;
  static_assert(is_given<typename Call::declared_output> ? sizeof(item) <= sizeof(typename Call::planned_item)
                                                         : is_same<item, typename Call::planned_item>,
                "cohort: give the input's lambda a trailing return type, or pass co::accumulate");
};

template <class Call>
using item_in = typename kernel_types<Call>::item;
template <class Call>
using grain_item_in = typename kernel_types<Call>::grain_item;
template <class Call>
using accumulator_in = typename kernel_types<Call>::accumulator;

}  // namespace cohort::detail
