// co::device::sort, sort_by_key, argsort and their segmented forms.
#pragma once

#include <string_view>

#include <cohort/coop/detail/sort_method.hpp>
#include <cohort/device/sort_launch.hpp>

namespace cohort {
namespace detail {

// A caller's input and output. The library cannot see what memory lies beneath an iterator that is not its own.
template <class Array, class OutArray>
auto sorted_array_of(const Array& array, OutArray& out_array) {
  const auto in = input_view(array);
  const auto out = writable_view(out_array);
  using In = decltype(in.begin());
  using Out = decltype(out.begin());
  using Item = known_value<In, output_at<Out, absent>>;
  static_assert(is_given<Item>, "cohort: give the input's lambda a trailing return type");
  void* home = nullptr;
  if constexpr (is_same<Out, Item*>) home = out.begin();
  constexpr bool is_hidden = !is_same<source_type<In>, counter> && !(lies_in_memory<In> && is_plain_pointer<Out>);
  const bool is_in_place = is_hidden || memory_of(in).overlaps(memory_of(out));
  return sorted_array<Item, In, Out>{in, out, {sizeof(Item), home, is_in_place, is_in_place}};
}

template <class Array>
auto sorted_array_of(const Array& array) {
  using In = input_iterator<Array>;
  using Item = known_value<In, absent>;
  static_assert(is_given<Item>, "cohort: give the input's lambda a trailing return type");
  return sorted_array<Item, In, absent>{input_view(array), {}, {sizeof(Item), nullptr, false, false}};
}

// The order that a call's arguments ask for. Its type chooses the method.
template <class Key, class In, class Out, class... Arguments>
auto order_for(std::string_view where, const sorted_array<Key, In, Out>& /*keys*/, const Arguments&... arguments) {
  require_key_alignment<Key>();
  constexpr bool descending = descends<false, Arguments...>();
  constexpr bool is_masked = has_option<kind::key_bits, Arguments...>;
  static_assert(!is_masked || has_digits<Key, Arguments...>,
                "cohort: co::key_bits needs integer or floating-point keys, and no comparator");
  static_assert(times_given<kind::function, Arguments...> <= 1,
                "cohort: an extra argument is neither an option nor the call's one function of two items");
  if constexpr (has_option<kind::function, Arguments...>) {
    return by_comparison<directed<descending, option_type<kind::function, Arguments...>>>{
        {get_option<kind::function>(arguments...)}};
  } else if constexpr (!arithmetic<Key>) {
    return by_comparison<directed<descending, natural_order<>>>{};
  } else if constexpr (is_masked) {
    return order_by_bits<true>(where, sizeof(Key), descending, get_option<kind::key_bits>(arguments...));
  } else {
    return order_by_bits<false>(where, sizeof(Key), descending, {0, bits_in<Key>});
  }
}

template <class... Kinds>
using sort_accepts = accepts<kind::function, kind::ascending, kind::descending, kind::key_bits, kind::on,
                             kind::workspace, kind::checked, kind::tune, Kinds...>;

template <class... Arguments>
void run_sort(auto& launcher, const auto& keys_array, const auto& segments, auto& out, const Arguments&... arguments) {
  sort_accepts<>::check<Arguments...>();
  const auto keys = sorted_array_of(keys_array, out);
  sort_keys(launcher, keys, segments, order_for(launcher.name(), keys, arguments...),
            get_option<kind::tune>(arguments...));
}

template <class Item, class In, class Out, class... Arguments>
void run_sort_by_key(auto& launcher, const auto& keys, const sorted_array<Item, In, Out>& values, const auto& segments,
                     const Arguments&... arguments) {
  sort_accepts<kind::columns>::check<Arguments...>();
  const auto order = order_for(launcher.name(), keys, arguments...);
  const auto tuning = get_option<kind::tune>(arguments...);
  const index columns = count_of(columns_in(arguments...));
  if constexpr (sizeof(Item) <= widest_carried_value && !has_option<kind::columns, Arguments...>) {
    sort_pairs(launcher, keys, values, segments, order, tuning);
  } else if constexpr (is_same<In, const Item*> && is_same<Out, Item*>) {
    sort_rows(launcher, keys, values, static_cast<const void*>(values.in.begin()), columns, segments, order, tuning);
  } else {
    sort_rows(launcher, keys, values, absent{}, columns, segments, order, tuning);
  }
}

template <class... Arguments>
void run_argsort(auto& launcher, const auto& keys_array, const auto& segments, auto& out_array,
                 const Arguments&... arguments) {
  sort_accepts<>::check<Arguments...>();
  const auto keys = sorted_array_of(keys_array);
  const auto out = writable_view(out_array);
  using Out = decltype(out.begin());
  using Index = output_at<Out, index>;
  static_assert(integer<Index> && !is_same<Index, bool>,
                "cohort: an argsort writes indices, so its output holds integers");
  index_array<Out> indices{out, {sizeof(Index), signed_integer<Index>}, nullptr};
  if constexpr (is_plain_pointer<Out>) indices.memory = out.begin();
  sort_positions<(sizeof(Index) > sizeof(unsigned))>(launcher, keys, indices, segments,
                                                     order_for(launcher.name(), keys, arguments...),
                                                     get_option<kind::tune>(arguments...));
}

struct sort_algorithm {
  static constexpr std::string_view name = "sort";

