// The subjects that move items without ordering them.
#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>
#include <type_traits>

#include "trials.hpp"

namespace arrange {

using backwards = decltype(co::reverse);

// A position that is not below `count`.
inline code outside(support::random& source, int count) {
  const long long positions[] = {-1, count, count + 1, 1LL << 32, -(1LL << 32)};
  return static_cast<code>(positions[source() % std::size(positions)]);
}

template <class T, int N, class Layout, bool Fills>
struct scattering : subject<T, N, decltype(co::scatter)> {
  template <class View, class... Options>
  __device__ static void call(const View& v, Options... options) {
    const auto x = v.template read<T, Layout>(&place::x);
    const auto ranks = v.template read<short, Layout>(&place::y);
    if constexpr (Fills) {
      v.write(&place::a, co::scatter(v.group, x, ranks, co::fill{from_code<T>(77)}, options...));
    } else {
      v.write(&place::a, co::scatter(v.group, x, ranks, options...));
    }
  }

  static void expect(tile& t, support::random& source) {
    t.y.resize(t.size);
    std::iota(t.y.begin(), t.y.end(), 0);
    std::shuffle(t.y.begin(), t.y.end(), source);
    std::fill(t.y.begin() + t.count, t.y.end(), ~code{0});
    t.a.assign(t.size, 77);
    for (int i = 0; i < t.count; ++i) t.a[t.y[i]] = t.x[i];
  }
};

// A third of the ranks lie outside the tile.
template <class T, int N>
struct scattering_some : subject<T, N, decltype(co::scatter)> {
  template <class View, class... Options>
  __device__ static void call(const View& v, Options... options) {
    const auto x = v.template read<T>(&place::x);
    const auto ranks = v.template read<long long>(&place::y);
    v.write(&place::a, co::scatter(v.group, x, ranks, co::guarded, co::fill{from_code<T>(77)}, options...));
  }

  static void expect(tile& t, support::random& source) {
    t.y.resize(t.size);
    std::iota(t.y.begin(), t.y.end(), 0);
    std::shuffle(t.y.begin(), t.y.end(), source);
    t.a.assign(t.size, 77);
    for (int i = 0; i < t.count; ++i) {
      if (any_to(source, 2) == 0) {
        t.y[i] = outside(source, t.size);
      } else {
        t.a[t.y[i]] = t.x[i];
      }
    }
  }
};

template <class T, int N, class Layout, bool Fills>
struct gathering : subject<T, N, decltype(co::gather)> {
  template <class View, class... Options>
  __device__ static void call(const View& v, Options... options) {
    const auto x = v.template read<T, Layout>(&place::x);
    const auto from = v.template read<long long, Layout>(&place::y);
    if constexpr (Fills) {
      v.write(&place::a, co::gather(v.group, x, from, co::fill{from_code<T>(77)}, options...));
    } else {
      v.write(&place::a, co::gather(v.group, x, from, options...));
    }
  }

  static void expect(tile& t, support::random& source) {
    for (int i = 0; i < t.size; ++i) {
      const bool misses = Fills && (t.count == 0 || any_to(source, 2) == 0);
      t.y.push_back(misses ? outside(source, t.count) : any_to(source, t.count - 1));
      t.a.push_back(misses ? 77 : t.x[t.y[i]]);
    }
  }
};

template <class T, int N, class Layout>
struct rotating : subject<T, N, decltype(co::rotate)> {
  template <class View, class... Options>
  __device__ static void call(const View& v, Options... options) {
    v.write(&place::a, co::rotate(v.group, v.template read<T, Layout>(&place::x), v.number, options...));
  }

  static void expect(tile& t, support::random& source) {
    t.number = any_to(source, 3) == 0 ? std::numeric_limits<int>::min() : any_to(source, 6 * t.size) - 3 * t.size;
    t.a = t.x;
    if (t.count > 0)
      std::rotate(t.a.begin(), t.a.begin() + (t.number % t.count + t.count) % t.count, t.a.begin() + t.count);
  }
};

// The total holds the answer of `any`, and above it that of `all`.
template <int N, class Layout>
struct voting : subject<int, N, decltype(co::any)> {
  template <class View, class... Options>
  __device__ static void call(const View& v, Options... options) {
    const auto flags = v.template read<int, Layout>(&place::y);
    v.total = code{co::any(v.group, flags, options...)};
    v.total += 2 * code{co::all(v.group, flags, options...)};
  }

