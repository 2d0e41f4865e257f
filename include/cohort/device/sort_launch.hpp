// The checks of the sorts' arrays, and the routes that those take. Either method then does the work.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <cohort/device/argmin.hpp>
#include <cohort/device/arrays.hpp>
#include <cohort/device/merge_sort_launch.hpp>
#include <cohort/device/radix_sort_launch.hpp>
#include <cohort/device/segments.hpp>
#include <cohort/kernel/sort/gather.hpp>

namespace cohort::detail {

// Wider values stay behind while their positions are sorted, and then move once.
inline constexpr std::size_t widest_carried_value = 8;

// An array that a sort reads, and the one that it writes. Out is `absent` for the keys of an argsort.
template <class Item, class In, class Out>
struct sorted_array {
  view<In> in;
  choose<is_given<Out>, view<Out>, absent> out;
  route_format format;

  [[nodiscard]] route<Item, In, Out> way() const {
    if constexpr (is_given<Out>) {
      return {in.begin(), out.begin()};
    } else {
      return {in.begin(), {}};
    }
  }
};

template <class Iterator>
void require_one_for_each_key(std::string_view where, const view<Iterator>& array, std::string_view name, index keys,
                              index columns = 1) {
  const index size = size_of(array, where, name);
  if (size / columns == keys && size % columns == 0) return;
  if (columns == 1) fail(where, name, " has ", size, " items, but keys has ", keys);
  fail(where, name, " has ", size, " items in rows of ", columns, " columns, but keys has ", keys);
}

// Each output may be its own input, and overlaps nothing else.
inline void check_pairs(std::string_view where, const auto& keys, const auto& values, index columns) {
  const index count = size_of(keys.in, where, "the size of keys");
  require_one_for_each_key(where, values.in, "values", count, columns);
  require_one_for_each_key(where, keys.out, "keys_out", count);
  require_one_for_each_key(where, values.out, "values_out", count, columns);
  refuse_partial_overlap(where, keys.in, "keys", keys.out);
  refuse_partial_overlap(where, values.in, "values", values.out);
  if (memory_of(keys.out).overlaps(memory_of(values.out))) fail(where, "keys_out overlaps values_out");
  refuse_overlaps_with(where, values.in, "values", {{"keys_out", memory_of(keys.out)}});
  refuse_overlaps_with(where, keys.in, "keys", {{"values_out", memory_of(values.out)}});
}

// The kernels' form of the segments, which none of the outputs may overlap.
template <class Segments, class Out, class... Others>
auto read_sort_segments(const auto& launcher, const Segments& given, index count, const view<Out>& out,
                        const view<Others>&... others) {
  if constexpr (is_given<Segments>) {
    [[maybe_unused]] const basic_launcher unchecked{launcher.machine()};
    (read_segments(unchecked, given, count, others), ...);
    return read_segments(launcher, given, count, out);
  } else {
    return absent{};
  }
}

template <class Keys, class Values, class Segments>
auto task_for(const Keys& keys, Values values, route_format format, const Segments& segments) {
  using Arrays = sort_arrays<decltype(keys.way()), Values, Segments>;
  return sort_task<Arrays>{{keys.way(), values, segments, static_cast<index>(keys.in.size())}, keys.format, format};
}

void sort_keys(auto& launcher, const auto& keys, const auto& segments, const auto& order, const auto&... options) {
  const index count = size_of(keys.in, launcher.name(), "the size of keys");
  require_same_size(launcher.name(), keys.in, "keys", keys.out);
  refuse_partial_overlap(launcher.name(), keys.in, "keys", keys.out);
  const auto form = read_sort_segments(launcher, segments, count, keys.out);
  start_sort(launcher, task_for(keys, no_route{}, {.plans_in_place = false}, form), order, options...);
}

void sort_pairs(auto& launcher, const auto& keys, const auto& values, const auto& segments, const auto& order,
                const auto&... options) {
  check_pairs(launcher.name(), keys, values, 1);
  const auto form = read_sort_segments(launcher, segments, static_cast<index>(keys.in.size()), keys.out, values.out);
  start_sort(launcher, task_for(keys, values.way(), values.format, form), order, options...);
}

// Sorts positions as an Origin each. `memory` is where `indices` lies, if that is plain memory of Origins.
template <class Origin, class Out>
void start_position_sort(auto& launcher, const auto& keys, Out indices, void* memory, index period, const auto& form,
                         const auto& order, const auto&... options) {
  const route<Origin, positions<Origin>, Out> way{{0, period}, indices};
  start_sort(launcher, task_for(keys, way, {sizeof(Origin), memory, false, false}, form), order, options...);
}

// The output of an argsort. Its indices count modulo `period`, unless that is 0.
template <class Out>
struct index_array {
  view<Out> out;
  index_format format;
  void* memory;  // where it lies, if it is plain memory
  index period = 0;
};

// Without MayBeWide, the indices have at most 32 bits.
template <bool MayBeWide>
void sort_positions(auto& launcher, const auto& keys, const auto& indices, const auto& segments, const auto& order,
                    const auto&... options) {
  const index count = size_of(keys.in, launcher.name(), "the size of keys");
  require_one_for_each_key(launcher.name(), indices.out, "indices", count);
  require_index_room(launcher.name(), indices.period > 0 ? min_of(indices.period, count) : count, indices.format);
  refuse_overlap(launcher.name(), keys.in, "keys", indices.out);
  const auto form = read_sort_segments(launcher, segments, count, indices.out);
  const auto start = [&]<class Origin>(type_is<Origin>) {
    start_position_sort<Origin>(launcher, keys, indices.out.begin(),
                                indices.format.bytes == sizeof(Origin) ? indices.memory : nullptr, indices.period, form,
                                order, options...);
  };
  if constexpr (MayBeWide) {
    if (count > most_narrow_rows) return start(type_is<index>{});
  }
  start(type_is<unsigned>{});
}

template <class In, class Out>
void start_gather(auto& launcher, const gathered_rows& what, In in, Out out) {
  launcher.start({divide_up(what.rows * what.columns, index{gather_threads} * gather_items_per_thread), gather_threads},
                 gather_entry<In, Out>{}, what, in, out);
}

inline void start_byte_gather(auto& launcher, gathered_rows what, std::size_t item_bytes, const void* in, void* out) {
  const std::size_t row_bytes = what.columns * item_bytes;
  const std::size_t width =
      target::access_width(row_bytes | reinterpret_cast<std::uintptr_t>(in) | reinterpret_cast<std::uintptr_t>(out));
  what.columns = static_cast<index>(row_bytes / width);
  launcher.start({divide_up(what.rows * what.columns, index{gather_threads} * gather_items_per_thread), gather_threads},
                 gather_bytes_entry<>{}, what, in, out, static_cast<int>(width));
}

// Values of any size, in rows of `columns`. If `memory` is given, the input lies there, and it and the output are plain
// memory of one type, which is moved as bytes.
template <class Item, class In, class Out, class Memory>
void sort_rows(auto& launcher, const auto& keys, const sorted_array<Item, In, Out>& values, Memory memory,
               index columns, const auto& segments, const auto& order, const auto&... options) {
  check_pairs(launcher.name(), keys, values, columns);
  const auto count = static_cast<index>(keys.in.size());
  const auto form = read_sort_segments(launcher, segments, count, keys.out, values.out);
  if (count == 0) return;

  const bool is_wide = count > most_narrow_rows;
  const std::size_t origin_bytes = is_wide ? sizeof(index) : sizeof(unsigned);
  void* origins = nullptr;
  launcher.take(origins, count, origin_bytes);
  if (is_given<bare<decltype(form)>>) launcher.fill(origins, 0xff, count * origin_bytes);
  launcher.for_a_while([&] {
    const auto start = [&]<class Origin>(Origin* typed) {
      // A rehearsal has no address yet, but must not take a second place.
      start_position_sort<Origin>(launcher, keys, typed, typed != nullptr ? origins : &origins, 0, form, order,
                                  options...);
    };
    is_wide ? start(static_cast<index*>(origins)) : start(static_cast<unsigned*>(origins));
  });

  void* copy = nullptr;
  if (values.format.plans_in_place) launcher.take(copy, count * columns, values.format.item_bytes);
  const gathered_rows sorted{origins, is_wide, true, count, columns};
  const gathered_rows unmoved{origins, is_wide, false, count, columns};
  if constexpr (is_given<Memory>) {
    const std::size_t bytes = values.format.item_bytes;
    start_byte_gather(launcher, sorted, bytes, memory, values.format.is_in_place ? copy : values.format.home);
    if (values.format.is_in_place) start_byte_gather(launcher, unmoved, bytes, copy, values.format.home);
  } else if (values.format.is_in_place) {
    start_gather(launcher, sorted, values.in.begin(), static_cast<Item*>(copy));
    start_gather(launcher, unmoved, static_cast<const Item*>(copy), values.out.begin());
  } else {
    start_gather(launcher, sorted, values.in.begin(), values.out.begin());
  }
}

}  // namespace cohort::detail
