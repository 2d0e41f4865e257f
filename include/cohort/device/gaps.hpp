// Clears the rows of an output that lie in no segment, for libcohort.
#pragma once

#include <algorithm>
#include <string_view>

#include <cohort/device/arrays.hpp>
#include <cohort/kernel/scan/gaps.hpp>

namespace cohort::detail {

namespace kind {
COHORT_OPTION_KIND(clears_gaps);
}  // namespace kind

// Whether the rows of the output that lie in no segment become zeros.
struct clears_gaps : option<kind::clears_gaps> {
  bool is_wanted;
};

template <class Out, class Segments>
void clear_gaps(auto& launcher, const view<Out>& out, const Segments& segments, const row_shape& shape,
                bool has_order = false) {
  const index blocks = std::min(divide_up(static_cast<index>(out.size()), index{16} * gap_threads), index{1024});
  launcher.start({blocks, gap_threads}, clear_gaps_entry<Out, Segments>{}, out.begin(), segments, shape,
                 has_order || Segments::kind == segment_kind::by_bounds);
}

template <class... Options>
bool wants_gaps_cleared(const Options&... options) {
  if constexpr (has_option<kind::clears_gaps, Options...>) {
    return get_option<kind::clears_gaps>(options...).is_wanted;
  } else {
    return false;
  }
}

// For a call that can run in place, unless it first clears gaps.
template <class In, class Out>
void check_in_place(std::string_view where, const view<In>& in, std::string_view in_name, const view<Out>& out,
                    const auto&... options) {
  if (wants_gaps_cleared(options...)) refuse_overlap(where, in, in_name, out);
  refuse_partial_overlap(where, in, in_name, out);
}

}  // namespace cohort::detail
