// How a group wider than a warp splits into the next level. Reduce and scan are written once against this.
//
// A level divides its group into *members*, each of which is a level itself, down to lanes. Every member posts one
// value. Between gather() and release(), the *leader* reads the posts by grains, may write a reply to each, and may
// announce a total; rank 0 may announce a prefix. A member then collects its reply. No two of these steps touch the
// same memory without a barrier between them, even across calls, so a level can be used again at once.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/lanes.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/group/shared_tile.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

enum notice : int { total_notice, prefix_notice, notices };

// The most posts that one of the leader's threads holds in registers.
template <class T>
inline constexpr int longest_grain = clamp(32 / next_power_of_two(sizeof(T)), 1, 8);

// Members are as narrow as the leader's grains allow: on a full chip, shared memory is cheaper than shuffles.
template <class Group, class T>
inline constexpr int narrowest_member =
    next_power_of_two(divide_up(max_size<Group>, target::warp_size* longest_grain<T>));

// The first warp of a group that lies within one block.
template <class Group>
COHORT_DEVICE auto first_warp(Group group) {
  const int size = min_size<Group> >= target::warp_size ? target::warp_size : min_of(group.size(), target::warp_size);
  return lanes<target::warp_size, (min_size<Group> >= target::warp_size)>{first_lanes(size), group.rank(), size};
}

// A group whose size, known only at run time, has turned out to be whole warps and at most MostThreads.
template <class Group, int MostThreads>
struct few_warps : Group {};

template <class Group, int MostThreads>
struct shape_of<few_warps<Group, MostThreads>> {
  static constexpr group_shape value{
      .min_size = target::warp_size, .max_size = MostThreads, .size_step = target::warp_size};
};

// A block or a part of one. Its members are runs of Width lanes, and its first warp leads.
template <class Group, class T, int Width = narrowest_member<Group, T>>
class block_level {
  static constexpr int most_members = divide_up(max_size<Group>, Width);

 public:
  static constexpr int grain = next_power_of_two(divide_up(most_members, target::warp_size));
  static constexpr bool equal_members = divides_by<Group, Width>;
  static constexpr bool equal_grains = divides_by<Group, Width * grain>;
  static constexpr bool full_grains = has_fixed_size<Group> && most_members == grain * target::warp_size;
  static constexpr bool one_round = true;

 private:
  using posts = shared_tile<T, grain>;
  static constexpr size_t post_bytes = posts::bytes(divide_up(most_members, grain));

 public:
  static constexpr size_t bytes = post_bytes + notices * sizeof(T);
  static constexpr size_t align = posts::align;

  COHORT_DEVICE explicit block_level(unsigned char* memory) : memory_(memory) {}

  COHORT_DEVICE static int rank() { return Group::rank(); }
  COHORT_DEVICE static int size() { return Group::size(); }

  // With a few whole warps, the same memory has a post for each thread. That saves the members' shuffles, and most
  // guards.
  static constexpr bool may_narrow =
      !has_fixed_size<Group> && Width > 1 && Width < target::warp_size&& most_members >= target::warp_size;
  COHORT_DEVICE static bool narrows() { return size() <= most_members && size() % target::warp_size == 0; }
  COHORT_DEVICE auto narrowed() const { return block_level<few_warps<Group, most_members>, T, 1>{memory_}; }

  COHORT_DEVICE static auto member() { return lanes_around<Width>(Group{}); }
  COHORT_DEVICE static int member_width() { return Width; }
  COHORT_DEVICE static int member_index() { return rank() / Width; }
  COHORT_DEVICE static int member_count() { return divide_up(size(), Width); }

  COHORT_DEVICE static bool leads() { return rank() < target::warp_size; }
  COHORT_DEVICE static auto leader() { return first_warp(Group{}); }

  COHORT_DEVICE static void gather(bool /*posted*/) { Group::sync(); }
  COHORT_DEVICE static void release(bool /*with_prefix*/ = false) { Group::sync(); }

  COHORT_DEVICE void post(bool from_here, const T& value) const {
    member().sync();  // The member's other lanes may not have collected the last reply yet.
    if (from_here) target::assign(posts{memory_}[member_index()], value);
  }
  COHORT_DEVICE T collect() const { return posts{memory_}[member_index()]; }

  template <bool Whole>
  COHORT_DEVICE items<T, grain> read_posts(int first, limit<Whole> count) const {
    const bool has_grain = most_members == grain * target::warp_size || !count.is_empty();
    return has_grain ? posts{memory_}.read_grain(first / grain) : blank<items<T, grain>>();
  }
  template <bool Whole>
  COHORT_DEVICE void write_replies(int first, limit<Whole> count, const items<T, grain>& replies) const {
    if (!count.is_empty()) posts{memory_}.write_grain(first / grain, replies);
  }

  COHORT_DEVICE void announce(notice which, const T& value) const { target::assign(board()[which], value); }
  COHORT_DEVICE T announced(notice which) const { return board()[which]; }

 private:
  COHORT_DEVICE T* board() const { return reinterpret_cast<T*>(memory_ + post_bytes); }

  unsigned char* memory_;
};

// The ranks of a level that hold values, as the caller's member sees them.
template <class Level, bool Whole>
COHORT_DEVICE auto in_member(const Level& level, limit<Whole> ranks) {
  return ranks.template window<Level::equal_members>(level.member_index() * level.member_width(), level.member_width());
}

// The members that hold values.
template <class Level, bool Whole>
COHORT_DEVICE limit<Whole> members_of(const Level& level, limit<Whole> ranks) {
  return Whole ? limit<Whole>{level.member_count()} : ranks.runs_of(level.member_width());
}

template <class Level, bool Whole>
using round_limit = limit<Whole && Level::full_grains>;

// The leader takes the posts in rounds, one grain to each of its threads. Only a cluster or grid may need a second
// round. Calls step(first, own, grains) for each: where the caller's grain starts, its posts, and the round's grains.
template <bool Reverse, class Level, bool Whole, class Step>
COHORT_DEVICE void for_each_round(const Level& level, limit<Whole> members, Step step) {
  constexpr int grain = Level::grain;
  const auto leader = level.leader();
  const int own_first = leader.rank() * grain;
  if constexpr (Level::one_round) {
    leader.sync();  // Spares the shuffles a test for divergence, and the code for that case.
    const round_limit<Level, Whole> posts{members.count};
    const round_limit<Level, Whole> all_or_none{posts.has(own_first) ? grain : 0};
    step(own_first, Whole && Level::equal_grains ? all_or_none : posts.from(own_first), posts.runs_of(grain));
  } else {
    const int size = leader.size() * grain;
    COHORT_NO_UNROLL
    for (int done = 0; done < members.count; done += size) {
      const int first = Reverse ? (members.count - 1) / size * size - done : done;
      const limit<false> posts{min_of(members.count - first, size)};
      step(first + own_first, posts.from(own_first), posts.runs_of(grain));
    }
  }
}

}  // namespace cohort::detail
