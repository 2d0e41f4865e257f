// The second half of a pass of group_by: a tile's items go through shared memory to their buckets.
#pragma once

#include <cohort/coop/radix_rank.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/group_by/call.hpp>

namespace cohort::detail {

template <class Call>
struct digit_scatter_call : Call {
  // Each bucket's shift comes first. Until the items are staged, the ranking has their room.
  COHORT_ANYWHERE static constexpr size_t items_at(group_by_policy policy) {
    return shared_step(sizeof(typename Call::origin) * ((1 << digit_bits_of(policy)) + 1));
  }
  COHORT_ANYWHERE static constexpr size_t shared_bytes(group_by_policy policy) {
    const size_t counters = static_cast<size_t>(policy.block_threads / 16) << digit_bits_of(policy);
    return items_at(policy) + max_of(tile_bytes(policy, sizeof(typename Call::origin) + sizeof(unsigned)),
                                     counters + Call::static_bytes(policy));
  }
};

template <auto Policy, class Call>
class digit_scatter {
  static constexpr int threads = Policy.block_threads, n = Policy.items_per_thread;
  static constexpr int bits = digit_bits_of(Policy), last_bucket = (1 << bits) - 1;
  static constexpr int buckets_each = divide_up(1 << bits, threads);
  using Origin = typename Call::origin;

 public:
  COHORT_DEVICE digit_scatter(const Call& call, index start, int size) : call_(call), start_(start), size_(size) {}

  // Puts the items in shared memory, bucket by bucket, and gives the number of those that lie in a group.
  COHORT_DEVICE int stage() const {
    const auto ids = call_.template load_ids<n>(group_, start_, size_);
    const auto firsts = load_firsts();
    const auto digits = transform(ids, [&](unsigned id) { return id == no_group ? last_bucket : digit_of(id); });
    const auto ranked = radix_rank<bits>(
        group_, digits, with_counts, scratch{staged_origins(), Call::shared_bytes(Policy) - Call::items_at(Policy)});
    COHORT_UNROLL
    for (int i = 0; i < buckets_each; ++i) {
      if (bucket(i) <= last_bucket) shifts()[bucket(i)] = firsts[i] - static_cast<Origin>(ranked.starts[i]);
    }
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) staged_ids()[ranked.ranks[i]] = ids[i];
    const auto origins = load_origins();
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) staged_origins()[ranked.ranks[i]] = origins[i];
    group_.sync();
    // In the first pass the last bucket is no group's, so its shift is the negative of its start.
    return call_.is_first() ? static_cast<int>(Origin{0} - shifts()[last_bucket]) : size_;
  }

  // Calls write(position, id, origin) for each. Only ids that changed since the count can find no room.
  template <class Write>
  COHORT_DEVICE void store(int count, Write write) const {
    using Position = wrapping<Origin>;
    constexpr int batch = n % 4 == 0 ? 4 : n % 2 == 0 ? 2 : 1;
    COHORT_NO_UNROLL
    for (int first = group_.rank(); first < count; first += batch * threads) {
      COHORT_UNROLL
      for (int i = 0; i < batch; ++i) {
        const int place = first + i * threads;
        const unsigned id = staged_ids()[place];
        const Origin origin = staged_origins()[place];
        const Position at = static_cast<Position>(shifts()[digit_of(id)]) + static_cast<Position>(place);
        if (place < count && at < static_cast<Position>(call_.items)) write(at, id, origin);
      }
    }
  }

 private:
  COHORT_DEVICE static Origin* shifts() { return reinterpret_cast<Origin*>(dynamic_shared<unsigned char>()); }
  COHORT_DEVICE static Origin* staged_origins() {
    return reinterpret_cast<Origin*>(dynamic_shared<unsigned char>() + Call::items_at(Policy));
  }
  COHORT_DEVICE static unsigned* staged_ids() { return reinterpret_cast<unsigned*>(staged_origins() + threads * n); }
  COHORT_DEVICE int digit_of(unsigned id) const { return call_.pass.digit_of(id); }
  COHORT_DEVICE int bucket(int i) const { return i * threads + group_.rank(); }

  // Where the tile's items for each of the thread's buckets begin.
  COHORT_DEVICE items<Origin, buckets_each> load_firsts() const {
    items<Origin, buckets_each> firsts;
    COHORT_UNROLL
    for (int i = 0; i < buckets_each; ++i)
      firsts[i] = bucket(i) < call_.pass.buckets ? call_.pass.start(bucket(i), target::block_index()) : 0;
    return firsts;
  }

  COHORT_DEVICE items<Origin, n, warp_striped> load_origins() const {
    if (call_.from.origins != nullptr) return load<n, warp_striped>(group_, call_.from.origins + start_, valid{size_});
    items<Origin, n, warp_striped> own;
    COHORT_UNROLL
    for (int i = 0; i < n; ++i)
      own[i] = static_cast<Origin>(start_ + position<warp_striped, n>(group_.rank(), threads, i));
    return own;
  }

  block<threads> group_;
  const Call& call_;
  index start_;
  int size_;
};

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    scatter_digits_kernel(launch_stamp stamp, Call call) {
  constexpr auto policy = policy_of<Selector, Call>;
  constexpr int tile_items = policy.block_threads * policy.items_per_thread;
  const auto group = checked_block<Selector, Call>(stamp);
  const index start = index{target::block_index()} * tile_items;
  target::wait_for_previous_kernel();
  if (call.is_first() && start == 0 && group.rank() == 0) *call.grouped = call.pass.start(call.pass.buckets, 0);
  const int size = call.tile_size(start, tile_items);
  if (size == 0) return;
  if (group.rank() == group.size() - 1 && call.from.origins != nullptr)
    prefetch_items(call.from.origins, start, size, call.items);

  const digit_scatter<policy, Call> tile{call, start, size};
  const int count = tile.stage();
  const auto& to = call.to;
  if (to.origins != nullptr) {
    tile.store(count, [&](auto at, unsigned id, auto origin) { to.ids[at] = id, to.origins[at] = origin; });
  } else {
    tile.store(count, [&](auto at, unsigned id, auto origin) {
      if (to.ids != nullptr) to.ids[at] = id;
      if (static_cast<index>(at) < call.order_size)
        call.order[static_cast<index>(at)] = static_cast<output_at<decltype(call.order), index>>(origin);
    });
  }
}

template <class Selector, class Call>
struct scatter_digits_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &scatter_digits_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
