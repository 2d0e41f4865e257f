// Which bucket a key goes to in one pass.
#pragma once

#include <cohort/coop/reduce.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/sort/curved_map.hpp>
#include <cohort/kernel/sort/straight_map.hpp>

namespace cohort::detail {

// A later key never gets an earlier bucket.
struct bucket_map {
  straight_map straight;
  curved_map curved;

  // The map that spreads a warp's sample better. No key lies outside `all`.
  template <int Buckets, class Key, int N, class Order>
  COHORT_DEVICE static bucket_map for_sample(warp lanes, const items<Key, N>& sample, ordinal_range<wide_ordinal> all,
                                             const Order& order) {
    ordinal_range<wide_ordinal> seen;
    for (const Key key : sample) seen.include(order(key));
    seen = seen.across(lanes);
    // Keys that changed meanwhile, as under overlapping segments, may lie anywhere.
    seen = {clamp(seen.least, all.least, all.most), clamp(seen.most, all.least, all.most)};
    const wide_ordinal margin = (seen.most - seen.least) / 64 + 1;
    seen = {seen.least - min_of(margin, seen.least - all.least), seen.most + min_of(margin, all.most - seen.most)};
    const bucket_map plain{straight_map::over(seen, Buckets), {}};
    if constexpr (can_curve<Key, Order>) {
      // Ordinals that are spread evenly can still span several powers of two, each with a density of its own.
      const int to_beat = plain.parts_hit<Buckets>(lanes, sample, order) - (floating<Key> ? 1 : 0);
      if (plain.is_fine() || to_beat >= min_of(Buckets, parts)) return plain;
      const bucket_map other{{}, curved_map::over<Buckets>(lanes, sample)};
      if (other.curved.is_used() && other.parts_hit<Buckets>(lanes, sample, order) > to_beat) return other;
    }
    return plain;
  }

  // Calls f(bucket_of), where bucket_of(key) gives a bucket.
  template <int Buckets, class Key, class Order, class F>
  COHORT_DEVICE void apply(const Order& order, F f) const {
    if constexpr (can_curve<Key, Order>) {
      if (curved.is_used()) return f(curved.bucket_of<Buckets, Key>(order));
    }
    f([map = straight, &order](Key key) { return map(order(key)); });
  }

  COHORT_DEVICE bool is_fine() const { return straight.is_fine(); }

  // Those of `all` that go to a bucket which is not empty.
  template <int Buckets, class Key, class Order>
  COHORT_DEVICE ordinal_range<wide_ordinal> ordinals_of(int bucket, ordinal_range<wide_ordinal> all,
                                                        [[maybe_unused]] const Order& order) const {
    if constexpr (can_curve<Key, Order>) {
      if (curved.is_used()) return curved.ordinals_of<Buckets, Key>(bucket, all, order);
    }
    return straight.ordinals_of(bucket, all);
  }

 private:
  static constexpr int parts = 32;

  // How many of the buckets' equal parts get a key of the sample.
  template <int Buckets, class Key, int N, class Order>
  COHORT_DEVICE int parts_hit(warp lanes, const items<Key, N>& sample, const Order& order) const {
    unsigned hit = 0;
    apply<Buckets, Key>(order, [&](auto bucket_of) {
      for (const Key key : sample) hit |= 1U << (bucket_of(key) * parts / Buckets);
    });
    return target::count_bits(reduce(lanes, hit, bit_or));
  }
};

}  // namespace cohort::detail
