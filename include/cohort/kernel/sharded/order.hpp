// The stable order of keys that lie in sorted shards: by key, then by rank, then by place.
#pragma once

#include <cohort/coop/partition_point.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/warp.hpp>

namespace cohort::detail {

// Order says whether its first key comes strictly before its second, or else gives a key's ordinal.
template <class Order, class Key>
COHORT_DEVICE bool precedes(Order& order, const Key& a, const Key& b) {
  if constexpr (requires { Order::is_masked; }) {
    return order(a) < order(b);
  } else {
    return order(a, b);
  }
}

// How many of a rank's sorted keys come before a key of another rank.
template <class Order, class Key>
COHORT_DEVICE index count_before(Order& order, const Key* sorted, index count, bool rank_is_earlier, const Key& key) {
  return partition_point(thread{}, index{0}, count, [&](index i) {
    return rank_is_earlier ? !precedes(order, key, sorted[i]) : precedes(order, sorted[i], key);
  });
}

}  // namespace cohort::detail
