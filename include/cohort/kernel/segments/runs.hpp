// Segments that are runs of equal neighbours among keys.
#pragma once

#include <cohort/coop/detail/flag_bits.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/grid/tile_input.hpp>
#include <cohort/tuning/problem.hpp>

namespace cohort::detail {

template <class Keys, class Equal>
struct key_runs {
  using keys_type = Keys;
  static constexpr segment_kind kind = segment_kind::by_runs;
  static constexpr int offset_bytes = sizeof(staged_value<Keys>);

  Keys keys;
  index items;
  Equal equal;
};

template <class Segments>
inline constexpr bool is_key_runs = false;
template <class Keys, class Equal>
inline constexpr bool is_key_runs<key_runs<Keys, Equal>> = true;

// The keys of the tile at `start`, which arrive in shared memory. With Reverse, a run's head is its last key.
template <int Threads, int N, class Runs, bool Reverse = false>
class run_tile {
  using Key = value_at<typename Runs::keys_type>;
  using Stream = single_tile<Threads, N, typename Runs::keys_type>;

 public:
  COHORT_DEVICE run_tile(block<Threads> group, Runs& runs, index start, unsigned char* memory)
      : runs_(runs),
        size_(static_cast<int>(min_of(runs.items - start, index{Threads * N}))),
        keys_(stream_tile<N>(group, runs.keys + start, size_, memory)) {
    const index beside = start + neighbour();
    has_neighbour_ = own() > 0 && beside >= 0 && beside < runs.items;
    if (has_neighbour_ && is_at_edge()) neighbour_ = runs.keys[beside];
  }

  COHORT_DEVICE int size() const { return size_; }

  // Waits for the keys. No place past their end is a head, and `equal` sees only real neighbours, the earlier first.
  COHORT_DEVICE flag_bits<N> heads() {
    constexpr int p = part_items(N, sizeof(typename Stream::stored));
    keys_.wait();
    if (has_neighbour_ && !is_at_edge()) neighbour_ = keys_.at(neighbour());
    flag_bits<N> found{};
    COHORT_UNROLL
    for (int step = 0; step < N; step += p) {
      const int first = Reverse ? N - p - step : step;
      const auto part = keys_.template peek<p>(first);
      COHORT_UNROLL
      for (int k = 0; k < p; ++k) {
        const int i = Reverse ? p - 1 - k : k;
        const bool compares = step + k == 0 ? has_neighbour_ : !Reverse || first + i + 1 < own();
        if (first + i < own() && !(compares && continues(part[i]))) found.set(first + i);
        neighbour_ = part[i];
      }
    }
    return found;
  }

  // After heads and a barrier.
  COHORT_DEVICE Key operator[](int place) const { return keys_.at(place); }

 private:
  COHORT_DEVICE int own() const { return size_ - block<Threads>::rank() * N; }
  COHORT_DEVICE static int neighbour() { return block<Threads>::rank() * N + (Reverse ? N : -1); }

  // Its neighbour is another warp's, so reading that from the input saves a barrier.
  COHORT_DEVICE static bool is_at_edge() { return warp::rank() == (Reverse ? warp::size() - 1 : 0); }

  COHORT_DEVICE bool continues(const Key& key) const {
    const Key& other = neighbour_;
    return static_cast<bool>(Reverse ? runs_.equal(key, other) : runs_.equal(other, key));
  }

  Runs& runs_;
  int size_;
  Stream keys_;
  Key neighbour_ = blank<Key>();
  bool has_neighbour_;
};

}  // namespace cohort::detail
