// The load-balanced search: which segments lie in an equal share of the work, and which segment each item has.
//
// Segment s is [offsets[s], offsets[s + 1]). No call's work depends on the segments' lengths.
#pragma once

#include <cohort/coop/detail/arguments.hpp>
#include <cohort/coop/detail/head_marks.hpp>
#include <cohort/coop/partition_point.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/core/options.hpp>
#include <cohort/group/shared_tile.hpp>
#include <cohort/group/warp.hpp>

namespace cohort {

namespace detail::kind {
COHORT_OPTION_KIND(among);
}  // namespace detail::kind

/// Spares a search: the offsets before offsets[first] lie before the place in question, and those from offsets[last] on
/// lie after it.
struct among : detail::option<detail::kind::among> {
  detail::index first, last;

  template <detail::integer First, detail::integer Last>
  COHORT_ANYWHERE constexpr among(First from, Last to)
      : first(static_cast<detail::index>(from)), last(static_cast<detail::index>(to)) {}
};

/// A place on the merge path: all earlier segments have ended, and all earlier items are taken.
struct cut {
  detail::index segment;
  detail::index item;
  detail::index taken;  ///< how many of the items of `segment` lie before the cut
};

namespace detail {

struct offset_at_function {
  template <class Offsets>
  COHORT_DEVICE index operator()(const Offsets& offsets, index i) const {
    static_assert(integer<value_at<Offsets>>, "cohort: offsets are integers");
    const value_at<Offsets> offset = offsets[i];
    return static_cast<index>(offset);
  }
};

// An object, so that a call on a view's iterator cannot find it in place of the caller's own function.
COHORT_OBJECT offset_at_function offset_at{};

struct merge_path_function {
  template <any_group Group, class Offsets, integer Count, integer Diagonal, class... Options>
  COHORT_DEVICE cut operator()(Group group, Offsets offsets, Count segments, Diagonal diagonal,
                               Options... options) const {
    accepts<kind::among>::check<Options...>();
    const auto count = static_cast<index>(segments);
    const auto goal = static_cast<index>(diagonal);
    among ends{1, count + 1};
    if constexpr (has_option<kind::among, Options...>) ends = get_option<kind::among>(options...);
    const index segment = partition_point(group, max_of(ends.first - 1, index{0}), ends.last - 1,
                                          [&](index s) { return offset_at(offsets, s + 1) + s <= goal; });
    const index begin = offset_at(offsets, segment);
    const index item = segment < count ? max_of(goal - segment, begin) : begin;
    return {segment, item, item - begin};
  }
};

// The offsets that lie in the `size` items from `start` on.
template <class Group, class Offsets, class... Options>
COHORT_DEVICE among offsets_within([[maybe_unused]] Group group, [[maybe_unused]] const Offsets& offsets,
                                   [[maybe_unused]] index segments, [[maybe_unused]] index start,
                                   [[maybe_unused]] int size, const Options&... options) {
  if constexpr (has_option<kind::among, Options...>) {
    return get_option<kind::among>(options...);
  } else {
    const auto first_from = [&](index low, index item) {
      return partition_point(group, low, segments + 1, [&](index i) { return offset_at(offsets, i) < item; });
    };
    const index first = first_from(0, start);
    return {first, first_from(first, start + size)};
  }
}

// Some thread calls visit(i, offsets[i] - start) for each of these offsets that lies in the `size` items from `start`,
// or of equal ones at least for the last.
template <class Group, class Offsets, class Visit>
COHORT_DEVICE void visit_offsets(Group group, const Offsets& offsets, among range, index start, int size, Visit visit) {
  constexpr int batch = 4;
  const int threads = group.size();
  const auto visit_if_inside = [&](index i, index offset) {
    const size_t position = static_cast<size_t>(offset) - static_cast<size_t>(start);
    if (position < static_cast<size_t>(size)) visit(i, static_cast<unsigned>(position));
  };
  if (range.last - range.first <= 16 * size) {
    COHORT_NO_UNROLL
    for (index i = range.first + group.rank(); i < range.last; i += batch * threads) {
      items<index, batch> found;
      COHORT_UNROLL
      for (int j = 0; j < batch; ++j) {
        found[j] = i + j * threads < range.last ? offset_at(offsets, i + j * threads) : start - 1;
      }
      COHORT_UNROLL
      for (int j = 0; j < batch; ++j) visit_if_inside(i + j * threads, found[j]);
    }
  } else {
    // So many segments are empty that it is quicker to search for each item.
    COHORT_NO_UNROLL
    for (index item = start + group.rank(); item < start + size; item += threads) {
      const index i = partition_point(thread{}, range.first, range.last - 1,
                                      [&](index before) { return offset_at(offsets, before + 1) <= item; });
      if (offset_at(offsets, i) == item) visit_if_inside(i, item);
    }
  }
}

template <int N>
struct segment_heads_function {
  using marks = head_marks<N, true>;

