// The measure of reduce_by_key: the fold of each run's values.
#pragma once

#include <cohort/coop/detail/head_marks.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/grid/tile_input.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/select/measures.hpp>

namespace cohort::detail {

// In shared memory, each head gets the fold of the tile's values from the head before it on.
template <int Threads, int N, class Folds>
class fold_meter {
  using Arrays = decltype(Folds::all);
  using A = accumulator_in<Arrays>;
  using Op = decltype(Arrays::recipe_type::op);
  using Cell = typename Arrays::planned_item;
  using Stream = single_tile<Threads, N, typename Arrays::input, A, Cell>;

 public:
  COHORT_DEVICE fold_meter(Folds& given, index start, int size, unsigned char* memory)
      : given_(given),
        size_(size),
        values_(stream<N>(block<Threads>{}, given.all.values + start, size,
                          scratch{memory, Threads * N * Folds::input_bytes}, accumulate<A>, room_of<Cell>{})),
        folds_(reinterpret_cast<A*>(memory + Folds::folds_at(Threads * N))) {}

  COHORT_DEVICE void prefetch(index first, index items) const {
    prefetch_items(given_.all.values, first, Threads * N, items);
  }

  // Places past the end count as heads, so that no operator sees them.
  COHORT_DEVICE void measure(flag_bits<N> heads) {
    const block<Threads> group;
    add_heads_outside(heads, 0, size_ - group.rank() * N);
    const flagged<A> own{fold_grain(heads), heads.any() || group.rank() == 0 ? 1U : 0U};
    const auto [before, all] =
        exclusive_scan(group, own, restarting<Op>{op()}, init{blank<flagged<A>>()}, with_aggregate);
    open_ = all.value;
    const int first = heads.template places_before_first<false>();
    if (first < N && group.rank() > 0) extend(group.rank() * N + first, first > 0, before.value);
  }

  COHORT_DEVICE index join(const chain_link<tally>& link, place_list heads) {
    const auto earlier = join_runs<Threads>(link, heads.count, open_, op());
    open_ = earlier.open;
    return earlier.heads;
  }

  COHORT_DEVICE void write(place_list heads, index before) {
    const short_output<decltype(Arrays::out)> out{given_.all.out, given_.room};
    end_runs<Threads>(out, heads, before, [&](int i) {
      const A fold = i > 0 ? folds_[heads[i]] : extended(heads[0], heads[0] > 0, open_);
      return given_.all.recipe.template finish<typename Arrays::output>(optional<A>{fold});
    });
  }

 private:
  COHORT_DEVICE Op& op() const { return given_.all.recipe.op; }

  // Leaves at each place but the first what the grain has of the run before it, and gives that for the grain's end.
  COHORT_DEVICE A fold_grain(const flag_bits<N>& heads) {
    constexpr int p = part_items(N, sizeof(typename Stream::stored), sizeof(A));
    values_.wait();
    A running = blank<A>();
    COHORT_UNROLL
    for (int first = 0; first < N; first += p) {
      auto part = values_.template peek<p>(first);
      COHORT_UNROLL
      for (int i = 0; i < p; ++i) {
        const A item = part[i];
        part[i] = running;
        running = first + i == 0 || heads[first + i] ? item : combine(op(), running, item);
      }
      target::write_wide(folds_ + (block<Threads>::rank() * N + first), part);
    }
    return running;
  }

  // The fold at a head, with what came `earlier`. Unless it `has_items`, there is nothing else.
  COHORT_DEVICE A extended(int place, bool has_items, const A& earlier) const {
    return has_items ? combine(op(), earlier, folds_[place]) : earlier;
  }
  COHORT_DEVICE void extend(int place, bool has_items, const A& earlier) const {
    folds_[place] = extended(place, has_items, earlier);
  }

  Folds& given_;
  int size_;
  Stream values_;
  A* folds_;
  A open_ = blank<A>();
};

// Arrays has the values, the output and a fold_recipe.
template <class Arrays>
struct run_folds {
  using planned_carry = typename Arrays::planned_accumulator;
  static constexpr bool has_carry = true;
  template <int Threads, int N>
  using meter = fold_meter<Threads, N, run_folds>;

  index room;  // in the output
  Arrays all;

  static constexpr size_t input_bytes = Arrays::describe(0).input_bytes;
  static constexpr size_t fold_bytes = sizeof(typename Arrays::planned_accumulator);

  // Folds take the place of the values if they are known to have their size.
  COHORT_ANYWHERE static constexpr size_t folds_at(size_t items) {
    return input_bytes == fold_bytes && !hides_value<typename Arrays::input> ? 0 : shared_step(items * input_bytes);
  }
  COHORT_ANYWHERE static constexpr size_t shared_bytes(auto policy) {
    return folds_at(tile_bytes(policy, 1)) + tile_bytes(policy, fold_bytes);
  }

  COHORT_ANYWHERE static constexpr problem describe(problem p) {
    const problem folded = Arrays::describe(p.arch);
    p.accumulator_bytes = folded.accumulator_bytes;
    p.output_bytes = folded.output_bytes;
    p.op = folded.op;
    p.value_bytes = static_cast<int>(input_bytes + (folds_at(1) > 0 ? fold_bytes : 0));
    return p;
  }
};

}  // namespace cohort::detail
