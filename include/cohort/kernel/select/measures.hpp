// What is found for each run beside its key.
//
// A measure is part of the kernel's argument. Its `meter` works on one tile, in three steps: `measure` sees the heads'
// flags, `join` gives the number of earlier heads, and `write` ends the runs. Between tiles it may hand on a `carry`.
#pragma once

#include <cohort/coop/chain.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/select/outputs.hpp>
#include <cohort/kernel/select/places.hpp>
#include <cohort/tuning/problem.hpp>

namespace cohort::detail {

// The carries have a chain of their own. It needs no tickets, so its slots follow those of the counts, which have one
// word each. Together they take the room of one chain whose totals have this size.
COHORT_ANYWHERE constexpr size_t count_and_carry_bytes(size_t carry_bytes) { return posted_bytes<tally> + carry_bytes; }

template <class T>
COHORT_DEVICE chain_link<T> carries_beside(const chain_link<tally>& counts) {
  return {{counts.chain.words + chain_slot_count(counts.chain.tiles), counts.chain.tiles}, counts.tile};
}

// What the earlier tiles have of the run that is open at a tile's start, and their number of heads.
template <class T>
struct earlier_runs {
  index heads;
  T open;
};

// `open` is what the tile has of the run that is open at its end. While one warp follows the counts, a second follows
// the carries. Any head closes that chain, so the operator seldom runs.
template <int Threads, class T, class Op>
COHORT_DEVICE earlier_runs<T> join_runs(const chain_link<tally>& link, int heads, const T& open, Op& op) {
  const block<Threads> group;
  if (link.chain.tiles == 1) return {0, open};
  auto& found = *reinterpret_cast<earlier_runs<T>*>(
      target::static_shared<sizeof(earlier_runs<T>), alignof(earlier_runs<T>), earlier_runs<T>>());
  const int own_warp = group.rank() / warp::size();
  if (own_warp == 0) {
    const index before = count_before(warp{}, link, heads);
    if (warp::rank() == 0) found.heads = before;
  }
  if (own_warp == min_of(1, Threads / warp::size() - 1)) {
    const T before = look_back(carries_beside<T>(link), flagged<T>{open, heads > 0 ? 1U : 0U}, restarting<Op>{op});
    if (warp::rank() == 0) found.open = before;
  }
  group.sync();
  return found;
}

// Writes result(i) for the run that head i ends. The very first head ends none.
template <int Threads, class Out, class Result>
COHORT_DEVICE void end_runs(const short_output<Out>& out, place_list heads, index before, Result result) {
  out.write(block<Threads>{}, before - 1, before == 0 ? 1 : 0, heads.count, result);
}

// The parts that the measures with no input of their own share. By itself it serves unique.
struct no_measure {
  using planned_carry = tally;
  static constexpr bool has_carry = false;

  COHORT_ANYWHERE static constexpr problem describe(problem p) { return p; }
  COHORT_ANYWHERE static constexpr size_t shared_bytes(auto /*policy*/) { return 0; }

  template <int Threads, int N>
  struct meter {
    COHORT_DEVICE meter(const no_measure& /*given*/, index first, int keys, unsigned char* /*memory*/)
        : start(first), size(keys) {}

    COHORT_DEVICE static void prefetch(index /*first*/, index /*items*/) {}
    COHORT_DEVICE static void measure(const flag_bits<N>& /*heads*/) {}
    COHORT_DEVICE static index join(const chain_link<tally>& link, place_list heads) {
      return count_before(block<Threads>{}, link, heads.count);
    }
    COHORT_DEVICE static void write(place_list /*heads*/, index /*before*/) {}

    index start;
    int size;
  };
};

template <class Out>
struct run_lengths : no_measure {
  static constexpr bool has_carry = true;

  short_output<Out> lengths;

  template <int Threads, int N>
  struct meter : no_measure::meter<Threads, N> {
    COHORT_DEVICE meter(const run_lengths& given, index first, int keys, unsigned char* memory)
        : no_measure::meter<Threads, N>(given, first, keys, memory), out(given.lengths) {}

    COHORT_DEVICE index join(const chain_link<tally>& link, place_list heads) {
      plus_operator add;
      const tally open{Threads * N - (heads.count > 0 ? heads[heads.count - 1] : 0)};
      const auto earlier = join_runs<Threads>(link, heads.count, open, add);
      carried = static_cast<index>(earlier.open);
      return earlier.heads;
    }

    COHORT_DEVICE void write(place_list heads, index before) const {
      end_runs<Threads>(out, heads, before, [&](int i) { return heads[i] + (i == 0 ? carried : -heads[i - 1]); });
    }

    const short_output<Out>& out;
    index carried = 0;
  };
};

// Where each run starts, and then where the last one ends.
struct run_offsets : no_measure {
  short_output<index*> offsets;
  index* runs;  // gets their number

  template <int Threads, int N>
  struct meter : no_measure::meter<Threads, N> {
    COHORT_DEVICE meter(const run_offsets& given, index first, int keys, unsigned char* memory)
        : no_measure::meter<Threads, N>(given, first, keys, memory), to(given) {}

    COHORT_DEVICE void write(place_list heads, index before) const {
      to.offsets.write(block<Threads>{}, before, 0, heads.count, [&](int i) { return this->start + heads[i]; });
      if (this->size < Threads * N && block<Threads>::rank() == 0) *to.runs = before + heads.count - 1;
    }

    const run_offsets& to;
  };
};

}  // namespace cohort::detail
