// top_k and top_k_by_key: the start of a sort, for less work.
#pragma once

#include <cohort/coop/compact.hpp>
#include <cohort/coop/detail/arguments.hpp>
#include <cohort/coop/detail/counts.hpp>
#include <cohort/coop/detail/key_order.hpp>
#include <cohort/coop/detail/radix_select.hpp>
#include <cohort/coop/detail/rank_sort.hpp>
#include <cohort/coop/detail/sort_method.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/options.hpp>

namespace cohort {
namespace detail {

namespace kind {
COHORT_OPTION_KIND(top_k);
}

// Carries k to the method, among the options.
struct wanted_keys : option<kind::top_k> {
  int count;
};

// A method, as in sort_method.hpp, that selects the wanted keys, packs them, and sorts only those.
template <class Group, class Key, int N, class Origins, bool Descending>
struct by_selecting {
  using selector = radix_selector<Group, wrapping<Key>, bits_in<Key>>;
  using merging = by_merging<Group, Key, N, Origins, Descending>;
  static constexpr scratch_size scratch = then_counts<Group>(either({selector::bytes}, merging::scratch));

  template <bool Whole, class... Arguments>
  COHORT_DEVICE static void run(items<Key, N>& keys, Origins& origins, limit<Whole> tile, unsigned char* memory,
                                const Arguments&... arguments) {
    const Group group;
    const int k = min_of(get_option<kind::top_k>(arguments...).count, tile.count);
    if (k <= 0) return;
    items<wrapping<Key>, N> ordinals;
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) ordinals[i] = ordinal<Descending>(keys[i]);
    unsigned char* counts = counts_in<Group>(memory, scratch.bytes);
    const auto flags =
        selector::select(group, ordinals, tile.from(group.rank() * N), static_cast<unsigned>(k), memory, counts);

    const unsigned first = count_flags(group, flags, counts).values;
    const bool few = are_few(group, k);
    const auto packed_keys = pack(group, keys, flags, first, memory);
    const int place = few ? sorted_place(group, packed_keys, k, directed<Descending, natural_order<>>{}) : 0;
    keys = take(packed_keys, k, place);
    if constexpr (is_given<Origins>) {
      const auto packed = take(pack(group, origins, flags, first, memory), k, place);
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) origins[i] = i < k - group.rank() * N ? packed[i] : 0;
    }
    if (!few) merging::run(keys, origins, limit<false>{k}, memory);
  }

 private:
  // The thread's grain of the packed items, which are sorted first if they are few.
  template <class T>
  COHORT_DEVICE static items<T, N> take(shared_tile<T, N> packed, int k, int place) {
    const Group group;
    if (are_few(group, k)) move_to_place(group, packed, k, place);
    const auto grain = packed.read_grain(group.rank());
    group.sync();
    return grain;
  }
};

template <bool WithValues>
struct selecting {
  template <class Group, class Keys, class... Arguments>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t /*blocks*/) {
    return method<Group, Keys, Arguments...>::scratch;
  }

 protected:
  template <class Group, class Keys, class... Arguments>
  using method = choose<has_digits<value_of<Keys>, Arguments...> && !fits_in_warp<Group>,
                        by_selecting<Group, value_of<Keys>, payload<Keys>::size, origins_for<WithValues, Keys>,
                                     descends<true, Arguments...>()>,
                        by_merging<Group, value_of<Keys>, payload<Keys>::size, origins_for<WithValues, Keys>,
                                   descends<true, Arguments...>()>>;

  template <class Group, class Keys, class Values, class Count, class... Arguments>
  COHORT_DEVICE static auto run(Group group, const Keys& keys, const Values& values, Count k,
                                const Arguments&... arguments) {
    accepts<kind::function, kind::valid, kind::ascending, kind::descending, kind::scratch>::check<Arguments...>();
    target::expect(is_below(k, valid_items(group.size() * payload<Keys>::size, arguments...).count + 1),
                   "top_k is given a k that is negative or above the number of valid items");
    return put_in_order<method<Group, Keys, Arguments...>>(group, keys, values, wanted_keys{{}, static_cast<int>(k)},
                                                           arguments...);
  }
};

struct top_k_function : selecting<false> {
  template <any_group Group, class Keys, class Count, class... Arguments>
  COHORT_DEVICE auto operator()(Group /*group*/, const Keys& keys, Count k, Arguments... arguments) const {
    static_assert(integer<Count>, "cohort: top_k takes an integer k after the keys");
    return run(within_block<Group>{}, keys, absent{}, integer_or_zero(k), arguments...);
  }
};

struct top_k_by_key_function : selecting<true> {
  template <any_group Group, class Keys, class Values, class Count, class... Arguments>
  COHORT_DEVICE auto operator()(Group /*group*/, const Keys& keys, const Values& values, Count k,
                                Arguments... arguments) const {
    static_assert(integer<Count>, "cohort: top_k_by_key takes the values and then an integer k after the keys");
    if constexpr (integer<Count>) {
      return run(within_block<Group>{}, keys, values, k, arguments...);
    } else {
      return run(within_block<Group>{}, keys, keys, 0, arguments...);
    }
  }
};

}  // namespace detail

/// top_k(group, keys, k, [less], options...) gives a payload whose first k items of the group's sequence are the k
/// greatest keys, from the greatest on. Of equal keys the earlier comes first. The other items are unspecified.
COHORT_OBJECT detail::top_k_function top_k{};

/// top_k_by_key(group, keys, values, k, [less], options...) gives {keys, values}: top_k, with each key's value.
COHORT_OBJECT detail::top_k_by_key_function top_k_by_key{};

}  // namespace cohort
