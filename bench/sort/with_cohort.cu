// Cohort's public calls, with their defaults. The build compiles this file once for each problem, which BENCH_PROBLEM
// numbers, so that they compile side by side.
#include <cohort/cohort.hpp>

#include "problems.hpp"

namespace co = cohort;

namespace bench::sorts {
namespace {

template <class T>
auto array(std::span<T> items) {
  return co::view{items.data(), items.size()};
}

template <class Algorithm, class... Arguments>
call bound(Algorithm algorithm, Arguments... arguments) {
  return [=](void* workspace, std::size_t& bytes) {
    if (workspace == nullptr) {
      bytes = co::device::required_workspace(algorithm, arguments...);
    } else {
      algorithm(arguments..., co::workspace{workspace, bytes});
    }
  };
}

template <class Key>
call solve(const sort_keys<Key>& p) {
  return bound(co::device::sort, array(p.keys.in), array(p.keys.out));
}

template <class Key, class Value>
call solve(const sort_pairs<Key, Value>& p) {
  return bound(co::device::sort_by_key, array(p.keys.in), array(p.values.in), array(p.keys.out), array(p.values.out));
}

template <class Key>
call solve(const segmented_keys<Key>& p) {
  return bound(co::device::segmented_sort, array(p.keys.in), array(p.offsets), array(p.keys.out));
}

template <class Key, class Value>
call solve(const segmented_pairs<Key, Value>& p) {
  return bound(co::device::segmented_sort_by_key, array(p.keys.in), array(p.values.in), array(p.offsets),
               array(p.keys.out), array(p.values.out));
}

// These three are templates only so that the units of other problems do not compile their kernels.
call solve(const std::same_as<sort_by_comparator> auto& p) {
  return bound(co::device::sort, array(p.keys.in), array(p.keys.out), less_than{});
}

call solve(const std::same_as<merge_halves> auto& p) {
  const std::size_t half = p.keys.in.size() / 2;
  return bound(co::device::merge, array(p.keys.in.first(half)), array(p.keys.in.subspan(half)), array(p.keys.out));
}

call solve(const std::same_as<greatest_keys> auto& p) {
  return bound(co::device::top_k, array(p.keys.in), p.indices.size(), array(p.keys.out), array(p.indices));
}

}  // namespace

template <class Problem>
call with_cohort(const Problem& problem) {
  return solve(problem);
}

template call with_cohort(const std::tuple_element_t<BENCH_PROBLEM, problems>&);

}  // namespace bench::sorts
