// Where the chunks of whole blocks start. A block waits for its search, and the grid for its slowest block, so these
// cuts take more care than those of threads and warps.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/lanes.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/segments/chunks.hpp>
#include <cohort/kernel/segments/forms.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail {

// The steps fall into equal shares. Equal steps need not take equal time, so each of the last `tapered` shares is three
// chunks of falling length, and blocks that finish early take more of the short ones.
struct division {
  static constexpr int parts = 16;  // of a share, which the three chunks split as 12, 3 and 1

  int shares = 1;
  int tapered = 0;

  COHORT_ANYWHERE constexpr index chunks() const { return index{shares} + 2 * tapered; }

  // How many parts lie before a chunk.
  COHORT_DEVICE index parts_before(int number) const {
    const auto passed = [&](int first) { return clamp(number - first, 0, tapered); };
    return index{min_of(number, shares - tapered)} * parts +
           (12 * passed(shares - tapered) + 3 * passed(shares) + passed(shares + tapered));
  }
};

// The lane's first probe of a search. They lie at doubling distances from where segments of even lengths would put the
// cut. A good guess saves all rounds but one or two, and a bad one costs one.
COHORT_DEVICE index probe_near(float fraction, index count) {
  constexpr int half = target::warp_size / 2;
  const auto guess = static_cast<index>(fraction * static_cast<float>(count));
  const int lane = warp::rank();
  return clamp(lane < half ? guess - (4 << (half - 1 - lane)) : guess + (4 << (lane - half)), index{0}, count - 1);
}

// Moves a cut to the nearer end of its segment, if that is within reach. Such a cut leaves no seam to join.
template <class Offsets>
COHORT_DEVICE cut snapped(const segment_list<Offsets>& list, const cut& found, index reach) {
  if (found.taken == 0) return found;
  const index left = list.offset(found.segment + 1) - found.item;
  if (min_of(found.taken, left) > reach) return found;
  return found.taken <= left ? cut{found.segment, found.item - found.taken, 0}
                             : cut{found.segment + 1, found.item + left, 0};
}

// A warp finds where chunk `number` starts. The segments, of which there is at least one, start at item `first`.
template <bool Snaps, class Offsets>
COHORT_DEVICE cut find_block_cut(const segment_list<Offsets>& list, index first, division split, int number) {
  // A cut moves by a quarter of a share at most, and in a large input by far less.
  constexpr index longest_reach = 4096;
  const index all_parts = index{split.shares} * division::parts;
  const index parts = split.parts_before(number);
  // This read needs no other, so it travels with those of the two ends.
  const index probe = probe_near(static_cast<float>(parts) / static_cast<float>(all_parts), list.count);
  const index probed = last_step_of(list, probe);

  const index part = divide_up(count_steps(list, first), all_parts);
  const index goal = first + parts * part;
  const auto lanes = lanes_of(warp{});
  const int passed = target::count_bits(target::ballot(target::all_lanes, probed <= goal));
  const index low = passed > 0 ? lanes.broadcast(probe, passed - 1) + 1 : 0;
  const index high = passed < target::warp_size ? lanes.broadcast(probe, passed) : list.count;
  if (number == 0) return {0, first, 0};
  const cut found = cut_at(warp{}, list, goal, low, high);
  return Snaps ? snapped(list, found, min_of(part * division::parts / 4, longest_reach)) : found;
}

struct chunk_cuts {
  cut ends[2];
  index lowest_item;  // of all segments
};

// Two warps search for a chunk's two ends. This ends with a barrier.
template <bool Snaps, int Threads, class Offsets>
COHORT_DEVICE chunk_cuts find_chunk_cuts(block<Threads> group, const segment_list<Offsets>& list, int number,
                                         division split) {
  auto& found = *reinterpret_cast<chunk_cuts*>(target::static_shared<sizeof(chunk_cuts), alignof(chunk_cuts), cut>());
  COHORT_NO_UNROLL
  for (int side = group.rank() / target::warp_size; side < 2; side += Threads / target::warp_size) {
    const index first = list.offset(0);
    const cut own = find_block_cut<Snaps>(list, first, split, number + side);
    if (warp::rank() == 0) found.ends[side] = own;
    if (group.rank() == 0) found.lowest_item = first;
  }
  group.sync();
  return found;
}

// Those of equal chunks, of which there may be just one.
template <int Threads, class Offsets>
COHORT_DEVICE chunk_cuts find_plain_cuts(block<Threads> group, const segment_list<Offsets>& list, int number,
                                         index chunks) {
  if (chunks == 1) return {{{0, list[0], 0}, {list.count, list[list.count], 0}}, 0};
  return find_chunk_cuts<false>(group, list, number, division{static_cast<int>(chunks)});
}

}  // namespace cohort::detail
