// co::device::histogram.
#pragma once

#include <string_view>

#include <cohort/device/arrays.hpp>
#include <cohort/device/bins.hpp>
#include <cohort/device/histogram_launch.hpp>
#include <cohort/device/launcher.hpp>
#include <cohort/device/scatter_reduce.hpp>
#include <cohort/kernel/histogram/bin_of.hpp>

namespace cohort {
namespace detail {

inline constexpr index most_bins = index{1} << 24;

// Checks the arrays and the bins, and gives the kernel's rule.
template <class In, class Out, class Bins>
auto read_histogram(const auto& launcher, const view<In>& samples, const view<Out>& counts, const Bins& bins) {
  size_of(samples, launcher.name(), "the size of samples");
  checked_size(counts.size(), launcher.name(), "the number of bins", 1, most_bins);
  refuse_overlap(launcher.name(), samples, "samples", counts);
  return read_bins(launcher, bins, counts);
}

// Each bin sums its samples' weights, in order.
template <class In, class Rule, class Weights, class Out, class Recipe, class... Options>
void sum_weights(auto& launcher, const view<In>& samples, const Rule& rule, const view<Weights>& weights,
                 const view<Out>& sums, const Recipe& recipe, const Options&... options) {
  if (weights.size() != samples.size())
    fail(launcher.name(), "weights has ", weights.size(), " items, but there are ", samples.size(), " samples");
  refuse_overlap(launcher.name(), weights, "weights", sums);
  const mapped<In, bin_of<Rule>> bins{samples.begin(), {rule, static_cast<unsigned>(sums.size())}};
  scatter_by_recipe(launcher, weights, picks_in(absent{}), view{bins, samples.size()}, sums, recipe, options...);
}

struct histogram_algorithm {
  static constexpr std::string_view name = "histogram";

  template <class... Options>
  static auto rule_for(const auto& launcher, const auto& samples, const auto& counts, const Options&... options) {
    accepts<kind::even, kind::edges, kind::weights, kind::accumulate, kind::reproducible, kind::on, kind::workspace,
            kind::checked, kind::tune>::check<Options...>();
    constexpr bool is_even = has_option<kind::even, Options...>;
    static_assert(!is_even || !has_option<kind::edges, Options...>,
                  "cohort: a histogram takes co::even or co::edges, not both");
    return read_histogram(launcher, samples, counts, get_option<choose<is_even, kind::even, kind::edges>>(options...));
  }

  template <class Samples, class Counts, class... Options>
  static void run(auto& launcher, const Samples& samples_array, Counts& counts_array, Options... options) {
    const auto samples = input_view(samples_array);
    const auto counts = writable_view(counts_array);
    const auto rule = rule_for(launcher, samples, counts, options...);
    if constexpr (has_option<kind::weights, Options...>) {
      const auto addends = get_option<kind::weights>(options...).array;
      const auto recipe = fold_recipe_for<decltype(addends.begin()), decltype(counts.begin())>(plus, options...);
      sum_weights(launcher, samples, rule, addends, counts, recipe, options...);
    } else {
      static_assert(!has_option<kind::accumulate, Options...> && !has_option<kind::reproducible, Options...>,
                    "cohort: a histogram takes co::accumulate and co::reproducible only with co::weights");
      count<Options...>(launcher, samples, rule, counts);
    }
  }

 private:
  template <class... Options>
  static void count(auto& launcher, const auto& samples, const auto& rule, const auto& counts) {
    using Output = decltype(counts.begin());
    using Out = output_at<Output, index>;
    static_assert(integer<Out> && sizeof(Out) >= 4, "cohort: a histogram's counts are integers of 32 or 64 bits");
    const auto items = static_cast<index>(samples.size());
    const auto bins = static_cast<unsigned>(counts.size());

    using Count = unsigned_of_size<sizeof(Out)>;
    if constexpr (is_plain_pointer<Output>) {
      start_histogram<Options...>(launcher, samples.begin(), items, reinterpret_cast<Count*>(counts.begin()), bins,
                                  rule);
    } else {
      Count* totals = nullptr;
      launcher.take(totals, bins);
      start_histogram<Options...>(launcher, samples.begin(), items, totals, bins, rule);
      launcher.start({divide_up(bins, unsigned{copy_threads}), copy_threads}, copy_counts_entry<Count, Output>{},
                     static_cast<const Count*>(totals), counts.begin(), static_cast<int>(bins));
    }
  }
};

}  // namespace detail

namespace device {

/// histogram(samples, counts, options...) writes how many samples fall in each bin. Samples are bin indices, unless
/// co::even or co::edges is given. NaN and samples out of range are not counted. With co::weights, each bin sums its
/// samples' weights.
inline constexpr detail::device_algorithm<detail::histogram_algorithm> histogram{};

}  // namespace device
}  // namespace cohort
