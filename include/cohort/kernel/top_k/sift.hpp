// Top-k for a k that fits in shared memory. A thread or a warp takes a short segment, and blocks share the long ones.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/lanes.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/grid/arrivals.hpp>
#include <cohort/kernel/top_k/call.hpp>
#include <cohort/kernel/top_k/parts.hpp>
#include <cohort/kernel/top_k/sieve.hpp>
#include <cohort/kernel/top_k/tournament.hpp>

namespace cohort::detail {

// With a sample, the kernels sift that in place of the keys, and write only where the last one that is wanted lies.
template <class Arrays>
struct sifting : Arrays {
  int wanted;
  top_k_sample sample{};
  long_segments shares{};

  COHORT_DEVICE bool is_sampled() const { return sample.stride != 0; }

  COHORT_DEVICE item_range range_of(index segment) const {
    const item_range range = this->segments.range(segment);
    if (!is_sampled()) return range;
    const index begin = divide_up(range.begin, sample.stride);
    return {begin, max_of(begin, range.end / sample.stride)};
  }

  // Writes a segment's results. ranked(r) gives the key of a rank below `found`, and its position in the segment.
  template <class Group, class Ranked>
  COHORT_DEVICE void finish(Group group, index segment, item_range range, int found, Ranked ranked) {
    if (is_sampled()) {
      if (group.rank() == 0 && found > 0) sample.bounds[segment] = range.begin + ranked(found - 1).position;
      return;
    }
    for_each_read<4>(group, found, ranked,
                     [&](int rank, const auto& one) { this->write(segment, range, rank, one.key, one.position); });
    COHORT_NO_UNROLL
    for (int rank = found + group.rank(); rank < wanted; rank += group.size()) this->write_none(segment, rank);
  }
};

template <class Arrays>
struct short_top_k_call : sifting<Arrays> {
  index longest = 0;     // A longer segment is listed.
  bool spreads = false;  // A warp's segments lie far apart, which evens out the work unless threads take them.

  COHORT_ANYWHERE static constexpr size_t warp_bytes(top_k_policy policy) {
    return shared_step(pool_bytes<typename Arrays::key>(target::warp_size, policy.items_per_lane));
  }
  COHORT_ANYWHERE static constexpr size_t shared_bytes(top_k_policy policy) {
    return policy.block_threads / target::warp_size * warp_bytes(policy);
  }
};

// A part leaves a *list* of its best keys, in order. The last to finish of `fan_in` neighbours sifts their lists, which
// lie end to end, so that equal keys are still in the order of their positions. A second such round joins all.
template <class Arrays>
struct long_top_k_call : sifting<Arrays> {
  int fan_in = 1;
  int second_round = 0;  // its first slot
  void* listed_keys = nullptr;
  index* listed_positions = nullptr;
  target::signal* finished = nullptr;  // one for each slot

  COHORT_ANYWHERE static constexpr size_t shared_bytes(top_k_policy policy) {
    return pool_bytes<typename Arrays::key>(policy.block_threads, policy.candidates_per_thread);
  }
};

// Calls f with an iterator over the keys from `first` on: of `stored` in the workspace, or else of the input.
template <class Call, class F>
COHORT_DEVICE void with_keys(const Call& call, const void* stored, index first, F f) {
  using Key = typename Call::key;
  const auto* other = static_cast<const Key*>(stored);
  if constexpr (is_one_of<typename Call::input, Key*, const Key*>) {
    f((other != nullptr ? other : call.keys) + first);
  } else {
    other != nullptr ? f(other + first) : f(call.keys + first);
  }
}

// One thread ranks each of up to N keys against all.
template <int N, class Call>
COHORT_DEVICE void rank_alone(Call& call, index segment, item_range range) {
  using Key = typename Call::key;
  by_key_then_position<decltype(call.ranking.before)> precedes{call.ranking.before};
  const auto first = call.keys + range.begin;
  striped_keys<thread, Key, N> all{.count = static_cast<int>(range.end - range.begin)};
  all.read(first);
  COHORT_NO_UNROLL
  for (int own = 0; own < all.count; ++own) {
    const candidate<Key, int> judged{first[own], own};
    int rank = 0;
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) rank += all.has(i) && precedes(candidate<Key, int>{all.keys[i], i}, judged) ? 1 : 0;
    if (rank < call.wanted) call.write(segment, range, rank, judged.key, own);
  }
  for (int rank = all.count; rank < call.wanted; ++rank) call.write_none(segment, rank);
}

template <class Call>
COHORT_DEVICE void rank_by_tournament(Call& call, unsigned char* memory, index segment, item_range range) {
  const auto keys = call.keys + range.begin;
  const auto length = static_cast<int>(range.end - range.begin);
  tournament rounds{memory, keys, length, call.ranking.before};
  COHORT_NO_UNROLL
  for (int first = 0; first < call.wanted; first += warp::size()) {
    const int count = min_of(min_of(call.wanted, length) - first, warp::size());
    int own = 0;
    COHORT_NO_UNROLL
    for (int i = 0; i < count; ++i) {
      const int position = rounds.next();
      if (i == warp::rank()) own = position;
    }
    if (const int rank = first + warp::rank(); warp::rank() < count) {
      call.write(segment, range, rank, keys[own], own);
    } else if (rank < call.wanted) {
      call.write_none(segment, rank);
    }
  }
}