  template <any_group Given, class Offsets, integer Count, integer Start, class... Options>
  COHORT_DEVICE flag_bits<N> operator()(Given /*group*/, Offsets offsets, Count segments, Start start,
                                        Options... options) const {
    accepts<kind::among, kind::reverse, kind::scratch>::check<Options...>();
    const within_block<Given> group;
    constexpr scratch_size size = need<within_block<Given>>(1);
    const marks heads{acquire_scratch<size.bytes, size.align, marks>(group, options...), group.rank()};
    // A reverse scan starts each segment at its last item, which lies just before an offset.
    const index first = static_cast<index>(start) + (has_option<kind::reverse, Options...> ? 1 : 0);
    const among range =
        offsets_within(group, offsets, static_cast<index>(segments), first, group.size() * N, options...);
    group.sync();
    visit_offsets(group, offsets, range, first, group.size() * N,
                  [&](index /*i*/, unsigned position) { heads.mark(position); });
    group.sync();
    const auto own = heads.own();
    release_scratch<Options...>(group);
    return own;
  }

  template <class Group, class...>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t /*blocks*/) {
    return {max_size<Group> * marks::grain_bytes, marks::align};
  }
};

// Each segment writes its number at its first item, and a scan hands that on to the others.
template <int N>
struct segment_ids_function {
  template <any_group Given, class Offsets, integer Count, integer Start, class... Options>
  COHORT_DEVICE auto operator()(Given /*group*/, Offsets offsets, Count segments, Start start,
                                Options... options) const {
    accepts<kind::scratch>::check<Options...>();
    using Id = choose<(sizeof(Count) < sizeof(int)) || is_same<Count, int>, int, index>;
    const within_block<Given> group;
    constexpr scratch_size size = need<within_block<Given>, items<Id, N>>(1);
    unsigned char* memory = acquire_scratch<size.bytes, size.align, segment_ids_function>(group, options...);
    const shared_tile<Id, N> tile{memory};
    const auto count = static_cast<index>(segments);
    const auto first = static_cast<index>(start);
    const among range = offsets_within(group, offsets, count, first, group.size() * N);

    items<Id, N> ids;
    for (Id& id : ids) id = static_cast<Id>(range.first - 1);
    tile.write_grain(group.rank(), ids);
    group.sync();
    visit_offsets(group, offsets, range, first, group.size() * N, [&](index i, unsigned position) {
      const bool is_empty = i < count && offset_at(offsets, i + 1) == first + position;
      if (!is_empty) tile[static_cast<int>(position)] = static_cast<Id>(i);
    });
    group.sync();
    ids = tile.read_grain(group.rank());
    if constexpr (has_option<kind::scratch, Options...>) group.sync();
    ids = inclusive_scan(group, ids, maximum, options...);
    for (Id& id : ids) id = id == count ? -1 : id;
    return ids;
  }

  // The payload is the result: items of int or of long long.
  template <class Group, class Payload, class...>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t blocks) {
    using tile = shared_tile<value_of<Payload>, N>;
    return either({tile::bytes(max_size<Group>), tile::align}, scan_function<false>::need<Group, Payload>(blocks));
  }
};

}  // namespace detail

/// merge_path(group, offsets, segments, diagonal, [among]) gives the cut at which segment + item reaches `diagonal`.
/// The path takes a segment's items and then its end, so it runs from offsets[0] to offsets[segments] + segments, and
/// equal parts of it are equal work. A cut just after a segment's last item moves past its end.
COHORT_OBJECT detail::merge_path_function merge_path{};

/// segment_heads<N>(group, offsets, segments, start, options...) gives a flag for each item of the tile at `start`,
/// set if an offset names it. With co::reverse it is set for the item before. These are the flags of co::restart_at.
template <int N>
COHORT_OBJECT detail::segment_heads_function<N> segment_heads{};

/// segment_ids<N>(group, offsets, segments, start, options...) gives the segment of each item of the tile at `start`,
/// or -1 if it has none. The ids are ints if `segments` is one or narrower, and otherwise long longs.
template <int N>
COHORT_OBJECT detail::segment_ids_function<N> segment_ids{};

}  // namespace cohort
