// The rearranging collectives, against CUB's.
#include <string>

#include "group/loop.hpp"
#include "problems.hpp"
#include "support/cub_version.hpp"
#include "support/session.hpp"
#include "with_cohort.hpp"
#include "with_cub.hpp"

namespace bench {
namespace {

template <class Problem, class Ours, class... Theirs>
void compare(const session& run, const std::string& name) {
  if (run.wants(name)) loop<Problem>{name, Problem::group_threads}.compare(run, cub_name(), Ours{}, Theirs{}...);
}

void run_arrange(const session& run) {
  using namespace arrange;
  namespace ours = with_cohort;
  namespace theirs = with_cub;
  using integers = sorting<unsigned, words<256, 8>>;
  using floats = sorting<float, words<256, 8>>;
  using floats_in_warps = sorting<float, words<256, 4, 32>>;
  using nibbles = ranking<4, co::blocked, 8>;
  using bytes = ranking<8, co::warp_striped, 16>;
  constexpr auto raking = cub::BLOCK_SCAN_RAKING_MEMOIZE;
  constexpr auto warp_scans = cub::BLOCK_SCAN_WARP_SCANS;

  compare<exchanging, ours::exchange, theirs::exchange>(run, "exchange/i32/256x8");
  compare<differencing, ours::adjacent_difference, theirs::adjacent_difference>(run, "adjacent_difference/i32/256x8");
  compare<integers, ours::sort<integers>, theirs::radix_sort<integers, 4>, theirs::radix_sort<integers, 5>>(
      run, "radix_sort/u32/256x8");
  compare<sorting_pairs, ours::sort_pairs<>, theirs::radix_sort_pairs<4>, theirs::radix_sort_pairs<5>>(
      run, "radix_sort_pairs/f32/256x8");
  compare<integers, ours::sort<integers, decltype(co::small_scratch)>, theirs::radix_sort<integers, 4>,
          theirs::radix_sort<integers, 5>>(run, "radix_sort_small_scratch/u32/256x8");
  compare<sorting_pairs, ours::sort_pairs<decltype(co::small_scratch)>, theirs::radix_sort_pairs<4>,
          theirs::radix_sort_pairs<5>>(run, "radix_sort_pairs_small_scratch/f32/256x8");
  compare<nibbles, ours::radix_rank<nibbles>, theirs::rank_by_counters<nibbles>>(run, "radix_rank/4_bits/256x8");
  compare<bytes, ours::radix_rank<bytes>, theirs::rank_by_match<bytes>,
          theirs::rank_with_early_counts<bytes, cub::WARP_MATCH_ANY>,
          theirs::rank_with_early_counts<bytes, cub::WARP_MATCH_ATOMIC_OR>>(run,
                                                                            "radix_rank/8_bits_warp_striped/256x16");
  compare<floats, ours::sort<floats, less_than>, theirs::merge_sort<floats>>(run, "merge_sort/f32/256x8");
  compare<floats_in_warps, ours::sort<floats_in_warps, less_than>, theirs::merge_sort<floats_in_warps>>(
      run, "warp_merge_sort/f32/32x4");
  compare<decoding, ours::run_length_decode, theirs::run_length_decode>(run, "run_length_decode/i32/128x4");
  compare<selecting, ours::top_k, theirs::top_k>(run, "top_k/f32/256x16/50");
  compare<compacting, ours::compact, theirs::compact<raking>, theirs::compact<warp_scans>>(run, "compact/i32/256x8");
  compare<restarting, ours::head_flag_scan, theirs::head_flag_scan<raking>, theirs::head_flag_scan<warp_scans>>(
      run, "head_flag_scan/f32/256x8");
}

const suite arrange_suite{"arrange", run_arrange};

}  // namespace
}  // namespace bench
