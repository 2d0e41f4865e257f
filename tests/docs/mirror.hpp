// The collective that docs/architecture.md adds.
#pragma once

#include <cohort/coop/scratch.hpp>

// [mirror]
namespace cohort {
namespace detail {

struct mirror_function {
  template <any_group Group, class T, class... Options>
  COHORT_DEVICE T operator()(Group group, T value, Options... options) const {
    accepts<kind::scratch>::check<Options...>();
    static_assert(!spans_blocks<Group>, "cohort: mirror works within a block");
    constexpr scratch_size size = need<Group, T>(1);
    auto* slots = reinterpret_cast<T*>(acquire_scratch<size.bytes, size.align, mirror_function>(group, options...));
    slots[group.rank()] = value;
    group.sync();
    value = slots[group.size() - 1 - group.rank()];
    group.sync();  // The next call may overwrite the slots.
    return value;
  }

  // What required_scratch answers.
  template <class Group, class T, class...>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t /*blocks*/) {
    return {max_size<Group> * sizeof(T), alignof(T)};
  }
};

}  // namespace detail

/// mirror(group, value, options...) gives each thread the value of the rank opposite to it.
COHORT_OBJECT detail::mirror_function mirror{};

}  // namespace cohort
// [mirror]
