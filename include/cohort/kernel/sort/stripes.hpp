// The items of a tile that a thread holds, warp-striped.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/sort/work.hpp>

namespace cohort::detail {

struct every_item {};

// Warps hold neighbouring stretches of a tile, so at most one is cut short by its end. The others need no guard on an
// item, which would cost a branch, and those past the end skip a step at once.
template <int N>
class stripes {
 public:
  static constexpr int spacing = target::warp_size;

  template <int Threads>
  COHORT_DEVICE stripes(block<Threads> group, int size)
      : first_(position<warp_striped, N>(group.rank(), Threads, 0)), size_(size) {}

  COHORT_DEVICE int item(int i) const { return first_ + i * spacing; }
  COHORT_DEVICE bool holds(int i) const { return i * spacing < size_ - first_; }
  COHORT_DEVICE bool warp_holds_any() const { return first_ - target::lane() < size_; }
  COHORT_DEVICE bool warp_holds_all() const { return first_ - target::lane() + N * spacing <= size_; }

  // Calls f(i) for each item within the tile.
  template <class F>
  COHORT_DEVICE void for_held(F f) const {
    if (warp_holds_all()) {
      for_all(f);
    } else if (warp_holds_any()) {
      for_all([&](int i) {
        if (holds(i)) f(i);
      });
    }
  }

  // Likewise, but also for the items past the end that the last warp holds.
  template <class F>
  COHORT_DEVICE void for_padded(F f) const {
    if (warp_holds_any()) for_all(f);
  }

  // Likewise, but only for those for which wanted(i) holds. It must not hold past the end, unless it is every_item.
  template <class Wanted, class F>
  COHORT_DEVICE void for_wanted([[maybe_unused]] Wanted wanted, F f) const {
    if constexpr (is_same<Wanted, every_item>) {
      for_held(f);
    } else {
      for_padded([&](int i) {
        if (wanted(i)) f(i);
      });
    }
  }

  // The thread's wanted items of the tile. The others are blank.
  template <class Route, class Wanted = every_item>
  COHORT_DEVICE auto load(const Route& way, short_range tile, Wanted wanted = {}) const {
    auto own = blank<items<typename Route::item, N, warp_striped>>();
    way.read(tile.from(), tile.begin() + first_,
             [&](auto first) { for_wanted(wanted, [&](int i) { own[i] = way.item_at(first, i * spacing); }); });
    return own;
  }

 private:
  template <class F>
  COHORT_DEVICE static void for_all(F f) {
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) f(i);
  }

  int first_;
  int size_;
};

}  // namespace cohort::detail
