// Top-k for any k. The keys that reach a bound from a sample are *kept* in the workspace, in the order of their
// positions, for a stable sort. The bound almost surely keeps at least k and leaves room; if not, a search finds one.
#pragma once

#include <cohort/coop/reduce.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/top_k/call.hpp>
#include <cohort/kernel/top_k/parts.hpp>

namespace cohort::detail {

// Segment s keeps its keys and their positions in [begins[s], ends[s]), from s * room on.
struct kept_keys {
  index room;
  void* keys = nullptr;
  index* positions = nullptr;
  index* begins = nullptr;
  index* ends = nullptr;
};

// The sample has one key at a random place in each run of `stride` keys. This is the position of its i-th.
COHORT_ANYWHERE constexpr index sample_position(index i, index stride) {
  const unsigned long long fraction = scrambled(static_cast<unsigned>(i)) >> 8;
  return i * stride + static_cast<index>(fraction * static_cast<unsigned long long>(stride) >> 24);
}

// A part does not know where its keys go until the earlier parts have counted theirs. So `count` comes before
// `gather`, and stashes the positions if they are few, which spares `gather` another read.
enum class keep_step : unsigned char { sample, count, gather, write };

template <class Arrays>
struct keep_top_k_call : Arrays {
  kept_keys kept;
  top_k_sample sample{};
  long_segments shares{};
  index* counts = nullptr;    // for each slot
  unsigned* stash = nullptr;  // the same room for each segment, which its parts share equally

  COHORT_ANYWHERE static constexpr size_t shared_bytes(top_k_policy /*policy*/) { return 0; }
};

// One part's work, by a block whose threads each read N keys of a tile.
template <class Group, int N, class Call>
class part_keeper {
  using Key = typename Call::key;
  using entry = candidate<Key, index>;
  static constexpr index no_bound = -1;

 public:
  COHORT_DEVICE part_keeper(Call& call, const segment_part& part)
      : call_(call), part_(part), length_(part.range.end - part.range.begin), share_(call.kept.room / part.parts) {}

  COHORT_DEVICE void count() {
    if (part_.parts == 1) return;
    const index found = filter(part_.begin, part_.end, sampled_bound(), [&](index at, index position) {
      if (at < share_) stash()[at] = static_cast<unsigned>(position - part_.begin);
    });
    if (Group::rank() == 0) call_.counts[part_.first_slot + part_.number] = found;
  }

  COHORT_DEVICE void gather() {
    index total = 0;
    if (part_.parts > 1) total = sum_of_counts(part_.parts);
    if (part_.parts > 1 && suffices(total)) {
      const index first = sum_of_counts(part_.number);
      const index own = call_.counts[part_.first_slot + part_.number];
      if (own > share_ || part_.end - part_.begin > 1LL << 32) {
        keep(part_.begin, part_.end, sampled_bound(), first);
      } else {
        for (index i = Group::rank(); i < own; i += Group::size()) put(first + i, part_.begin + stash()[i]);
      }
    } else if (part_.number == 0) {
      total = keep_whole_segment();
    }
    if (part_.number == 0 && Group::rank() == 0) {
      call_.kept.begins[part_.segment] = home();
      call_.kept.ends[part_.segment] = home() + min_of(total, call_.kept.room);
    }
  }

 private:
  COHORT_DEVICE index home() const { return part_.segment * call_.kept.room; }
  COHORT_DEVICE unsigned* stash() const { return call_.stash + home() + part_.number * share_; }
  COHORT_DEVICE entry entry_at(index position) const { return {call_.keys[part_.range.begin + position], position}; }
  COHORT_DEVICE bool suffices(index count) const {
    return count >= min_of(call_.k, length_) && count <= call_.kept.room;
  }
  COHORT_DEVICE index sampled_bound() const {
    if (length_ <= call_.kept.room) return no_bound;
    return sample_position(call_.sample.bounds[part_.segment], call_.sample.stride) - part_.range.begin;
  }

  COHORT_DEVICE index sum_of_counts(int parts) const {
    index own = 0;
    for (int i = Group::rank(); i < parts; i += Group::size()) own += call_.counts[part_.first_slot + i];
    return sum(Group{}, own);
  }

  COHORT_DEVICE void put(index at, index position) const {
    static_cast<Key*>(call_.kept.keys)[home() + at] = entry_at(position).key;
    call_.kept.positions[home() + at] = position;
  }

  // Keeps what reaches the bound in [begin, end), from `first` on and as far as there is room. Counts all of it.
  COHORT_DEVICE index keep(index begin, index end, index bound, index first) {
    index* const positions = call_.kept.positions + home() + first;
    const index room = call_.kept.room - first;
    const index count = filter(begin, end, bound, [&](index at, index position) {
      if (at < room) positions[at] = position;
    });
    Group::sync();
    for (index i = Group::rank(); i < min_of(count, room); i += Group::size()) put(first + i, positions[i]);
    return count;
  }

