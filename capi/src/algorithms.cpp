#include "algorithms.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <cohort/device/argmin.hpp>
#include <cohort/device/histogram.hpp>
#include <cohort/device/reduce.hpp>
#include <cohort/device/scan.hpp>

#include "plan_machine.hpp"
#include "stand_ins.hpp"

namespace cohort::detail::capi {
namespace {

template <class Address, class Array>
view<Address> view_of(const Array& array) {
  return {Address{{array.data}}, array.count};
}

// Turns the choices that a description makes at run time into the types and options of a C++ call.
struct dispatch {
  basic_launcher<plan_machine>& launcher;
  const description& wanted;
  const cohort_arguments& call;
  std::size_t column_count = wanted.columns;

  view<input> values = view_of<input>(call.values);
  view<output> out = view_of<output>(call.out);

  void start() const {
    if (wanted.algorithm == COHORT_HISTOGRAM) return count_samples();
    const auto offsets = view_of<offset_array>(call.offsets);
    switch (wanted.segments) {
      case COHORT_NO_SEGMENTS: return with_segments(absent{});
      case COHORT_OFFSETS: return with_segments(offsets);
      case COHORT_FIXED_SIZE: return with_segments(fixed_size{call.segment_size});
      case COHORT_BOUNDS: return with_segments(bounds{offsets, view_of<offset_array>(call.ends)});
    }
  }

 private:
  template <class Segments>
  void with_segments(const Segments& segments) const {
    if (column_count == 0) return with_options(segments, tune{selector{}});
    with_options(segments, tune{selector{}}, columns{column_count});
  }

  template <class Segments, class... Options>
  void with_options(const Segments& segments, const Options&... options) const {
    recipe how{};
    if (call.init != nullptr) std::memcpy(how.bytes + init_at, call.init, wanted.init.bytes);
    if (wanted.is_scan()) {
      return wanted.reverse ? scan(segments, how, options..., reverse) : scan(segments, how, options...);
    }
    const index rows = rows_of(launcher.name(), values, count_of(columns_in(options...)));
    if (wanted.op == COHORT_MEAN) return reduce_by_recipe(launcher, values, segments, means(rows), how, options...);
    if (wanted.is_search()) {
      require_index_room(launcher.name(), rows, wanted.output.bytes, wanted.output.family == family::signed_integer);
      if (rows > most_narrow_rows) return reduce_by_recipe(launcher, values, segments, out, wide_recipe{}, options...);
    }
    reduce_by_recipe(launcher, values, segments, out, how, options...);
  }

  template <class Segments, class... Options>
  void scan(const Segments& segments, const recipe& how, const Options&... options) const {
    if (wanted.algorithm == COHORT_EXCLUSIVE_SCAN)
      return scan_by_recipe<true>(launcher, values, segments, out, how, options...);
    scan_by_recipe<false>(launcher, values, segments, out, how, options...);
  }

  view<mean_output> means(index rows) const {
    const auto* begins = static_cast<const char*>(call.offsets.data);
    const void* ends =
        wanted.segments == COHORT_OFFSETS && begins != nullptr ? begins + wanted.offset.bytes : call.ends.data;
    const index size = wanted.segments == COHORT_FIXED_SIZE ? static_cast<index>(call.segment_size) : rows;
    return {mean_output{{call.out.data, begins, ends, size, static_cast<index>(column_count), 0}}, call.out.count};
  }

  void count_samples() const {
    checked_bins(launcher.name(), call.out.count);
    if (wanted.bins == COHORT_INDICES) return count_by(absent{});
    if (wanted.bins == COHORT_EDGES) return count_by(edges{view_of<edge_array>(call.edges)});
    if (wanted.bins == COHORT_STEPS) return count_by_rule(steps());
    if (wanted.edge.family == family::floating) return count_by(range<double>());
    return wanted.edge.family == family::signed_integer ? count_by(range<long long>())
                                                        : count_by(range<unsigned long long>());
  }

  template <class End>
  even<End, End> range() const {
    End ends[2]{0, 1};
    if (call.range != nullptr) std::memcpy(ends, call.range, sizeof ends);
    return {ends[0], ends[1]};
  }

  step_rule steps() const {
    double given[3]{0, 1, 1};
    if (call.range != nullptr) std::memcpy(given, call.range, sizeof given);
    const auto [low, high, step] = given;
    if (!(std::isfinite(high - low) && std::isfinite(step) && low < high && step > 0)) {
      fail(launcher.name(), "the range must be finite and not empty, and its step positive");
    }
    return {{low, high, step, 1 / step}};
  }

  template <class Bins>
  void count_by(const Bins& bins) const {
    count_by_rule(read_bins(launcher, bins, out));
  }

  template <class Rule>
  void count_by_rule(const Rule& rule) const {
    const index items = size_of(values, launcher.name(), "the size of samples");
    const auto start = [&](auto* counts) {
      start_histogram<tune<selector>>(launcher, values.begin(), items, counts, static_cast<unsigned>(call.out.count),
                                      rule);
    };
    wanted.output.bytes == sizeof(unsigned) ? start(static_cast<unsigned*>(call.out.data))
                                            : start(static_cast<unsigned long long*>(call.out.data));
  }
};

}  // namespace

// Rehearses calls that are large enough to need every kernel.
std::vector<const entry_name*> list_entries(const plan& which) {
  const description& wanted = which.wanted;
  std::vector<const entry_name*> entries;
  basic_launcher launcher{plan_machine{wanted.name, &which, nullptr, &entries}};
  const std::size_t columns = std::min(wanted.columns, std::size_t{most_tiled_columns + 1});
  const std::size_t width = std::max(columns, std::size_t{1});
  // Small indices allow only so many rows.
  const std::size_t rows = wanted.is_search() && wanted.output.bytes < 4 ? 127 : std::size_t{1} << 20;

  cohort_arguments call{};
  call.values.count = rows * width;
  call.out.count = wanted.is_scan() || wanted.segments != COHORT_NO_SEGMENTS ? rows * width : width;
  call.offsets.count = wanted.segments == COHORT_OFFSETS ? rows + 1 : rows;
  call.ends.count = rows;
  call.edges.count = call.out.count + 1;
  call.segment_size = 1;
  dispatch{launcher, wanted, call, columns}.start();
  if (wanted.algorithm == COHORT_HISTOGRAM) {
    call.out.count = most_bins;
    call.edges.count = most_bins + 1;
    dispatch{launcher, wanted, call}.start();
  }
  return entries;
}

std::size_t rehearse(const plan& which, const cohort_arguments& call) {
  basic_launcher launcher{plan_machine{which.wanted.name, &which}};
  dispatch{launcher, which.wanted, call}.start();
  return launcher.bytes_taken();
}

void perform(const plan& which, const cohort_arguments& call, const performance& how) {
  basic_launcher launcher{
      plan_machine{.name = which.wanted.name, .plan = &which, .stream = call.stream, .spare = how.for_check},
      how.temporary_data, how.validates};
  dispatch{launcher, which.wanted, call}.start();
}

}  // namespace cohort::detail::capi
