// sort and sort_by_key.
#pragma once

#include <cohort/coop/detail/arguments.hpp>
#include <cohort/coop/detail/key_order.hpp>
#include <cohort/coop/detail/origins.hpp>
#include <cohort/coop/detail/radix_sort.hpp>
#include <cohort/coop/detail/sort_method.hpp>
#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/options.hpp>

namespace cohort {
namespace detail {

// A method, as in sort_method.hpp, that takes one pass for each digit.
template <class Group, class Key, int N, class Origins, bool Descending, bool Small>
struct by_digits {
  // A fifth bit doubles the counters, which costs more than the pass that it saves.
  template <bool Overlaid>
  using sorter_with = radix_sorter<Group, Key, N, min_of(widest_digit<Group>, 4), Origins, Overlaid>;
  using sorter = sorter_with<(Small || sorter_with<false>::bytes * siblings<Group> > static_shared_limit / 2)>;
  static constexpr scratch_size scratch =
      either({sorter::bytes, sorter::align}, is_given<Origins> ? origin_scratch<Group, N> : scratch_size{});

  template <bool Whole, class... Arguments>
  COHORT_DEVICE static void run(items<Key, N>& keys, Origins& origins, limit<Whole> tile, unsigned char* memory,
                                const Arguments&... arguments) {
    key_bits range{0, bits_in<Key>};
    if constexpr (has_option<kind::key_bits, Arguments...>) range = get_option<kind::key_bits>(arguments...);
    target::expect(range.begin <= range.end && range.end <= bits_in<Key>,
                   "co::key_bits is not a range of the key's bits");

    // Items past the limit have the last digit in every pass, so they stay where they are.
    const auto own = tile.from(Group::rank() * N);
    const auto bits_of = [&](int i) { return own.has(i) ? ordinal<Descending>(keys[i]) : ~wrapping<Key>{0}; };
    sorter::prepare(Group{}, origins, memory);
    COHORT_NO_UNROLL
    for (int begin = range.begin; begin < range.end; begin += sorter::digit_bits) {
      sorter::pass(Group{}, keys, origins, bits_of, begin, range.end, memory);
    }
    Group::sync();
  }
};

// Picks the method for each type of key. A warp has few rounds to merge, and no barriers between them.
template <class Group, int N, class Origins, bool Descending, class... Arguments>
struct sort_methods {
  template <class Key>
  using for_key =
      choose<has_digits<Key, Arguments...> && (!fits_in_warp<Group> || has_option<kind::key_bits, Arguments...>),
             by_digits<Group, Key, N, Origins, Descending, has_option<kind::small_scratch, Arguments...>>,
             by_merging<Group, Key, N, Origins, Descending>>;
};

template <bool WithValues>
struct sorting {
  // The query need not name the comparator, so it allows for one.
  template <class Group, class Keys, class... Arguments>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t /*blocks*/) {
    return either(method<Group, Keys, Arguments...>::scratch,
                  method<Group, Keys, Arguments..., natural_order<>>::scratch);
  }

 protected:
  template <class Group, class Keys, class... Arguments>
  using method = typename method_picker<sort_methods, Group, Keys, WithValues, descends<false, Arguments...>(),
                                        Arguments...>::type;

  template <class Group, class Keys, class Values, class... Arguments>
  COHORT_DEVICE static auto run(Group group, const Keys& keys, const Values& values, const Arguments&... arguments) {
    accepts<kind::function, kind::valid, kind::ascending, kind::descending, kind::key_bits, kind::by,
            kind::small_scratch, kind::scratch>::check<Arguments...>();
    using Key = sole_key<value_of<Keys>, option_type<kind::by, Arguments...>>;
    constexpr bool has_bits = has_option<kind::key_bits, Arguments...>;
    static_assert(!has_bits || is_given<Key>, "cohort: co::key_bits applies to one key, not to several");
    static_assert(!has_bits || !is_given<Key> || has_digits<Key, Arguments...>,
                  "cohort: co::key_bits needs integer or floating-point keys, and no comparator");
    return put_in_order<method<Group, Keys, Arguments...>>(group, keys, values, arguments...);
  }
};

struct sort_function : sorting<false> {
  template <any_group Group, class Keys, class... Arguments>
  COHORT_DEVICE auto operator()(Group /*group*/, const Keys& keys, Arguments... arguments) const {
    return run(within_block<Group>{}, keys, absent{}, arguments...);
  }
};

struct sort_by_key_function : sorting<true> {
  template <any_group Group, class Keys, class Values, class... Arguments>
  COHORT_DEVICE auto operator()(Group /*group*/, const Keys& keys, const Values& values, Arguments... arguments) const {
    return run(within_block<Group>{}, keys, values, arguments...);
  }
};

}  // namespace detail

/// sort(group, keys, [less], options...) gives the keys in stable order. Without `less`, -0 equals 0, and NaNs are
/// equal to each other and greater than all else.
COHORT_OBJECT detail::sort_function sort{};

/// sort_by_key(group, keys, values, [less], options...) gives {keys, values}, both in the stable order of the keys.
COHORT_OBJECT detail::sort_by_key_function sort_by_key{};

}  // namespace cohort
