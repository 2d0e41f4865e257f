// What generated source builds its types from.
#pragma once

#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/options.hpp>
#include <cohort/kernel/recipes/absent_rows.hpp>
#include <cohort/kernel/recipes/fold.hpp>
#include <cohort/kernel/recipes/position.hpp>
#include <cohort/kernel/recipes/reproducible.hpp>

#include <jit/layout.hpp>

namespace cohort::detail::capi {

template <class Recipe>
struct alignas(init_at) padded : Recipe {
  unsigned char rest[recipe_bytes - sizeof(void*) - sizeof(Recipe)];
  const void* address;
};

// co::init, as the bytes of a Stored.
template <class Stored, class Accumulator>
struct stored_init : option<kind::init> {
  struct : raw_bytes<round_up(sizeof(Stored), init_at), init_at> {
    COHORT_DEVICE explicit operator Accumulator() const {
      if constexpr (is_same<Stored, bool>) {
        return convert<Accumulator>(this->data[0] != 0);
      } else {
        return convert<Accumulator>(from_bytes<Stored>(this->data));
      }
    }
  } value;
};

// co::if_empty, likewise.
template <class T>
struct stored_empty : stored_init<T, T>, type_is<T> {};

// As stored_init, for a 16-bit float that is only copied. A conversion would pass through float, and lose a NaN's bits.
template <class T>
struct stored_narrow_float : option<kind::init> {
  alignas(init_at) T value;
  unsigned char unused[largest_item - sizeof(T)];
};

// Plain data of which only an operator in LTO-IR knows more.
template <size_t Size, size_t Align>
struct alignas(Align) opaque {
  using word = unsigned_of_size<min_of(Align, size_t{4})>;
  word words[Size / sizeof(word)];
};

template <class T, class Left, class Right>
COHORT_DEVICE T result_of(T (*function)(Left, Right));

template <class Result, class First, class... Others>
COHORT_DEVICE bare<First> operand_of(Result (*function)(First, Others...));

template <class T>
struct complex {
  T real, imaginary;

  template <class U>
  COHORT_DEVICE explicit operator complex<U>() const {
    return {static_cast<U>(real), static_cast<U>(imaginary)};
  }
  COHORT_DEVICE explicit operator bool() const { return real != 0 || imaginary != 0; }
  COHORT_DEVICE complex operator+(complex b) const { return {real + b.real, imaginary + b.imaginary}; }
  COHORT_DEVICE complex operator-(complex b) const { return {real - b.real, imaginary - b.imaginary}; }
  COHORT_DEVICE complex operator*(complex b) const {
    return {real * b.real - imaginary * b.imaginary, real * b.imaginary + imaginary * b.real};
  }
  COHORT_DEVICE complex operator/(index count) const {
    return {real / static_cast<T>(count), imaginary / static_cast<T>(count)};
  }
};

// An output that divides each sum by the length of its segment. Offset is `absent` if all have one size.
template <class Out, class Offset, bool HasColumns>
struct means : mean_place {
  using value_type = void;

  struct slot {
    Out* to;
    index count;

    template <class Sum>
    COHORT_DEVICE void operator=(const Sum& sum) const {
      *to = convert<Out>(sum / count);
    }
  };

  COHORT_DEVICE slot operator[](index i) const {
    Out* to = static_cast<Out*>(out) + (first + i);
    if constexpr (is_given<Offset>) {
      const index row = HasColumns ? (first + i) / columns : first + i;
      const index segment = segments > 0 ? row % segments : row;
      const auto at = [&](const void* array) {
        return static_cast<size_t>(static_cast<const Offset*>(array)[segment]);
      };
      return {to, static_cast<index>(at(ends) - at(begins))};
    } else {
      return {to, segment_size};
    }
  }

  COHORT_DEVICE means operator+(index i) const {
    return {{out, begins, ends, segment_size, columns, segments, first + i}};
  }
};

}  // namespace cohort::detail::capi
