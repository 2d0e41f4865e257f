// How many of a run of items or ranks hold values.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/math.hpp>
#include <cohort/core/options.hpp>

namespace cohort::detail {

// The first `count` places of a run. Whole says at compile time that these are all of them, which removes every guard.
template <bool Whole>
struct limit {
  static constexpr bool whole = Whole;
  int count;

  COHORT_DEVICE bool has(int place) const { return Whole || place < count; }
  COHORT_DEVICE bool is_empty() const { return !Whole && count <= 0; }

  // This limit as seen from place `first`. It answers has() and is_empty(), and costs less than a window.
  COHORT_DEVICE limit from(int first) const { return {count - first}; }

  // What is left of this limit in the `width` places from `first`. Inside says that they all lie within the run.
  template <bool Inside = true>
  COHORT_DEVICE limit<Whole && Inside> window(int first, int width) const {
    return {Whole && Inside ? width : clamp(count - first, 0, width)};
  }

  // How many of the runs of `width` places are touched.
  COHORT_DEVICE limit runs_of(int width) const {
    return {static_cast<int>(divide_up(static_cast<unsigned>(count), static_cast<unsigned>(width)))};
  }
};

// The ranks that hold any of a tile's items, which in every layout are the first ones.
template <class Layout, int N, bool Whole>
COHORT_DEVICE limit<Whole> ranks_with_items(limit<Whole> tile, [[maybe_unused]] int group_size) {
  if constexpr (is_same<Layout, blocked>) {
    return tile.runs_of(N);
  } else if constexpr (is_same<Layout, striped> || Whole) {
    return tile.window(0, group_size);
  } else {
    const int in_full_warps = tile.count / (warp_stripe * N) * warp_stripe;
    return {min_of(in_full_warps + min_of(tile.count - in_full_warps * N, warp_stripe), group_size)};
  }
}

// The items of a tile that co::valid lets count.
template <class... Options>
COHORT_DEVICE auto valid_items(int tile, const Options&... options) {
  if constexpr (has_option<kind::valid, Options...>) {
    return limit<false>{min_of(get_option<kind::valid>(options...).count, tile)};
  } else {
    return limit<true>{tile};
  }
}

}  // namespace cohort::detail
