// Finds the segments that lie in a rank's shard.
//
// A segment belongs to the rank in whose shard it begins. The last rank also has those that begin at the very end.
// A shard is then up to three parts: the *lead*, which continues an earlier rank's segment; whole segments; and the
// *tail*, which begins a segment that later ranks continue.
#pragma once

#include <cohort/coop/partition_point.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/segments/forms.hpp>
#include <cohort/kernel/segments/own_segments.hpp>
#include <cohort/kernel/sharded/join.hpp>
#include <cohort/kernel/sharded/starts.hpp>

namespace cohort::detail {

struct shard_parts {
  own_segments whole;
  joined_ranks seam;  // those that hold the tail's segment
};

template <class Offsets>
struct divide_shard_call {
  segment_list<Offsets> segments;  // of the whole sequence
  const index* starts;
  int rank, ranks;
  index columns;
  shard_parts* parts = nullptr;
  // Offsets that count within the shard, and have the type of the caller's.
  void* lead = nullptr;
  void* tail = nullptr;
  void* whole = nullptr;
};

// Every warp makes the same searches, and then takes its share of the offsets.
template <class Call>
__global__ void __launch_bounds__(shard_threads) divide_shard_kernel(Call call) {
  using Offset = value_at<decltype(call.segments.offsets)>;
  const block<shard_threads> group;
  const auto& list = call.segments;
  const index start = call.starts[call.rank];
  const index end = call.starts[call.rank + 1];
  const auto in_shard = [&](index row) { return static_cast<Offset>(clamp(row, start, end) - start); };
  const auto first_from = [&](index low, index row) {
    return partition_point(group, low, list.count, [&](index segment) { return list[segment] < row; });
  };

  const index first = first_from(0, start);
  const index last = call.rank + 1 == call.ranks ? list.count : first_from(first, end);
  const bool has_tail = last > first && list[last] > end;
  const index whole = last - first - (has_tail ? 1 : 0);
  for (index i = thread_in_shard_grid(); i <= whole; i += index{target::block_count()} * shard_threads) {
    static_cast<Offset*>(call.whole)[i] = in_shard(list[first + i]);
  }

  if (target::block_index() > 0) return;
  const int past_seam =
      partition_point(group, call.rank + 1, call.ranks, [&](int rank) { return call.starts[rank] < list[last]; });
  if (group.rank() > 0) return;
  *call.parts = {{whole, first * call.columns}, {call.rank, 0, (last - 1) * call.columns}};
  if (has_tail) call.parts->seam.count = past_seam - call.rank;
  *static_cast<items<Offset, 2>*>(call.lead) = {Offset{0}, in_shard(first > 0 ? list[first] : 0)};
  *static_cast<items<Offset, 2>*>(call.tail) = {in_shard(has_tail ? list[last - 1] : 0), in_shard(has_tail ? end : 0)};
}

template <class Offsets>
struct divide_shard_entry {
  static constexpr auto kernel() { return &divide_shard_kernel<divide_shard_call<Offsets>>; }
};

}  // namespace cohort::detail
