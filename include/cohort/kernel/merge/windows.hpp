// Sorts the short segments of a merge sort, in one trip through memory. Each block takes all those of one window.
#pragma once

#include <cohort/coop/reduce.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/merge/keyed_tile.hpp>
#include <cohort/kernel/merge/sort_tiles.hpp>
#include <cohort/kernel/merge/survey.hpp>

namespace cohort::detail {

// Bit i says whether item i of a grain is the first of a segment, and whether it is the last.
struct grain_marks {
  unsigned firsts = 0, lasts = 0;
};

COHORT_DEVICE unsigned lowest_bits(int count) { return count >= 32 ? ~0U : (1U << max_of(count, 0)) - 1; }

// The marks of the 32 items from `first` on. An item before an edge counts as a last, which does no harm in a gap.
// There is a word after the last item's.
COHORT_DEVICE grain_marks read_marks(const mark_word* words, index first) {
  const mark_word low = words[first >> 5];
  const mark_word high = words[(first >> 5) + 1];
  const auto join = [&](mark_word lower, mark_word upper, int ahead) {
    return static_cast<unsigned>(((lower & 0xffffffffU) | upper << 32) >> ((first & 31) + ahead));
  };
  return {join(low >> 32, high >> 32, 0), join(low, high, 1)};
}

// For segments of one size, and a grain `first` items after the start of one.
template <int N>
COHORT_DEVICE grain_marks regular_marks(int first, int size) {
  grain_marks marks;
  for (int i = -(first % size); i < N; i += size) {
    if (i >= 0) marks.firsts |= 1U << i;
    if (i + size - 1 < N) marks.lasts |= 1U << (i + size - 1);
  }
  return marks;
}

// The marks of an input that one block takes, in its shared memory.
template <class Tile, class Segments>
COHORT_DEVICE const mark_word* mark_in_block(const Segments& segments) {
  using Group = typename Tile::group;
  constexpr int count = Tile::capacity / 32 + 2;
  auto* words = reinterpret_cast<mark_word*>(target::static_shared<count * sizeof(mark_word), 8, grain_marks>());
  for (int i = Group::rank(); i < count; i += Group::size()) words[i] = 0;
  Group::sync();
  mark_writer marks{words};
  for (index s = Group::rank(); s < segments.count; s += Group::size()) {
    if (const item_range segment = segments.range(s); segment.begin < segment.end) marks.add(segment);
  }
  marks.flush();
  Group::sync();
  return words;
}

// The marks of the thread's grain, without the firsts of later windows.
template <class Tile, class Call>
COHORT_DEVICE grain_marks marks_in_window(const Call& call, index start, int count) {
  const int first = Tile::group::rank() * Tile::n;
  grain_marks marks;
  if constexpr (!Call::has_list) {
    marks = regular_marks<Tile::n>(first, static_cast<int>(call.segments.offsets.size));
  } else {
    const mark_word* words = call.plan.marks != nullptr ? call.plan.marks : mark_in_block<Tile>(call.segments);
    if (first < count) marks = read_marks(words, start + first);
  }
  const unsigned own = lowest_bits(min_of(count - first, Tile::n));
  return {marks.firsts & own & lowest_bits(call.plan.window_step - first), marks.lasts & own};
}

// How a thread's grain lies in the window's segments.
struct grain_segments {
  unsigned inside;    // the items that lie in one
  unsigned joined;    // those that lie in the same one as the item before them
  slot_run crossing;  // the places of the one that goes on from the grain before, if any
};

template <int N, class Group>
COHORT_DEVICE grain_segments place_grain(Group group, grain_marks marks) {
  // An item's first mark comes before its last mark. So a segment is open if the latest mark has an even number.
  const int first = group.rank() * N;
  const int latest_first = marks.firsts == 0 ? -1 : 2 * (first + target::highest_bit(marks.firsts));
  const int latest_last = marks.lasts == 0 ? -1 : 2 * (first + target::highest_bit(marks.lasts)) + 1;
  const int latest = exclusive_scan(group, max_of(latest_first, latest_last), maximum, init{-1});
  const bool is_open = latest % 2 == 0;
  const int own_end = marks.lasts == 0 ? Group::size() * N : first + target::lowest_bit(marks.lasts) + 1;
  const int end = inclusive_scan(group, own_end, minimum, reverse);

  // A segment goes on from item to item as a carry does from bit to bit.
  const unsigned passes = ~marks.lasts;
  const unsigned starts = marks.firsts & passes;
  const unsigned carries = ((passes + starts + (is_open ? 1 : 0)) ^ passes ^ starts) & lowest_bits(N);
  return {carries | marks.firsts, carries & ~marks.firsts,
          is_open ? slot_run{latest / 2, end - latest / 2} : slot_run{}};
}

// The items of a warp's grains that lie in a segment. They move in bulk unless there are gaps between them.
template <class Tile, class Call>
class warp_items {
 public:
  COHORT_DEVICE explicit warp_items(unsigned inside) : inside_(inside) {
    const int first = Tile::group::rank() * Tile::n;
    const int begin = reduce(warp{}, inside == 0 ? Tile::capacity : first + target::lowest_bit(inside), minimum);
    const int end = reduce(warp{}, inside == 0 ? 0 : first + target::highest_bit(inside) + 1, maximum);
    span_ = {begin, end - begin};
    if constexpr (may_have_gaps) has_gaps_ = sum(warp{}, target::count_bits(inside)) < span_.count;
  }

