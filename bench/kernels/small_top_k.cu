// top_k for a small k, against what authors write in its place: k times argmax, each with its winner struck out.
#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "arrange/problems.hpp"
#include "cases.hpp"
#include "group/loop.hpp"

namespace bench {
namespace {

// A round gives the K greatest keys and their positions, as a router of experts needs them.
template <int GroupThreads, int Items, int K>
struct routing : arrange::words<256, Items, GroupThreads> {
  using keys = co::items<float, Items>;
  using places = co::items<int, Items>;

  __device__ static void stir_in(typename routing::tile& x, const keys& best, const places& from, int rank) {
    for (int i = 0; i < Items; ++i) {
      const bool wanted = i < K && rank * Items + i < K;
      x[i] = arrange::stir(x[i], wanted ? arrange::stir(from[i], best[i]) : 1);
    }
  }

  static void serial(std::span<unsigned> x) {
    const auto key = [&](int i) { return arrange::key_of<float>(x[i]); };
    std::vector<int> from(x.size());
    std::iota(from.begin(), from.end(), 0);
    std::ranges::stable_sort(from, std::greater{}, key);
    std::vector<unsigned> results(K);
    for (int i = 0; i < K; ++i) results[i] = arrange::stir(from[i], key(from[i]));
    routing::template stir_serially<unsigned>(x, results);
  }
};

template <class Problem>
__device__ auto group_of() {
  if constexpr (Problem::group_threads == Problem::threads) {
    return co::this_block<Problem::threads>();
  } else {
    return co::partition<Problem::group_threads>(co::this_block<Problem::threads>());
  }
}

template <class Problem, int K>
struct by_top_k {
  __device__ void operator()(typename Problem::tile& x) const {
    const auto group = group_of<Problem>();
    typename Problem::places own;
    for (int i = 0; i < Problem::items; ++i) own[i] = group.rank() * Problem::items + i;
    const auto [best, from] = co::top_k_by_key(group, Problem::template keys_of<float>(x), own, K);
    Problem::stir_in(x, best, from, group.rank());
  }
};

template <class Problem, int K>
struct by_argmax {
  __device__ void operator()(typename Problem::tile& x) const {
    constexpr int n = Problem::items;
    const auto group = group_of<Problem>();
    auto keys = Problem::template keys_of<float>(x);
    typename Problem::keys best{};
    typename Problem::places from{};
#pragma unroll
    for (int round = 0; round < K; ++round) {
      const auto [value, index] = co::argmax(group, keys);
      if (group.rank() == round / n) best[round % n] = value, from[round % n] = index;
      for (int i = 0; i < n; ++i) keys[i] = index - group.rank() * n == i ? -INFINITY : keys[i];
    }
    Problem::stir_in(x, best, from, group.rank());
  }
};

template <int GroupThreads, int Items, int K>
void compare(const session& run, const std::string& kind) {
  using problem = routing<GroupThreads, Items, K>;
  const std::string name = kind + "/" + std::to_string(K);
  if (!run.wants(name)) return;
  loop<problem>{name, GroupThreads}.compare(run, "argmax", by_top_k<problem, K>{}, by_argmax<problem, K>{});
}

}  // namespace

void run_small_top_k(const session& run) {
  compare<32, 5, 2>(run, "warp_top_k/f32/160");
  compare<32, 5, 6>(run, "warp_top_k/f32/160");
  compare<32, 5, 16>(run, "warp_top_k/f32/160");
  compare<256, 16, 2>(run, "block_top_k/f32/256x16");
  compare<256, 16, 8>(run, "block_top_k/f32/256x16");
}

}  // namespace bench
