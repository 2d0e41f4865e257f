// Compares the members of an operator's type with the fields of the caller's records.
//
// C++ cannot list a struct's members. But braces around nested structs and arrays may be left out, so a flat list of
// initialisers reaches each number in turn, and one that converts to a single kind of number shows what stands there.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/traits.hpp>

#include <jit/layout.hpp>

namespace cohort::detail::capi {

// A number's shape is its size, negated for a float. Anything else has the shape 0.
template <class T>
inline constexpr int shape_of = (integer<T>    ? 1
                                 : floating<T> ? -1
                                               : 0) *
                                static_cast<int>(sizeof(T));

template <class T>
concept has_open_members = __is_aggregate(T) && !__is_union(T);

struct any_member {
  template <class T>
    requires(!has_open_members<T>)
  COHORT_ANYWHERE operator T() const;
};

template <int Shape>
struct member_of_shape {
  template <class T>
    requires(!has_open_members<T> && shape_of<T> == Shape)
  COHORT_ANYWHERE operator T() const;
};

template <class T, class... Members>
concept starts_with = requires { T{Members{}...}; };

struct shapes {
  int at[most_fields + 1];
  int count;

  // Either side may spell out padding that the other leaves unnamed, so this asks only for a subsequence.
  COHORT_ANYWHERE constexpr bool lie_among(const shapes& others) const {
    int found = 0;
    for (int i = 0; i < others.count && found < count; ++i) found += at[found] == others.at[i] ? 1 : 0;
    return found == count;
  }
};

template <class T, class... Before>
struct next_member {
  template <int... Shapes>
  static constexpr int among = ((starts_with<T, Before..., member_of_shape<Shapes>> ? Shapes : 0) | ...);
  // A number would also reach the first member of a union.
  static constexpr int shape = starts_with<T, Before..., member_of_shape<0>> ? 0 : among<1, 2, 4, 8, -2, -4, -8>;
};

// None if T has a member that is no number, or too many.
template <class T, class... Before>
COHORT_ANYWHERE constexpr shapes members_of(shapes found = {}) {
  if constexpr (!starts_with<T, Before..., any_member>) {
    return found;
  } else if constexpr (sizeof...(Before) == most_fields || next_member<T, Before...>::shape == 0) {
    return {};
  } else {
    found.at[found.count++] = next_member<T, Before...>::shape;
    return members_of<T, Before..., any_member>(found);
  }
}

// False only if T's members are known to be others.
template <class T, int... Fields>
COHORT_ANYWHERE constexpr bool may_have_fields() {
  if constexpr (has_open_members<T> || arithmetic<T>) {
    const shapes members = members_of<T>();
    const shapes fields{{Fields...}, sizeof...(Fields)};
    int bytes = 0;
    for (int i = 0; i < members.count; ++i) bytes += members.at[i] < 0 ? -members.at[i] : members.at[i];
    const bool has_bit_fields = bytes > static_cast<int>(sizeof(T));
    const bool is_raw_bytes = bytes == members.count;
    return has_bit_fields || is_raw_bytes || members.lie_among(fields) || fields.lie_among(members);
  } else {
    return true;
  }
}

}  // namespace cohort::detail::capi
