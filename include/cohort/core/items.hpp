// Payloads: what each thread brings to a collective.
#pragma once

#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/traits.hpp>

namespace cohort {

/// The layout in which thread r holds items rN to rN+N-1 of the group's sequence.
struct blocked {};

/// The layout in which thread r holds items r, r+size, r+2*size and so on.
struct striped {};

/// The layout in which each run of 32 ranks holds neighbouring items, striped over that run. The last may be shorter.
struct warp_striped {};

/// One thread's N items of a sequence that a group holds together.
template <class T, int N, class Layout = blocked>
struct items {
  static_assert(N > 0, "cohort: items needs at least one item per thread");
  static_assert(detail::is_one_of<Layout, blocked, striped, warp_striped>,
                "cohort: a layout is co::blocked, co::striped or co::warp_striped");

  using value_type = T;
  using layout = Layout;

  T values[N];

  COHORT_ANYWHERE static constexpr int size() { return N; }
  COHORT_ANYWHERE constexpr T& operator[](int i) { return values[i]; }
  COHORT_ANYWHERE constexpr const T& operator[](int i) const { return values[i]; }
  COHORT_ANYWHERE constexpr T* begin() { return values; }
  COHORT_ANYWHERE constexpr const T* begin() const { return values; }
  COHORT_ANYWHERE constexpr T* end() { return values + N; }
  COHORT_ANYWHERE constexpr const T* end() const { return values + N; }

  template <class U>
  COHORT_ANYWHERE constexpr items& operator+=(const items<U, N, Layout>& other) {
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) values[i] += other[i];
    return *this;
  }
};

namespace detail {

// Describes a scalar, items or a plain array alike. `with<U>` is a payload of the same shape.
template <class T>
struct payload {
  using value_type = bare<T>;
  using layout = blocked;
  template <class U>
  using with = U;
  static constexpr int size = 1;
  static constexpr bool is_scalar = true;
};

template <class T, int N, class Layout>
struct payload<items<T, N, Layout>> {
  using value_type = T;
  using layout = Layout;
  template <class U>
  using with = items<U, N, Layout>;
  static constexpr int size = N;
  static constexpr bool is_scalar = false;
};

template <class T, size_t N>
struct payload<T[N]> : payload<items<bare<T>, static_cast<int>(N)>> {};

template <class Payload>
using value_of = typename payload<Payload>::value_type;

template <class Payload>
using layout_of = typename payload<Payload>::layout;

template <class T, class Payload>
using items_like = items<T, payload<Payload>::size, layout_of<Payload>>;

// A pointer or iterator where a payload is expected.
template <class T>
concept address = payload<T>::is_scalar && (is_pointer<bare<T>> || requires(const T& x) { x[0]; });

// A function, or a lambda that captures nothing.
template <class T>
concept plain_function = is_function_pointer<decltype(+some<const T>())>;

// Addresses and plain functions convert to bool too, but would set every flag.
template <class T>
concept flag_payload = !address<T> && !plain_function<T> &&
                       (arithmetic<value_of<T>> || requires(const value_of<T>& flag) { static_cast<bool>(flag); });

template <class T, class Payload>
COHORT_DEVICE items_like<T, Payload> as_items(const Payload& x) {
  auto result = blank<items_like<T, Payload>>();
  if constexpr (payload<Payload>::is_scalar) {
    result[0] = convert<T>(x);
  } else {
    COHORT_UNROLL
    for (int i = 0; i < payload<Payload>::size; ++i) result[i] = convert<T>(x[i]);
  }
  return result;
}

// The inverse of as_items: values of type T in the shape of Payload.
template <class T, class Payload, class Items>
COHORT_DEVICE auto as_payload(const Items& x) {
  if constexpr (payload<Payload>::is_scalar) {
    return convert<T>(x[0]);
  } else {
    return as_items<T>(x);
  }
}

inline constexpr int warp_stripe = 32;

// How far apart a thread's items stand in the group's sequence.
template <class Layout>
COHORT_DEVICE int item_spacing([[maybe_unused]] int rank, [[maybe_unused]] int group_size) {
  if constexpr (is_same<Layout, warp_striped>) {
    const int left = group_size - (rank & -warp_stripe);
    return group_size % warp_stripe == 0 || left > warp_stripe ? warp_stripe : left;
  } else {
    return is_same<Layout, blocked> ? 1 : group_size;
  }
}

// Where a thread's i-th item stands in the group's sequence.
template <class Layout, int N>
COHORT_DEVICE int position(int rank, int group_size, int i) {
  if constexpr (is_same<Layout, warp_striped>) {
    return (rank & -warp_stripe) * N + (rank & (warp_stripe - 1)) + i * item_spacing<Layout>(rank, group_size);
  } else {
    return is_same<Layout, blocked> ? rank * N + i : i * group_size + rank;
  }
}

struct transform_function {
  template <class Payload, class F>
  COHORT_DEVICE auto operator()(const Payload& x, F f) const {
    if constexpr (payload<Payload>::is_scalar) {
      return f(x);
    } else {
      auto result = blank<items_like<bare<decltype(f(x[0]))>, Payload>>();
      COHORT_UNROLL
      for (int i = 0; i < payload<Payload>::size; ++i) result[i] = f(x[i]);
      return result;
    }
  }
};

}  // namespace detail

/// transform(x, f) gives f of each item, in the same layout.
COHORT_OBJECT detail::transform_function transform{};

}  // namespace cohort
