// radix_rank: the place of each item in the stable order by one digit.
#pragma once

#include <cohort/coop/detail/arguments.hpp>
#include <cohort/coop/detail/bins.hpp>
#include <cohort/coop/detail/column_ranks.hpp>
#include <cohort/coop/detail/counts.hpp>
#include <cohort/coop/detail/digit_ranks.hpp>
#include <cohort/coop/detail/sort_method.hpp>
#include <cohort/coop/exchange.hpp>
#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/options.hpp>

namespace cohort {

/// What radix_rank returns with co::with_counts. `counts` and `starts` are striped, with one item for each digit.
template <class Ranks, class Counters>
struct ranked {
  Ranks ranks;
  Counters counts;  // how many valid items have the digit
  Counters starts;  // how many come before those
};

namespace detail {

inline constexpr int most_rank_bits = 12;

// Each way of ranking has its `scratch`, and run(digits, memory, visit), which gives the ranks. It calls
// visit() while `ranker::start_of` holds. If `ends_with_barrier` is false, only the same way may use `memory`
// next, and only if `visit` has read nothing.

template <class Group, int Bits, int N>
struct rank_by_votes {
  using ranker = digit_ranker<Group, Bits>;
  static constexpr scratch_size scratch{ranker::bytes, target::widest_access};
  static constexpr bool ends_with_barrier = false;

  template <class Layout, class Visit>
  COHORT_DEVICE static auto run(const items<int, N, Layout>& digits, unsigned char* memory, Visit visit) {
    const auto ranks = ranker::rank(Group{}, digits, memory);
    visit();
    return ranks;
  }
};

template <class Group, int Bits, int N>
struct rank_by_columns {
  using ranker = column_ranker<Group, Bits>;
  static constexpr scratch_size scratch = then_counts<Group>({ranker::counter_bytes, 1});
  static constexpr bool ends_with_barrier = false;

  template <class Visit>
  COHORT_DEVICE static auto run(const items<int, N>& digits, unsigned char* memory, Visit visit) {
    const auto ranks = ranker::template rank<N>(
        Group{}, [&](int i) { return digits[i]; }, memory, counts_in<Group>(memory, scratch.bytes), [] {});
    visit();
    return ranks;
  }
};

template <class Group, int Bits, int N>
struct rank_between_exchanges {
  using votes = rank_by_votes<Group, Bits, N>;
  using ranker = typename votes::ranker;
  static constexpr scratch_size scratch =
      either(votes::scratch, exchange_function<warp_striped>::need<Group, items<unsigned short, N>>(1));
  static constexpr bool ends_with_barrier = true;

  template <class Layout, class Visit>
  COHORT_DEVICE static auto run(const items<int, N, Layout>& digits, unsigned char* memory, Visit visit) {
    const auto ranks = votes::run(moved<warp_striped>(digits, memory), memory, visit);
    Group::sync();
    return moved<Layout>(ranks, memory);
  }

 private:
  template <class To, class Items>
  COHORT_DEVICE static auto moved(const Items& x, unsigned char* memory) {
    const cohort::scratch tile{memory, size_t{scratch.bytes}};
    return as_items<int>(exchange_function<To>{}(Group{}, as_items<unsigned short>(x), tile));
  }
};

template <int GivenBits>
struct radix_rank_function {
  template <any_group Given, class Digits, class... Options>
  COHORT_DEVICE auto operator()(Given /*group*/, const Digits& given, Options... options) const {
    using Group = within_block<Given>;
    using Way = way<Group, Digits>;
    constexpr int n = payload<Digits>::size;
    constexpr bool descending = descends<false, Options...>();
    constexpr bool with_counts = has_option<kind::with_counts, Options...>;
    check<Group, Digits, Options...>();
    const Group group;
    constexpr scratch_size size = Way::scratch;
    unsigned char* memory = acquire_scratch<size.bytes, size.align, Way>(group, options...);
    const auto tile = valid_items(group.size() * n, options...);
    const auto digits = digits_in_order<descending>(group, given, tile);

    if constexpr (with_counts) {
      constexpr int k = counters_per_thread<bins, Group, Options...>();
      expect_bins_covered<bins, k>(group);
      ranked<typename payload<Digits>::template with<int>, items<int, k, striped>> result{};
      result.ranks = shaped_like<Digits>(Way::run(digits, memory, [&] {
        read_counts<typename Way::ranker, descending>(group, memory, tile.count, result.counts, result.starts);
      }));
      if constexpr (!Way::ends_with_barrier) group.sync();
      return result;
    } else {
      const auto ranks = Way::run(digits, memory, [] {});
      if constexpr (!Way::ends_with_barrier) release_scratch<Options...>(group);
      return shaped_like<Digits>(ranks);
    }
  }

