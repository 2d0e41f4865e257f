// The keys of a merge sort's tile in shared memory, with their values if it has any.
#pragma once

#include <cohort/coop/detail/staged_tile.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/kernel/merge/merge_path.hpp>
#include <cohort/kernel/merge/slots.hpp>
#include <cohort/kernel/merge/sort_call.hpp>

namespace cohort::detail {

template <class Selector, class Call>
class keyed_tile {
  using Key = typename Call::key;
  using Value = typename Call::value;
  static constexpr auto policy = policy_of<Selector, Call>;
  static constexpr size_t key_room = Call::room(policy, Call::key_size);

 public:
  using group = block<policy.block_threads>;
  static constexpr int n = policy.items_per_thread;
  static constexpr int capacity = sort_tile_items(policy);
  static constexpr bool has_values = is_given<Value>;

  // One thread's items.
  struct grain {
    items<Key, n> keys = blank<items<Key, n>>();
    items<Value, n> values = blank<items<Value, n>>();
  };

  COHORT_DEVICE explicit keyed_tile(Call& call) : call_(call) {}

  COHORT_DEVICE static grain read(int slot) {
    grain own;
    own.keys = keys().template read_grain<n>(slot);
    if constexpr (has_values) own.values = values().template read_grain<n>(slot);
    return own;
  }

  COHORT_DEVICE static void write(int slot, const grain& own) {
    keys().write_grain(slot, own.keys);
    if constexpr (has_values) values().write_grain(slot, own.values);
  }

  // See merge_grain.
  template <bool Overhangs = false>
  COHORT_DEVICE void merge(grain& own, slot_run left, slot_run right, int diagonal) const {
    own.keys = merge_grain<n, Overhangs>(keys(), left, right, diagonal, call_.before, [&](int i, int slot) {
      if constexpr (has_values) own.values[i] = values().at_byte(slot * Call::value_size);
    });
  }

  // Sorts a grain, but exchanges item i only with an item i - 1 that is_joined(i). That keeps equal keys in order.
  template <class IsJoined>
  COHORT_DEVICE void sort(grain& own, IsJoined is_joined) const {
    COHORT_UNROLL
    for (int round = 0; round < n; ++round) {
      COHORT_UNROLL
      for (int i = round % 2 + 1; i < n; i += 2) {
        const bool swaps = is_joined(i) && call_.before(own.keys[i], own.keys[i - 1]);
        swap_if(swaps, own.keys[i - 1], own.keys[i]);
        if constexpr (has_values) swap_if(swaps, own.values[i - 1], own.values[i]);
      }
    }
  }

  // Calls f(slots, iterator) for the keys and the values, with the items from `first` on of a place.
  template <class F>
  COHORT_DEVICE void for_sources(place from, index first, F f) const {
    call_.keys.read(from, first, [&](const auto& in) { f(keys(), in); });
    if constexpr (has_values) call_.values.read(from, first, [&](const auto& in) { f(values(), in); });
  }

  // Likewise, with where they go if so many passes are left.
  template <class F>
  COHORT_DEVICE void for_targets(int passes_left, index first, F f) const {
    write_route(call_.keys, passes_left, first, [&](const auto& out) { f(keys(), out); });
    if constexpr (has_values) write_route(call_.values, passes_left, first, [&](const auto& out) { f(values(), out); });
  }

  // The warp starts to bring the items from `first` on to these slots.
  COHORT_DEVICE void fetch(const target::bulk_loads& loads, place from, index first, slot_run to) const {
    if (to.count <= 0) return;
    for_sources(from, first, [&](auto room, const auto& in) { room.fetch(loads, in, to.first, to.count); });
  }

  // The warp writes these slots, which its own lanes have filled, to the items from `first` on.
  COHORT_DEVICE void flush(int passes_left, index first, slot_run from) const {
    if (from.count <= 0) return;
    const target::bulk_stores stores;
    for_targets(passes_left, first,
                [&](auto room, const auto& out) { room.flush(stores, out, from.first, from.count); });
    stores.wait();
  }

  // The warp's part of a tile's first `count` places.
  COHORT_DEVICE static slot_run share_of(int count) {
    return {warp_start<n, group>(), min_of(count - warp_start<n, group>(), warp::size() * n)};
  }

  // Writes the block's grains to the `count` items from `first` on. No thread may still be reading the slots.
  COHORT_DEVICE void store(const grain& own, int passes_left, index first, int count) const {
    const int shift = slot_for<Call::period>(first);
    const slot_run share = share_of(count);
    if (share.count > 0) write(shift + group::rank() * n, own);
    flush(passes_left, first + share.first, {shift + share.first, share.count});
  }

 private:
  COHORT_DEVICE static slots<Key> keys() { return slots<Key>{dynamic_shared<unsigned char>()}; }
  COHORT_DEVICE static slots<Value> values() { return slots<Value>{dynamic_shared<unsigned char>() + key_room}; }

  template <class T>
  COHORT_DEVICE static void swap_if(bool swaps, T& a, T& b) {
    const T first = a;
    a = swaps ? b : first;
    b = swaps ? first : b;
  }

  Call& call_;
};

}  // namespace cohort::detail
