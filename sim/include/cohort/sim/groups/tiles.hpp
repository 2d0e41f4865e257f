// Tiles whose size is in their type.
#pragma once

#include <bit>
#include <cohort/sim/groups/lanes.hpp>
#include <cohort/sim/groups/launch_groups.hpp>
#include <cstdint>
#include <type_traits>

namespace cooperative_groups {
namespace details {

template <unsigned Size>
class warp_tile : public lane_group {
 public:
  warp_tile(unsigned meta_rank, unsigned meta_size)
      : lane_group{
            {group_kind::lanes, ~0U >> (32 - Size) << rank_in_block() % 32 / Size * Size, meta_rank, meta_size}} {}

  // clang-format off
  template <class T> T shfl(T value, int rank) const { return __shfl_sync(mask(), value, rank, Size); }
  template <class T> T shfl_up(T value, unsigned by) const { return __shfl_up_sync(mask(), value, by, Size); }
  template <class T> T shfl_down(T value, unsigned by) const { return __shfl_down_sync(mask(), value, by, Size); }
  template <class T> T shfl_xor(T value, unsigned bits) const {
    return __shfl_xor_sync(mask(), value, static_cast<int>(bits), Size);
  }
  // clang-format on
};

// In shared memory, one for each of the block's warps.
inline thread_local std::uint64_t warp_slots[32];

/// One value from each warp of a tile.
template <class T, unsigned Size>
struct warp_values {
  T of[Size / 32];
};

/// Gives every thread of a wide tile the value that this lane has in each of its warps.
template <unsigned Size, class T>
warp_values<T, Size> values_of_lane(const T& value, unsigned lane) {
  static_assert(sizeof(T) <= sizeof *warp_slots, "cohort: a tile wider than a warp takes values of at most 8 bytes");
  const unsigned rank = rank_in_block(), first_warp = rank / Size * (Size / 32);
  if (rank % 32 == lane) __builtin_memcpy(&warp_slots[rank / 32], &value, sizeof(T));
  sim::tile_barrier(Size);
  warp_values<T, Size> values{};
  for (unsigned warp = 0; warp < Size / 32; ++warp) {
    __builtin_memcpy(static_cast<void*>(&values.of[warp]), &warp_slots[first_warp + warp], sizeof(T));
  }
  sim::tile_barrier(Size);
  return values;
}

template <unsigned Size>
class wide_tile : public partition {
 public:
  wide_tile(unsigned meta_rank, unsigned meta_size) : partition{{group_kind::wide_tile, Size, meta_rank, meta_size}} {}

  /// Every thread names the same rank.
  template <class T>
  T shfl(T value, unsigned rank) const {
    if (__ballot_sync(~0U, __shfl_sync(~0U, rank, 0) != rank) != 0) {
      sim::fail("the threads of a tile wider than a warp must all read the same rank");
    }
    return values_of_lane<Size>(value, rank % 32).of[rank % Size / 32];
  }

  int any(int predicate) const {
    int found = 0;
    for (const auto votes = values_of_lane<Size>(__any_sync(~0U, predicate), 0); const int vote : votes.of)
      found |= vote;
    return found;
  }

  int all(int predicate) const { return any(predicate == 0) == 0 ? 1 : 0; }
};

template <unsigned Size>
using tile_base = std::conditional_t<(Size <= 32), warp_tile<Size>, wide_tile<Size>>;

}  // namespace details

template <unsigned Size, class Parent = void>
class thread_block_tile : public details::tile_base<Size> {
  static_assert(std::has_single_bit(Size) && Size <= 1024, "cohort: a tile's size is a power of two, up to 1024");

 public:
  thread_block_tile(unsigned meta_rank, unsigned meta_size) : details::tile_base<Size>{meta_rank, meta_size} {}

  /// A tile converts to the type that leaves out its parent.
  template <class Other>
    requires std::is_void_v<Parent>
  thread_block_tile(const thread_block_tile<Size, Other>& tile) : details::tile_base<Size>{tile} {}

  static constexpr unsigned num_threads() { return Size; }
  static constexpr unsigned size() { return Size; }
  static unsigned thread_rank() { return details::rank_in_block() % Size; }
};

namespace details {

/// 0 for a group that is no tile.
template <class Group>
inline constexpr unsigned tile_size = 0;
template <unsigned Size, class Parent>
inline constexpr unsigned tile_size<thread_block_tile<Size, Parent>> = Size;

}  // namespace details

/// A tile wider than a warp also synchronises its parent, as it does on a GPU.
template <unsigned Size, class Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent& parent,
                                                details::call_site site = details::call_site::here()) {
  static_assert(std::is_same_v<Parent, thread_block> || Size <= details::tile_size<Parent>,
                "cohort: a tile's parent is a block, or a tile that is at least as large");
  if constexpr (Size > 32) parent.sync(site);
  return {static_cast<unsigned>(parent.thread_rank() / Size), static_cast<unsigned>((parent.size() + Size - 1) / Size)};
}

inline thread_block_tile<1> this_thread() { return {0, 1}; }

}  // namespace cooperative_groups
