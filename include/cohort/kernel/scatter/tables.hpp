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
#include <cohort/kernel/rows/columns.hpp>
#include <cohort/target/grid.hpp>
#include <cohort/tuning/scatter_reduce.hpp>

namespace cohort::detail {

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

// In shared memory, the warps' marks come before their tables.
COHORT_ANYWHERE constexpr size_t marks_bytes(index warps, index groups) {
  return shared_step(static_cast<size_t>(warps * groups) * sizeof(unsigned));
}

// The input of Arrays is a `picked`. Each column of each slice of the groups has blocks of its own. Columns is `index`
// or `absent`.
template <class Arrays, class Ids, class Columns>
struct scatter_call : Arrays {
  using default_selector = default_selector_for<scatter_reduce_policy>;
  using planned_accumulator = table_entry<typename Arrays::recipe_type, typename Arrays::planned_accumulator>;

  Ids ids;
  int groups;
  int slice_groups;
  Columns columns;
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

// The lanes that have a row for the same group. Among few groups, votes on the ids' bits find them. Among more, each
// lane sets its bit in the group's word of `marks`, which are otherwise zero.
COHORT_DEVICE unsigned find_peers(unsigned* marks, int groups, bool has_row, unsigned id) {
  constexpr int voted_bits = 3;
  if (groups <= 1 << voted_bits)
    return target::ballot(target::all_lanes, has_row) & target::lanes_with_same<voted_bits>(id);
  if (has_row) target::atomic_or(marks + id, 1U << warp::rank());
  warp::sync();
  const unsigned peers = has_row ? marks[id] : 0;
  warp::sync();
  if (peers >> warp::rank() == 1) marks[id] = 0;
  return peers;
}

// Each lane may bring a row for a group. The lanes of one group join theirs in order, and the last adds the total.
template <class Entry, class A, class Op>
COHORT_DEVICE void add_to_table(Entry* table, unsigned peers, bool has_row, unsigned id, A total, Op& op) {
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

// What a block takes of each row.
struct table_slice {
  int column;
  int first_group;
  int groups;
};

// The warp adds up to 32 * N rows from `first` on. All their reads are under way together.
template <int N, class Call, class Entry>
COHORT_DEVICE void add_rows(Call& call, Entry* table, unsigned* marks, index first, int count, table_slice slice) {
  using Ids = raw_items<decltype(call.ids)>;
  using Id = value_at<decltype(call.ids)>;
  static_assert(integer<Id> && sizeof(Id) <= sizeof(index), "cohort: ids are integers");
  const index columns = count_of(call.columns);
  const index heads = is_given<decltype(call.columns)> ? call.heads : 1;
  auto ids = blank<items<typename Ids::type, N>>();
  auto terms = blank<items<value_at<typename Call::input>, N>>();
  const auto read = [&](auto row_of) {
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      ids[i] = Ids::of(call.ids)[row_of(i)];
      terms[i] = call.values.term_at(row_of(i), slice.column, columns,
                                     slice.column * static_cast<int>(heads) / static_cast<int>(columns), heads);
    }
  };
  if (count == N * warp::size()) {
    read([own = first + warp::rank()](int i) { return own + i * warp::size(); });
  } else {
    read([&](int i) { return first + min_of(i * warp::size() + warp::rank(), count - 1); });
  }
  COHORT_UNROLL
  for (int i = 0; i < N; ++i) {
    const auto id = static_cast<size_t>(Ids::value(call.ids, ids[i])) - static_cast<size_t>(slice.first_group);
    const bool has_row = i * warp::size() + warp::rank() < count && id < static_cast<size_t>(slice.groups);
    add_to_table(table, find_peers(marks, slice.groups, has_row, static_cast<unsigned>(id)), has_row,
                 static_cast<unsigned>(id), lift_item<typename Call::recipe_type>(convert<item_in<Call>>(terms[i]), 0),
                 call.recipe.op);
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
  const auto columns = static_cast<int>(count_of(call.columns));
  const int passes = columns * divide_up(call.groups, call.slice_groups);
  const int chunk = target::block_index() / passes;
  const int first_group = target::block_index() % passes / columns * call.slice_groups;
  const table_slice slice{target::block_index() % columns, first_group,
                          min_of(call.groups - first_group, call.slice_groups)};
  const int own_warp = group.rank() / warp::size();
  unsigned char* memory = dynamic_shared<unsigned char>();
  auto* tables = reinterpret_cast<Entry*>(memory + marks_bytes(warps, slice.groups));
  unsigned* marks = reinterpret_cast<unsigned*>(memory) + own_warp * slice.groups;

  Entry* own = tables + own_warp * slice.groups;
  for (int id = warp::rank(); id < slice.groups; id += warp::size()) own[id] = blank<Entry>(), marks[id] = 0;
  warp::sync();
  const index begin = (index{chunk} * warps + own_warp) * call.warp_rows;
  const index end = min_of(begin + call.warp_rows, call.values.picks.rows);
  COHORT_NO_UNROLL
  for (index first = begin; first < end; first += n * warp::size())
    add_rows<n>(call, own, marks, first, static_cast<int>(min_of(end - first, index{n * warp::size()})), slice);

  group.sync();
  for (int id = group.rank(); id < slice.groups; id += group.size()) {
    Entry total = tables[id];
    for (int i = 1; i < warps; ++i) total.add(call.recipe.op, tables[i * slice.groups + id].get());
    static_cast<Entry*>(call.tables)[index{(first_group + id) * columns + slice.column} * call.chunks + chunk] = total;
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
