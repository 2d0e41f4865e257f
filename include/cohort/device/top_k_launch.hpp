// Chooses and starts the kernels of a top-k.
#pragma once

#include <algorithm>
#include <cmath>

#include <cohort/device/launcher.hpp>
#include <cohort/kernel/top_k/keep.hpp>
#include <cohort/kernel/top_k/sift.hpp>

namespace cohort::detail {

template <class Selector, class Arrays, class Launcher>
class top_k_planner {
  using Segments = decltype(Arrays::segments);
  using short_call = short_top_k_call<Arrays>;
  using long_call = long_top_k_call<Arrays>;
  using keep_call = keep_top_k_call<Arrays>;
  static constexpr bool is_regular = Segments::kind == segment_kind::by_size;

 public:
  top_k_planner(Launcher& launcher, const Arrays& all)
      : launcher_(launcher),
        all_(all),
        by_blocks_(launcher.inspect(long_top_k_entry<Selector, long_call>{})),
        count_(all.segments.count),
        items_(all.segments.items),
        longest_(is_regular ? items_ / count_ : items_),
        key_bytes_(static_cast<index>(by_blocks_.accumulator_bytes)) {}

  void start(auto sort_kept) {
    const bool fits_whole = std::max(longest_, all_.k) <= std::min(capacity(), index{by_blocks_.tile_items()});
    if (all_.k <= most_sifted() || fits_whole) return sift({all_, static_cast<int>(all_.k)});
    keep_and_sort(sort_kept);
  }

 private:
  [[nodiscard]] index capacity() const {
    return by_blocks_.policy.block_threads * by_blocks_.policy.candidates_per_thread;
  }
  [[nodiscard]] index most_sifted() const { return std::min(capacity() / 2, index{by_blocks_.tile_items()}); }

  // At most so many keys lie in segments, or for bounds that overlap very far, enough to plan by.
  [[nodiscard]] index most_items() const {
    return Segments::kind == segment_kind::by_bounds ? items_ * std::min(count_, index{1024}) : items_;
  }

  // Parts of long segments have this many slots.
  [[nodiscard]] index slots_for(index chunks) const { return chunks + std::min(count_, chunks) - 1; }

  void sift(const sifting<Arrays>& task) {
    const index stride = std::max(task.sample.stride, index{1});
    const index longest = longest_ / stride;
    const top_k_policy policy = by_blocks_.policy;

    // A warp takes a segment if that is over soon, or if there is as much work for all other warps.
    const index warp_tile = target::warp_size * policy.items_per_lane;
    const index fair_share = items_ / stride / (by_blocks_.blocks_to_fill * policy.block_threads / target::warp_size);
    const index longest_for_warp = 2 * task.wanted > warp_tile
                                       ? warp_tile
                                       : clamp(fair_share / (is_regular ? 1 : 4), 4 * warp_tile, index{1} << 24);
    long_call call{task};
    call.shares.tile_items = by_blocks_.tile_items();
    if (longest <= longest_for_warp) return start_warps(task, longest_for_warp);
    if (!is_regular) {
      // Bad offsets can make more segments long than the keys allow. Those may go without results, but not without a
      // bound, which later kernels read.
      const bool may_be_all = Segments::kind == segment_kind::by_bounds || task.sample.stride != 0;
      list_long_segments(call, longest_for_warp, may_be_all ? count_ : std::min(count_, items_ / longest_for_warp));
    }

    // Lists take at most 4% of the input, and a few for each segment. A part is worth its list if it is far longer.
    const index list_bytes = task.wanted * (key_bytes_ + index{sizeof(index)});
    const index affordable = items_ * key_bytes_ / 25 / list_bytes + 2 * count_;
    const index wanted_chunks = by_blocks_.blocks_to_fill * (is_regular ? 1 : 4);
    const index most_chunks = std::max(std::min(wanted_chunks, affordable), (most_items() / stride >> 31) + 1);
    const index chunks = divide(call.shares, longest, most_items() / stride, most_chunks, 16 * index{task.wanted});
    if (is_regular ? call.shares.segment_chunks > 1 : chunks > 1) {
      const index most_parts = is_regular ? chunks / count_ : chunks;
      const auto root = static_cast<index>(std::ceil(std::sqrt(static_cast<double>(most_parts))));
      call.fan_in =
          static_cast<int>(clamp(2 * index{by_blocks_.tile_items()} / task.wanted, root, arrivals::most_blocks));
      call.second_round = static_cast<int>(slots_for(chunks));
      const index slots = call.second_round + (most_parts > call.fan_in ? 2 * chunks / call.fan_in + 1 : 0);
      launcher_.take(call.listed_keys, slots * task.wanted, key_bytes_);
      launcher_.take(call.listed_positions, slots * task.wanted);
      launcher_.take(call.finished, slots);
    }
    launcher_.start(by_blocks_, chunks, call);
  }

