// A shorter way to the reproducible sums of short segments of floats.
//
// If a tile's exponents lie close together, doubles add its floats with no rounding at all, and bins would drop none of
// their bits. Both ways then round the same exact total. Only the segments that leave the tile still need their bins.
#pragma once

#include <cohort/coop/reduce.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/recipes/absent_rows.hpp>
#include <cohort/kernel/recipes/reproducible.hpp>
#include <cohort/kernel/reduce/running_totals.hpp>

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

// An initial value would count as one more number.
template <class Recipe, class Item>
inline constexpr bool may_sum_exactly = false;
template <class Recipe>
  requires Recipe::sums_grains
inline constexpr bool may_sum_exactly<Recipe, float> = !is_given<decltype(Recipe::init)>;

template <class Recipe, int Threads, int N>
class exact_totals : running_totals<Recipe, float, binned_sum<float>, Threads, N> {
  using sum = binned_sum<float>;
  using binned = running_totals<Recipe, float, sum, Threads, N>;
  using exact = running_totals<exact_recipe, float, double, Threads, N>;
  static constexpr int warps = Threads / target::warp_size;

  // What a warp or a tile holds. Without their signs, floats order as their bits do.
  struct survey {
    unsigned largest, least;
    int first_head, last_head;
  };

  // An exact tile keeps this in place of the binned totals.
  struct findings {
    typename exact::across_grains totals;
    survey of_warps[warps];
    sum first, last;  // of the segments that cross into the tile and out of it
  };
  static_assert(sizeof(findings) <= sizeof(typename binned::across_grains));

 public:
  using binned::tile_items;
  static constexpr bool may_round = true;

  COHORT_DEVICE explicit exact_totals(unsigned char* grains)
      : binned{grains}, grains_{grains}, exact_{grains, found().totals} {}

  // A tile is worth a try if all its items lie in its chunk, and segments are short.
  COHORT_DEVICE void scan(Recipe& recipe, const items<float, N>& x, const flag_bits<N>& heads, index position,
                          bool is_worth_a_try) {
    const block<Threads> group;
    is_exact_ = false;
    if (is_worth_a_try) {
      grains_.write_grain(group.rank(), x);
      const survey tile = survey_tile(x, heads);
      is_exact_ = tile.last_head >= 0 && sums_exactly(tile);
      if (is_exact_) return scan_exactly(x, heads, tile);
      group.sync();
    }
    binned::scan(recipe, x, heads, position, false);
  }

  // As total_before, but rounded. It is missing unless the tile is exact and holds all of these items.
  COHORT_DEVICE optional<float> rounded_before(unsigned end, size_t length) const {
    if (!is_exact_ || length > end || end > tile_items || (has_own_empty<Recipe> && length == 0)) return {};
    exact_recipe plain;
    const double total = exact_.total_before(plain, end, static_cast<unsigned>(length));
    return optional<float>{length > 0 ? static_cast<float>(total) : 0.0F};
  }

  COHORT_DEVICE sum total_before(Recipe& recipe, unsigned end, unsigned length) const {
    if (is_exact_) return length > end ? found().first : found().last;
    return binned::total_before(recipe, end, length);
  }

 private:
  COHORT_DEVICE static findings& found() { return reinterpret_cast<findings&>(binned::own_memory()); }

  // A zero wraps around, and so is never the least.
  COHORT_DEVICE static survey survey_tile(const items<float, N>& x, const flag_bits<N>& heads) {
    const int rank = block<Threads>::rank();
    const auto sizes = transform(x, [](float item) { return from_bytes<unsigned>(item) * 2; });
    survey all{
        reduce(warp{}, sizes, maximum),
        reduce(warp{}, transform(sizes, [](unsigned size) { return size - 1; }), minimum),
        reduce(warp{}, heads.any() ? rank * N + heads.template places_before_first<false>() : int{tile_items}, minimum),
        reduce(warp{}, heads.any() ? rank * N + N - 1 - heads.template places_before_first<true>() : -1, maximum)};
    if (warp::rank() == 0) found().of_warps[rank / target::warp_size] = all;
    block<Threads>::sync();
    COHORT_UNROLL
    for (int i = 0; i < warps; ++i) {
      const survey other = found().of_warps[i];
      all = {max_of(all.largest, other.largest), min_of(all.least, other.least),
             min_of(all.first_head, other.first_head), max_of(all.last_head, other.last_head)};
    }
    return all;
  }

  // No sum may be subnormal, which a compiler flag could flush.
  COHORT_DEVICE static bool sums_exactly(const survey& tile) {
    const auto high = static_cast<int>(tile.largest >> 24);
    const auto low = static_cast<int>(tile.least >> 24);
    return high < 255 && low > 24 && high - low <= 53 - 24 - bits_for(tile_items);
  }

  COHORT_DEVICE void scan_exactly(const items<float, N>& x, const flag_bits<N>& heads, const survey& tile) {
    const block<Threads> group;
    const bool keeps_carry = group.rank() == Threads - 1;
    if (group.rank() >= Threads - target::warp_size) {
      const sum part = sum_by_warp(0, tile.first_head);
      if (keeps_carry) found().first = *this->carry_.get() + part;
    }
    if (group.rank() < target::warp_size) {
      const sum part = sum_by_warp(tile.last_head, tile_items);
      if (group.rank() == 0) found().last = part;
    }
    exact_recipe plain;
    exact_.post(plain, x, heads, 0, false);
    group.sync();
    if (keeps_carry) this->carry_ = typename binned::carry{optional<sum>{found().last}};
  }

  COHORT_DEVICE sum sum_by_warp(int begin, int end) const {
    constexpr int n = 2;
    sum total{};
    COHORT_NO_UNROLL
    for (int first = begin; first < end; first += n * target::warp_size) {
      items<float, n> x{};
      COHORT_UNROLL
      for (int i = 0; i < n; ++i) {
        if (const int place = first + i * target::warp_size + warp::rank(); place < end) x[i] = grains_[place];
      }
      total = total + sum::of(x, warp{});
    }
    return total;
  }

  shared_tile<float, N> grains_;
  exact exact_;
  bool is_exact_ = false;
};

template <class Recipe, class Item, class A, int Threads, int N>
using tile_totals = choose<may_sum_exactly<Recipe, Item>, exact_totals<Recipe, Threads, N>,
                           running_totals<Recipe, Item, A, Threads, N>>;

}  // namespace cohort::detail
