// A thread's valid keys as a queue: the one that comes first, and of equal keys the earliest, is at its head.
#pragma once

#include <cohort/coop/detail/fold.hpp>
#include <cohort/coop/detail/key_order.hpp>
#include <cohort/coop/detail/origins.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/group/shared_tile.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail {

// `head()` is an ordinal. That of an empty queue is the greatest, which a real key may equal. `pop_if` writes the
// head's *slot* in a tile that the group's queues share. After a barrier, `collect` gives the keys in any slots, and
// where they stood. The tile has room for the keys. Origins come last, and may take all of origin_scratch.

template <class Key>
inline constexpr wrapping<Key> last_ordinal = ~wrapping<Key>{0};

template <bool Descending, class Key, int N, bool Whole>
COHORT_DEVICE items<wrapping<Key>, N> ordinals_of(const items<Key, N>& keys, limit<Whole> own) {
  items<wrapping<Key>, N> ordinals;
  COHORT_UNROLL
  for (int i = 0; i < N; ++i) ordinals[i] = own.has(i) ? ordinal<Descending>(keys[i]) : last_ordinal<Key>;
  return ordinals;
}

// Costs nothing to make, and looks at all keys in each pop.
template <class Group, class Key, int N, bool Descending>
class searched_queue {
  static_assert(N <= 32);

 public:
  template <bool Whole>
  COHORT_DEVICE searched_queue(const items<Key, N>& keys, limit<Whole> own, unsigned char* memory)
      : tile_{memory},
        keys_(ordinals_of<Descending>(keys, own)),
        waiting_(static_cast<unsigned>((1ULL << own.window(0, N).count) - 1)) {
    tile_.write_grain(Group::rank(), keys);
    find_head();
  }

  COHORT_DEVICE wrapping<Key> head() const { return head_; }
  COHORT_DEVICE bool is_empty() const { return waiting_ == 0; }

  COHORT_DEVICE void pop_if(bool wanted, unsigned short& slot) {
    if (!wanted) return;
    unsigned equal = 0;
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) equal |= keys_[i] == head_ ? 1U << i : 0;
    const int found = target::lowest_bit(equal & waiting_);
    const unsigned taken = 1U << found;
    waiting_ ^= taken;
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) keys_[i] = (taken >> i & 1) != 0 ? last_ordinal<Key> : keys_[i];
    find_head();
    slot = static_cast<unsigned short>(Group::rank() * N + found);
  }

  template <class Origins>
  COHORT_DEVICE void collect(const origins_of<N>& slots, bool wanted, items<Key, N>& keys, Origins& origins) const {
    if constexpr (is_given<Origins>) origins = slots;
    keys = blank<items<Key, N>>();
    if (!wanted) return;
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) keys[i] = tile_[slots[i]];
  }

 private:
  COHORT_DEVICE void find_head() {
    minimum_operator least;
    head_ = fold(keys_, least, limit<true>{N});
  }

  shared_tile<Key, N> tile_;
  items<wrapping<Key>, N> keys_;
  wrapping<Key> head_ = 0;
  unsigned waiting_;  // a bit for each key
};

// Compares all pairs of keys once, and lays their ordinals in order. A pop then only reads the next, so the first
// slots of all threads are free until `collect`.
template <class Group, class Key, int N, bool Descending>
class ranked_queue {
 public:
  template <bool Whole>
  COHORT_DEVICE ranked_queue(const items<Key, N>& keys, limit<Whole> own, unsigned char* memory)
      : memory_(memory), next_(Group::rank()), end_(next_ + own.window(0, N).count * step) {
    const auto ordinals = ordinals_of<Descending>(keys, own);
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      slots_[i] = next_;
      COHORT_UNROLL
      for (int j = 0; j < N; ++j) {
        if (j < i ? !(ordinals[i] < ordinals[j]) : ordinals[j] < ordinals[i]) slots_[i] += step;
      }
    }
    lay(as_items<stored>(ordinals));
    minimum_operator least;
    head_ = fold(ordinals, least, limit<true>{N});
  }

  COHORT_DEVICE wrapping<Key> head() const { return head_; }
  COHORT_DEVICE bool is_empty() const { return next_ == end_; }

  COHORT_DEVICE void pop_if(bool wanted, unsigned short& slot) {
    if (wanted) target::write_wide(&slot, static_cast<unsigned short>(next_));
    next_ += wanted ? step : 0;
    head_ = wanted ? last_ordinal<Key> : head_;
    if (wanted && !is_empty()) head_ = reinterpret_cast<const stored*>(memory_)[next_];
  }

  template <class Origins>
  COHORT_DEVICE void collect(const origins_of<N>& slots, bool /*wanted*/, items<Key, N>& keys, Origins& origins) const {
    keys = from_bytes<items<Key, N>>(move(from_bytes<items<stored, N>>(keys), slots));
    if constexpr (is_given<Origins>) {
      Group::sync();
      origins =
          as_items<unsigned short>(move(as_items<choose<(sizeof(Key) > 1), stored, unsigned short>>(origins), slots));
    }
  }

 private:
  using stored = unsigned_of_size<sizeof(Key)>;
  static constexpr int step = max_size<Group>;  // between a thread's slots, so that each keeps to one bank

  template <class T>
  COHORT_DEVICE void lay(const items<T, N>& x) const {
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) reinterpret_cast<T*>(memory_)[slots_[i]] = x[i];
  }

  template <class T>
  COHORT_DEVICE items<T, N> move(const items<T, N>& x, const origins_of<N>& slots) const {
    lay(x);
    Group::sync();
    return transform(slots, [&](int slot) { return reinterpret_cast<const T*>(memory_)[slot]; });
  }

  unsigned char* memory_;
  items<int, N> slots_{};  // of the thread's keys
  wrapping<Key> head_ = 0;
  int next_, end_;
};

}  // namespace cohort::detail
