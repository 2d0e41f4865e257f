// Parts of a warp or block.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/lanes.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/target/barriers.hpp>
#include <cohort/target/memory.hpp>

namespace cohort {

template <int Threads, class Parent>
class part;

namespace detail {

template <int Threads, class Parent>
struct shape_of<part<Threads, Parent>> {
  // A parent whose own size varies may leave any remainder.
  static constexpr int smallest = has_fixed_size<Parent> ? (max_size<Parent> - 1) % Threads + 1 : 1;
  static constexpr int per_parent = divide_up(max_size<Parent>, Threads);
  static constexpr group_shape value{
      .min_size = smallest, .max_size = min_of(Threads, max_size<Parent>), .siblings = siblings<Parent> * per_parent};

  COHORT_DEVICE static int sibling(part<Threads, Parent> group) {
    return shape_of<Parent>::sibling(Parent{}) * per_parent + group.index();
  }
};

// The hardware barrier of a group's first sibling, or 0 if the siblings cannot all have one. Halvings of a block are
// numbered as the nodes of a binary heap, so that parts of different sizes never meet at one barrier.
template <class Group>
inline constexpr int first_barrier = 0;

COHORT_ANYWHERE constexpr int first_barrier_of_halving(int part_threads, int block_threads) {
  const int parts = next_power_of_two(block_threads) / part_threads;
  return is_power_of_two(part_threads) && parts >= 2 && 2 * parts - 2 <= target::last_named_barrier ? parts - 1 : 0;
}

template <int Threads, int Block>
inline constexpr int first_barrier<part<Threads, block<Block>>> = first_barrier_of_halving(Threads, Block);

template <class Group>
inline constexpr bool needs_memory_barrier = !fits_in_warp<Group> && first_barrier<Group> == 0;

template <class Group>
COHORT_DEVICE target::memory_barrier& memory_barrier_of(Group group) {
  using barrier = target::memory_barrier;
  unsigned char* all = target::static_shared<sizeof(barrier) * siblings<Group>, alignof(barrier), barrier, Group>();
  return reinterpret_cast<barrier*>(all)[shape_of<Group>::sibling(group)];
}

template <class Group>
inline constexpr bool is_block = false;
template <int Threads>
inline constexpr bool is_block<block<Threads>> = true;

}  // namespace detail

/// The run of Threads ranks of a parent that holds the caller. Get one from partition.
template <int Threads, class Parent>
class part {
 public:
  COHORT_DEVICE static int rank() { return Parent::rank() % Threads; }

  /// Threads, or fewer in the last part where Threads does not divide the parent.
  COHORT_DEVICE static constexpr int size() {
    if constexpr (detail::has_fixed_size<part>) {
      return detail::max_size<part>;
    } else {
      return detail::min_of(Threads, Parent::size() - index() * Threads);
    }
  }

  /// This part's place among the parent's parts, and their number.
  COHORT_DEVICE static int index() { return Parent::rank() / Threads; }
  COHORT_DEVICE static constexpr int count() { return detail::divide_up(Parent::size(), Threads); }

  COHORT_DEVICE static void sync() {
    namespace target = detail::target;
    if constexpr (detail::fits_in_warp<part>) {
      detail::lanes_of(part{}).sync();
    } else if constexpr (detail::needs_memory_barrier<part>) {
      detail::memory_barrier_of(part{}).sync(size());
    } else {
      target::sync_named<detail::first_barrier<part>, detail::siblings<part>>(
          index(), detail::round_up(size(), target::warp_size));
    }
  }
};

/// Splits a group into runs of Threads ranks. The whole parent makes this call; after it, parts work independently.
template <int Threads, detail::any_group Parent>
COHORT_DEVICE auto partition(Parent parent) {
  constexpr int warp_size = detail::target::warp_size;
  constexpr bool within_warp = detail::fits_in_warp<Parent> && !detail::is_block<Parent>;
  if constexpr (detail::spans_blocks<Parent>) {
    static_assert(!detail::spans_blocks<Parent>, "cohort: a cluster or grid does not split; partition its block");
  } else if constexpr (within_warp) {
    static_assert(Threads >= 1 && Threads <= warp_size, "cohort: a warp splits into parts of 1 to 32 threads");
  } else {
    static_assert(Threads >= 1 && Threads <= detail::target::max_block_threads &&
                      (detail::is_power_of_two(Threads) || Threads % warp_size == 0),
                  "cohort: a block splits by a power of two or a multiple of 32, up to 1024");
  }
  part<detail::max_of(Threads, 1), detail::choose<detail::spans_blocks<Parent>, block<>, Parent>> group;
  if constexpr (detail::needs_memory_barrier<decltype(group)>) {
    parent.sync();  // An earlier partition of this kind may still be using the barriers.
    if (group.rank() == 0) detail::memory_barrier_of(group).prepare(group.size());
    parent.sync();
  }
  return group;
}

}  // namespace cohort
