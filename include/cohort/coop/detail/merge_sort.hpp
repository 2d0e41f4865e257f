// A stable merge sort of a group's keys, by any comparator.
#pragma once

#include <cohort/coop/detail/origins.hpp>
#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/lanes.hpp>
#include <cohort/group/shape.hpp>

namespace cohort::detail {

// Each thread sorts its own grain of N keys. Then each round merges pairs of runs of `width` grains: a thread searches
// for where its grain of the result begins in the two runs, and merges N keys from there.
//
// Grains lie an odd number of keys apart in shared memory. The search goes by whole grains first, where neighbouring
// threads read neighbouring grains and so different banks, and only its last steps fall within a grain.
template <class Group, class Key, int N>
class merge_sorter {
  static constexpr int stride = N | 1;

 public:
  static constexpr scratch_size scratch{max_size<Group> * stride * sizeof(Key), alignof(Key)};

  // Items past the limit stay where they are, and `before` never sees them. Origins also need origin_scratch.
  template <class Origins, class Before, bool Whole>
  COHORT_DEVICE static void sort(Group group, items<Key, N>& keys, Origins& origins, Before& before, limit<Whole> tile,
                                 unsigned char* memory) {
    const auto own = tile.from(group.rank() * N);
    if (!own.is_empty()) sort_grain(keys, origins, before, own);
    Key* grains = reinterpret_cast<Key*>(memory);
    const auto round = [&](int width) {
      const bool in_warps = 2 * width <= target::warp_size;
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) grains[group.rank() * stride + i] = keys[i];
      sync(group, in_warps);
      origins_of<N> sources{};
      if constexpr (is_given<Origins>) sources = own_positions<N>(group);
      if (!own.is_empty()) merge(group.rank(), width, grains, keys, sources, before, tile);
      sync(group, in_warps && !is_given<Origins> && 2 * width * N < tile.count);
      if constexpr (is_given<Origins>) origins = follow_origins(group, origins, sources, memory);
    };
    // Unrolling makes each round's search a fixed one. Past a warp's five rounds, it takes too many registers.
    if constexpr (Whole && has_fixed_size<Group> && fits_in_warp<Group>) {
      COHORT_UNROLL
      for (int width = 1; width < max_size<Group>; width *= 2) round(width);
    } else {
      COHORT_NO_UNROLL
      for (int width = 1; width < max_size<Group> && width * N < tile.count; width *= 2) round(width);
    }
  }

 private:
  COHORT_DEVICE static void sync(Group group, [[maybe_unused]] bool in_warps) {
    if constexpr (!fits_in_warp<Group>) {
      if (in_warps) return lanes_around<target::warp_size>(group).sync();
    }
    group.sync();
  }

  template <class T>
  COHORT_DEVICE static void swap_with_next(items<T, N>& x, int i, bool swaps) {
    const T first = x[i];
    x[i] = swaps ? x[i + 1] : first;
    x[i + 1] = swaps ? first : x[i + 1];
  }

  // Only neighbours are exchanged, which keeps equal keys in order.
  template <class Origins, class Before, bool Whole>
  COHORT_DEVICE static void sort_grain(items<Key, N>& keys, Origins& origins, Before& before, limit<Whole> own) {
    COHORT_UNROLL
    for (int round = 0; round < N; ++round) {
      COHORT_UNROLL
      for (int i = round % 2; i + 1 < N; i += 2) {
        const bool swaps = own.has(i + 1) && before(keys[i + 1], keys[i]);
        swap_with_next(keys, i, swaps);
        if constexpr (is_given<Origins>) swap_with_next(origins, i, swaps);
      }
    }
  }

  // How many keys of the left run are among the first `grain` grains of the merged runs. The right run has `count`
  // keys.
  template <class Before, bool Whole>
  COHORT_DEVICE static int split(const Key* left, int width, int grain, limit<Whole> count, Before& before) {
    const int most = min_of(grain, width) * stride;
    int passed = max_of(grain - count.runs_of(N).count, 0) * stride;
    const Key* right = left + (width + grain) * stride;
    for (int step = width * stride; step >= stride; step >>= 1) {
      const int next = passed + step;
      if (next <= most && !before(right[-next], left[next - stride + N - 1])) passed = next;
    }

    left += passed;
    right -= passed + stride;
    const auto taken = static_cast<int>(static_cast<unsigned>(passed) / stride);
    const auto in_right_grain = count.from((grain - taken - 1) * N);
    int more = 0;
    COHORT_UNROLL
    for (int step = next_power_of_two(N) / 2; step > 0; step /= 2) {
      const int next = more + step;
      const bool inside = passed < most && (is_power_of_two(N) || next < N);
      if (inside && (!in_right_grain.has(N - next) || !before(right[N - next], left[next - 1]))) more = next;
    }
    return taken * N + more;
  }

  template <class Before, bool Whole>
  COHORT_DEVICE static void merge(int rank, int width, const Key* grains, items<Key, N>& keys, origins_of<N>& sources,
                                  Before& before, limit<Whole> tile) {
    const int grain = rank & (2 * width - 1);
    const int middle = (rank - grain + width) * N;
    const int count = tile.template window<is_regular<Group>>(middle, width * N).count;
    if (count == 0) return;

    const int taken = split(grains + (rank - grain) * stride, width, grain, limit<Whole>{count}, before);
    const int end = middle + count;
    int left = middle - width * N + taken;
    int right = middle + grain * N - taken;
    const auto key_at = [&](int place) {
      return grains[stride == N ? place : place + static_cast<int>(static_cast<unsigned>(place) / N)];
    };
    // A run that is used up reads a key of this pair that is never compared.
    Key left_key = key_at(left);
    Key right_key = key_at(min_of(right, end - 1));
    const auto own = tile.from(rank * N);
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      if (!own.has(i)) continue;
      const bool from_right = right < end && (left >= middle || before(right_key, left_key));
      const int source = from_right ? right : left;
      keys[i] = from_right ? right_key : left_key;
      sources[i] = static_cast<unsigned short>(source);
      const Key next = key_at(min_of(source + 1, end - 1));
      if (from_right) {
        right = source + 1, right_key = next;
      } else {
        left = source + 1, left_key = next;
      }
    }
  }
};

}  // namespace cohort::detail
