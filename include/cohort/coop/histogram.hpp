// histogram: how often each bin index occurs among a group's samples.
#pragma once

#include <cohort/coop/detail/bins.hpp>
#include <cohort/coop/detail/radix_sort.hpp>
#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/math.hpp>
#include <cohort/core/options.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/target/memory.hpp>

namespace cohort {
namespace detail {

template <int Bins, class Counter>
struct histogram_function {
  static_assert(Bins > 0, "cohort: a histogram needs at least one bin");

  template <any_group Group, class Samples, class... Options>
  COHORT_DEVICE auto operator()(Group group, const Samples& samples, Options... options) const {
    accepts<kind::valid, kind::algorithm, kind::bins_per_thread, kind::small_scratch,
            kind::scratch>::check<Options...>();
    static_assert(!spans_blocks<Group>, "cohort: histogram works within a block");
    static_assert(integer<value_of<Samples>>, "cohort: a histogram's samples are integer bin indices");
    constexpr int k = counters_per_thread<Bins, Group, Options...>();
    expect_bins_covered<Bins, k>(group);

    constexpr bool all_count = always_in_range<value_of<Samples>> && !has_option<kind::valid, Options...>;
    constexpr int keys = all_count ? Bins : Bins + 1;
    constexpr scratch_size size = need_for<Group, payload<Samples>::size, keys, Options...>();
    unsigned char* memory = acquire_scratch<size.bytes, size.align, histogram_function>(group, options...);
    auto bins = bins_of(group, samples, valid_items(group.size() * payload<Samples>::size, options...));
    if constexpr (sorts<Options...>) sort_bins<keys, Options...>(group, bins, memory);
    const auto counters = count<k, sorts<Options...>>(group, bins, reinterpret_cast<unsigned*>(memory));
    if constexpr (sorts<Options...>) {
      group.sync();  // The next sort takes over the counters' memory.
    } else {
      release_scratch<Options...>(group);
    }
    return counters;
  }

  template <class Group, class Samples, class... Options>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t /*blocks*/) {
    constexpr int n = payload<Samples>::size;
    return either(need_for<Group, n, Bins, Options...>(), need_for<Group, n, Bins + 1, Options...>());
  }

 private:
  template <class Group, int N, int Keys, class... Options>
  COHORT_ANYWHERE static constexpr scratch_size need_for() {
    constexpr scratch_size counters{window<Group> * sizeof(unsigned), alignof(unsigned)};
    if constexpr (sorts<Options...>) {
      return either(counters, {sorter<Group, N, Keys, Options...>::bytes, sorter<Group, N, Keys, Options...>::align});
    } else {
      return counters;
    }
  }

  template <class... Options>
  static constexpr bool sorts = is_same<option_type<kind::algorithm, Options...>, sort_option>;

  template <class Sample>
  static constexpr bool always_in_range =
      !signed_integer<Sample> && sizeof(Sample) <= 2 && Bins >= 1 << 8 * min_of(sizeof(Sample), size_t{2});

  // Bins are counted a window at a time, so that a whole block's counters stay within 16 KiB.
  template <class Group>
  static constexpr int window = min_of(Bins, max_of(4096 / siblings<Group>, 1));

  template <int Keys>
  using key = choose<(Keys <= 1 << 8), unsigned char, choose<(Keys <= 1 << 16), unsigned short, unsigned>>;

  // The fewest passes that cover the keys share their bits evenly.
  template <class Group, int Keys>
  static constexpr int passes = divide_up(max_of(bits_for(Keys), 1), widest_digit<Group>);

  template <class Group, int N, int Keys, class... Options>
  using sorter = radix_sorter<Group, key<Keys>, N, divide_up(max_of(bits_for(Keys), 1), passes<Group, Keys>), absent,
                              has_option<kind::small_scratch, Options...>>;

  // Each sample's bin, or Bins for one that does not count.
  template <class Group, class Samples, bool Whole>
  COHORT_DEVICE static auto bins_of(Group group, const Samples& samples, limit<Whole> tile) {
    constexpr int n = payload<Samples>::size;
    const auto values = as_items<wrapping<value_of<Samples>>>(samples);
    items<unsigned, n> bins;
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      const bool counts = tile.has(position<layout_of<Samples>, n>(group.rank(), group.size(), i)) && values[i] < Bins;
      bins[i] = counts ? static_cast<unsigned>(values[i]) : Bins;
    }
    return bins;
  }

  template <int Keys, class... Options, class Group, int N>
  COHORT_DEVICE static void sort_bins(Group group, items<unsigned, N>& bins, unsigned char* memory) {
    auto keys = as_items<key<Keys>>(bins);
    using by_digits = sorter<Group, N, Keys, Options...>;
    constexpr int bits = bits_for(Keys);
    absent origins;
    COHORT_UNROLL
    for (int pass = 0; pass < passes<Group, Keys>; ++pass) {
      by_digits::pass(group, keys, origins, [&](int i) { return keys[i]; }, pass * by_digits::digit_bits, bits, memory);
    }
    group.sync();
    bins = as_items<unsigned>(keys);
  }

  // With ByRuns, a thread adds each run of equal bins at once. Sorted bins then cause almost no contention.
  template <int K, bool ByRuns, class Group, int N>
  COHORT_DEVICE static auto count(Group group, const items<unsigned, N>& bins, unsigned* counters) {
    constexpr unsigned width = window<Group>;
    auto result = blank<items<Counter, K, striped>>();
    COHORT_NO_UNROLL
    for (unsigned first = 0; first < Bins; first += width) {
      // With one window, each thread clears just the counters that it read in the last call.
      if constexpr (width < Bins) group.sync();
      COHORT_UNROLL
      for (int i = 0; i < min_of(K, divide_up(window<Group>, min_size<Group>)); ++i) {
        const int slot = position<striped, K>(group.rank(), group.size(), i);
        if ((i + 1) * max_size<Group> <= window<Group> || slot < window<Group>) counters[slot] = 0;
      }
      group.sync();

      const unsigned in_window = min_of(width, Bins - first);
      unsigned run = 0;
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) {
        ++run;
        if (ByRuns && i + 1 < N && bins[i] == bins[min_of(i + 1, N - 1)]) continue;
        if (bins[i] - first < in_window) target::atomic_add(counters + (bins[i] - first), run);
        run = 0;
      }
      group.sync();

      COHORT_UNROLL
      for (int i = 0; i < K; ++i) {
        const unsigned slot = static_cast<unsigned>(position<striped, K>(group.rank(), group.size(), i)) - first;
        const bool always = width == Bins && (i + 1) * max_size<Group> <= Bins;
        if (always || slot < in_window) result[i] = convert<Counter>(counters[slot]);
      }
    }
    return result;
  }
};

}  // namespace detail

/// histogram<Bins, Counter>(group, samples, options...) gives fresh striped counters, which are zero past Bins.
/// A sample outside [0, Bins) is not counted.
template <int Bins, class Counter = unsigned>
COHORT_OBJECT detail::histogram_function<Bins, Counter> histogram{};

}  // namespace cohort
