// Buckets that span equally many ordinals.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/kernel/sort/ordinals.hpp>

namespace cohort::detail {

// Cuts the ordinals that are expected into equal buckets. Those below and above them join the first and the last.
//
// The leading 16 bits of a key's distance from `least` are its step, and a product scales steps to buckets. So all
// buckets are used, whatever the number of ordinals.
struct straight_map {
  wide_ordinal least;
  unsigned last_step;
  unsigned scale;
  int shift;

  COHORT_DEVICE static straight_map over(ordinal_range<wide_ordinal> expected, int buckets) {
    const int shift = max_of(bit_width(expected.most - expected.least) - step_bits, 0);
    const auto last_step = static_cast<unsigned>((expected.most - expected.least) >> shift);
    const unsigned whole = (static_cast<unsigned>(buckets) << scale_bits) - 1;
    return {expected.least, last_step,
            max_of(whole / (last_step + 1), last_step < static_cast<unsigned>(buckets) ? one : 0), shift};
  }

  template <class Ordinal>
  COHORT_DEVICE int operator()(Ordinal number) const {
    const auto first = static_cast<Ordinal>(least);
    const auto step = static_cast<unsigned>(min_of((max_of(number, first) - first) >> shift, Ordinal{last_step}));
    return static_cast<int>(step * scale >> scale_bits);
  }

  // Whether most buckets take one ordinal alone, so that a pass leaves little to do.
  COHORT_DEVICE bool is_fine() const { return scale >= one / 5 * 4; }

  // Those of `all` that go to a bucket which is not empty.
  COHORT_DEVICE ordinal_range<wide_ordinal> ordinals_of(int bucket, ordinal_range<wide_ordinal> all) const {
    const wide_ordinal next = first_step(bucket + 1);
    if (bucket > 0) all.least = least + (first_step(bucket) << shift);
    if (next <= last_step) all.most = least + (next << shift) - 1;
    return all;
  }

 private:
  static constexpr int step_bits = 16;
  static constexpr int scale_bits = 22;
  static constexpr unsigned one = 1U << scale_bits;

  COHORT_DEVICE wide_ordinal first_step(int bucket) const {
    return divide_up(static_cast<unsigned>(bucket) * one, scale);
  }
};

}  // namespace cohort::detail
