// What the chunks of a reduction over rows leave at their seams, and the kernel that joins it.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/kernel/reduce/seams.hpp>
#include <cohort/kernel/rows/layout.hpp>
#include <cohort/kernel/rows/teams.hpp>
#include <cohort/kernel/segments/own_segments.hpp>
#include <cohort/target/grid.hpp>

namespace cohort::detail {

// As chunk_ends has it, but with a `first` and a `last` for each line, side by side.
struct row_seams {
  index* finished = nullptr;  // names a segment
  void* firsts = nullptr;
  void* lasts = nullptr;
  int teams = 1;  // of a block that joins them, a power of two

  COHORT_ANYWHERE static constexpr int threads(size_t accumulator_bytes) { return accumulator_bytes <= 32 ? 256 : 32; }
  COHORT_ANYWHERE static constexpr int chunks_each(size_t accumulator_bytes) { return accumulator_bytes <= 16 ? 4 : 1; }
};

// Teams lie over the chunks as they do over rows.
template <class Call>
__global__ void __launch_bounds__(Call::seam_threads) row_seams_kernel(Call call) {
  using A = accumulator_in<Call>;
  constexpr int n = row_seams::chunks_each(sizeof(typename Call::planned_accumulator));
  target::assume_flat_block();
  const block<Call::seam_threads> group;
  unsigned char* memory =
      target::static_shared<Call::seam_threads * sizeof(team_total<A>), alignof(team_total<A>), row_seams>();
  auto& op = call.recipe.op;
  const row_shape& shape = call.layout.shape;
  const int lanes = group.size() / call.seams.teams;
  const index line = index{target::block_index()} * lanes + group.rank() % lanes;
  target::wait_for_previous_kernel();
  if (!keep_own_segments(call)) return;

  team_total<A> carry;
  COHORT_NO_UNROLL
  for (index start = 0; start < call.chunks; start += call.seams.teams * n) {
    auto own = blank<items<chunk_ends<A>, n>>();
    const index first = start + group.rank() / lanes * n;
    const auto has = [&](int i) { return line < shape.lines() && first + i < call.chunks; };
    const auto total_of = [&](int i) {
      return team_total<A>{optional<A>{own[i].last, has(i)}, has(i) && own[i].finished != own[i].passes_through};
    };
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      const index at = (first + i) * shape.lines() + line;
      if (has(i))
        own[i] = {call.seams.finished[first + i], static_cast<const A*>(call.seams.firsts)[at],
                  static_cast<const A*>(call.seams.lasts)[at]};
    }
    team_total<A> total;
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) total = total.then(op, total_of(i));

    const team_scan<A> scan = scan_teams(group, {call.seams.teams, lanes, group.rank() % lanes}, total, op, memory);
    total = carry.then(op, scan.before);
    carry = carry.then(op, scan.all);
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      if (has(i) && own[i].finished >= 0) {
        call.out[call.result_of(line / shape.columns, own[i].finished, line % shape.columns)] =
            call.result(join(op, total.get(), optional<A>{own[i].first}));
      }
      total = total.then(op, total_of(i));
    }
    group.sync();
  }
}

template <class Call>
struct row_seams_entry {
  static constexpr auto kernel() { return &row_seams_kernel<Call>; }
};

}  // namespace cohort::detail
