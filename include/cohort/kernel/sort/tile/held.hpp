// A tile while a block sorts it: what each thread holds, the places in shared memory, and the way out.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/kernel/sort/call.hpp>
#include <cohort/kernel/sort/stripes.hpp>
#include <cohort/kernel/sort/tile/exchanges.hpp>
#include <cohort/kernel/sort/tile/notes.hpp>
#include <cohort/kernel/sort/tile/segments.hpp>

namespace cohort::detail {

// The keys and one word for each; room to read past them; and then the values.
COHORT_ANYWHERE constexpr size_t tile_sort_values_at(int threads, int per_thread, int key_bytes) {
  const int beyond = 4 * (exchange_grain(per_thread) + exchange_steps);
  return shared_step(static_cast<size_t>(threads * (per_thread | 1) * (max_of(key_bytes, 4) + 4) + beyond));
}

// A thread's keys and values of a tile.
template <int N, class Call>
struct tile_items {
  items<typename Call::key, N, warp_striped> keys;
  items<typename Call::value, Call::has_values ? N : 1, warp_striped> values;

  template <int Threads>
  COHORT_DEVICE static tile_items load(block<Threads> group, const Call& call, short_range tile, auto... wanted) {
    const stripes<N> own{group, tile.size()};
    if constexpr (Call::has_values) {
      return {own.load(call.keys, tile, wanted...), own.load(call.values, tile, wanted...)};
    } else {
      return {own.load(call.keys, tile, wanted...), {}};
    }
  }
};

template <int Threads, int N, class Call>
struct held_tile {
  using Key = typename Call::key;
  using Value = typename Call::value;
  using Ordinal = wrapping<Key>;
  using ticket = bin_ticket<Call::has_marks>;
  static constexpr int capacity = Threads * N;
  static_assert(capacity <= 1 << 14, "cohort: a sort's tile has at most 16,384 items");

  block<Threads> group;
  const Call& call;
  index begin;
  int size;
  items<Key, N, warp_striped> keys = blank<items<Key, N, warp_striped>>();
  items<unsigned, N> notes{};  // for each key: its segment, then its ticket, and last its place
  stripes<N> own{group, size};
  unsigned char* shared = target::located_once(dynamic_shared<unsigned char>());

  COHORT_DEVICE void note_segments([[maybe_unused]] const auto& segments) {
    if constexpr (Call::has_segments) {
      segments.apply([&](const auto& segment_of) {
        own.for_padded([&](int i) {
          const tile_segment found = segment_of(own.item(i));
          notes[i] = own.holds(i) ? halves::of(found.begin, found.size) : halves::of(own.item(i), 0);
        });
      });
    }
  }

  // Without segments, an item past the tile's end gets the whole tile too.
  COHORT_DEVICE tile_stretch segment(int i) const { return {{Call::has_segments ? notes[i] : halves::of(0, size)}}; }
  COHORT_DEVICE bool lies_in_segment(int i) const { return Call::has_segments ? segment(i).size() != 0 : own.holds(i); }
  COHORT_DEVICE ticket ticket_of(int i) const { return {{notes[i]}}; }

  COHORT_DEVICE unsigned* bins() const { return reinterpret_cast<unsigned*>(shared); }
  template <class Number>
  COHORT_DEVICE Number* binned() const {
    return reinterpret_cast<Number*>(bins() + capacity);
  }
  COHORT_DEVICE Value* values() const {
    return reinterpret_cast<Value*>(shared + tile_sort_values_at(Threads, N, sizeof(Key)));
  }

  // A function that writes a key, and the value that came with it, to a place from `first` on.
  COHORT_DEVICE auto output(int first = 0) const {
    return [&, keys_out = call.keys.output_from(begin + first), values_out = call.values.output_from(begin + first)](
               int rank, const Key& key, [[maybe_unused]] int origin) {
      write(keys_out, rank, key);
      if constexpr (Call::has_values) write(values_out, rank, values()[origin]);
    };
  }

 private:
  template <class Out, class Item>
  COHORT_DEVICE static void write([[maybe_unused]] const Out& out, [[maybe_unused]] int rank,
                                  [[maybe_unused]] const Item& item) {
    if constexpr (is_given<Out>) out[static_cast<unsigned>(rank)] = convert<output_at<Out, Item>>(item);
  }
};

}  // namespace cohort::detail