  static void expect(tile& t, support::random& source) {
    t.y.assign(t.size, any_to(source, 1) * 256);
    if (any_to(source, 2) > 0) t.y[any_to(source, t.size - 1)] ^= 256;
    const auto set = t.count - std::count(t.y.begin(), t.y.begin() + t.count, 0);
    t.total = {code{set > 0} + 2 * code{set == t.count}};
  }
};

template <class T, int N, class From, class To>
struct exchanging_in_slices : subject<T, N, decltype(co::exchange<To>)> {
  template <class Group>
  __host__ __device__ static constexpr co::scratch_size need() {
    return co::required_scratch<Group, co::items<T, N>>(co::exchange<To>, co::small_scratch);
  }

  template <class View, class... Options>
  __device__ static void call(const View& v, Options... options) {
    v.write(&place::a, co::exchange<To>(v.group, v.template read<T, From>(&place::x), co::small_scratch, options...));
  }

  static void expect(tile& t, support::random& /*source*/) { t.a = t.x; }
};

template <class T, int N>
struct broadcasting : subject<T, N, decltype(co::broadcast)> {
  template <class View, class... Options>
  __device__ static void call(const View& v, Options... options) {
    v.write(&place::a, co::broadcast(v.group, v.template read<T>(&place::x), v.number, options...));
  }

  static void expect(tile& t, support::random& source) {
    t.number = any_to(source, t.threads - 1);
    for (int i = 0; i < t.size; ++i) t.a.push_back(t.x[t.number * N + i % N]);
  }
};

// Gives f(item, neighbour) for each valid item, going forwards or backwards. The first has the edge or no neighbour.
inline codes with_neighbours(const tile& t, bool reverse, bool has_edge, code (*f)(code, code)) {
  codes line{t.x.begin(), t.x.begin() + t.count};
  if (reverse) std::reverse(line.begin(), line.end());
  if (has_edge) line.insert(line.begin(), t.number);
  std::adjacent_difference(line.begin(), line.end(), line.begin(), f);
  if (has_edge) line.erase(line.begin());
  if (reverse) std::reverse(line.begin(), line.end());
  line.insert(line.end(), t.x.begin() + t.count, t.x.end());
  return line;
}

template <class T, int N, class... Direction>
struct shifting : subject<T, N, decltype(co::shift)> {
  template <class View, class... Options>
  __device__ static void call(const View& v, Options... options) {
    const auto x = v.template read<T>(&place::x);
    v.write(&place::a, co::shift(v.group, x, from_code<T>(v.number), Direction{}..., options...));
  }

  static void expect(tile& t, support::random& source) {
    t.number = any_to(source, 255);
    t.a = with_neighbours(t, sizeof...(Direction) > 0, true, [](code /*item*/, code other) { return other; });
  }
};

// Boxed items take thrice_plus and an edge, and integers the defaults.
template <class T, int N, class... Direction>
struct differencing : subject<T, N, decltype(co::adjacent_difference)> {
  template <class View, class... Options>
  __device__ static void call(const View& v, Options... options) {
    const auto x = v.template read<T>(&place::x);
    if constexpr (is_boxed<T>) {
      const co::edge outside{from_code<T>(v.number)};
      v.write(&place::a,
              co::adjacent_difference(v.group, x, thrice_plus{v.functions}, outside, Direction{}..., options...));
    } else {
      v.write(&place::a, co::adjacent_difference(v.group, x, Direction{}..., options...));
    }
  }

  static void expect(tile& t, support::random& source) {
    t.number = any_to(source, 255);
    t.a = with_neighbours(t, sizeof...(Direction) > 0, is_boxed<T>, [](code item, code other) {
      return (is_boxed<T> ? 3 * item + other : item - other) & facts_of<T>.mask();
    });
  }
};

// Boxed items take an edge, and coarse_less for `equal`, which shows the order of its operands.
template <class T, int N>
struct flagging : subject<T, N, decltype(co::head_flags)> {
  template <class View, class... Options>
  __device__ static void call(const View& v, Options... options) {
    const auto x = v.template read<T>(&place::x);
    if constexpr (is_boxed<T>) {
      const co::edge outside{from_code<T>(v.number)};
      v.write(&place::a, co::head_flags(v.group, x, coarse_less{v.functions}, outside, options...));
      v.write(&place::b, co::tail_flags(v.group, x, coarse_less{v.functions}, outside, options...));
    } else {
      v.write(&place::a, co::head_flags(v.group, x, options...));
      v.write(&place::b, co::tail_flags(v.group, x, options...));
    }
  }

