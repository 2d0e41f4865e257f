// What is found for each run beside its key.
//
// A measure is part of the kernel's argument. Its `meter` works on one tile, in three steps: `measure` sees the heads'
// flags, `join` passes a `total` along the chain and gives the number of earlier heads, and `write` ends the runs.
#pragma once

#include <cohort/coop/chain.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/select/places.hpp>
#include <cohort/kernel/select/tally.hpp>
#include <cohort/tuning/problem.hpp>

namespace cohort::detail {

// Of some tiles: their heads, and what they have of the run that is open at their end.
template <class T>
struct run_total {
  tally heads;
  T open;
};

// Gives the run_total of the tiles before. The first tile gets no heads, and `op` sees nothing for it.
template <int Threads, class T, class Op>
COHORT_DEVICE run_total<T> join_runs(const chain_link<run_total<T>>& link, const run_total<T>& own, Op& op) {
  const auto join = [&](const run_total<T>& earlier, const run_total<T>& later) {
    return run_total<T>{add_tallies{}(earlier.heads, later.heads),
                        later.heads.count() > 0 ? later.open : combine(op, earlier.open, later.open)};
  };
  return chained_prefix(block<Threads>{}, link, own, join, init{run_total<T>{tally{0}, blank<T>()}});
}

// Writes result(i) for the run that head i ends. The very first head ends none.
template <int Threads, class Out, class Result>
COHORT_DEVICE void end_runs(const short_output<Out>& out, place_list heads, index before, Result result) {
  out.write(block<Threads>{}, before - 1, before == 0 ? 1 : 0, heads.count, result);
}

// The parts that the measures with no input of their own share. By itself it serves unique.
struct no_measure {
  using planned_total = tally;

  COHORT_ANYWHERE static constexpr problem describe(problem p) { return p; }
  COHORT_ANYWHERE static constexpr size_t shared_bytes(auto /*policy*/) { return 0; }

  template <int Threads, int N>
  struct meter {
    using total = tally;

    COHORT_DEVICE meter(const no_measure& /*given*/, index first, int keys, unsigned char* /*memory*/)
        : start(first), size(keys) {}

    COHORT_DEVICE static void prefetch(index /*first*/, index /*items*/) {}
    COHORT_DEVICE static void measure(const flag_bits<N>& /*heads*/) {}
    COHORT_DEVICE static index join(const chain_link<total>& link, place_list heads) {
      return count_before(block<Threads>{}, link, heads.count);
    }
    COHORT_DEVICE static void write(place_list /*heads*/, index /*before*/) {}

    index start;
    int size;
  };
};

template <class Out>
struct run_lengths : no_measure {
  using planned_total = run_total<tally>;

  short_output<Out> lengths;

  template <int Threads, int N>
  struct meter : no_measure::meter<Threads, N> {
    using total = planned_total;

    COHORT_DEVICE meter(const run_lengths& given, index first, int keys, unsigned char* memory)
        : no_measure::meter<Threads, N>(given, first, keys, memory), out(given.lengths) {}

    COHORT_DEVICE index join(const chain_link<total>& link, place_list heads) {
      add_tallies add;
      const total own{tally{heads.count}, tally{Threads * N - (heads.count > 0 ? heads[heads.count - 1] : 0)}};
      const total earlier = join_runs<Threads>(link, own, add);
      carried = earlier.open.count();
      return earlier.heads.count();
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
