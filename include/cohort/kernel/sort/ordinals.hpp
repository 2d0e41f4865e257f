// Keys as unsigned numbers in their order.
#pragma once

#include <cohort/coop/detail/key_order.hpp>
#include <cohort/coop/reduce.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/target/arithmetic.hpp>

namespace cohort::detail {

// Holds the ordinal of any key.
using wide_ordinal = unsigned long long;

// The order of the method that goes by bits. Its direction and bits are values, so that one kernel serves all. Unless
// it is Masked, all of a key's bits count.
template <bool Masked>
struct by_ordinal {
  static constexpr bool is_masked = Masked;
  wide_ordinal flip;
  wide_ordinal most;  // the greatest ordinal, which is all ones
  int first_bit;

  template <class Key>
  COHORT_DEVICE wrapping<Key> operator()(Key key) const {
    return masked(whole(key));
  }

  template <class Key>
  COHORT_DEVICE wrapping<Key> whole(Key key) const {
    return ordinal<false>(key) ^ static_cast<wrapping<Key>>(flip);
  }

  template <class Ordinal>
  COHORT_DEVICE Ordinal masked(Ordinal number) const {
    return Masked ? number >> first_bit & static_cast<Ordinal>(most) : number;
  }

  // The inverse of whole(), for a key that has no lookalike.
  template <class Key>
  COHORT_DEVICE Key key_of(wrapping<Key> number) const {
    constexpr auto sign = wrapping<Key>{1} << (bits_in<Key> - 1);
    number ^= static_cast<wrapping<Key>>(flip);
    if constexpr (floating<Key>) number = (number & sign) != 0 ? number ^ sign : 0 - number;
    if constexpr (signed_integer<Key>) number ^= sign;
    return from_bytes<Key>(static_cast<unsigned_of_size<sizeof(Key)>>(number));
  }
};

// Whether a key is equal to one with other bits. Every such pair has a -0 or a NaN.
template <class Key>
COHORT_DEVICE bool has_lookalike([[maybe_unused]] Key key) {
  if constexpr (floating<Key>) {
    return is_nan(convert<widened<Key>>(key)) ||
           from_bytes<unsigned_of_size<sizeof(Key)>>(key) == wrapping<Key>{1} << (bits_in<Key> - 1);
  } else {
    return false;
  }
}

COHORT_DEVICE int bit_width(wide_ordinal number) { return 64 - target::leading_zeros(static_cast<long long>(number)); }

// The least and the greatest of some ordinals.
template <class Ordinal>
struct ordinal_range {
  Ordinal least = ~Ordinal{0};
  Ordinal most = 0;

  COHORT_DEVICE void include(Ordinal number) { least = min_of(least, number), most = max_of(most, number); }

  COHORT_DEVICE void include_if(bool counts, Ordinal number) {
    least = min_of(least, counts ? number : least), most = max_of(most, counts ? number : most);
  }

  COHORT_DEVICE ordinal_range across(warp lanes) const {
    return {extreme(lanes, least, minimum), extreme(lanes, most, maximum)};
  }

 private:
  // One instruction reduces 32 bits, so two beat ten shuffles.
  template <class Op>
  COHORT_DEVICE static Ordinal extreme(warp lanes, Ordinal own, Op op) {
    if constexpr (sizeof(Ordinal) == 4) {
      return reduce(lanes, own, op);
    } else {
      constexpr unsigned loser = is_same<Op, minimum_operator> ? ~0U : 0U;
      const unsigned high = reduce(lanes, static_cast<unsigned>(own >> 32), op);
      return Ordinal{high} << 32 | reduce(lanes, own >> 32 == high ? static_cast<unsigned>(own) : loser, op);
    }
  }
};

}  // namespace cohort::detail
