// scatter_reduce into groups that fit on chip. Each warp folds an equal run of rows into a table of its own in shared
// memory, so nothing is atomic and operands keep their order. A second kernel joins the blocks' tables.
#pragma once

#include <cohort/coop/reduce.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/gather/cells.hpp>
#include <cohort/kernel/gather/picks.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/recipes/absent_rows.hpp>
#include <cohort/target/grid.hpp>
#include <cohort/tuning/scatter_reduce.hpp>

namespace cohort::detail {

inline constexpr int most_table_bits = 12;

// An entry of a table, which starts as zero bytes. A plain sum need not know whether it has any rows.
template <class Recipe, class A>
class table_entry {
  static constexpr bool is_plain = Recipe::kind == operator_kind::addition && arithmetic<A> && !has_own_empty<Recipe>;

 public:
  COHORT_DEVICE optional<A> get() const {
    if constexpr (is_plain) {
      return optional<A>{total_};
    } else {
      return optional<A>{total_.value, total_.is_present != 0};
    }
  }

  template <class Op>
  COHORT_DEVICE void add(Op& op, const optional<A>& later) {
    const optional<A> total = join(op, get(), later);
    if constexpr (is_plain) {
      total_ = *total;
    } else {
      total_ = {*total, total ? 1U : 0U};
    }
  }

 private:
  choose<is_plain, A, maybe<A>> total_;
};

// The input of Arrays is a `picked`. Each column has blocks of its own.
template <class Arrays, class Ids>
struct scatter_call : Arrays {
  using default_selector = default_selector_for<scatter_reduce_policy>;
  using planned_accumulator = table_entry<typename Arrays::recipe_type, typename Arrays::planned_accumulator>;

  Ids ids;
  int groups;
  int id_bits;
  int columns;
  int heads;
  int chunks = 1;
  index warp_rows = 0;
  void* tables = nullptr;  // for each result, an entry from each chunk

  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    problem p = Arrays::describe(arch);
    p.accumulator_bytes = sizeof(typename Arrays::planned_accumulator);
    p.offset_bytes = sizeof(planned_raw<Ids>);
    return p;
  }
  // The tables' size is chosen at run time.
  COHORT_ANYWHERE static constexpr size_t shared_bytes(scatter_reduce_policy /*policy*/) { return 0; }
  COHORT_ANYWHERE static constexpr size_t static_bytes(scatter_reduce_policy /*policy*/) { return 0; }
};

// Each lane may bring a row for a group. The lanes of one group join theirs in order, and the last adds the total.
template <class Entry, class A, class Op>
COHORT_DEVICE void add_to_table(Entry* table, int id_bits, bool has_row, unsigned id, A total, Op& op) {
  unsigned peers = target::ballot(target::all_lanes, has_row);
  COHORT_UNROLL
  for (int bit = 0; bit < most_table_bits; bit += 2) {
    if (bit >= id_bits) break;
    peers &= target::lanes_with_same<2>(id >> bit);
  }
  const unsigned earlier = has_row ? peers & ~(target::all_lanes << warp::rank()) : 0;
  // Each round doubles the rows in a lane's total, and `link` is the last peer before them.
  int link = earlier != 0 ? target::highest_bit(earlier) : -1;
  COHORT_NO_UNROLL
  while (target::ballot(target::all_lanes, link >= 0) != 0) {
    const auto fetch = [&](const auto& own) {
      return target::shuffle<target::route::from_lane>(target::all_lanes, own, link, link >= 0);
    };
    const A before = fetch(total);
    const int next = fetch(link);
    if (link >= 0) total = combine(op, before, total), link = next;
  }
  if (has_row && peers >> warp::rank() == 1) table[id].add(op, optional<A>{total});
  warp::sync();
}

