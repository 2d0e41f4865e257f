// What every kernel of a top-k gets, and where its results go.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/kernel/segments/forms.hpp>
#include <cohort/kernel/top_k/candidates.hpp>
#include <cohort/tuning/top_k.hpp>

namespace cohort::detail {

// before(a, b) says whether a comes strictly before b in the output. Fill is a co::fill, or `absent`.
template <class Before, class Fill>
struct ranking {
  Before before;
  Fill fill;
};

// Segments is one of segments/forms.hpp. A plain top-k has one segment.
template <class In, class KeysOut, class Indices, class Ranking, class Segments>
struct top_k_arrays {
  using default_selector = default_selector_for<top_k_policy>;
  using input = In;
  using key = known_value<In, output_at<KeysOut, double>>;
  using planned_accumulator = key;

  In keys;
  KeysOut keys_out;
  Indices indices;
  Segments segments;
  index k;
  bool counts_within_segment;  // Indices count from the start of their segment, and not from that of the keys.
  Ranking ranking;

  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    return with_segments<Segments>(
        {.arch = arch, .input_bytes = sizeof(key), .accumulator_bytes = sizeof(key), .output_bytes = sizeof(key)});
  }
  COHORT_ANYWHERE static constexpr size_t static_bytes(top_k_policy policy) {
    return collective_bytes(policy.block_threads, sizeof(index));
  }

  // `position` counts from the start of the segment.
  COHORT_DEVICE void write(index segment, item_range range, index rank, const key& found, index position) {
    static_assert(is_same<key, value_at<In>>, "cohort: give the input's lambda a trailing return type");
    keys_out[segment * k + rank] = convert<output_at<KeysOut, key>>(found);
    write_index(segment * k + rank, counts_within_segment ? position : range.begin + position);
  }

  // For a rank that the segment is too short to have.
  COHORT_DEVICE void write_none(index segment, index rank) {
    if constexpr (is_given<decltype(ranking.fill)>) {
      keys_out[segment * k + rank] = convert<output_at<KeysOut, key>>(ranking.fill.value);
    }
    write_index(segment * k + rank, -1);
  }

 private:
  COHORT_DEVICE void write_index(index at, index value) { indices[at] = static_cast<output_at<Indices, index>>(value); }
};

// For a large k: one of every `stride` keys, and for each segment the place among those of its bound.
struct top_k_sample {
  index stride = 0;
  void* keys = nullptr;
  index* bounds = nullptr;
};

}  // namespace cohort::detail
