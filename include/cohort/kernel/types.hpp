// The types in which a device-wide algorithm computes, and the policy that follows from them.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/core/options.hpp>
#include <cohort/core/traits.hpp>
#include <cohort/target/lambdas.hpp>
#include <cohort/target/thread.hpp>
#include <cohort/tuning/problem.hpp>

namespace cohort::detail {

template <class In, class Out>
struct default_accumulator : type_is<In> {};
template <arithmetic In, arithmetic Out>
struct default_accumulator<In, Out> : type_is<bare<decltype(true ? widened<In>{} : widened<Out>{})>> {};

template <class Iterator>
inline constexpr bool hides_value = false;
template <class Source, class F>
inline constexpr bool hides_value<mapped<Source, F>> = target::hides_result<F> || hides_value<Source>;

// The type of an iterator's items, or Guess where host code cannot know it.
template <class Iterator, class Guess>
using known_value = typename choose<hides_value<Iterator>, type_is<Guess>, iterator_value<Iterator>>::type;

// Requested is the type that co::accumulate names, or `absent`. Host and kernel both plan with `planned`, which is at
// least as large as the accumulator, and which they agree on even if only the kernel knows the input's type.
template <class Input, class Output, class Requested>
struct computation {
  using output = value_at<Output>;

  template <class In>
  using accumulator_for =
      typename choose<is_given<Requested>, type_is<Requested>, default_accumulator<In, output>>::type;

  using planned = accumulator_for<known_value<Input, choose<arithmetic<output>, double, output>>>;

  template <class Op>
  COHORT_ANYWHERE static constexpr problem describe(int arch, size_t offset_bytes) {
    using Source = source_type<Input>;
    return {.arch = arch,
            .input_bytes = static_cast<int>(is_plain_pointer<Source> ? sizeof(value_at<Source>) : sizeof(planned)),
            .accumulator_bytes = sizeof(planned),
            .output_bytes = sizeof(output),
            .offset_bytes = static_cast<int>(offset_bytes),
            .op = kind_of_operator<Op>};
  }
};

// For kernels only.
template <class Computation, class Input>
struct accumulator_of {
  using type = typename Computation::template accumulator_for<value_at<Input>>;
  static_assert(sizeof(type) <= sizeof(typename Computation::planned),
                "cohort: give the input's lambda a trailing return type, or pass co::accumulate");
};

// A kernel's body cannot call a selector, which is a host function, but it can read this.
template <class Selector, class Call>
inline constexpr auto policy_of = Selector{}(Call::describe(COHORT_ARCH));

template <class Selector, class Call>
inline constexpr int threads_of = clamp(policy_of<Selector, Call>.block_threads, 1, target::max_block_threads);

template <class Selector, class Call>
inline constexpr int resident_blocks_of =
    resident_blocks_for(COHORT_ARCH, threads_of<Selector, Call>, policy_of<Selector, Call>.resident_threads);

}  // namespace cohort::detail
