// The rules that give a sample its bin. Each gives `bins` or more for a sample that is not counted.
#pragma once

#include <cohort/coop/partition_point.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/core/math.hpp>
#include <cohort/core/operators.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/check/at_most.hpp>
#include <cohort/target/arithmetic.hpp>

namespace cohort::detail {

inline constexpr unsigned no_bin = ~0U;

struct index_bins {
  template <class Sample>
  COHORT_DEVICE unsigned operator()(Sample sample, unsigned /*bins*/) const {
    static_assert(integer<Sample>, "cohort: samples are integer bin indices, unless co::even or co::edges is given");
    return static_cast<unsigned>(min_of<wrapping<Sample>>(static_cast<wrapping<Sample>>(sample), no_bin));
  }
};

// floor((sample - low) * bins / width), exactly. bins / width is held with 128 fraction bits, rounded up, which is too
// fine for any sample to reach the next bin by the error.
struct integer_scale {
  unsigned long long low;  // modulo 2^64
  bool low_is_negative;
  unsigned long long width;
  unsigned long long whole, fraction_high, fraction_low;

  template <integer Sample>
  COHORT_DEVICE unsigned operator()(Sample sample, unsigned bins) const {
    const auto bits = static_cast<unsigned long long>(sample);
    const bool negative = signed_integer<Sample> && static_cast<index>(sample) < 0;
    const unsigned long long distance = bits - low;
    // The difference is right only if it borrows just when the signs say so.
    if ((bits < low ? 1 : 0) + (negative ? 1 : 0) != (low_is_negative ? 1 : 0) || distance > width) return no_bin;
    const unsigned long long middle = distance * fraction_high;
    const bool carry = middle + target::high_product(distance, fraction_low) < middle;
    const auto bin = distance * whole + target::high_product(distance, fraction_high) + (carry ? 1 : 0);
    return min_of(static_cast<unsigned>(bin), bins - 1);
  }
};

// Edge i is low + i * step in double, rounded to T, as NumPy has it. Where bins are so narrow that rounding would move
// an edge by half of one, it stays where it is. An estimate in T is within `margin` of the true place, so edges are
// computed only for the few samples that lie close to one.
template <class T>
struct float_scale {
  double low, step;
  T first_edge, last_edge;
  T scale, offset, margin;

  COHORT_DEVICE unsigned operator()(T sample, unsigned bins) const {
    if (!(sample >= first_edge && sample <= last_edge)) return no_bin;
    const auto near = [&](T shift) {
      return static_cast<int>(min_of(target::fused(sample, scale, offset + shift), static_cast<T>(bins - 1)));
    };
    return static_cast<unsigned>(partition_point(thread{}, max_of(near(-margin), 0), near(margin),
                                                 [&](int bin) { return reaches_edge(sample, bin + 1); }));
  }

  COHORT_DEVICE bool reaches_edge(T sample, int edge) const {
    const double distance = target::fused<double>(edge, step, 0);
    const auto rounded = static_cast<T>(low + distance);
    const double moved = 2 * (rounded - low - distance);
    return -step < moved && moved < step ? rounded <= sample : distance <= sample - low;
  }
};

// Only the kernel may know the samples' type, so it gets every scale that could apply.
template <bool IntegerEnds>
struct even_bins {
  integer_scale for_integers;
  float_scale<float> for_floats;
  float_scale<double> for_doubles;

  template <class Sample>
  COHORT_DEVICE unsigned operator()(Sample sample, unsigned bins) const {
    static_assert(arithmetic<Sample>, "cohort: a histogram's samples are numbers");
    if constexpr (IntegerEnds && integer<Sample>) {
      return for_integers(sample, bins);
    } else if constexpr (floating<Sample> && sizeof(Sample) <= sizeof(float)) {
      return for_floats(convert<float>(sample), bins);
    } else {
      return for_doubles(convert<double>(sample), bins);
    }
  }
};

// lookup.hpp searches these.
template <class Edges>
struct edge_bins {
  Edges edges;
};

template <class Rule>
inline constexpr bool has_edges = false;
template <class Edges>
inline constexpr bool has_edges<edge_bins<Edges>> = true;

}  // namespace cohort::detail
