// Finds where each rank cuts its sorted keys, so that every rank gets as many as it gave.
//
// For each border between two ranks, a rank keeps a *window* of its keys that holds its cut. In a round, all ranks
// *propose* keys from all their windows, and count their own keys before each proposal. The sum of those counts is the
// proposal's place in the whole order, and says on which side of the border it lies. That narrows every window.
// Places in the stable order are distinct, so equal keys are no special case.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/kernel/sharded/order.hpp>
#include <cohort/kernel/sharded/starts.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

struct cut_search {
  const void* keys;  // the rank's own, sorted
  const index* starts;
  int rank, ranks;
  int samples;  // from each window
  int round = 0;
  unsigned long long* lows = nullptr;  // of the windows
  unsigned long long* highs = nullptr;
  // A rank's message has the places of its proposals in its shard, or -1, and from `keys_at` on their keys.
  unsigned char* own_message = nullptr;
  unsigned char* messages = nullptr;
  index message_bytes = 0, keys_at = 0;
  index* own_counts = nullptr;
  index* counts = nullptr;  // and then one that is not zero if any rank had a proposal

  COHORT_ANYWHERE index proposals_each() const { return index{ranks - 1} * samples; }
  COHORT_ANYWHERE index proposals() const { return ranks * proposals_each(); }
  COHORT_DEVICE index rows() const { return starts[rank + 1] - starts[rank]; }
  COHORT_DEVICE const unsigned char* message_with(index proposal) const {
    return messages + proposal / proposals_each() * message_bytes;
  }
  COHORT_DEVICE index place_of(index proposal) const {
    return reinterpret_cast<const index*>(message_with(proposal))[proposal % proposals_each()];
  }
};

// A window is cut into equal parts, with a proposal from each. Ranks take theirs at different places within the parts,
// so that keys which are spread alike over the ranks give proposals that are spread evenly.
template <class Key>
__global__ void __launch_bounds__(shard_threads) propose_cuts_kernel(cut_search call) {
  const index proposal = thread_in_shard_grid();
  if (proposal >= call.proposals_each()) return;
  const index border = proposal / call.samples;
  const index part = proposal % call.samples;
  const auto low = static_cast<index>(call.lows[border]);
  const auto high = static_cast<index>(min_of(call.highs[border], static_cast<unsigned long long>(call.rows())));
  const index begin = low + (high - low) * part / call.samples;
  const index end = low + (high - low) * (part + 1) / call.samples;

  constexpr unsigned golden = 40503;  // of 2^16
  const index phase = static_cast<unsigned>(call.rank + call.round + 1) * golden & 0xffff;
  const index place = begin < end ? begin + ((end - begin) * phase >> 16) : -1;
  reinterpret_cast<index*>(call.own_message)[proposal] = place;
  if (place >= 0)
    reinterpret_cast<Key*>(call.own_message + call.keys_at)[proposal] = static_cast<const Key*>(call.keys)[place];
}

template <class Key, class Order>
__global__ void __launch_bounds__(shard_threads) count_cuts_kernel(cut_search call, Order order) {
  const index proposal = thread_in_shard_grid();
  if (proposal >= call.proposals()) return;
  const index from = proposal / call.proposals_each();
  index count = call.place_of(proposal);
  if (count < 0) return;
  if (from != call.rank) {
    const auto* keys = reinterpret_cast<const Key*>(call.message_with(proposal) + call.keys_at);
    count = count_before(order, static_cast<const Key*>(call.keys), call.rows(), call.rank < from,
                         keys[proposal % call.proposals_each()]);
  }
  call.own_counts[proposal] = call.counts[proposal] = count;
}

template <class Search>
__global__ void __launch_bounds__(shard_threads) narrow_cuts_kernel(Search call) {
  const index proposal = thread_in_shard_grid();
  if (proposal >= call.proposals() || call.place_of(proposal) < 0) return;
  const index border = proposal % call.proposals_each() / call.samples;
  const auto count = static_cast<unsigned long long>(call.own_counts[proposal]);
  if (call.counts[proposal] < call.starts[border + 1]) {
    target::atomic_max(call.lows + border, count + (proposal / call.proposals_each() == call.rank ? 1 : 0));
  } else {
    target::atomic_min(call.highs + border, count);
  }
  target::atomic_max(reinterpret_cast<unsigned long long*>(call.counts + call.proposals()), 1ULL);
}

template <class Key>
struct propose_cuts_entry {
  static constexpr auto kernel() { return &propose_cuts_kernel<Key>; }
};

template <class Key, class Order>
struct count_cuts_entry {
  static constexpr auto kernel() { return &count_cuts_kernel<Key, Order>; }
};

template <class Search = cut_search>
struct narrow_cuts_entry {
  static constexpr auto kernel() { return &narrow_cuts_kernel<Search>; }
};

}  // namespace cohort::detail