  static void expect(tile& t, support::random& source) {
    t.number = any_to(source, padding_bit - 1);
    const auto parts = [&](int before, int after) {
      if (!is_boxed<T>) return before < 0 || after == t.count || t.type.value(t.x[before]) != t.type.value(t.x[after]);
      return !t.type.less(before < 0 ? t.number : t.x[before], after == t.count ? t.number : t.x[after]);
    };
    for (int i = 0; i < t.size; ++i) {
      t.a.push_back(i < t.count && parts(i - 1, i));
      t.b.push_back(i < t.count && parts(i, i + 1));
    }
  }
};

template <class T, int N, bool Fills>
struct compacting : subject<T, N, decltype(co::compact)> {
  template <class View, class... Options>
  __device__ static void call(const View& v, Options... options) {
    const auto x = v.template read<T>(&place::x);
    const auto flags = v.template read<int>(&place::y);
    if constexpr (Fills) {
      const auto [values, count] = co::compact(v.group, x, flags, co::fill{from_code<T>(77)}, options...);
      v.write(&place::a, values);
      v.total = count;
    } else {
      const auto [values, count] = co::compact(v.group, x, flags, options...);
      v.write(&place::a, values, count);
      v.total = count;
    }
  }

  static void expect(tile& t, support::random& source) {
    const int eighths = any_to(source, 8);
    for (int i = 0; i < t.size; ++i) t.y.push_back(any_to(source, 7) < eighths ? 256 : 0);
    std::copy_if(t.x.begin(), t.x.begin() + t.count, std::back_inserter(t.a),
                 [&](const code& item) { return t.y[&item - t.x.data()] != 0; });
    t.total = {t.a.size()};
    if (Fills) t.a.resize(t.size, 77);
  }
};

// Reads one window, which starts anywhere up to the end.
template <class T, int N>
struct decoding : subject<T, N, decltype(co::run_length_decode<N>)> {
  template <class View, class... Options>
  __device__ static void call(const View& v, Options... options) {
    const auto runs =
        co::run_length_decode<N>(v.group, v.template read<T>(&place::x), v.template read<short>(&place::y), options...);
    const auto [values, offsets] = runs.window(v.number);
    v.write(&place::a, values, runs.size() - v.number);
    v.write(&place::b, offsets);
    v.total = runs.size();
  }

  static void expect(tile& t, support::random& source) {
    const int empty_quarters = any_to(source, 4);
    const int longest = any_to(source, 1) == 0 ? 2 : 20;
    t.y.assign(t.size, ~code{0});
    for (int i = 0; i < t.count; ++i) {
      t.y[i] = any_to(source, 3) < empty_quarters ? 0 : 1 + any_to(source, longest);
      t.a.insert(t.a.end(), t.y[i], t.x[i]);
      for (code offset = 0; offset < t.y[i]; ++offset) t.b.push_back(offset);
    }
    t.total = {t.a.size()};
    t.number = any_to(source, 2) == 0 ? 0 : any_to(source, static_cast<int>(t.a.size()));
    for (codes* all : {&t.a, &t.b}) {
      all->erase(all->begin(), all->begin() + t.number);
      all->resize(std::min<std::size_t>(all->size(), t.size));
    }
  }
};

// Each item is an affine map of two 32-bit words, composed after an initial one; or else it is summed.
template <int N, bool Sums>
struct reducing_each : subject<code, N, decltype(co::reduce_each)> {
  static constexpr code start = Sums ? 0 : 0x500000003;

  struct fold {
    __host__ __device__ code operator()(code first, code then) const {
      using support::affine;
      return Sums ? first + then : to_code(support::compose{}(from_code<affine>(first), from_code<affine>(then)));
    }
  };

  template <class View, class... Options>
  __device__ static void call(const View& v, Options... options) {
    const auto x = v.template read<code>(&place::x);
    if constexpr (Sums) {
      v.write(&place::a, co::sum_each(v.group, x, options...));
    } else {
      v.write(&place::a, co::reduce_each(v.group, x, fold{}, co::init{code{start}}, options...));
    }
  }

  static void expect(tile& t, support::random& /*source*/) {
    for (code& item : t.x) item |= 1;
    t.a.assign(N, start);
    for (int i = 0; i < std::min(t.count, t.threads) * N; ++i) t.a[i % N] = fold{}(t.a[i % N], t.x[i]);
    for (int i = N; i < t.size; ++i) t.a.push_back(t.a[i % N]);
  }
};

}  // namespace arrange
