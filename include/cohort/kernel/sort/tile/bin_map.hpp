// Which bin a key goes to when a tile is sorted on chip.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/kernel/sort/ordinals.hpp>
#include <cohort/target/arithmetic.hpp>

namespace cohort::detail {

// A segment of n keys has n bins, and a key's bin is where it lies between the tile's least and greatest. A later key
// never gets an earlier bin, and neither does an equal key at a later position.
template <class Key, class Order>
class bin_map {
  using Ordinal = wrapping<Key>;
  using Real = choose<floating<Key>, widened<Key>, float>;
  static constexpr int step_bits = 18;  // so that a step times a size fits 32 bits
  static constexpr unsigned last_step = (1U << step_bits) - 1;

 public:
  COHORT_DEVICE bin_map(const Order& order, ordinal_range<Ordinal> ordinals) : order_(order), ordinals_(ordinals) {}

  // Calls f(bin_of), where bin_of(key, position, size) gives a bin of a segment. That is 0 if its size is.
  template <class F>
  COHORT_DEVICE void apply(F f) const {
    if constexpr (floating<Key> && !Order::is_masked) {
      // Ordinals are like logarithms. Across several powers of two, values are usually spread more evenly.
      const Real first = convert<Real>(order_.template key_of<Key>(ordinals_.least));
      const Real scale = Real{last_step} / (convert<Real>(order_.template key_of<Key>(ordinals_.most)) - first);
      const bool is_usable = scale != 0 && !is_nan(scale - scale);
      if (is_usable && ((ordinals_.most - ordinals_.least) >> fraction_bits()) > 1) return f(by_value(first, scale));
    }
    f(by_steps());
  }

 private:
  COHORT_DEVICE static constexpr int fraction_bits() {
    return sizeof(Key) == 8 ? 52 : sizeof(Key) == 4 ? 23 : is_same<Key, __half> ? 10 : 7;
  }

  COHORT_DEVICE static auto by_value(Real first, Real scale) {
    return [=](Key key, unsigned /*position*/, unsigned size) {
      const Real step = clamp((convert<Real>(key) - first) * scale, Real{0}, Real{last_step});
      return static_cast<unsigned>(step) * size >> step_bits;
    };
  }

  // With few distinct keys, each one's share of the bins is divided by position.
  COHORT_DEVICE auto by_steps() const {
    const int shift = max_of(bit_width(ordinals_.most - ordinals_.least) - step_bits, 0);
    const unsigned per_step = ~0U / (static_cast<unsigned>((ordinals_.most - ordinals_.least) >> shift) + 1);
    const unsigned position_mask = shift == 0 ? ~0U : 0;
    return [=, order = order_, least = ordinals_.least](Key key, unsigned position, unsigned size) {
      const auto step = static_cast<unsigned>((order(key) - least) >> shift);
      return target::high_product(step * size + (position & position_mask), per_step);
    };
  }

  Order order_;
  ordinal_range<Ordinal> ordinals_;
};

}  // namespace cohort::detail
