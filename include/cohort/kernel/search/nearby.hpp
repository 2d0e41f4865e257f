// Answers the batches of needles whose answers all lie between those of their fences, as they do if the needles ascend
// or descend. A warp tries each batch, and leaves it for the tree if a needle lies elsewhere.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/search/call.hpp>
#include <cohort/target/grid.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/signals.hpp>

namespace cohort::detail {

inline constexpr int nearby_threads = 256;
inline constexpr int nearby_bytes = 2048;  // of shared memory for each warp

// The sorted items from the one before a batch's least answer to the one at its greatest, as far as those exist.
struct neighbourhood {
  index first;
  int count;
  bool has_floor, has_ceiling;
};

// Gives the answers, counted from near.first, if the warp's needles all lie in the neighbourhood.
template <class Call, int N, class Items>
COHORT_DEVICE bool search_nearby(Call& call, const items<needle_item<Call>, N, striped>& needles, neighbourhood near,
                                 const Items& around, items<int, N, striped>& found) {
  using Item = sorted_item<Call>;
  const Item floor = around[0];
  const Item ceiling = around[near.count - 1];
  bool is_below = false;
  bool is_above = false;
  COHORT_UNROLL
  for (int i = 0; i < N; ++i) {
    is_below |= !call.passes(floor, needles[i]);
    is_above |= call.passes(ceiling, needles[i]);
    found[i] = near.has_floor ? 1 : 0;
  }
  const bool strays = (near.has_floor && is_below) || (near.has_ceiling && is_above);
  if (target::ballot(target::all_lanes, strays) != 0) return false;

  COHORT_NO_UNROLL
  for (int answers = near.count + 1 - (near.has_floor ? 1 : 0) - (near.has_ceiling ? 1 : 0); answers > 1;
       answers -= answers >> 1) {
    const int half = answers >> 1;
    const auto ahead = around + (half - 1);
    // All are read before any is compared, since sparse needles miss the caches at every step.
    auto probes = blank<items<Item, N>>();
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) probes[i] = ahead[found[i]];
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      const Item item = probes[i];
      if (call.passes(item, needles[i])) found[i] += half;
    }
  }
  return true;
}

template <class Call>
COHORT_DEVICE bool answer_batch(Call& call, index batch, sorted_item<Call>* room) {
  using Needle = needle_item<Call>;
  constexpr size_t widest = max_of(sizeof(Needle), sizeof(sorted_item<Call>));
  constexpr int n = clamp(64 / next_power_of_two(widest), 1, needles_per_batch / warp::size());
  const index low = min_of(call.plan.fences[batch], call.plan.fences[batch + 1]);
  const index high = max_of(call.plan.fences[batch], call.plan.fences[batch + 1]);
  if (high - low > min_of(call.items / 16, index{1} << 30)) return false;
  const index first = max_of(low - 1, index{0});
  const neighbourhood near{first, static_cast<int>(min_of(high + 1, call.items) - first), low > 0, high < call.items};
  const bool fits = near.count <= nearby_bytes / static_cast<int>(sizeof(sorted_item<Call>));
  const auto around = call.sorted + near.first;

  const index start = batch * needles_per_batch;
  const auto count = static_cast<int>(min_of(call.count - start, index{needles_per_batch}));
  const auto own = call.needles + start;
  COHORT_NO_UNROLL
  for (int done = 0; done < count; done += n * warp::size()) {
    // Past the end, the last needle stands in.
    const auto place = [&](int i) { return done + i * warp::size() + warp::rank(); };
    auto needles = blank<items<Needle, n, striped>>();
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) needles[i] = own[min_of(place(i), count - 1)];
    if (fits && done == 0) {
      for (int i = warp::rank(); i < near.count; i += warp::size()) room[i] = around[i];
      warp::sync();
    }
    items<int, n, striped> found;
    if (!(fits ? search_nearby(call, needles, near, room, found) : search_nearby(call, needles, near, around, found))) {
      return false;
    }
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      if (place(i) < count) call.answer(start + place(i), near.first + found[i]);
    }
  }
  return true;
}

template <class Call>
__global__ void __launch_bounds__(nearby_threads) search_nearby_kernel(Call call) {
  constexpr int warps = nearby_threads / warp::size();
  target::assume_flat_block();
  target::wait_for_previous_kernel();
  target::let_next_kernel_start();
  const int own = block<nearby_threads>::rank() / warp::size();
  const index batch = index{target::block_index()} * warps + own;
  if (batch * needles_per_batch >= call.count) return;
  unsigned char* room = target::static_shared<warps * nearby_bytes, 128, neighbourhood>() + own * nearby_bytes;
  const bool is_left = !answer_batch(call, batch, reinterpret_cast<sorted_item<Call>*>(room));
  if (warp::rank() != 0) return;
  call.plan.is_left[batch] = is_left;
  if (is_left) target::raise_flag(call.plan.any_is_left);
}

template <class Call>
struct search_nearby_entry {
  static constexpr auto kernel() { return &search_nearby_kernel<Call>; }
};

}  // namespace cohort::detail