  static void run(auto& launcher, const auto& keys, auto& out, auto... arguments) {
    run_sort(launcher, keys, absent{}, out, arguments...);
  }
};

struct segmented_sort_algorithm {
  static constexpr std::string_view name = "segmented_sort";

  static void run(auto& launcher, const auto& keys, const auto& segments, auto& out, auto... arguments) {
    run_sort(launcher, keys, segments, out, arguments...);
  }
};

struct sort_by_key_algorithm {
  static constexpr std::string_view name = "sort_by_key";

  static void run(auto& launcher, const auto& keys, const auto& values, auto& keys_out, auto& values_out,
                  auto... arguments) {
    run_sort_by_key(launcher, sorted_array_of(keys, keys_out), sorted_array_of(values, values_out), absent{},
                    arguments...);
  }
};

struct segmented_sort_by_key_algorithm {
  static constexpr std::string_view name = "segmented_sort_by_key";

  static void run(auto& launcher, const auto& keys, const auto& values, const auto& segments, auto& keys_out,
                  auto& values_out, auto... arguments) {
    run_sort_by_key(launcher, sorted_array_of(keys, keys_out), sorted_array_of(values, values_out), segments,
                    arguments...);
  }
};

struct argsort_algorithm {
  static constexpr std::string_view name = "argsort";

  static void run(auto& launcher, const auto& keys, auto& indices, auto... arguments) {
    run_argsort(launcher, keys, absent{}, indices, arguments...);
  }
};

struct segmented_argsort_algorithm {
  static constexpr std::string_view name = "segmented_argsort";

  static void run(auto& launcher, const auto& keys, const auto& segments, auto& indices, auto... arguments) {
    run_argsort(launcher, keys, segments, indices, arguments...);
  }
};

}  // namespace detail

namespace device {

/// sort(keys, out, [less], options...) writes the keys in stable order. `out` may be `keys`. Without `less`, -0 equals
/// 0, and NaNs are equal to each other and greater than all else.
inline constexpr detail::device_algorithm<detail::sort_algorithm> sort{};

/// sort_by_key(keys, values, keys_out, values_out, [less], options...) writes both in the stable order of the keys.
/// Each output may be its input. With co::columns, each key has a row of values.
inline constexpr detail::device_algorithm<detail::sort_by_key_algorithm> sort_by_key{};

/// argsort(keys, indices, [less], options...) writes the positions of the keys in their stable order.
inline constexpr detail::device_algorithm<detail::argsort_algorithm> argsort{};

/// segmented_sort(keys, segments, out, [less], options...) is sort within each segment. Items of `out` that lie in no
/// segment are left alone.
inline constexpr detail::device_algorithm<detail::segmented_sort_algorithm> segmented_sort{};

/// segmented_sort_by_key(keys, values, segments, keys_out, values_out, [less], options...) is sort_by_key within each
/// segment.
inline constexpr detail::device_algorithm<detail::segmented_sort_by_key_algorithm> segmented_sort_by_key{};

/// segmented_argsort(keys, segments, indices, [less], options...) is argsort within each segment. Indices count from
/// the start of `keys`.
inline constexpr detail::device_algorithm<detail::segmented_argsort_algorithm> segmented_argsort{};

}  // namespace device
}  // namespace cohort
