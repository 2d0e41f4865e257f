// The subjects that compare items. Boxed ones take coarse_less, and numbers their own order.
#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <type_traits>

#include "trials.hpp"

namespace arrange {

using up = decltype(co::ascending);
using down = decltype(co::descending);

// Calls a collective, with the comparator after its options if T needs one.
template <class T, class Collective, class... Arguments>
__device__ auto comparing(Collective collective, [[maybe_unused]] wary functions, const Arguments&... arguments) {
  if constexpr (is_boxed<T>) {
    return collective(arguments..., coarse_less{functions});
  } else {
    return collective(arguments...);
  }
}

// Sorts the valid items by `less`, and with them values that say where each stood.
inline void sort_stably(tile& t, bool descends, int value_bytes, const std::function<bool(code, code)>& less) {
  codes from(t.size);
  std::iota(from.begin(), from.end(), 0);
  std::stable_sort(from.begin(), from.begin() + t.count,
                   [&](code i, code j) { return descends ? less(t.x[j], t.x[i]) : less(t.x[i], t.x[j]); });
  for (const code i : from) t.a.push_back(t.x[i]);
  for (int i = 0; value_bytes > 0 && i < t.size; ++i) {
    const code mask = value_bytes == 1 ? 0xff : 0xffff;
    t.y.push_back(i & mask);
    t.b.push_back(from[i] & mask);
  }
}

struct no_values {};

template <class Value>
inline constexpr int bytes_of = std::is_same_v<Value, no_values> ? 0 : sizeof(Value);

template <class Value, class Alone, class WithValues>
using by_values = std::conditional_t<bytes_of<Value> == 0, Alone, WithValues>;

template <class T, int N, class Value = no_values, class... Direction>
struct sorting : subject<T, N, by_values<Value, decltype(co::sort), decltype(co::sort_by_key)>> {
  static constexpr bool descends = (std::is_same_v<Direction, down> || ...);

  template <class View, class... Options>
  __device__ static void call(const View& v, Options... options) {
    const auto x = v.template read<T>(&place::x);
    if constexpr (bytes_of<Value> == 0) {
      v.write(&place::a, comparing<T>(co::sort, v.functions, v.group, x, Direction{}..., options...));
    } else {
      const auto y = v.template read<Value>(&place::y);
      const auto [keys, values] = comparing<T>(co::sort_by_key, v.functions, v.group, x, y, Direction{}..., options...);
      v.write(&place::a, keys);
      v.write(&place::b, values);
    }
  }

  static void expect(tile& t, support::random& /*source*/) {
    sort_stably(t, descends, bytes_of<Value>, [&](code a, code b) { return t.type.less(a, b); });
  }
};

// The number holds the range of bits. T is an integer.
template <class T, int N, class Value = no_values, class... Direction>
struct sorting_bits : sorting<T, N, Value, Direction...> {
  using base = sorting<T, N, Value, Direction...>;

  template <class Group>
  __host__ __device__ static constexpr co::scratch_size need() {
    using collective = by_values<Value, decltype(co::sort), decltype(co::sort_by_key)>;
    return co::required_scratch<Group, co::items<T, N>>(collective{}, co::key_bits{0, 1});
  }

  template <class View, class... Options>
  __device__ static void call(const View& v, Options... options) {
    base::call(v, co::key_bits{v.number / 256, v.number % 256U}, options...);
  }

  static void expect(tile& t, support::random& source) {
    const int end = any_to(source, 1) == 0 ? t.type.bits : any_to(source, t.type.bits);
    const int begin = any_to(source, end);
    t.number = begin * 256 + end;
    const auto field = [&](code key) {
      const code in_order = t.type.is_signed ? key ^ code { 1 } << (t.type.bits - 1) : key;
      return begin == end ? 0 : in_order << (64 - end) >> (64 - end + begin);
    };
    sort_stably(t, base::descends, bytes_of<Value>, [&](code a, code b) { return field(a) < field(b); });
  }
};

template <class T, int N, class Value = no_values, class... Direction>
struct selecting : subject<T, N, by_values<Value, decltype(co::top_k), decltype(co::top_k_by_key)>> {
  template <class View, class... Options>
  __device__ static void call(const View& v, Options... options) {
    const auto x = v.template read<T>(&place::x);
    const int k = v.number;
    if constexpr (bytes_of<Value> == 0) {
      v.write(&place::a, comparing<T>(co::top_k, v.functions, v.group, x, k, Direction{}..., options...), k);
    } else {
      const auto y = v.template read<Value>(&place::y);
      const auto top = comparing<T>(co::top_k_by_key, v.functions, v.group, x, y, k, Direction{}..., options...);
      v.write(&place::a, top.keys, k);
      v.write(&place::b, top.values, k);
    }
  }

