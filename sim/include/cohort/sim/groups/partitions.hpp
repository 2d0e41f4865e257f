// Partitions that are chosen at run time.
#pragma once

#include <bit>
#include <cohort/sim/groups/lanes.hpp>
#include <cstdint>
#include <type_traits>

namespace cooperative_groups {
namespace details {

/// The lanes of the caller's warp that belong to the group.
inline unsigned lanes_of(const thread_group& group) {
  if (data_of(group).kind == group_kind::lanes) return data_of(group).members;
  if (data_of(group).kind > group_kind::block) sim::fail("a cluster or grid cannot be split into tiles");
  const unsigned from_this_warp = block_threads() - rank_in_block() / 32 * 32;
  return from_this_warp >= 32 ? ~0U : (1U << from_this_warp) - 1;
}

inline group_data tile_of(const thread_group& parent, unsigned size) {
  if (!std::has_single_bit(size) || size > 32) sim::fail("a tile of run-time size has 1, 2, 4, 8, 16 or 32 threads");
  const unsigned lanes = lanes_of(parent), own_tile = rank_among(lanes, sim::lane()) / size;
  unsigned members = 0;
  for (int lane = 0; lane < 32; ++lane) members |= rank_among(lanes, lane) / size == own_tile ? lanes & 1U << lane : 0;
  return {group_kind::lanes, members, static_cast<unsigned>(parent.thread_rank() / size),
          static_cast<unsigned>((parent.size() + size - 1) / size)};
}

template <class Group>
unsigned lanes_to_split(const Group& group) {
  static_assert(std::is_base_of_v<lane_group, Group>,
                "cohort: a labeled or binary partition splits a coalesced group, or a tile of at most 32 threads");
  return data_of(group).members;
}

}  // namespace details

inline thread_group tiled_partition(const thread_group& parent, unsigned size) {
  return thread_group{details::tile_of(parent, size)};
}

inline coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
  const coalesced_group tile{details::tile_of(parent, size)};
  return parent.size() <= size ? parent : tile;
}

/// Those that pass `false` are the first group.
template <class Group>
coalesced_group binary_partition(const Group& group, bool side) {
  const unsigned lanes = details::lanes_to_split(group), ayes = __ballot_sync(lanes, side);
  if (ayes == 0 || ayes == lanes) return coalesced_group{{details::group_kind::lanes, lanes}};
  return coalesced_group{{details::group_kind::lanes, side ? ayes : lanes & ~ayes, side ? 1U : 0U, 2}};
}

/// The groups are numbered in the order of their first lanes.
template <class Group, class Label>
coalesced_group labeled_partition(const Group& group, Label label) {
  static_assert(std::is_integral_v<Label> || std::is_pointer_v<Label>, "cohort: a label is an integer or a pointer");
  if constexpr (std::is_same_v<Label, bool>) {
    return binary_partition(group, label);
  } else {
    const unsigned lanes = details::lanes_to_split(group), peers = __match_any_sync(lanes, label);
    const int leader = std::countr_zero(peers);
    const unsigned leaders = __ballot_sync(lanes, details::sim::lane() == leader);
    return coalesced_group{
        {details::group_kind::lanes, peers, details::rank_among(leaders, leader), details::count(leaders)}};
  }
}

}  // namespace cooperative_groups
