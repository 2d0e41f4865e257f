// The reductions and scans that are timed. Each round feeds its results back into every item.
#pragma once

#include <cstdint>
#include <span>
#include <type_traits>

#include <cohort/coop.hpp>

namespace bench {

struct affine_pair {
  std::uint32_t a, b;

  friend bool operator==(const affine_pair&, const affine_pair&) = default;
};

struct compose_pairs {
  __host__ __device__ affine_pair operator()(affine_pair first, affine_pair then) const {
    return {first.a * then.a, first.b * then.a + then.b};
  }
};

// A group of GroupThreads threads folds its items with `op`.
template <class T, int Threads, int Items, int GroupThreads = Threads>
struct folding {
  using item = T;
  static constexpr int threads = Threads, items = Items, group_threads = GroupThreads;
  static constexpr bool sums = !std::is_same_v<T, affine_pair>;
  using op = std::conditional_t<sums, std::remove_const_t<decltype(cohort::plus)>, compose_pairs>;

  __device__ static T make(unsigned bits) {
    if constexpr (std::is_floating_point_v<T>) {
      return 1 + static_cast<T>(bits >> 8) / (1 << 24);
    } else if constexpr (sums) {
      return static_cast<T>(bits);
    } else {
      return {bits | 1, bits * 0x9e3779b1U};
    }
  }

  // One instruction for each word. Floats grow slowly enough to stay finite, and maps stay invertible.
  __host__ __device__ static void feed_back(T& x, T result) {
    if constexpr (std::is_floating_point_v<T>) {
      x += result * (T{1} / 512 / GroupThreads / Items);
    } else if constexpr (sums) {
      x = op{}(x, result);
    } else {
      x = {x.a + 2 * result.a, x.b + result.b};
    }
  }

  static T total(std::span<T> x) {
    std::conditional_t<std::is_floating_point_v<T>, double, T> result = x[0];
    for (const T& later : x.subspan(1)) result = op{}(result, later);
    return static_cast<T>(result);
  }
};

template <class Folding, bool ToAll = true>
struct reduction : Folding {
  using typename Folding::item;
  static constexpr bool to_all = ToAll;

  static void serial(std::span<item> x) {
    const item result = Folding::total(x);
    for (item& v : ToAll ? x : x.first(Folding::items)) Folding::feed_back(v, result);
  }

  __device__ static void feed_all(cohort::items<item, Folding::items>& x, item result) {
    for (item& v : x) Folding::feed_back(v, result);
  }
};

template <class Folding, bool Exclusive = false>
struct scanning : Folding {
  using typename Folding::item;
  static constexpr bool exclusive = Exclusive;

  static void serial(std::span<item> x) {
    item through{};
    for (item& v : x) {
      const item before = through;
      through = &v == x.data() ? v : typename Folding::op{}(before, v);
      Folding::feed_back(v, Exclusive ? before : through);
    }
  }

  __device__ static void feed_each(cohort::items<item, Folding::items>& x,
                                   const cohort::items<item, Folding::items>& results) {
    for (int i = 0; i < Folding::items; ++i) Folding::feed_back(x[i], results[i]);
  }
};

// The group that a problem names.
template <class Problem>
__device__ auto group_of() {
  if constexpr (Problem::group_threads == Problem::threads) {
    return cohort::this_block<Problem::threads>();
  } else if constexpr (Problem::group_threads == 32) {
    return cohort::this_warp();
  } else {
    return cohort::partition<Problem::group_threads>(cohort::this_warp());
  }
}

}  // namespace bench
