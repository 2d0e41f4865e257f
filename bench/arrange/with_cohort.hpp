// One round of each problem, with Cohort.
#pragma once

#include <cohort/coop.hpp>

#include "problems.hpp"

namespace bench::arrange::with_cohort {

namespace co = cohort;

struct exchange : exchanging {
  __device__ void operator()(tile& x) const {
    const auto stripes = co::exchange<co::striped>(co::this_block<threads>(), x);
    for (int i = 0; i < items; ++i) x[i] = stripes[i];
  }
};

struct adjacent_difference : differencing {
  __device__ void operator()(tile& x) const { x = co::adjacent_difference(co::this_block<threads>(), x); }
};

template <class Problem, class... Less>
struct sort {
  __device__ void operator()(typename Problem::tile& x) const {
    const auto keys = Problem::template keys_of<typename Problem::key>(x);
    const auto block = co::this_block<Problem::threads>();
    if constexpr (Problem::group_threads == Problem::threads) {
      Problem::stir_each(x, co::sort(block, keys, Less{}...));
    } else {
      Problem::stir_each(x, co::sort(co::partition<Problem::group_threads>(block), keys, Less{}...));
    }
  }
};

template <class Problem>
struct radix_rank {
  __device__ void operator()(typename Problem::tile& x) const {
    co::items<unsigned, Problem::items, typename Problem::layout> digits;
    for (int i = 0; i < Problem::items; ++i) digits[i] = x[i] >> (32 - Problem::bits);
    Problem::stir_each(x, co::radix_rank<Problem::bits>(co::this_block<Problem::threads>(), digits));
  }
};

template <class... Options>
struct sort_pairs : sorting_pairs {
  __device__ void operator()(tile& x) const {
    const auto [keys, values] = co::sort_by_key(co::this_block<threads>(), keys_of<float>(x), x, Options{}...);
    x = values;
    stir_each(x, keys);
  }
};

struct top_k : selecting {
  __device__ void operator()(tile& x) const {
    stir_first(x, co::top_k(co::this_block<threads>(), keys_of<float>(x), k), k);
  }
};

struct compact : compacting {
  __device__ void operator()(tile& x) const {
    const auto flags = co::transform(x, [](unsigned word) { return stays(word); });
    const auto [values, count] = co::compact(co::this_block<threads>(), x, flags);
    stir_first(x, values, count);
  }
};

struct head_flag_scan : restarting {
  __device__ void operator()(tile& x) const {
    const auto values = co::transform(x, [](unsigned word) { return value_of(word); });
    const auto heads = co::transform(x, [](unsigned word) { return is_head(word); });
    stir_each(x, co::inclusive_sum(co::this_block<threads>(), values, co::restart_at{heads}));
  }
};

struct run_length_decode : decoding {
  __device__ void operator()(tile& x) const {
    const auto lengths = co::transform(x, [](unsigned word) { return length_of(word); });
    const auto runs = co::run_length_decode<items>(co::this_block<threads>(), x, lengths);
#pragma unroll 1
    for (int first = 0; first < runs.size(); first += window) {
      stir_first(x, runs.window(first).values, runs.size() - first);
    }
  }
};

}  // namespace bench::arrange::with_cohort
