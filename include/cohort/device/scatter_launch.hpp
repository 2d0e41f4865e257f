// The two ways of a scatter_reduce: tables on chip, and grouping.
#pragma once

#include <algorithm>
#include <cstdint>

#include <cohort/device/gather_launch.hpp>
#include <cohort/device/group_by.hpp>
#include <cohort/kernel/scatter/order.hpp>
#include <cohort/kernel/scatter/tables.hpp>

namespace cohort::detail {

// Each column of each slice reads the ids again. Past so many passes or columns, it is quicker to group the rows and
// gather them.
inline constexpr index most_table_passes = 6;
inline constexpr index most_table_columns = 4;

// Starts a table for each warp, if those fit on chip. Gives whether they do.
template <class Selector, class Arrays, class Ids, class Columns>
bool starts_tables(auto& launcher, const Arrays& all, const Ids& ids, const row_shape& shape, Columns columns,
                   index heads, index groups) {
  constexpr int most_table_bytes = 64 * 1024;
  if (shape.batches > 1 || shape.columns > most_table_columns) return false;
  using Call = scatter_call<Arrays, Ids, Columns>;
  const fill_tables_entry<Selector, Call> entry{};
  auto kernel = launcher.inspect(entry);
  const index warps = kernel.policy.block_threads / target::warp_size;
  // The marks may be rounded up.
  const index room = std::min(launcher.machine().most_shared_bytes() - 128, most_table_bytes);
  const index fitting = room / warps / static_cast<index>(sizeof(unsigned) + kernel.accumulator_bytes);
  if (groups > most_table_passes / shape.columns * fitting) return false;
  const index slice_groups = divide_up(groups, divide_up(groups, fitting));
  const index passes = shape.columns * divide_up(groups, slice_groups);
  kernel.shared_bytes =
      marks_bytes(warps, slice_groups) + static_cast<std::size_t>(warps * slice_groups) * kernel.accumulator_bytes;

  // A warp's rows are worth its table, but few enough for the accuracy of a serial sum.
  const index wave =
      std::max(launcher.blocks_to_fill(entry, kernel.policy.block_threads, kernel.shared_bytes) / passes, index{1});
  const index waves = std::max(divide_up(shape.rows, wave * warps * std::max(index{16384}, 64 * groups)), index{1});
  Call call{all, ids, static_cast<int>(groups), static_cast<int>(slice_groups), columns, static_cast<int>(heads)};
  call.warp_rows = round_up(std::max(divide_up(shape.rows, waves * wave * warps), groups),
                            index{kernel.policy.items_per_thread} * target::warp_size);
  call.chunks = static_cast<int>(std::max(divide_up(shape.rows, call.warp_rows * warps), index{1}));
  launcher.take(call.tables, groups * shape.columns * call.chunks, kernel.accumulator_bytes);
  launcher.start(kernel, call.chunks * passes, call);
  launcher.start({groups * shape.columns, target::warp_size, 0, true}, join_tables_entry<Call>{}, call);
  return true;
}

// Whether an iterator is just an address, as are libcohort's stand-ins.
template <class Iterator>
inline constexpr bool is_address =
    is_plain_pointer<Iterator> || requires(Iterator iterator) { iterator.pointer = nullptr; };

// The values as words, if they are as small as positions. To move those is far quicker than to gather them afterwards.
template <class In>
const unsigned* as_words(const view<In>& values) {
  const auto [begin, end] = memory_of(values);
  const auto address = reinterpret_cast<std::uintptr_t>(begin);
  const bool fits = is_address<In> && address % sizeof(unsigned) == 0 &&
                    reinterpret_cast<std::uintptr_t>(end) - address == values.size() * sizeof(unsigned);
  return fits ? static_cast<const unsigned*>(begin) : nullptr;
}

// Groups the rows by their ids, and folds each group. Rows stay where they lie, unless they are given as `words`.
template <class Values, class Indices, class Order, class Weights, class Flags, class Out, class Recipe, class Ids>
void start_by_groups(auto& launcher,
                     const arrays<picked<Values, row_picks<Indices, Order, Weights, Flags>>, Out, Recipe>& all,
                     const Ids& ids, const row_shape& shape, index heads, index groups, const unsigned* words,
                     const auto&... layout) {
  stored_order order{nullptr, shape.rows > most_narrow_rows};
  index* offsets = nullptr;
  launcher.take(order.first, shape.rows, order.is_wide ? sizeof(index) : sizeof(unsigned));
  launcher.take(offsets, groups + 1);
  launcher.for_a_while([&] {
    const auto group_into = [&]<class Origin>(Origin* rows, const Origin* moved) {
      start_grouping<Origin>(launcher, ids, shape.rows, rows, shape.rows, offsets, groups, moved);
    };
    if (order.is_wide) return group_into(static_cast<index*>(order.first), static_cast<const index*>(nullptr));
    group_into(static_cast<unsigned*>(order.first), words);
  });
  const auto& picks = all.values.picks;
  using Input = picked<Values, row_picks<Indices, stored_order, Weights, Flags>>;
  Input input{all.values.values, {picks.indices, order, picks.weights, picks.flags, picks.rows, picks.sources}};
  if constexpr (is_address<Values>) {
    if (words != nullptr && !order.is_wide) {
      input.values = from_bytes<Values>(order.first);
      input.picks.order.first = nullptr;
    }
  }
  start_picked(launcher, arrays<Input, Out, Recipe>{input, all.out, all.recipe},
               segment_list<const index*>{offsets, groups, shape.rows}, shape, heads, layout...);
}

}  // namespace cohort::detail
