// The caller's operators, as code for the compiler and as text for libcohort. None of them commutes.
#pragma once

#include <cohort/core/config.hpp>

#define MATRIX_CODE_AND_TEXT(...) \
  __VA_ARGS__                     \
  inline constexpr const char* own_operators_text = #__VA_ARGS__;

namespace matrix {

// clang-format off
MATRIX_CODE_AND_TEXT(
  template <class Word, int Count>
  struct record { Word words[Count]; };

  // A word is the map x -> a * x + b, with a in its high half and b in its low one.
  COHORT_ANYWHERE unsigned long long compose(unsigned long long first, unsigned long long then, int word_bytes) {
    const int half = 4 * word_bytes;
    const unsigned long long low = (1ULL << half) - 1;
    return ((first >> half) * (then >> half) & low) << half | ((first * (then >> half) + then) & low);
  }

  template <class Word, int Count>
  COHORT_ANYWHERE record<Word, Count> own(record<Word, Count> first, record<Word, Count> then) {
    for (int i = 0; i < Count; ++i) {
      first.words[i] = static_cast<Word>(compose(first.words[i], then.words[i], sizeof(Word)));
    }
    return first;
  }

  // The last number that is not zero.
  template <class Number>
  COHORT_ANYWHERE Number own(Number first, Number then) { return then != Number{} ? then : first; }

  // Each comparator ties keys that differ, so that an unstable result shows.
  template <class Word, int Count>
  COHORT_ANYWHERE bool own_less(record<Word, Count> a, record<Word, Count> b) {
    return a.words[Count - 1] / 2 < b.words[Count - 1] / 2;
  }

  template <class Number>
  COHORT_ANYWHERE bool own_less(Number a, Number b) {
    return (a < 0 ? -1.0 * a : 1.0 * a) < (b < 0 ? -1.0 * b : 1.0 * b);
  }

  // Each equality joins keys that differ, so that it shows which of a run is written.
  template <class Word, int Count>
  COHORT_ANYWHERE bool own_equal(record<Word, Count> a, record<Word, Count> b) {
    return a.words[Count - 1] / 2 == b.words[Count - 1] / 2;
  }

  template <class Number>
  COHORT_ANYWHERE bool own_equal(Number a, Number b) {
    const auto x = static_cast<double>(a), y = static_cast<double>(b);
    return x == y || x == -y;
  }

  template <class Word, int Count>
  COHORT_ANYWHERE bool own_keeps(record<Word, Count> item) { return item.words[Count - 1] % 2 == 1; }

  // An item that is left out is seldom the same as the next, so that their order shows too.
  template <class Number>
  COHORT_ANYWHERE bool own_keeps(Number item) {
    const auto x = static_cast<double>(item);
    return x == 1 || x > 100;
  }
)
// clang-format on

}  // namespace matrix
