// A shorter way to the reproducible sums of short segments of floats.
//
// If a tile's exponents lie close together, doubles add its floats with no rounding at all, and bins would drop none of
// their bits. Both ways then round the same exact total. Only the segments that leave the tile still need their bins.
#pragma once

#include <cohort/coop/reduce.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/recipes/reproducible.hpp>
#include <cohort/kernel/reduce/running_totals.hpp>
#include <cohort/target/barriers.hpp>

namespace cohort::detail {

struct exact_recipe {
  template <class Item>
  using accumulator = double;
  static constexpr bool sums_grains = true;

  plus_operator op;

  template <int N>
  COHORT_DEVICE static double sum_grain(const items<float, N>& x, int begin, int end) {
    using mask = choose<(N < 32), unsigned, unsigned long long>;
    const mask within = end > begin ? (mask{2} << (end - 1)) - (mask{1} << max_of(begin, 0)) : 0;
    double sums[2] = {};
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      if ((within >> i & 1) != 0) sums[i % 2] += x[i];
    }
    return sums[0] + sums[1];
  }
};

// An initial value would count as one more number. A larger block has no room for a second set of totals.
template <class Recipe, class Item, int Threads>
inline constexpr bool may_sum_exactly = false;
template <class Recipe, int Threads>
requires Recipe::sums_grains inline constexpr bool may_sum_exactly<Recipe, float, Threads> =
    !is_given<decltype(Recipe::init)> && Threads <= 256;

template <class Recipe, int Threads, int N>
class exact_totals : public running_totals<Recipe, float, binned_sum<float>, Threads, N> {
  using binned = running_totals<Recipe, float, binned_sum<float>, Threads, N>;
  static constexpr int warps = Threads / target::warp_size;

 public:
  static constexpr bool may_round = true;

  COHORT_DEVICE explicit exact_totals(unsigned char* grains) : binned{grains}, exact_{grains} {}

  // All items of an inner tile lie in its chunk.
  COHORT_DEVICE void scan(Recipe& recipe, const items<float, N>& x, const flag_bits<N>& heads, index position,
                          bool is_inner) {
    const bool has_many_heads = target::sync_and_count(heads.any()) >= Threads / 8;
    const unsigned warps_with_heads = is_inner && has_many_heads ? survey(x, heads.any()) : 0;
    is_exact_ = warps_with_heads != 0;
    const unsigned own = 1U << block<Threads>::rank() / target::warp_size;
    const bool lies_between = (warps_with_heads & (own - 1)) != 0 && warps_with_heads >= 2 * own;
    if (!lies_between) binned::post(recipe, x, heads, position);
    exact_recipe plain;
    if (is_exact_) exact_.post(plain, x, heads, position);
    binned::finish_scan(recipe);
  }

  // As total_before, but rounded. It is missing unless the tile is exact and holds all of these items.
  COHORT_DEVICE optional<float> rounded_before(unsigned end, size_t length) const {
    if (!is_exact_ || length > end || end > binned::tile_items) return {};
    exact_recipe plain;
    const double total = exact_.total_before(plain, end, static_cast<unsigned>(length));
    return optional<float>{length > 0 ? static_cast<float>(total) : 0.0F};
  }

 private:
  // Gives a bit for each warp that has a head, or none unless all sums are exact. No sum may be subnormal, which a
  // compiler flag could flush.
  COHORT_DEVICE static unsigned survey(const items<float, N>& x, bool has_head) {
    struct posts {
      unsigned largest[warps], least[warps], has_head[warps];
    };
    auto& shared = *reinterpret_cast<posts*>(target::static_shared<sizeof(posts), alignof(posts), posts>());
    const int own = block<Threads>::rank() / target::warp_size;
    // Without their signs, floats order as their bits do. A zero wraps around, and so is never the least.
    const auto sizes = transform(x, [](float item) { return from_bytes<unsigned>(item) * 2; });
    unsigned largest = reduce(warp{}, sizes, maximum);
    unsigned least = reduce(warp{}, transform(sizes, [](unsigned size) { return size - 1; }), minimum);
    const unsigned lanes_with_heads = target::ballot(target::all_lanes, has_head);
    if (warp::rank() == 0)
      shared.largest[own] = largest, shared.least[own] = least,
      shared.has_head[own] = lanes_with_heads != 0 ? 1U << own : 0;
    block<Threads>::sync();
    unsigned with_heads = 0;
    COHORT_UNROLL
    for (int i = 0; i < warps; ++i) {
      largest = max_of(largest, shared.largest[i]), least = min_of(least, shared.least[i]),
      with_heads |= shared.has_head[i];
    }
    const auto high = static_cast<int>(largest >> 24);
    const auto low = static_cast<int>(least >> 24);
    return high < 255 && low > 24 && high - low <= 53 - 24 - bits_for(Threads * N) ? with_heads : 0;
  }

  running_totals<exact_recipe, float, double, Threads, N> exact_;
  bool is_exact_ = false;
};

template <class Recipe, class Item, class A, int Threads, int N>
using tile_totals = choose<may_sum_exactly<Recipe, Item, Threads>, exact_totals<Recipe, Threads, N>,
                           running_totals<Recipe, Item, A, Threads, N>>;

}  // namespace cohort::detail