  COHORT_DEVICE void fetch(const Tile& tile, index start, int shift) const {
    const target::bulk_loads loads;
    if (!may_have_gaps || !has_gaps_) {
      tile.fetch(loads, place::input, start + span_.first, {shift + span_.first, span_.count});
    } else if constexpr (may_have_gaps) {
      tile.for_sources(place::input, start, [&]<class T, class In>(slots<T> room, const In& in) {
        for_each_inside([&](int i) { *room.at(shift + i) = convert<T, value_at<In>>(in[i]); });
      });
    }
    loads.wait();
  }

  COHORT_DEVICE void flush(const Tile& tile, index start, int shift) const {
    if (!may_have_gaps || !has_gaps_) {
      tile.flush(0, start + span_.first, {shift + span_.first, span_.count});
    } else if constexpr (may_have_gaps) {
      warp::sync();
      tile.for_targets(0, start, [&]<class T, class Out>(slots<T> room, const Out& out) {
        for_each_inside([&](int i) { out[i] = convert<output_at<Out, T>>(*room.at(shift + i)); });
      });
    }
  }

 private:
  static constexpr bool may_have_gaps = Call::segments_type::kind == segment_kind::by_bounds;

  template <class F>
  COHORT_DEVICE void for_each_inside(F f) const {
    for (int round = 0; round < Tile::n; ++round) {
      const int i = round * warp::size() + warp::rank();
      const unsigned bits = target::shuffle<target::route::from_lane>(target::all_lanes, inside_, i / Tile::n);
      if (target::has_bit(bits, i % Tile::n)) f(warp_start<Tile::n, typename Tile::group>() + i);
    }
  }

  unsigned inside_;
  slot_run span_;
  bool has_gaps_ = false;
};

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    sort_windows_kernel(launch_stamp stamp, Call call) {
  using Tile = keyed_tile<Selector, Call>;
  const auto group = checked_block<Selector, Call>(stamp);
  const Tile tile{call};
  auto* crossings = reinterpret_cast<unsigned*>(target::static_shared<threads_of<Selector, Call> * 4, 4, slot_run>());
  take_turn();
  const index start = index{target::block_index()} * call.plan.window_step;
  const auto count = static_cast<int>(min_of(call.items - start, index{Tile::capacity}));
  const int shift = slot_for<Call::period>(start);
  const int first = shift + group.rank() * Tile::n;

  const grain_marks marks = marks_in_window<Tile>(call, start, count);
  if (reduce(group, marks.firsts, bit_or) == 0) return;
  const grain_segments segments = place_grain<Tile::n>(group, marks);
  crossings[group.rank()] = static_cast<unsigned>(segments.crossing.first << 16 | segments.crossing.count);

  const warp_items<Tile, Call> share{segments.inside};
  share.fetch(tile, start, shift);
  auto own = tile.read(first);
  if (segments.joined > 1) tile.sort(own, [&](int i) { return target::has_bit(segments.joined, i); });
  merge_grains<true>(tile, own, shift, count, [&](int thread) {
    return slot_run{static_cast<int>(crossings[thread] >> 16), static_cast<int>(crossings[thread] & 0xffff)};
  });
  tile.write(first, own);
  share.flush(tile, start, shift);
}

template <class Selector, class Call>
struct sort_windows_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &sort_windows_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
