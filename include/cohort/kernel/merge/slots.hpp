// A tile's items in shared memory, and how a warp moves a run of them from and to global memory.
#pragma once

#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/target/bulk.hpp>

namespace cohort::detail {

// A run moves in bulk if it lies as far past a 16-byte border in shared memory as in global memory. It does if its
// slot and its position in an aligned array agree modulo this period. Large items do without, to spare the padding.
COHORT_ANYWHERE constexpr int slot_period(int item_bytes) {
  const int period = item_bytes == 0 ? 1 : 16 / min_of(item_bytes & -item_bytes, 16);
  return item_bytes * period <= 256 ? period : 1;
}

// The first slot from `least` on that agrees with `position` modulo Period.
template <int Period>
COHORT_DEVICE int slot_for(index position, int least = 0) {
  return least + ((static_cast<int>(position & (Period - 1)) - least) & (Period - 1));
}

// How many items of this size a thread has on their way at once, where it moves them itself.
template <class T>
inline constexpr int items_in_flight = clamp(32 / static_cast<int>(sizeof(T)), 1, 8);

// Calls write(i, read(i)) for this lane's share of [0, count), with several reads under way.
template <class T, class Read, class Write>
COHORT_DEVICE void move_by_warp(int count, Read read, Write write) {
  constexpr int n = items_in_flight<T>;
  COHORT_NO_UNROLL
  for (int first = warp::rank(); first < count; first += n * warp::size()) {
    auto held = blank<items<T, n>>();
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      if (first + i * warp::size() < count) held[i] = read(first + i * warp::size());
    }
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      if (first + i * warp::size() < count) write(first + i * warp::size(), held[i]);
    }
  }
}

template <class T>
class slots {
 public:
  COHORT_DEVICE explicit slots(unsigned char* memory) : memory_(memory) {}

  COHORT_DEVICE T* at(int slot) const { return reinterpret_cast<T*>(memory_) + slot; }

  // The item that starts at this byte. A merge reads one item past its runs, and that need not be a valid bool.
  COHORT_DEVICE T at_byte(int offset) const {
    if constexpr (is_same<T, bool>) {
      return memory_[offset] != 0;
    } else {
      return *reinterpret_cast<const T*>(memory_ + offset);
    }
  }

  template <int N>
  COHORT_DEVICE items<T, N> read_grain(int slot) const {
    auto grain = blank<items<T, N>>();
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) grain[i] = at_byte((slot + i) * static_cast<int>(sizeof(T)));
    return grain;
  }

  template <int N>
  COHORT_DEVICE void write_grain(int slot, const items<T, N>& grain) const {
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) at(slot)[i] = grain[i];
  }

  // The warp starts to bring `count` items to the slots from `slot` on.
  template <class In>
  COHORT_DEVICE void fetch(const target::bulk_loads& loads, const In& from, int slot, int count) const {
    if (count <= 0) return;
    T* to = at(slot);
    if constexpr (is_one_of<In, T*, const T*>) {
      const auto middle = [&](void* into, const void* out_of, unsigned bytes) { loads.start(into, out_of, bytes); };
      const auto end = [](void* into, const void* out_of) { target::start_copy<word_bytes>(into, out_of); };
      if (move_in_bulk(to, from, count, middle, end)) return;
    }
    move_by_warp<T>(
        count, [&](int i) { return convert<T, value_at<In>>(from[i]); }, [&](int i, const T& item) { to[i] = item; });
  }

  // The warp starts to write the `count` items from `slot` on.
  template <class Out>
  COHORT_DEVICE void flush(const target::bulk_stores& stores, const Out& to, int slot, int count) const {
    if (count <= 0) return;
    const T* from = at(slot);
    if constexpr (is_same<Out, T*>) {
      const auto middle = [&](void* into, const void* out_of, unsigned bytes) { stores.start(into, out_of, bytes); };
      const auto end = [](void* into, const void* out_of) {
        target::write_piece(into, target::read_piece<word_bytes>(out_of));
      };
      if (move_in_bulk(to, from, count, middle, end)) return;
    }
    for (int i = warp::rank(); i < count; i += warp::size()) to[i] = convert<output_at<Out, T>>(from[i]);
  }

 private:
  static constexpr size_t word_bytes = min_of(alignof(T), size_t{4});

  // Hands `middle` the whole 16-byte pieces. Half of the lanes hand `end` the words before those, and half the rest.
  template <class Middle, class End>
  COHORT_DEVICE static bool move_in_bulk(T* to, const T* from, int count, Middle middle, End end) {
    constexpr auto piece = static_cast<unsigned>(target::widest_access);
    const auto address = static_cast<unsigned>(target::address_of(from));
    if ((address - static_cast<unsigned>(target::address_of(to))) % piece != 0) return false;
    const auto bytes = static_cast<unsigned>(count * sizeof(T));
    const unsigned head = min_of((0 - address) % piece, bytes);
    const unsigned whole = (bytes - head) / piece * piece;
    auto* into = reinterpret_cast<unsigned char*>(to);
    const auto* out_of = reinterpret_cast<const unsigned char*>(from);
    middle(into + head, out_of + head, whole);
    const bool in_head = warp::rank() < warp::size() / 2;
    const unsigned own = (in_head ? 0 : head + whole) + warp::rank() % (warp::size() / 2) * unsigned{word_bytes};
    if (own < (in_head ? head : bytes)) end(into + own, out_of + own);
    return true;
  }

  unsigned char* memory_;
};

}  // namespace cohort::detail