  static void expect(tile& t, support::random& source) {
    sort_stably(t, !(std::is_same_v<Direction, up> || ...), bytes_of<Value>,
                [&](code a, code b) { return t.type.less(a, b); });
    const int ks[] = {any_to(source, t.count), any_to(source, 70), any_to(source, 20), t.count, any_to(source, 2)};
    t.number = std::min(ks[source() % std::size(ks)], t.count);
    t.a.resize(t.number);
    if (!t.b.empty()) t.b.resize(t.number);
  }
};

// Keys of boxed items: bits 3 to 6 as a float that falls as they rise, and bits 7 to 9 as an integer.
struct falling_key : wary {
  template <class T>
  __device__ float operator()(const T& item) const {
    return 8 - static_cast<float>(look_at(item) / 8 % 16);
  }
};

struct rising_key : wary {
  template <class T>
  __device__ signed char operator()(const T& item) const {
    return static_cast<signed char>(look_at(item) / 128 % 8 - 4);
  }
};

// Sorts with values, or finds the top k, by one key or two.
template <class T, int N, bool Selects, bool TwoKeys>
struct ordering_by : subject<T, N, void> {
  __host__ __device__ static constexpr auto keys(wary functions) {
    if constexpr (TwoKeys) {
      return co::by{falling_key{functions}, rising_key{functions}};
    } else {
      return co::by{falling_key{functions}};
    }
  }

  template <class Group>
  __host__ __device__ static constexpr co::scratch_size need() {
    using collective = std::conditional_t<Selects, decltype(co::top_k), decltype(co::sort_by_key)>;
    return co::required_scratch<Group, co::items<T, N>>(collective{}, keys({}));
  }

  template <class View, class... Options>
  __device__ static void call(const View& v, Options... options) {
    const auto x = v.template read<T>(&place::x);
    if constexpr (Selects) {
      v.write(&place::a, co::top_k(v.group, x, v.number, keys(v.functions), options...), v.number);
    } else {
      const auto sorted = co::sort_by_key(v.group, x, v.template read<short>(&place::y), keys(v.functions), options...);
      v.write(&place::a, sorted.keys);
      v.write(&place::b, sorted.values);
    }
  }

  static void expect(tile& t, support::random& source) {
    const auto key = [](code item) { return (15 - item / 8 % 16) * 8 + (TwoKeys ? item / 128 % 8 : 0); };
    sort_stably(t, Selects, Selects ? 0 : 2, [&](code a, code b) { return key(a) < key(b); });
    t.number = std::min(any_to(source, any_to(source, 1) == 0 ? 12 : t.count), t.count);
    if (Selects) t.a.resize(t.number);
  }
};

// Every thread writes the value to all its places.
template <class T, int N, class Collective, class Layout = co::blocked>
struct locating : subject<T, N, Collective> {
  template <class View, class... Options>
  __device__ static void call(const View& v, Options... options) {
    const auto x = v.template read<T, Layout>(&place::x);
    const auto best = comparing<T>(Collective{}, v.functions, v.group, x, options...);
    v.total = best.index;
    if (best.index >= 0) v.write(&place::a, co::transform(x, [&](const T& /*item*/) { return best.value; }));
  }

  static void expect(tile& t, support::random& source) {
    const auto is_nan = [&](code item) { return std::isnan(t.type.value(item)); };
    if (any_to(source, 2) > 0) std::replace_if(t.x.begin(), t.x.end(), is_nan, 0);
    const auto less = [&](code a, code b) { return t.type.less(a, b); };
    const auto end = t.x.begin() + t.count;
    auto best = std::find_if(t.x.begin(), end, is_nan);
    if (best == end) {
      best = std::is_same_v<Collective, decltype(co::argmax)> ? std::max_element(t.x.begin(), end, less)
                                                              : std::min_element(t.x.begin(), end, less);
    }
    t.total = {static_cast<code>(best == end ? -1 : best - t.x.begin())};
    if (best != end) t.a.assign(t.size, *best);
  }
};

}  // namespace arrange
