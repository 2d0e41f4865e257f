// The options that only device-wide algorithms take.
#pragma once

#include <cstddef>
#include <type_traits>

#include <cohort/core/option_list.hpp>
#include <cohort/core/traits.hpp>
#include <cohort/host/error.hpp>
#include <cohort/target/host.hpp>

namespace cohort {

namespace detail::kind {
COHORT_OPTION_KIND(checked);
COHORT_OPTION_KIND(columns);
COHORT_OPTION_KIND(edges);
COHORT_OPTION_KIND(even);
COHORT_OPTION_KIND(reproducible);
COHORT_OPTION_KIND(on);
COHORT_OPTION_KIND(tune);
COHORT_OPTION_KIND(workspace);
}  // namespace detail::kind

/// The stream on which a call runs.
struct on : detail::option<detail::kind::on> {
  cudaStream_t stream;

  explicit on(cudaStream_t queue) : stream(queue) {}
};

/// The caller's device memory for a call's temporary data, with any contents and any alignment.
struct workspace : detail::option<detail::kind::workspace> {
  void* pointer;
  std::size_t bytes;

  template <detail::integer Size>
  workspace(void* first, Size size)
      : pointer(first), bytes(static_cast<std::size_t>(detail::checked_size(size, "workspace", "bytes"))) {}
};

/// Chooses a call's policy with this selector in place of the default one.
template <class Selector>
struct tune : detail::option<detail::kind::tune> {
  static_assert(std::is_empty_v<Selector>,
                "cohort: a selector is stateless, since kernels are compiled for its answer");
  using type = Selector;

  constexpr explicit tune(Selector /*selector*/) {}
};
template <class Selector>
tune(Selector) -> tune<Selector>;

/// The values and the output are row-major with this many columns, and each column is taken by itself.
struct columns : detail::option<detail::kind::columns> {
  detail::index count;

  template <detail::integer Count>
  explicit columns(Count k) : count(detail::checked_size(k, "columns", "the number of columns", 1, 1 << 30)) {}
};

/// A float sum depends only on the numbers summed: not on their order, the policy, the GPU or the back end.
inline constexpr detail::option<detail::kind::reproducible> reproducible{};

/// Validates offsets, bounds or edges first, waits for the answer, and throws with the position of the first bad one.
inline constexpr detail::option<detail::kind::checked> checked{};

}  // namespace cohort
