// What the entry points of the device-wide algorithms share: reading options, checking arrays, launching.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <type_traits>

#include <cohort/core/options.hpp>
#include <cohort/host/error.hpp>
#include <cohort/host/options.hpp>
#include <cohort/host/view.hpp>
#include <cohort/host/workspace.hpp>
#include <cohort/kernel/types.hpp>
#include <cohort/target/host.hpp>

namespace cohort {
namespace detail {

// Sizes of device-wide arrays stay below this, so that no sum of them overflows and no grid is too large.
inline constexpr index longest_array = index{1} << 56;

template <class... Options>
target::stream stream_of(const Options&... options) {
  if constexpr (has_option<kind::on, Options...>) {
    return get_option<kind::on>(options...).stream;
  } else {
    return nullptr;
  }
}

template <class Default, class... Options>
using selector_type =
    typename choose<has_option<kind::tune, Options...>, option_type<kind::tune, Options...>, type_is<Default>>::type;

template <class Iterator>
index size_of(const view<Iterator>& array, std::string_view where, std::string_view name) {
  return checked_size(array.size(), where, name, 0, longest_array);
}

template <class Iterator>
inline constexpr bool is_writable = !std::is_const_v<std::remove_pointer_t<Iterator>>;
template <class Source, class F>
inline constexpr bool is_writable<mapped<Source, F>> = false;

template <class Array>
auto writable_view(Array& array) {
  const auto all = output_view(array);
  static_assert(is_writable<decltype(all.begin())>, "cohort: the output array is read-only");
  return all;
}

// The memory beneath an array, where the library can see it.
struct memory_span {
  const void* begin = nullptr;
  const void* end = nullptr;

  [[nodiscard]] bool overlaps(const memory_span& other) const {
    const std::less<> less;
    return begin != end && other.begin != other.end && less(begin, other.end) && less(other.begin, end);
  }
};

template <class Iterator>
memory_span memory_of(const Iterator& first, std::size_t count) {
  if constexpr (is_plain_pointer<Iterator>) {
    return {first, first + count};
  } else if constexpr (!is_same<source_type<Iterator>, Iterator>) {
    return memory_of(first.source, count);
  } else {
    return {};
  }
}

template <class In, class Out>
void refuse_overlap(std::string_view where, const view<In>& in, std::string_view in_name, const view<Out>& out) {
  if (memory_of(in.begin(), in.size()).overlaps(memory_of(out.begin(), out.size()))) {
    fail(where, "the output overlaps ", in_name);
  }
}

// A kernel with the policy that it was compiled with.
template <class Policy>
struct tuned_kernel {
  Policy policy;
  int arch;
  int blocks_to_fill;
};

template <class Policy, class Selector, class Call, class... Parameters>
tuned_kernel<Policy> inspect(std::string_view where, void (*kernel)(Call, Parameters...)) {
  const auto* address = reinterpret_cast<const void*>(kernel);
  tuned_kernel<Policy> found{};
  check(target::compiled_arch(found.arch, address), where);
  found.policy = Selector{}(Call::describe(found.arch));
  check(target::blocks_to_fill(found.blocks_to_fill, address, found.policy.block_threads, 0), where);
  return found;
}

struct kernel_shape {
  index blocks = 1;
  int threads = 1;
  target::stream queue = nullptr;
  bool overlaps_previous = false;
};

template <class... Parameters>
void start(std::string_view where, kernel_shape shape, void (*kernel)(Parameters...),
           std::type_identity_t<Parameters>... arguments) {
  check(target::launch<Parameters...>({.grid = {static_cast<unsigned>(shape.blocks), 1, 1},
                                       .block = {static_cast<unsigned>(shape.threads), 1, 1},
                                       .queue = shape.queue,
                                       .overlaps_previous = shape.overlaps_previous},
                                      kernel, arguments...),
        where);
}

// An entry point. Algorithm::prepare checks the arguments, and gives a job that knows its workspace and can run in it.
template <class Algorithm>
struct device_algorithm {
  template <class... Arguments>
  void operator()(Arguments&&... arguments) const {
    const auto job = Algorithm::prepare(arguments...);
    const auto queue = stream_of(arguments...);
    if constexpr (has_option<kind::checked, bare<Arguments>...>) {
      if (target::is_capturing(queue)) fail(Algorithm::name, "co::checked waits, so it cannot be captured in a graph");
      job.validate(queue);
    }
    const temporary memory{Algorithm::name, job.workspace_bytes(), queue, get_option<kind::workspace>(arguments...)};
    job.run(memory.get(), queue);
  }
};

}  // namespace detail

namespace device {

/// The bytes of co::workspace that `algorithm` needs for these arguments on the current device. It may be 0.
template <class Algorithm, class... Arguments>
std::size_t required_workspace(detail::device_algorithm<Algorithm> /*algorithm*/, Arguments&&... arguments) {
  return detail::workspace_size(Algorithm::prepare(arguments...).workspace_bytes());
}

}  // namespace device
}  // namespace cohort
