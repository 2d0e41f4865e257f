// Puts the first k of some candidates in order, in shared memory, if their ordinals are spread well enough.
//
// A candidate's bin is where its ordinal lies between the least and the greatest. Those in the bins up to the k-th
// candidate's move there, and each then ranks itself among the few that share its bin.
#pragma once

#include <cohort/coop/reduce.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/top_k/candidates.hpp>
#include <cohort/target/arithmetic.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

inline constexpr int bins_per_thread = 4;

// A counter for each bin, and one more word.
COHORT_ANYWHERE constexpr size_t bin_sort_bytes(int threads) { return (bins_per_thread * threads + 1) * sizeof(int); }

template <class Group, class Ordinal>
class bin_sorter {
  using entry = candidate<Ordinal>;
  static constexpr int threads = Group::size();
  static constexpr int bin_bits = bits_for(bins_per_thread * threads + 1) - 1;

 public:
  // Ranking takes the square of a bin's size.
  static constexpr int fullest_bin = min_of(threads, 128);

  COHORT_DEVICE static int cells_for(int count, int k) { return count + min_of(count, k + fullest_bin); }

  // There are cells_for(count, k) cells. `counters` has bin_sort_bytes, and is aligned for wide accesses.
  COHORT_DEVICE bin_sorter(entry* cells, int count, int* counters) : cells_(cells), count_(count), ends_(counters) {}

  // Gives false, with the candidates untouched, if a bin that matters is too full. It ends with a barrier.
  COHORT_DEVICE bool sort(int k) {
    target::write_wide(ends_ + Group::rank() * bins_per_thread, own_bins{});
    if (Group::rank() == 0) verdict() = 0;
    span_ordinals();
    for_each(cells_, count_, [&](entry one) { target::atomic_add(ends_ + bin_of(one), 1); });
    const int kept = place_bins(k);
    if (kept > count_) return Group::sync(), false;
    entry* const binned = cells_ + count_;
    for_each(cells_, count_, [&](entry one) {
      if (const int at = target::atomic_add(ends_ + bin_of(one), 1); at < kept) binned[at] = one;
    });
    for_each(binned, kept, [&](entry one) {
      const int bin = bin_of(one);
      const int begin = bin == 0 ? 0 : ends_[bin - 1];
      const int end = ends_[bin];
      int rank = begin;
      for (int i = begin; i < end; ++i) rank += by_ordinal_then_position{}(binned[i], one) ? 1 : 0;
      cells_[rank] = one;
    });
    return true;
  }

 private:
  using own_bins = items<int, bins_per_thread>;

  COHORT_DEVICE int& verdict() const { return ends_[bins_per_thread * threads]; }
  COHORT_DEVICE int bin_of(entry one) const { return static_cast<int>((one.key - least_) >> shift_); }

  // Ends with a barrier.
  template <class F>
  COHORT_DEVICE static void for_each(const entry* first, int count, F f) {
    COHORT_NO_UNROLL
    for (int i = Group::rank(); i < count; i += threads) f(first[i]);
    Group::sync();
  }

  COHORT_DEVICE void span_ordinals() {
    Ordinal least = ~Ordinal{0};
    Ordinal most = 0;
    COHORT_NO_UNROLL
    for (int i = Group::rank(); i < count_; i += threads) {
      least = min_of(least, cells_[i].key), most = max_of(most, cells_[i].key);
    }
    least = reduce(warp{}, least, minimum), most = reduce(warp{}, most, maximum);
    if constexpr (threads > warp::size()) {
      constexpr int warps = threads / warp::size();
      auto* spans = reinterpret_cast<Ordinal*>(target::static_shared<2 * warps * sizeof(Ordinal), 16, bin_sorter>());
      const int own = Group::rank() / warp::size();
      if (warp::rank() == 0) spans[2 * own] = least, spans[2 * own + 1] = most;
      Group::sync();
      const int other = min_of(warp::rank(), warps - 1);
      least = reduce(warp{}, spans[2 * other], minimum), most = reduce(warp{}, spans[2 * other + 1], maximum);
    } else {
      Group::sync();
    }
    least_ = least;
    shift_ = max_of(64 - target::leading_zeros(static_cast<long long>(most - least)) - bin_bits, 0);
  }

  // Turns each bin's count into its start. Gives the end of the k-th candidate's bin, or more than count_ if that or an
  // earlier one is too full.
  COHORT_DEVICE int place_bins(int k) const {
    int* const own = ends_ + Group::rank() * bins_per_thread;
    const auto sizes = target::read_wide<own_bins>(own);
    const auto begins = exclusive_sum(Group{}, sizes);
    target::write_wide(own, begins);
    int found = 0;
    COHORT_UNROLL
    for (int i = 0; i < bins_per_thread; ++i) {
      if (begins[i] < k && begins[i] + sizes[i] >= k) found += begins[i] + sizes[i];
      if (begins[i] < k && sizes[i] > fullest_bin) found += count_;
    }
    if (found != 0) target::atomic_add(&verdict(), found);
    Group::sync();
    return verdict();
  }

  entry* cells_;
  int count_;
  int* ends_;  // of the bins, once the candidates have moved
  Ordinal least_ = 0;
  int shift_ = 0;
};

}  // namespace cohort::detail
