// The outputs of a call whose result has a size that only the device knows.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/warp.hpp>

namespace cohort::detail {

// An output that may be shorter than the result.
template <class Out>
struct short_output {
  Out first;
  index size;

  // Writes item(i) to [at + i] for i in [begin, end), as far as there is room.
  template <int Threads, class Item>
  COHORT_DEVICE void write(block<Threads> group, index at, int begin, int end, Item item) const {
    constexpr int batch = sizeof(item(0)) <= 16 ? 4 : 1;
    using T = output_at<Out, bare<decltype(item(0))>>;
    end = static_cast<int>(clamp(size - at, index{begin}, index{end}));
    // Each warp's results start at a multiple of 32, so that it fills whole sectors.
    int i = begin - static_cast<int>((at + begin) % warp::size()) + group.rank();
    if (i >= begin && i < end) first[at + i] = convert<T>(item(i));
    COHORT_NO_UNROLL
    for (i += Threads; i + (batch - 1) * Threads < end; i += batch * Threads) {
      auto found = blank<items<T, batch>>();
      COHORT_UNROLL
      for (int k = 0; k < batch; ++k) found[k] = convert<T>(item(i + k * Threads));
      const Out to = first + (at + i);
      COHORT_UNROLL
      for (int k = 0; k < batch; ++k) to[k * Threads] = found[k];
    }
    COHORT_NO_UNROLL
    for (; i < end; i += Threads) first[at + i] = convert<T>(item(i));
  }
};

template <class Count>
COHORT_DEVICE void write_count(const Count& to, index count) {
  to[0] = static_cast<output_at<Count, index>>(count);
}

}  // namespace cohort::detail
