// co::device::top_k and segmented_top_k.
#pragma once

#include <cstddef>
#include <string_view>

#include <cohort/coop/detail/sort_method.hpp>
#include <cohort/device/argmin.hpp>
#include <cohort/device/segments.hpp>
#include <cohort/device/sort.hpp>
#include <cohort/device/top_k_launch.hpp>

namespace cohort {
namespace detail {

struct top_k_request {
  index k;
  index_format indices;
  bool counts_within_segment = false;
};

template <class Out>
void require_top_k_size(std::string_view where, const view<Out>& out, std::string_view name, index segments, index k) {
  const index size = size_of(out, where, name);
  if (k == 0 ? size == 0 : size % k == 0 && size / k == segments) return;
  if (segments == 1) fail(where, name, " has ", size, " items, but k is ", k);
  fail(where, name, " has ", size, " items, but k is ", k, " for each of ", segments, " segments");
}

// Checks the arguments, and starts the kernels. Given is `absent` for a plain top-k. For a large k it calls
// sort_kept(kept_keys, number of segments, bytes of a key), which sorts them stably and in place.
template <class In, class Given, class KeysOut, class Indices, class Ranking, class... Options>
void find_top_k(auto& launcher, const view<In>& keys, const Given& given, const view<KeysOut>& keys_out,
                const view<Indices>& indices, top_k_request request, const Ranking& ranking, auto sort_kept,
                const Options&... /*options*/) {
  const std::string_view where = launcher.name();
  const index items = size_of(keys, where, "the size of keys");
  refuse_overlap(where, keys, "keys", keys_out);
  refuse_overlap(where, keys, "keys", indices);
  if (memory_of(keys_out).overlaps(memory_of(indices))) fail(where, "indices overlaps keys_out");
  const auto segments = [&] {
    if constexpr (is_given<Given>) {
      return read_sort_segments(launcher, given, items, keys_out, indices);
    } else {
      return segment_list<multiples>{{0, items}, 1, items};
    }
  }();
  require_top_k_size(where, keys_out, "keys_out", segments.count, request.k);
  require_top_k_size(where, indices, "indices", segments.count, request.k);
  if (segments.count == 0 || request.k == 0) return;
  const bool has_rows = request.counts_within_segment && segments.kind == segment_kind::by_size;
  require_index_room(where, has_rows ? items / segments.count : items, request.indices);

  using Arrays = top_k_arrays<In, KeysOut, Indices, Ranking, bare<decltype(segments)>>;
  const Arrays all{keys.begin(), keys_out.begin(), indices.begin(), segments, request.k, request.counts_within_segment,
                   ranking};
  top_k_planner<selector_type<Arrays, Options...>, Arrays, bare<decltype(launcher)>>{launcher, all}.start(sort_kept);
}

// A sort of the kept keys and their positions, in place.
template <class Key>
auto task_for_kept(kept_keys& kept, index segments, std::size_t key_bytes) {
  using Arrays = sort_arrays<route<Key, const Key*, Key*>, route<index, const index*, index*>,
                             segment_bounds<const index*, const index*>>;
  // A rehearsal has no addresses yet, but must not take second places.
  const auto home = [&](void* array) { return array != nullptr ? array : &kept; };
  auto* const keys = static_cast<Key*>(kept.keys);
  const index items = segments * kept.room;
  return sort_task<Arrays>{
      {{keys, keys}, {kept.positions, kept.positions}, {kept.begins, kept.ends, segments, items}, items},
      {key_bytes, home(keys), true},
      {sizeof(index), home(kept.positions), true}};
}

// Whether one key comes strictly before another.
template <class... Arguments>
auto top_k_order([[maybe_unused]] const Arguments&... arguments) {
  constexpr bool is_descending = descends<true, Arguments...>();
  if constexpr (has_option<kind::function, Arguments...>) {
    return directed<is_descending, option_type<kind::function, Arguments...>>{get_option<kind::function>(arguments...)};
  } else {
    return directed<is_descending, natural_order<>>{};
  }
}

template <class Keys, class Given, class Count, class KeysOut, class Indices, class... Arguments>
void run_top_k(auto& launcher, const Keys& keys_array, const Given& given, Count k, KeysOut& keys_out_array,
               Indices& indices_array, Arguments... arguments) {
  accepts<kind::function, kind::ascending, kind::descending, kind::fill, kind::on, kind::workspace, kind::checked,
          kind::tune>::check<Arguments...>();
  static_assert(integer<Count>, "cohort: top_k takes an integer k before the outputs");
  const auto keys = input_view(keys_array);
  const auto keys_out = writable_view(keys_out_array);
  const auto indices = writable_view(indices_array);
  using Index = output_at<decltype(indices.begin()), index>;
  static_assert(integer<Index> && !is_same<Index, bool>, "cohort: top_k writes positions, so indices holds integers");

  constexpr bool has_less = has_option<kind::function, Arguments...>;
  constexpr bool is_descending = descends<true, Arguments...>();
  const auto before = top_k_order(arguments...);
  const auto sort_kept = [&](kept_keys& kept, index segments, std::size_t key_bytes) {
    using Key = known_value<input_iterator<Keys>, output_at<decltype(keys_out.begin()), double>>;
    const auto order = order_for(launcher.name(), sorted_array<Key, const Key*, absent>{{nullptr, 0}, {}, {}},
                                 option_if<has_less>(get_option<kind::function>(arguments...)),
                                 option_if<is_descending>(cohort::descending));
    start_sort(launcher, task_for_kept<Key>(kept, segments, key_bytes), order);
  };
  find_top_k(launcher, keys, given, keys_out, indices,
             {checked_size(k, launcher.name(), "k", 0, longest_array), {sizeof(Index), signed_integer<Index>}},
             ranking<bare<decltype(before)>, option_type<kind::fill, Arguments...>>{
                 before, get_option<kind::fill>(arguments...)},
             sort_kept, arguments...);
}

struct top_k_algorithm {
  static constexpr std::string_view name = "top_k";

  template <class Keys, class Count, class KeysOut, class Indices, class... Arguments>
  static void run(auto& launcher, const Keys& keys, Count k, KeysOut& keys_out, Indices& indices,
                  Arguments... arguments) {
    run_top_k(launcher, keys, absent{}, k, keys_out, indices, arguments...);
  }
};

struct segmented_top_k_algorithm {
  static constexpr std::string_view name = "segmented_top_k";

  template <class Keys, class Segments, class Count, class KeysOut, class Indices, class... Arguments>
  static void run(auto& launcher, const Keys& keys, const Segments& segments, Count k, KeysOut& keys_out,
                  Indices& indices, Arguments... arguments) {
    run_top_k(launcher, keys, segments, k, keys_out, indices, arguments...);
  }
};

}  // namespace detail

namespace device {

/// top_k(keys, k, keys_out, indices, [less], options...) writes the k greatest keys, from the greatest on, and their
/// positions. Of equal keys the earlier comes first. Past the last key, indices are -1 and keys are co::fill, if given.
inline constexpr detail::device_algorithm<detail::top_k_algorithm> top_k{};

/// segmented_top_k(keys, segments, k, keys_out, indices, [less], options...) writes the top k of segment s from s * k
/// on. Indices count from the start of `keys`.
inline constexpr detail::device_algorithm<detail::segmented_top_k_algorithm> segmented_top_k{};

}  // namespace device
}  // namespace cohort