  void start_warps(const sifting<Arrays>& task, index longest) {
    const auto kernel = launcher_.inspect(short_top_k_entry<Selector, short_call>{});
    const bool spreads = items_ / count_ > kernel.policy.items_per_lane || task.wanted > kernel.policy.items_per_lane;
    const index batches = spreads ? count_ : divide_up(count_, index{target::warp_size});
    launcher_.start(kernel, std::min(batches, index{kernel.blocks_to_fill}), short_call{task, longest, spreads});
  }

  // Warps finish the segments up to this length, and list the others.
  void list_long_segments(sifting<Arrays>& task, index longest, index room) {
    task.shares.room =
        checked_size(room, launcher_.name(), "the number of segments that may be long", 0, long_segments::most_listed);
    launcher_.take(task.shares.list, task.shares.room);
    launcher_.take(task.shares.totals, 1);
    launcher_.clear(task.shares.totals, sizeof *task.shares.totals);
    start_warps(task, longest);
  }

  // Gives the number of chunks. With segments of one size, a chunk is one segment or lies within one.
  index divide(long_segments& shares, index longest, index items, index most_chunks, index shortest_chunk) const {
    shares.chunk_tiles = shares.tiles_of(shortest_chunk);
    if (!is_regular) return std::min(most_chunks, divide_up(shares.tiles_of(items) + shares.room, shares.chunk_tiles));
    const index tiles = shares.tiles_of(longest);
    const index most_parts = std::max(most_chunks / count_, (longest >> 31) + 1);
    shares.chunk_tiles = std::max(shares.chunk_tiles, divide_up(tiles, most_parts));
    shares.segment_chunks = static_cast<int>(divide_up(tiles, shares.chunk_tiles));
    return count_ * shares.segment_chunks;
  }

  // Of the keys that are wanted, `expected` are in the sample. Both the bound's rank and the room lie about six
  // standard deviations beyond what they must, which fails less than once in 10^8 segments.
  void keep_and_sort(auto sort_kept) {
    const auto with_margin = [](index mean) { return mean + 6 * static_cast<index>(std::sqrt(mean)) + 18; };
    const index cheap_stride = std::min(items_ / count_ * key_bytes_ >> 16, index{512});
    const index stride = std::max(divide_up(all_.k, clamp(most_sifted() / 4, index{1}, index{256})), cheap_stride);
    const index expected = divide_up(all_.k, stride);
    const index rank = std::min(with_margin(expected), most_sifted());
    keep_call call{all_, {std::min(with_margin(rank) * stride, longest_)}};
    if (longest_ > call.kept.room) {
      call.sample.stride = stride;
      launcher_.take(call.sample.bounds, count_);
      launcher_.take(call.sample.keys, items_ / stride, key_bytes_);
      start_each<keep_step::sample>(call, items_ / stride);
      sift({all_, static_cast<int>(rank), call.sample});
    }

    const auto counting = launcher_.inspect(keep_top_k_entry<keep_step::count, Selector, keep_call>{});
    sifting<Arrays> listing{all_, 0};
    listing.shares.tile_items = counting.tile_items();
    constexpr index below_empty = -1;  // Every segment is listed, since even an empty one needs its place in the sort.
    if (!is_regular) list_long_segments(listing, below_empty, count_);
    call.shares = listing.shares;
    const index chunks = divide(call.shares, longest_, most_items(), 4 * index{counting.blocks_to_fill}, 1);
    launcher_.take(call.kept.keys, count_ * call.kept.room, key_bytes_);
    launcher_.take(call.kept.positions, count_ * call.kept.room);
    launcher_.take(call.kept.begins, count_);
    launcher_.take(call.kept.ends, count_);
    if (!is_regular || chunks > count_) {
      launcher_.take(call.counts, slots_for(chunks));
      launcher_.take(call.stash, count_ * call.kept.room);
      launcher_.start(counting, chunks, call);
    }
    launcher_.start(launcher_.inspect(keep_top_k_entry<keep_step::gather, Selector, keep_call>{}), chunks, call);
    if (call.kept.room > 0) sort_kept(call.kept, count_, counting.accumulator_bytes);
    start_each<keep_step::write>(call, count_ * all_.k);
  }

  template <keep_step Step>
  void start_each(const keep_call& call, index items) {
    const auto kernel = launcher_.inspect(keep_top_k_entry<Step, Selector, keep_call>{});
    launcher_.start(kernel, std::min(divide_up(items, index{kernel.policy.block_threads}), index{1} << 16), call);
  }

  Launcher& launcher_;
  const Arrays& all_;
  tuned_kernel<long_top_k_entry<Selector, long_call>> by_blocks_;
  index count_;
  index items_;
  index longest_;  // that a segment can be
  index key_bytes_;
};

}  // namespace cohort::detail
