// The method that sorts by any comparator: the launches of a merge sort.
#pragma once

#include <algorithm>

#include <cohort/device/launcher.hpp>
#include <cohort/device/sort_task.hpp>
#include <cohort/kernel/merge/merge_runs.hpp>
#include <cohort/kernel/merge/sort_tiles.hpp>
#include <cohort/kernel/merge/survey.hpp>
#include <cohort/kernel/merge/windows.hpp>

namespace cohort::detail {

// Sorts the long segments, of which none has more than `longest` items. The plan has their tiles.
template <class Selector, class Arrays, class Before>
void sort_long_segments(auto& launcher, sort_task<Arrays> task, merge_sort_plan plan, const Before& before,
                        index longest) {
  using Call = merge_sort_call<Arrays, Before>;
  const auto sorter = launcher.inspect(sort_tiles_entry<Selector, Call>{});
  const merge_sort_policy policy = sorter.policy;
  const int levels = bits_for(divide_up(longest, index{sort_tile_items(policy)}));
  const bool finds_own_cuts = levels == 1 || task.arrays.items <= index{policy.few_tiles} * sort_tile_items(policy);
  checked_size(plan.tiles, launcher.name(), "the number of tiles that this input takes", 1, 0x7fffffff);
  plan.levels_per_pass = finds_own_cuts ? 1 : policy.levels_per_pass;
  plan.levels = levels;
  plan.passes_left = divide_up(levels, plan.levels_per_pass);
  if (levels > 0) task.take_places(launcher);
  if (levels > 0 && !finds_own_cuts) launcher.take(plan.cuts, plan.tiles << policy.levels_per_pass);

  // Blocks share a list among them, so that one that turns out to be empty costs little.
  const auto blocks_of = [&](const auto& kernel) {
    return Call::has_list ? std::min(plan.tiles, index{kernel.blocks_to_fill}) : plan.tiles;
  };
  Call call{task.arrays, plan, before};
  launcher.start(sorter, blocks_of(sorter), call, Call::has_list);
  if (levels == 0) return;
  const auto merger = launcher.inspect(merge_runs_entry<Selector, Call>{});
  for (; call.plan.levels_done < levels; call.plan.levels_done += plan.levels_per_pass) {
    --call.plan.passes_left;
    if (!finds_own_cuts) {
      launcher.start({divide_up(plan.tiles, index{cut_threads}), cut_threads, 0, true},
                     cut_runs_entry<Selector, Call>{}, stamp_for(sorter.arch, policy), call);
    }
    launcher.start(merger, blocks_of(merger), call, true);
  }
}

// Segments that all have one size are all short or all long.
template <class Selector, class Arrays, class Before>
void sort_equal_segments(auto& launcher, const sort_task<Arrays>& task, const Before& before, index size) {
  using Call = merge_sort_call<Arrays, Before>;
  const index items = task.arrays.items;
  const index tile = sort_tile_items(launcher.inspect(sort_tiles_entry<Selector, Call>{}).policy);
  if constexpr (Call::has_segments) {
    if (size <= tile / 2) {
      const index step = tile / size * size;
      return launcher.start(launcher.inspect(sort_windows_entry<Selector, Call>{}), divide_up(items, step),
                            Call{task.arrays, {.window_step = static_cast<int>(step)}, before});
    }
  }
  const index each = divide_up(size, tile);
  sort_long_segments<Selector>(launcher, task, {.tiles = items / size * each, .tiles_each = each}, before, size);
}

template <class Selector, class Arrays, class Before>
void sort_mixed_segments(auto& launcher, const sort_task<Arrays>& task, const Before& before) {
  using Call = merge_sort_call<Arrays, Before>;
  const auto& segments = task.arrays.segments;
  const index items = task.arrays.items;
  const auto kernel = launcher.inspect(sort_windows_entry<Selector, Call>{});
  const int tile = sort_tile_items(kernel.policy);
  if (items <= tile && segments.count <= 2 * tile) {
    return launcher.start(kernel, 1, Call{task.arrays, {.window_step = tile}, before});
  }

  // At most one long segment starts in each step.
  merge_sort_plan plan{.window_step = tile - tile / 8};
  const index windows = divide_up(items, index{plan.window_step});
  plan.tiles = items / tile + std::min(segments.count, windows);
  const index words = items / 32 + 2 + static_cast<index>(sizeof(long_counts) / sizeof(mark_word));
  launcher.take(plan.list, plan.tiles);
  launcher.take(plan.marks, words);
  launcher.clear(plan.marks, static_cast<std::size_t>(words) * sizeof(mark_word));
  if (plan.marks != nullptr) plan.counts = reinterpret_cast<long_counts*>(plan.marks + items / 32 + 2);
  launcher.start({divide_up(segments.count, index{survey_threads * surveyed_per_thread}), survey_threads},
                 survey_entry<typename Arrays::segments_type>{}, plan, tile, segments);
  launcher.start(kernel, windows, Call{task.arrays, plan, before}, true);
  sort_long_segments<Selector>(launcher, task, plan, before, items);
}

template <class Arrays, class Before, class... Options>
void start_sort(auto& launcher, sort_task<Arrays> task, by_comparison<Before> order, const Options&... /*options*/) {
  using Call = merge_sort_call<Arrays, Before>;
  using Selector = selector_type<Call, Options...>;
  if (task.arrays.items == 0) return;
  if constexpr (Call::has_list) {
    if (task.arrays.segments.count > 0) sort_mixed_segments<Selector>(launcher, task, order.before);
  } else if constexpr (Call::has_segments) {
    sort_equal_segments<Selector>(launcher, task, order.before, task.arrays.segments.offsets.size);
  } else {
    sort_equal_segments<Selector>(launcher, task, order.before, task.arrays.items);
  }
}

}  // namespace cohort::detail
