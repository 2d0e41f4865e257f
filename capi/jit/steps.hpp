// The rule (see kernel/histogram/binning.hpp) for even bins whose rounding the caller chooses.
#pragma once

#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/histogram/binning.hpp>

#include <jit/layout.hpp>

namespace cohort::detail::capi {

// Edges are computed in Step, and meet the samples in Compared.
template <class Step, class Compared>
struct stepped_bins : step_range {
  using number = widened<Compared>;

  template <class Sample>
  COHORT_DEVICE unsigned operator()(Sample given, unsigned bins) const {
    const number sample = rounded<Compared>(given);
    if (!(sample >= rounded<Compared>(rounded<Step>(low)) && sample <= rounded<Compared>(rounded<Step>(high)))) {
      return no_bin;
    }
    const auto starts_next = [&](unsigned bin) { return edge(bin + 1) <= sample; };
    const number place = (sample - static_cast<number>(low)) * static_cast<number>(bins_per_unit);
    const unsigned last = bins - 1;
    const unsigned guess = place > 0 ? static_cast<unsigned>(min_of(place, static_cast<number>(last))) : 0;
    const bool is_earlier = guess > 0 && !starts_next(guess - 1);
    if (!is_earlier && (guess == last || !starts_next(guess))) return guess;
    return partition_point(thread{}, 0U, last, starts_next);
  }

 private:
  template <class T, class From>
  COHORT_DEVICE static widened<T> rounded(From value) {
    return convert<widened<T>>(convert<T>(value));
  }

  // Written as two fused operations, the product and the sum cannot be merged into one.
  COHORT_DEVICE number edge(unsigned i) const {
    using wide = widened<Step>;
    const wide distance = rounded<Step>(target::fused<wide>(rounded<Step>(i), rounded<Step>(step), -wide{0}));
    return rounded<Compared>(rounded<Step>(target::fused<wide>(distance, 1, rounded<Step>(low))));
  }
};

}  // namespace cohort::detail::capi
