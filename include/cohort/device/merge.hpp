// co::device::merge and merge_by_key.
#pragma once

#include <string_view>

#include <cohort/device/arrays.hpp>
#include <cohort/device/launcher.hpp>
#include <cohort/device/pair_order.hpp>
#include <cohort/kernel/merge/merge.hpp>

namespace cohort {
namespace detail {

template <class A, class B, class Out>
struct merge_views {
  view<A> a;
  view<B> b;
  view<Out> out;

  [[nodiscard]] merging<A, B, Out> arrays() const { return {a.begin(), b.begin(), out.begin()}; }

  template <class Other>
  void refuse_beneath(std::string_view where, const view<Other>& output, std::string_view a_name,
                      std::string_view b_name) const {
    refuse_overlap(where, a, a_name, output);
    refuse_overlap(where, b, b_name, output);
  }
};
template <class A, class B, class Out>
merge_views(view<A>, view<B>, view<Out>) -> merge_views<A, B, Out>;

template <class Keys>
void check_merge_keys(std::string_view where, const Keys& keys, std::string_view out_name) {
  const index a = size_of(keys.a, where, "the size of a");
  const index b = size_of(keys.b, where, "the size of b");
  if (size_of(keys.out, where, "the size of the output") != a + b) {
    fail(where, out_name, " has ", keys.out.size(), " items, but a and b have ", a, " and ", b);
  }
  keys.refuse_beneath(where, keys.out, "a", "b");
}

template <class Keys, class Values>
void check_merge_values(std::string_view where, const Keys& keys, const Values& values, index columns) {
  const auto require_row_each = [&](const auto& rows, std::string_view name, const auto& own,
                                    std::string_view own_name) {
    const index size = size_of(rows, where, "the size of the values");
    if (size / columns == static_cast<index>(own.size()) && size % columns == 0) return;
    if (columns == 1) fail(where, name, " has ", size, " items, but ", own_name, " has ", own.size());
    fail(where, name, " has ", size, " items in rows of ", columns, " columns, but ", own_name, " has ", own.size());
  };
  require_row_each(values.a, "a_values", keys.a, "a");
  require_row_each(values.b, "b_values", keys.b, "b");
  require_row_each(values.out, "values_out", keys.out, "keys_out");
  keys.refuse_beneath(where, values.out, "a", "b");
  values.refuse_beneath(where, keys.out, "a_values", "b_values");
  values.refuse_beneath(where, values.out, "a_values", "b_values");
  if (memory_of(keys.out).overlaps(memory_of(values.out))) fail(where, "keys_out overlaps values_out");
}

template <class Call, class... Options>
void start_merge_kernels(auto& launcher, Call call, const Options&... /*options*/) {
  if (call.a_items + call.b_items == 0) return;
  const auto kernel = launcher.inspect(merge_entry<selector_type<Call, Options...>, Call>{});
  const index tiles = divide_up(call.a_items + call.b_items, index{kernel.tile_items()});
  const bool cuts_first = tiles > kernel.policy.few_tiles;
  if (cuts_first) {
    launcher.take(call.cuts, tiles + 1);
    launcher.start({tiles / cut_threads + 1, cut_threads}, cut_merge_entry<Call>{}, tiles, kernel.tile_items(), call);
  }
  launcher.start(kernel, tiles, call, cuts_first);
}

// Checks the sizes, and starts the kernels. Keys are merge_views. Values are too, or `absent`.
template <class Keys, class Values, class Before, class... Options>
void start_merge(auto& launcher, const Keys& keys, const Values& values, const Before& before,
                 const Options&... options) {
  check_merge_keys(launcher.name(), keys, is_given<Values> ? "keys_out" : "out");
  const auto start = [&]<class Followers>(Followers followers, index columns) {
    using Call = merge_call<decltype(keys.arrays()), Followers, Before>;
    const auto a = static_cast<index>(keys.a.size());
    const auto b = static_cast<index>(keys.b.size());
    start_merge_kernels(launcher, Call{keys.arrays(), followers, a, b, columns, nullptr, before}, options...);
  };
  if constexpr (is_given<Values>) {
    const index columns = count_of(columns_in(options...));
    check_merge_values(launcher.name(), keys, values, columns);
    start(values.arrays(), columns);
  } else {
    start(absent{}, 1);
  }
}

struct merge_algorithm {
  static constexpr std::string_view name = "merge";

  template <class A, class B, class Out, class... Arguments>
  static void run(auto& launcher, const A& a, const B& b, Out& out, Arguments... arguments) {
    accepts<kind::function, kind::ascending, kind::descending, kind::key_bits, kind::on, kind::workspace, kind::checked,
            kind::tune>::check<Arguments...>();
    start_merge(launcher, merge_views{input_view(a), input_view(b), writable_view(out)}, absent{},
                pair_order<input_iterator<A>, input_iterator<B>>(name, arguments...), arguments...);
  }
};

struct merge_by_key_algorithm {
  static constexpr std::string_view name = "merge_by_key";

  template <class A, class AValues, class B, class BValues, class KeysOut, class ValuesOut, class... Arguments>
  static void run(auto& launcher, const A& a, const AValues& a_values, const B& b, const BValues& b_values,
                  KeysOut& keys_out, ValuesOut& values_out, Arguments... arguments) {
    accepts<kind::function, kind::ascending, kind::descending, kind::key_bits, kind::columns, kind::on, kind::workspace,
            kind::checked, kind::tune>::check<Arguments...>();
    start_merge(launcher, merge_views{input_view(a), input_view(b), writable_view(keys_out)},
                merge_views{input_view(a_values), input_view(b_values), writable_view(values_out)},
                pair_order<input_iterator<A>, input_iterator<B>>(name, arguments...), arguments...);
  }
};

}  // namespace detail

namespace device {

/// merge(a, b, out, [less], options...) writes the items of two sorted arrays in order. Of equal ones, those of `a`
/// come first.
inline constexpr detail::device_algorithm<detail::merge_algorithm> merge{};

/// merge_by_key(a, a_values, b, b_values, keys_out, values_out, [less], options...) is a merge in which each key takes
/// its value along.
inline constexpr detail::device_algorithm<detail::merge_by_key_algorithm> merge_by_key{};

}  // namespace device
}  // namespace cohort
