// Buckets for keys that crowd a small part of their ordinals.
#pragma once

#include <cohort/coop/reduce.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/kernel/sort/ordinals.hpp>
#include <cohort/target/arithmetic.hpp>

namespace cohort::detail {

// Two straight passes finish narrower keys.
template <class Key, class Order>
inline constexpr bool can_curve = sizeof(Key) >= 4 && !Order::is_masked;

// Cuts a stretch of heights into equal buckets. A float's height is its value, where its ordinal is like a logarithm.
// An integer's is like the logarithm of its distance from `base`, which spreads counts and sizes. Keys outside the
// stretch join the first and the last bucket.
struct curved_map {
  wide_ordinal base;
  double top;
  double per_unit;  // 0 if the map is not used

  // Around a warp's sample, but without the thin tails of a bell, which would leave few buckets for its middle.
  template <int Buckets, class Key, int N>
  COHORT_DEVICE static curved_map over(warp lanes, const items<Key, N>& sample) {
    using Real = real<Key>;
    ordinal_range<wrapping<Key>> seen;
    for (const Key key : sample) seen.include(ordinal<false>(key));
    const auto base = seen.across(lanes).least;
    const auto over_finite = [&](Real neutral, auto op, auto term) {
      Real own = neutral;
      for (const Key key : sample) own = is_finite(height(key, base)) ? op(own, term(height(key, base))) : own;
      return reduce(lanes, own, op);
    };
    const auto itself = [](Real x) { return x; };
    const Real count = over_finite(0, plus, [](Real) { return Real{1}; });
    const Real mean = over_finite(0, plus, itself) / max_of(count, Real{1});
    const Real deviations = over_finite(0, plus, [&](Real x) { return max_of(x - mean, mean - x); });
    const Real reach = Real{2.75} * deviations / max_of(count, Real{1});
    const Real low = max_of(over_finite(mean, minimum, itself), mean - reach);
    const Real high = min_of(over_finite(mean, maximum, itself), mean + reach);
    const Real margin = (high - low) / 64;
    const Real per_unit = high > low ? Buckets / (high - low + 2 * margin) : 0;
    return {base, high + margin, is_finite(per_unit) && is_finite(high + margin) ? per_unit : 0};
  }

  COHORT_DEVICE bool is_used() const { return per_unit > 0; }

  // A function from a key to its bucket. It measures from the top, where NaNs belong.
  template <int Buckets, class Key>
  COHORT_DEVICE auto bucket_of(by_ordinal<false> order) const {
    using Real = real<Key>;
    return [from = static_cast<wrapping<Key>>(base), high = static_cast<Real>(top), scale = static_cast<Real>(per_unit),
            flip = ~static_cast<unsigned>(order.flip) % Buckets](Key key) {
      return static_cast<int>(min_of(target::saturated((high - height(key, from)) * scale), Buckets - 1U) ^ flip);
    };
  }

  // Those of `all` that go to a bucket which is not empty.
  template <int Buckets, class Key>
  COHORT_DEVICE ordinal_range<wide_ordinal> ordinals_of(int bucket, ordinal_range<wide_ordinal> all,
                                                        by_ordinal<false> order) const {
    using Ordinal = wrapping<Key>;
    const auto bucket_at = [&, of_key = bucket_of<Buckets, Key>(order)](Ordinal number) {
      const Key key = order.key_of<Key>(number);
      // The numbers past either infinity all make NaNs.
      return !is_nan(key) ? of_key(key) : number > ~number ? Buckets - 1 : 0;
    };
    auto least = static_cast<Ordinal>(all.most);
    auto most = static_cast<Ordinal>(all.least);
    COHORT_NO_UNROLL
    for (int bit = bit_width(all.most - all.least) - 1; bit >= 0; --bit) {
      const Ordinal step = Ordinal{1} << bit;
      if (least - static_cast<Ordinal>(all.least) >= step && bucket_at(least - step) >= bucket) least -= step;
      if (static_cast<Ordinal>(all.most) - most >= step && bucket_at(most + step) <= bucket) most += step;
    }
    return {least, max_of(least, most)};  // They cross only if keys changed meanwhile.
  }

 private:
  template <class Key>
  using real = choose<floating<Key>, Key, float>;

  COHORT_DEVICE static bool is_finite(auto x) { return !is_nan(x - x); }

  template <class Key>
  COHORT_DEVICE static real<Key> height(Key key, [[maybe_unused]] wrapping<Key> from) {
    if constexpr (floating<Key>) {
      return key;
    } else {
      // The exponent and the leading bits of the distance, as the fraction of a float from 1 to 2.
      const float distance = static_cast<float>(max_of(ordinal<false>(key), from) - from) + 1;
      return from_bytes<float>((from_bytes<unsigned>(distance) >> 8) + from_bytes<unsigned>(1.0F));
    }
  }
};

}  // namespace cohort::detail