// The warp adds up to 32 * N rows from `first` on. All their reads are under way together.
template <int N, class Call, class Entry>
COHORT_DEVICE void add_rows(Call& call, Entry* table, index first, int count, int column) {
  using Ids = raw_items<decltype(call.ids)>;
  using Id = value_at<decltype(call.ids)>;
  static_assert(integer<Id> && sizeof(Id) <= sizeof(index), "cohort: ids are integers");
  const int head = column * call.heads / call.columns;
  auto ids = blank<items<typename Ids::type, N>>();
  auto terms = blank<items<value_at<typename Call::input>, N>>();
  COHORT_UNROLL
  for (int i = 0; i < N; ++i) {
    const index row = first + min_of(i * warp::size() + warp::rank(), count - 1);
    ids[i] = Ids::of(call.ids)[row];
    terms[i] = call.values.term_at(row, column, call.columns, head, call.heads);
  }
  COHORT_UNROLL
  for (int i = 0; i < N; ++i) {
    const auto id = static_cast<size_t>(Ids::value(call.ids, ids[i]));
    const bool has_row = i * warp::size() + warp::rank() < count && id < static_cast<size_t>(call.groups);
    add_to_table(table, call.id_bits, has_row, static_cast<unsigned>(id),
                 lift_item<typename Call::recipe_type>(convert<item_in<Call>>(terms[i]), 0), call.recipe.op);
  }
}

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    fill_tables_kernel(launch_stamp stamp, Call call) {
  using Entry = table_entry<typename Call::recipe_type, accumulator_in<Call>>;
  constexpr int n = policy_of<Selector, Call>.items_per_thread;
  constexpr int warps = threads_of<Selector, Call> / target::warp_size;
  const auto group = checked_block<Selector, Call>(stamp);
  target::let_next_kernel_start();
  const int chunk = target::block_index() / call.columns;
  const int column = target::block_index() % call.columns;
  const int own_warp = group.rank() / warp::size();
  auto* tables = reinterpret_cast<Entry*>(dynamic_shared<unsigned char>());

  Entry* own = tables + own_warp * call.groups;
  for (int id = warp::rank(); id < call.groups; id += warp::size()) own[id] = blank<Entry>();
  warp::sync();
  const index begin = (index{chunk} * warps + own_warp) * call.warp_rows;
  const index end = min_of(begin + call.warp_rows, call.values.picks.rows);
  COHORT_NO_UNROLL
  for (index first = begin; first < end; first += n * warp::size())
    add_rows<n>(call, own, first, static_cast<int>(min_of(end - first, index{n * warp::size()})), column);

  group.sync();
  for (int id = group.rank(); id < call.groups; id += group.size()) {
    Entry total = tables[id];
    for (int i = 1; i < warps; ++i) total.add(call.recipe.op, tables[i * call.groups + id].get());
    static_cast<Entry*>(call.tables)[index{id * call.columns + column} * call.chunks + chunk] = total;
  }
}

// A warp takes each result.
template <class Call>
__global__ void __launch_bounds__(target::warp_size) join_tables_kernel(Call call) {
  using A = accumulator_in<Call>;
  using Entry = table_entry<typename Call::recipe_type, A>;
  target::assume_flat_block();
  const Entry* entries = static_cast<const Entry*>(call.tables) + index{target::block_index()} * call.chunks;
  const int each = divide_up(call.chunks, warp::size());
  target::wait_for_previous_kernel();
  auto own = blank<Entry>();
  for (int i = warp::rank() * each; i < min_of(warp::rank() * each + each, call.chunks); ++i)
    own.add(call.recipe.op, entries[i].get());
  const auto join_entries = [&](Entry a, const Entry& b) { return a.add(call.recipe.op, b.get()), a; };
  const auto total = reduce_to_root(warp{}, own, join_entries);
  if (warp::rank() == 0)
    call.out[target::block_index()] = call.recipe.template finish<typename Call::output>(total->get());
}

template <class Selector, class Call>
struct fill_tables_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &fill_tables_kernel<Selector, Call>; }
};

template <class Call>
struct join_tables_entry {
  static constexpr auto kernel() { return &join_tables_kernel<Call>; }
};

}  // namespace cohort::detail
