// Random calls of every device-wide algorithm. rounds.hpp says how to choose the seed and the time.
#include <cuda_fp16.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <iterator>

#include "stress/fold_trials.hpp"
#include "stress/histogram_trials.hpp"
#include "stress/rounds.hpp"

namespace stress {
namespace {

using std::int16_t, std::int8_t, std::uint16_t, std::uint64_t, std::uint8_t;
using support::over_aligned, support::three_bytes, support::twenty_four_bytes;

// Each line costs a second or two to compile. The last argument numbers an unusual policy, or is 0 for the default.
constexpr void (*trials[])(random&) = {
    try_reduce<sum<float>, whole, plain, 0>,
    try_reduce<maps, whole, with_init, 1>,
    try_reduce<sum<int8_t, int64_t>, whole, plain, 2>,
    try_reduce<reproducible_sum<double>, whole, with_init, 3>,

    try_reduce<sum<float>, by_offsets<int>, plain, 0>,
    try_reduce<rounded_sum, by_offsets<int64_t>, with_init, 0>,
    try_reduce<maps, by_offsets<int>, with_init, 0>,
    try_reduce<sum<uint8_t, unsigned>, by_offsets<unsigned>, plain, 0>,
    try_reduce<sum<int>, by_offsets<int>, plain, 4>,
    try_reduce<maps, by_offsets<uint64_t>, with_init, 5>,
    try_reduce<records<three_bytes>, by_offsets<int>, with_init, 6>,
    try_reduce<sum<__half, float>, by_offsets<uint16_t>, plain, 7>,
    try_reduce<reproducible_sum<float>, by_offsets<int>, plain, 8>,
    try_reduce<least<int16_t>, by_size, plain, 9>,
    try_reduce<records<over_aligned>, by_size, with_init, 0>,
    try_reduce<maps, by_bounds<int>, with_init, 10>,
    try_reduce<narrow_sum, by_bounds<int>, plain, 0>,
    try_reduce<maps, by_offsets<int>, with_init | with_columns, 11>,
    try_reduce<sum<float>, by_offsets<int>, with_columns, 0>,
    try_reduce<product, by_bounds<int>, with_columns, 12>,

    try_search<float, int64_t, whole, greatest, 13>,
    try_search<int8_t, unsigned, whole, with_columns, 14>,
    try_search<float, int, by_offsets<int>, plain, 0>,
    try_search<double, int, by_bounds<int>, greatest, 15>,

    try_scan<sum<int>, whole, exclusive, 0>,
    try_scan<rounded_sum, whole, plain, 16>,
    try_scan<maps, whole, reversed, 17>,
    try_scan<sum<uint8_t, int64_t>, whole, exclusive | with_columns, 18>,
    try_scan<maps, by_offsets<int>, plain, 0>,
    try_scan<records<twenty_four_bytes>, by_offsets<int64_t>, exclusive | reversed | with_init, 19>,
    try_scan<parity, by_size, with_init, 20>,
    try_scan<maps, by_bounds<int>, exclusive | with_init | with_columns, 21>,

    try_histogram<by_index<int>, unsigned, 0>,
    try_histogram<by_index<uint8_t>, uint64_t, 22>,
    try_histogram<even_integers, int, 23>,
    try_histogram<even_floats<float>, int64_t, 24>,
    try_histogram<listed_edges<double>, unsigned, 25>,
};

TEST(RandomCalls, MatchASerialLoop) {
  constexpr auto count = static_cast<std::uint32_t>(std::size(trials));
  play_rounds(20 * count, [](random& source, std::uint32_t round) { trials[round % count](source); });
}

}  // namespace
}  // namespace stress