  // Calls f(how many came before, position) for the keys in [begin, end) that reach the one at `bound_position`,
  // and counts them. A warp's keys are neighbours, so that ballots give their order.
  template <class F>
  COHORT_DEVICE index filter(index begin, index end, index bound_position, F f) {
    using warp_keys = striped_keys<warp, Key, N>;
    constexpr index tile = Group::size() * N;
    const auto keys = call_.keys + part_.range.begin;
    const entry bound = bound_position == no_bound ? blank<entry>() : entry_at(bound_position);
    const unsigned lower_lanes = (1U << warp::rank()) - 1;
    index count = 0;
    COHORT_NO_UNROLL
    for (index first = begin; first < end; first += tile) {
      const index start = min_of(first + Group::rank() / warp::size() * warp_keys::tile, end);
      warp_keys x{.count = static_cast<int>(min_of(end - start, index{warp_keys::tile}))};
      if (bound_position != no_bound) x.read(keys + start);
      const unsigned own =
          bound_position == no_bound ? x.below(x.count) : x.reaching(bound, start, call_.ranking.before);
      const auto [earlier, total] = exclusive_sum(Group{}, target::count_bits(own), with_aggregate);
      int at = target::shuffle<target::route::from_lane>(target::all_lanes, earlier, 0);
      target::for_each_bit(reduce(warp{}, own, bit_or), [&](int i) {
        const bool passes = target::has_bit(own, i);
        const unsigned lanes = target::ballot(target::all_lanes, passes);
        if (passes) f(count + at + target::count_bits(lanes & lower_lanes), start + x.place(i));
        at += target::count_bits(lanes);
      });
      count += total;
    }
    return count;
  }

  // Tries the sampled bound, and then random keys between one that keeps too few and one that keeps too many. Only a
  // comparator that is no order can fail to narrow the two counts.
  COHORT_DEVICE index keep_whole_segment() {
    index strict = no_bound, too_few = -1;
    index lax = no_bound, too_many = length_ + 1;
    index bound = sampled_bound();
    for (unsigned round = 0;; ++round) {
      const index count = keep(0, length_, bound, 0);
      if (suffices(count) || count <= too_few || count >= too_many) return count;
      if (count < call_.k) {
        strict = bound, too_few = count;
      } else {
        lax = bound, too_many = count;
      }
      bound = pick_between(strict, lax, round);
      if (bound == no_bound) return count;
      Group::sync();
    }
  }

  COHORT_DEVICE index pick_between(index strict, index lax, unsigned round) {
    constexpr int position_bits = 41;
    constexpr index none = 0x7fffffffffffffff;
    by_key_then_position<decltype(call_.ranking.before)> precedes{call_.ranking.before};
    const entry low = entry_at(max_of(strict, index{0}));
    const entry high = entry_at(max_of(lax, index{0}));
    index least = none;
    for (index i = Group::rank(); i < length_; i += Group::size()) {
      const entry own = entry_at(i);
      if ((strict == no_bound || precedes(low, own)) && (lax == no_bound || precedes(own, high))) {
        const index lot = scrambled(static_cast<unsigned>(i) ^ scrambled(round)) >> 10;
        least = min_of(least, lot << position_bits | i);
      }
    }
    least = reduce(Group{}, least, minimum);
    return least == none ? no_bound : least & ((index{1} << position_bits) - 1);
  }

  Call& call_;
  const segment_part& part_;
  index length_;
  index share_;  // of the stash
};

template <class Group, class F>
COHORT_DEVICE void for_each_below(Group group, index count, F f) {
  const index step = index{target::block_count()} * group.size();
  for (index i = index{target::block_index()} * group.size() + group.rank(); i < count; i += step) f(i);
}

// After the sort, the first k of each segment's kept keys are the results. This writes the i-th of all.
template <class Call>
COHORT_DEVICE void write_kept(Call& call, index i) {
  const index segment = i / call.k;
  const index rank = i - segment * call.k;
  if (const index at = segment * call.kept.room + rank; at < call.kept.ends[segment]) {
    const auto key = static_cast<const typename Call::key*>(call.kept.keys)[at];
    call.write(segment, call.segments.range(segment), rank, key, call.kept.positions[at]);
  } else {
    call.write_none(segment, rank);
  }
}

template <keep_step Step, class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    keep_top_k_kernel(launch_stamp stamp, Call call) {
  const auto group = checked_block<Selector, Call>(stamp);
  if constexpr (Step == keep_step::sample) {
    for_each_below(group, call.segments.items / call.sample.stride, [&](index i) {
      static_cast<typename Call::key*>(call.sample.keys)[i] = call.keys[sample_position(i, call.sample.stride)];
    });
  } else if constexpr (Step == keep_step::write) {
    for_each_below(group, call.segments.count * call.k, [&](index i) { write_kept(call, i); });
  } else {
    call.shares.for_each_part(
        group, call.segments, [&](index segment) { return call.segments.range(segment); },
        [&](const segment_part& part) {
          part_keeper<bare<decltype(group)>, policy_of<Selector, Call>.items_per_thread, Call> keeper{call, part};
          if constexpr (Step == keep_step::count) {
            keeper.count();
          } else {
            keeper.gather();
          }
        });
  }
}

template <keep_step Step, class Selector, class Call>
struct keep_top_k_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &keep_top_k_kernel<Step, Selector, Call>; }
};

}  // namespace cohort::detail