  template <class Group, class Digits, class...>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t /*blocks*/) {
    return way<within_block<Group>, Digits>::scratch;
  }

 private:
  static constexpr int bits = clamp(GivenBits, 1, most_rank_bits);
  static constexpr int bins = 1 << bits;

  template <class Group, class Digits, int N = payload<Digits>::size>
  using way = choose<
      places_alike<Group, N, layout_of<Digits>, warp_striped>, rank_by_votes<Group, bits, N>,
      choose<is_same<layout_of<Digits>, blocked> && bits <= widest_digit<Group>,
             rank_by_columns<Group, min_of(bits, widest_digit<Group>), N>, rank_between_exchanges<Group, bits, N>>>;

  template <class Group, class Digits, class... Options>
  COHORT_DEVICE static void check() {
    accepts<kind::valid, kind::ascending, kind::descending, kind::with_counts, kind::bins_per_thread,
            kind::scratch>::check<Options...>();
    static_assert(bits == GivenBits, "cohort: radix_rank takes digits of 1 to 12 bits");
    static_assert(integer<value_of<Digits>>, "cohort: radix_rank takes integer digits; make them with co::transform");
    static_assert(max_size<Group> * payload<Digits>::size < 65536,
                  "cohort: radix_rank takes fewer than 65,536 items in a group");
    static_assert(has_option<kind::with_counts, Options...> || !has_option<kind::bins_per_thread, Options...>,
                  "cohort: radix_rank takes co::bins_per_thread only beside co::with_counts");
  }

  // Digits that rise in the wanted order. Items past the limit get the last, so their ranks are their positions.
  template <bool Descending, class Group, class Digits, bool Whole>
  COHORT_DEVICE static auto digits_in_order(Group group, const Digits& given, limit<Whole> tile) {
    using Layout = layout_of<Digits>;
    constexpr int n = payload<Digits>::size;
    const auto own = tile.from(position<Layout, n>(group.rank(), group.size(), 0));
    const auto values = as_items<value_of<Digits>>(given);
    items<int, n, Layout> digits;
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      const bool counts = own.has(i * item_spacing<Layout>(group.rank(), group.size()));
      digits[i] = counts ? in_order<Descending>(static_cast<int>(integer_or_zero(values[i]))) : bins - 1;
    }
    return digits;
  }

  template <bool Descending>
  COHORT_DEVICE static int in_order(int digit) {
    return (Descending ? ~digit : digit) & (bins - 1);
  }

  template <class Ranker, bool Descending, class Group, int K>
  COHORT_DEVICE static void read_counts(Group group, unsigned char* memory, int total, items<int, K, striped>& counts,
                                        items<int, K, striped>& starts) {
    COHORT_UNROLL
    for (int i = 0; i < K; ++i) {
      const int digit = position<striped, K>(group.rank(), group.size(), i);
      const int place = in_order<Descending>(digit);
      starts[i] = digit < bins ? Ranker::start_of(place, memory) : total;
      counts[i] = (digit < bins && place < bins - 1 ? Ranker::start_of(place + 1, memory) : total) - starts[i];
    }
  }
};

}  // namespace detail

/// radix_rank<Bits>(group, digits, options...) gives each item's position in the stable order by the low Bits bits of
/// its digit, in the shape of `digits`. Warp-striped items are the fastest.
template <int Bits>
COHORT_OBJECT detail::radix_rank_function<Bits> radix_rank{};

}  // namespace cohort