// Calls f(segment, range) in the whole warp for each of the lanes in `owners`, while the next one's keys are on their
// way. The lanes' segments lie `spacing` apart.
template <class Call, class F>
COHORT_DEVICE void take_turns(const Call& call, unsigned owners, index first, int spacing, F f) {
  const auto next = [&] { return first + target::lowest_bit(owners) * spacing; };
  while (owners != 0) {
    const index segment = next();
    owners &= owners - 1;
    if (owners != 0 && !call.is_sampled()) prefetch_start(call.keys, call.range_of(next()));
    f(segment, call.range_of(segment));
  }
}

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    short_top_k_kernel(launch_stamp stamp, Call call) {
  using Key = typename Call::key;
  using Before = decltype(call.ranking.before);
  constexpr top_k_policy policy = policy_of<Selector, Call>;
  constexpr int n = policy.items_per_lane;
  constexpr auto warp_bytes = static_cast<unsigned>(Call::warp_bytes(policy));
  const int warp_in_block = checked_block<Selector, Call>(stamp).rank() / target::warp_size;
  unsigned char* memory = target::located_once(dynamic_shared<unsigned char>() + warp_in_block * warp_bytes);
  const warp group;

  // Neighbouring segments go to different blocks, so that a few spread over the GPU.
  const int warps = target::block_count() * (policy.block_threads / target::warp_size);
  const int number = warp_in_block * target::block_count() + target::block_index();
  const int spacing = call.spreads ? warps : 1;
  for (index first = call.spreads ? number : number * group.size(); first < call.segments.count;
       first += warps * group.size()) {
    const index own = first + group.rank() * spacing;
    bool is_left = own < call.segments.count;
    const item_range own_range = is_left ? call.range_of(own) : item_range{};
    const index length = own_range.end - own_range.begin;
    const auto takes = [&](bool suits) {
      const bool taken = is_left && suits;
      is_left = is_left && !suits;
      return taken;
    };

    if (takes(length > call.longest)) call.shares.add(own, length);
    if (takes(length <= n && call.wanted <= n && !call.is_sampled())) rank_alone<n>(call, own, own_range);
    if constexpr (tournament::takes<Before, Key>) {
      const bool suits = length <= tournament::longest_in(warp_bytes) && !call.is_sampled() &&
                         min_of(length, index{call.wanted}) <= tournament::most_rounds;
      take_turns(call, target::ballot(target::all_lanes, takes(suits)), first, spacing,
                 [&](index segment, item_range range) { rank_by_tournament(call, memory, segment, range); });
    }
    take_turns(call, target::ballot(target::all_lanes, is_left), first, spacing, [&](index segment, item_range range) {
      sieve<warp, Key, n, n, Before> best{memory, call.ranking.before};
      with_keys(call, call.sample.keys, range.begin, [&](const auto& keys) {
        const int found = best.run(keys, static_cast<unsigned>(range.end - range.begin), call.wanted);
        call.finish(group, segment, range, found,
                    [&](int rank) { return candidate<Key, index>{keys[best[rank]], best[rank]}; });
      });
    });
  }
}

// Sifts a part, and then the lists of as many rounds as this block is the last to reach.
template <class Group, class Sieve, class Call>
COHORT_DEVICE void sift_part(Group group, Sieve& best, Call& call, const segment_part& part) {
  using Key = typename Call::key;
  Key* const listed_keys = static_cast<Key*>(call.listed_keys);
  const index k = call.wanted;
  index first = part.begin;
  index length = part.end - part.begin;
  target::require(length < 1LL << 32, "the segments of a top-k overlap too much");
  int number = part.number;
  int lists = part.parts;
  int first_slot = part.first_slot;
  index last_list = min_of(part.last_length, k);
  for (bool joins = false;; joins = true) {
    const int team = number / call.fan_in;
    const int team_slot = first_slot + team * call.fan_in;
    const arrivals finished{lists > 1 ? call.finished + team_slot : nullptr};
    if (lists > 1) finished.enter(group);
    with_keys(call, joins ? listed_keys : call.sample.keys, joins ? first : part.range.begin + first,
              [&](const auto& keys) {
                const int found = best.run(keys, static_cast<unsigned>(length), call.wanted,
                                           joins ? static_cast<int>(length) / call.wanted : 0);
                const auto ranked = [&](int rank) {
                  const unsigned at = best[rank];
                  return candidate<Key, index>{keys[at], joins ? call.listed_positions[first + at] : first + at};
                };
                if (lists == 1) return call.finish(group, part.segment, part.range, found, ranked);
                for_each_read<4>(group, found, ranked, [&](int rank, const auto& one) {
                  listed_keys[(first_slot + number) * k + rank] = one.key;
                  call.listed_positions[(first_slot + number) * k + rank] = one.position;
                });
              });
    if (lists == 1) return;
    const int members = min_of(lists - team * call.fan_in, call.fan_in);
    if (!finished.is_last(group, members)) return;

    const int teams = divide_up(lists, call.fan_in);
    first = team_slot * k;
    length = (members - 1) * k + (team == teams - 1 ? last_list : k);
    if (lists - (teams - 1) * call.fan_in > 1) last_list = k;
    number = team;
    lists = teams;
    first_slot = call.second_round + 2 * part.first_chunk / call.fan_in;
  }
}

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    long_top_k_kernel(launch_stamp stamp, Call call) {
  constexpr top_k_policy policy = policy_of<Selector, Call>;
  const auto group = checked_block<Selector, Call>(stamp);
  sieve<bare<decltype(group)>, typename Call::key, policy.items_per_thread, policy.candidates_per_thread,
        decltype(call.ranking.before)>
      best{target::located_once(dynamic_shared<unsigned char>()), call.ranking.before};
  call.shares.for_each_part(
      group, call.segments, [&](index segment) { return call.range_of(segment); },
      [&](const segment_part& part) { sift_part(group, best, call, part); });
}

template <class Selector, class Call>
struct short_top_k_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &short_top_k_kernel<Selector, Call>; }
};

template <class Selector, class Call>
struct long_top_k_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &long_top_k_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
