// An exchange between the warps of a block that has no barrier of its own.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/block.hpp>
#include <cohort/target/thread.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail {

// A value from each warp, which all can read after a barrier that they needed anyway. Each Use has its own memory.
template <int Threads, class T, class Use>
class warp_posts {
 public:
  COHORT_DEVICE warp_posts(block<Threads> group, T of_warp) {
    if (target::lane() == 0) posts()[group.rank() / target::warp_size] = of_warp;
  }

  // Together, a warp's lanes get them all.
  COHORT_DEVICE T read() const { return posts()[min_of(target::lane(), warps - 1)]; }

 private:
  static constexpr int warps = Threads / target::warp_size;

  COHORT_DEVICE static T* posts() {
    return reinterpret_cast<T*>(target::static_shared<warps * sizeof(T), 16, warp_posts>());
  }
};

}  // namespace cohort::detail
