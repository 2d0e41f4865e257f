// The rearranging collectives against the standard library. Each line is a kernel to compile, so each varies the group,
// the type, the item count and the options at once.
#include <gtest/gtest.h>

#include <cstdint>

#include "arrange/manual.hpp"
#include "arrange/moves.hpp"
#include "arrange/orders.hpp"
#include "arrange/trials.hpp"
#include "support/reports.hpp"

namespace arrange {
namespace {

using any_block = co::block<>;
using odd_block = co::block<100>;
using odd_lanes = co::part<5, co::warp>;
using uneven_parts = co::part<64, odd_block>;
using small = boxed<3>;
using large = boxed<24, 8>;
constexpr unsigned valid_in_own_scratch = valid | own_scratch;

TEST(Scatter, PutsEachItemAtItsRank) {
  check<odd_block, scattering<int, 8, co::blocked, false>>();
  check<odd_lanes, scattering<small, 3, co::striped, true>, valid_in_own_scratch>();
  check<odd_block, scattering<short, 3, co::warp_striped, true>, valid>();
}

TEST(Scatter, DropsRanksOutsideTheTileIfGuarded) { check<odd_block, scattering_some<small, 3>, valid>(); }

TEST(Gather, TakesEachItemFromItsPosition) {
  check<odd_lanes, gathering<double, 1, co::blocked, true>, valid>();
  check<uneven_parts, gathering<int, 8, co::blocked, false>, own_scratch>();
  check<odd_block, gathering<small, 3, co::warp_striped, true>, valid>();
}

TEST(Rotate, GoesRoundByAnyDistance) {
  check<co::warp, rotating<int, 1, co::blocked>>();
  check<odd_block, rotating<small, 3, co::striped>, valid_in_own_scratch>();
}

TEST(AnyAndAll, SeeEveryValidFlag) {
  check<co::thread, voting<3, co::blocked>, valid>();
  check<odd_lanes, voting<1, co::blocked>, valid>();
  check<any_block, voting<2, co::warp_striped>, valid>();
  check<uneven_parts, voting<3, co::striped>, valid_in_own_scratch>();
}

TEST(Exchange, KeepsTheSequenceInSmallScratch) {
  check<odd_block, exchanging_in_slices<int, 8, co::blocked, co::striped>, own_scratch>();
  check<any_block, exchanging_in_slices<small, 3, co::warp_striped, co::blocked>>();
}

TEST(Broadcast, GivesOneRankToAll) {
  check<odd_lanes, broadcasting<double, 2>>();
  check<uneven_parts, broadcasting<small, 3>, own_scratch>();
}

TEST(Shift, GivesNeighboursAndTheEdge) {
  check<co::warp, shifting<int, 1>>();
  check<uneven_parts, shifting<small, 3, backwards>, valid>();
}

TEST(AdjacentDifference, KeepsTheOrderOfOperands) {
  check<odd_block, differencing<small, 3>, valid_in_own_scratch>();
  check<odd_lanes, differencing<int, 2, backwards>>();
}

TEST(Flags, MarkWhereRunsBeginAndEnd) {
  check<odd_lanes, flagging<small, 3>, valid>();
  check<odd_block, flagging<float, 2>>();
}

TEST(ReduceEach, FoldsEachPlaceInOrder) {
  check<odd_block, reducing_each<3, false>, valid_in_own_scratch>();
  check<odd_lanes, reducing_each<2, true>>();
}

TEST(Compact, KeepsTheFlaggedItemsInOrder) {
  check<odd_block, compacting<int, 8, false>>();
  check<odd_lanes, compacting<large, 1, true>, valid_in_own_scratch>();
}

TEST(RunLengthDecode, RepeatsValuesAndSkipsEmptyRuns) {
  check<co::warp, decoding<int, 2>>();
  check<uneven_parts, decoding<small, 3>, valid_in_own_scratch>();
}

TEST(Argmin, FindsTheFirstExtreme) {
  check<co::warp, locating<float, 2, decltype(co::argmax), co::striped>, valid>();
  check<odd_block, locating<small, 3, decltype(co::argmin)>, valid_in_own_scratch>();
  check<odd_block, locating<int, 3, decltype(co::argmin), co::warp_striped>, valid>();
}

TEST(Sort, IsStableByDigits) {
  check<odd_block, sorting<float, 3, small, down>, valid>();
  check<any_block, sorting_bits<std::int8_t, 2>, own_scratch>();
  check<co::block<256>, sorting<unsigned, 8>>();
  check<odd_block, sorting<short, 4, int, decltype(co::small_scratch)>, valid>();
}

TEST(Sort, IsStableByMerging) {
  check<co::warp, sorting<__half, 4>>();
  check<odd_block, sorting<small, 3, large, down>, valid_in_own_scratch>();
}

TEST(TopK, BreaksTiesByPosition) {
  check<odd_block, selecting<float, 3, small>, valid_in_own_scratch>();
  check<odd_lanes, selecting<std::int64_t, 2, no_values, up>>();
  check<co::block<64>, selecting<double, 4>>();
  check<co::warp, selecting<float, 5, int>, valid>();
  check<co::part<32, odd_block>, selecting<std::uint8_t, 2, small>, valid_in_own_scratch>();
  check<co::part<8, co::block<64>>, selecting<__half, 17>, valid>();
  check<any_block, selecting<unsigned, 1, no_values, up>, valid>();
}

TEST(KeyFunctions, OrderStructs) {
  check<odd_block, ordering_by<large, 3, false, true>, valid_in_own_scratch>();
  check<odd_lanes, ordering_by<small, 2, false, false>>();
  check<odd_block, ordering_by<small, 2, true, false>, valid>();
  check<co::warp, ordering_by<small, 3, true, true>, valid_in_own_scratch>();
}

enum mistake : int {
  scatter_rank,
  gather_position,
  broadcast_rank,
  k_above_valid,
  bit_range,
  run_length,
  window_start,
  stale_runs
};

__global__ void commit(int* out, mistake which, long long number) {
  const auto warp = co::this_warp();
  const int x = warp.rank();
  int result = 0;
  if (which == scatter_rank) result = co::scatter(warp, x, x + number);
  if (which == gather_position) result = co::gather(warp, x, number);
  if (which == broadcast_rank) result = co::broadcast(warp, x, number);
  if (which == k_above_valid) result = co::top_k(warp, x, number, co::valid{10});
  if (which == bit_range) result = co::sort(warp, x, co::key_bits{4, number});
  if (which >= run_length) {
    const auto runs = co::run_length_decode<1>(warp, x, which == run_length ? number : 1);
    if (which == stale_runs) result = co::run_length_decode<1>(warp, x, number).size();
    result = runs.window(number).values[0];
  }
  if (x == 0) *out = result;
}

void expect_report(const char* words, mistake which, long long number) {
  support::expect_report(words, {.block = 32}, commit, which, number);
}

TEST(Misuse, IsReported) {
  constexpr long long wraps_to_zero = 1LL << 32;
  for (const long long number : {-1LL, 33LL, wraps_to_zero}) {
    expect_report("scatter is given a rank outside its tile", scatter_rank, number);
    expect_report("gather is given a position outside its valid items", gather_position, number);
    expect_report("broadcast is given a rank outside its group", broadcast_rank, number);
    expect_report("co::key_bits is not a range of the key's bits", bit_range, number);
  }
  expect_report("co::key_bits is not a range of the key's bits", bit_range, 3);
  for (const long long k : {-1LL, 11LL, wraps_to_zero}) {
    expect_report("top_k is given a k that is negative or above the number of valid items", k_above_valid, k);
  }
  expect_report("a run's length is outside [0, 2^31)", run_length, -1);
  expect_report("the lengths of the runs add up to 2^31 or more", run_length, 1 << 26);
  expect_report("a window of run_length_decode begins outside [0, 2^31)", window_start, -1);
  expect_report("a later run_length_decode has taken this one's scratch", stale_runs, 1);
}

}  // namespace
}  // namespace arrange
