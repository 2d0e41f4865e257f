// Writes a tile that lies in shared memory, bucket by bucket, to the buckets' places in global memory.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/transfer.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail {

// A tile's items for one bucket.
struct alignas(16) staged_run {
  index destination;
  int start, count;
};

template <class T>
struct staged_array {
  const T* staged;
  T* destination;
};

// A run for each bucket, and then a bit for each that says whether it is long.
COHORT_ANYWHERE constexpr size_t staged_runs_bytes(int buckets) {
  return buckets * sizeof(staged_run) + divide_up(buckets, target::warp_size) * sizeof(unsigned);
}

// The L2 cache is slow to take a write to part of a sector. So a warp writes one run at a time, with its lanes in step
// with the destination's cache lines, and only a run's two ends are such writes. All warps share a long run.
template <int Threads, int N, int Buckets>
class staged_runs {
  static constexpr int lanes = target::warp_size, warps = Threads / lanes;
  static constexpr int average = Threads * N / Buckets;
  static constexpr int longest_short = max_of(N * lanes / 2, 2 * average);
  static constexpr int short_steps = min_of(divide_up(average + lanes - 1, lanes), 4);

 public:
  COHORT_DEVICE staged_runs(block<Threads> group, unsigned char* memory)
      : group_(group), runs_(reinterpret_cast<staged_run*>(memory)) {}

  // All threads call this, and thread b gives the run of bucket b. A barrier must follow.
  COHORT_DEVICE void note(const staged_run& run) const {
    const bool has_bucket = group_.rank() < Buckets;
    const unsigned are_long = target::ballot(target::all_lanes, has_bucket && run.count > longest_short);
    if (has_bucket) runs_[group_.rank()] = run;
    if (has_bucket && warp::rank() == 0) long_bits()[group_.rank() / lanes] = are_long;
  }

  template <class... T>
  COHORT_DEVICE void store(staged_array<T>... arrays) const {
    static_assert(Buckets <= Threads);
    const int first = group_.rank() / lanes;
    const int own = first + warp::rank() * warps;
    const bool is_short = own < Buckets && runs_[own].count > 0 && runs_[own].count <= longest_short;
    target::for_each_bit(target::ballot(target::all_lanes, is_short), [&](int lane) {
      store_run<lanes, short_steps>(runs_[first + lane * warps], warp::rank(), arrays...);
    });

    const bool has_long = warp::rank() * lanes < Buckets && long_bits()[warp::rank()] != 0;
    target::for_each_bit(target::ballot(target::all_lanes, has_long), [&](int word) {
      target::for_each_bit(long_bits()[word], [&](int bit) {
        store_run<Threads, 8 / sizeof...(T)>(runs_[word * lanes + bit], group_.rank(), arrays...);
      });
    });
  }

 private:
  COHORT_DEVICE unsigned* long_bits() const { return reinterpret_cast<unsigned*>(runs_ + Buckets); }

  // The lanes keep in step with the first array. The others usually start as far into a line.
  template <class T>
  COHORT_DEVICE static unsigned phase_of(staged_array<T> first, auto... /*others*/) {
    return static_cast<unsigned>(target::address_of(first.destination)) / unsigned{sizeof(T)};
  }

  // Each of a team's threads has Steps items under way.
  template <int Team, int Steps, class... T>
  COHORT_DEVICE static void store_run(staged_run run, int rank, staged_array<T>... arrays) {
    constexpr int line_items = ((sizeof(T) < 8) || ...) ? lanes : lanes / 2;
    const auto skipped = (phase_of(arrays...) + static_cast<unsigned>(run.destination)) % line_items;
    COHORT_NO_UNROLL
    for (int at = rank - static_cast<int>(skipped); at < run.count; at += Steps * Team)
      (copy<Team, Steps>(arrays, run, at), ...);
  }

  // `at` is negative for a lane that lies before the run in its first line.
  template <int Team, int Steps, class T>
  COHORT_DEVICE static void copy(staged_array<T> array, const staged_run& run, int at) {
    const auto has = [&](int step) { return step == 0 ? at >= 0 : at + step * Team < run.count; };
    auto own = blank<items<T, Steps>>();
    COHORT_UNROLL
    for (int step = 0; step < Steps; ++step) {
      if (has(step)) own[step] = array.staged[run.start + at + step * Team];
    }
    T* to = target::as_computed(array.destination + (run.destination + at));
    COHORT_UNROLL
    for (int step = 0; step < Steps; ++step) {
      if (has(step)) to[step * Team] = own[step];
    }
  }

  block<Threads> group_;
  staged_run* runs_;
};

}  // namespace cohort::detail
