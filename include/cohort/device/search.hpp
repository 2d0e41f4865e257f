// co::device::lower_bound and upper_bound.
#pragma once

#include <algorithm>
#include <string_view>

#include <cohort/device/argmin.hpp>
#include <cohort/device/arrays.hpp>
#include <cohort/device/launcher.hpp>
#include <cohort/device/pair_order.hpp>
#include <cohort/kernel/search/binary.hpp>
#include <cohort/kernel/search/nearby.hpp>
#include <cohort/kernel/search/tree.hpp>

namespace cohort {
namespace detail {

// A sample pays for itself only if several needles use it. So a block's table has no more samples than the block has
// needles, and the lowest row has at most one for every four needles.
inline tree_shape shape_tree(search_policy policy, index items, index needles, index blocks) {
  const int table_bits = std::min(policy.table_bits, bits_for(needles / blocks));
  if (items < index{1} << table_bits) return {.table_bits = bits_for(items + 1)};
  const int bits = bits_for(items);
  const int below_table = std::max(bits - table_bits, policy.node_bits);
  const int least_leaf = std::max(bits - bits_for(needles) + 3, policy.node_bits);
  const int rows = std::max(below_table - least_leaf, 0) / policy.node_bits;
  return {std::max(bits - below_table, 0), rows, policy.node_bits, below_table - rows * policy.node_bits};
}

template <class Call>
void start_binary_searches(auto& launcher, index searches, const Call& call) {
  launcher.start({divide_up(searches, index{binary_search_threads}), binary_search_threads},
                 binary_search_entry<Call>{}, searches, call);
}

// Answers the batches whose needles lie close together, and notes which are left.
template <class Call>
void start_nearby_searches(auto& launcher, Call& call) {
  const index batches = divide_up(call.count, index{needles_per_batch});
  launcher.take(call.plan.fences, batches + 1);
  launcher.take(call.plan.is_left, batches);
  launcher.take(call.plan.any_is_left, 1);
  start_binary_searches(launcher, batches + 1, call);
  launcher.start({divide_up(batches, index{nearby_threads / target::warp_size}), nearby_threads, 0, true},
                 search_nearby_entry<Call>{}, call);
}

// Checks the sizes, and starts the kernels.
template <bool Upper, class Sorted, class Needles, class Indices, class Before, class... Options>
void start_search(auto& launcher, const view<Sorted>& sorted, const view<Needles>& needles,
                  const view<Indices>& indices, index_format format, const Before& before,
                  const Options&... /*options*/) {
  const index items = size_of(sorted, launcher.name(), "the size of sorted");
  const index count = size_of(needles, launcher.name(), "the size of needles");
  if (indices.size() != needles.size()) {
    fail(launcher.name(), "indices has ", indices.size(), " items, but needles has ", count);
  }
  require_index_room(launcher.name(), items + 1, format);
  refuse_overlap(launcher.name(), sorted, "sorted", indices);
  refuse_overlap(launcher.name(), needles, "needles", indices);
  if (count == 0) return;

  using Call = search_call<Sorted, Needles, Indices, Upper, Before>;
  Call call{sorted.begin(), needles.begin(), indices.begin(), items, count, {}, before};
  const auto kernel = launcher.inspect(search_tree_entry<selector_type<Call, Options...>, Call>{});
  if (count <= kernel.policy.few_needles || items == 0) return start_binary_searches(launcher, count, call);

  const index blocks = std::min(divide_up(count, index{kernel.tile_items()}), index{kernel.blocks_to_fill});
  const tree_shape shape = call.plan.shape = shape_tree(kernel.policy, items, count, blocks);
  const bool has_leaves = shape.leaf_bits > 0;
  if (has_leaves) start_nearby_searches(launcher, call);
  if (shape.rows > 0) {
    launcher.take(call.plan.tree, shape.room(items), kernel.accumulator_bytes);
    const index most = launcher.blocks_to_fill(grow_tree_entry<Call>{}, grow_tree_threads, 0);
    launcher.start(
        {std::min(divide_up(shape.room(items, 0), index{grow_tree_threads}), most), grow_tree_threads, 0, true},
        grow_tree_entry<Call>{}, call);
  }
  launcher.start(kernel, blocks, call, has_leaves);
}

template <bool Upper>
struct search_algorithm {
  static constexpr std::string_view name = Upper ? "upper_bound" : "lower_bound";

  template <class Sorted, class Needles, class Indices, class... Arguments>
  static void run(auto& launcher, const Sorted& sorted, const Needles& needles, Indices& indices,
                  Arguments... arguments) {
    accepts<kind::function, kind::ascending, kind::descending, kind::key_bits, kind::on, kind::workspace, kind::checked,
            kind::tune>::check<Arguments...>();
    const auto out = writable_view(indices);
    using Index = output_at<decltype(out.begin()), index>;
    static_assert(integer<Index> && !is_same<Index, bool>, "cohort: a search writes indices, so they are integers");
    start_search<Upper>(launcher, input_view(sorted), input_view(needles), out, {sizeof(Index), signed_integer<Index>},
                        pair_order<input_iterator<Sorted>, input_iterator<Needles>>(name, arguments...), arguments...);
  }
};

}  // namespace detail

namespace device {

/// lower_bound(sorted, needles, indices, [less], options...) writes for each needle how many items of `sorted` come
/// before it.
inline constexpr detail::device_algorithm<detail::search_algorithm<false>> lower_bound{};

/// upper_bound(sorted, needles, indices, [less], options...) also counts the items that equal the needle.
inline constexpr detail::device_algorithm<detail::search_algorithm<true>> upper_bound{};

}  // namespace device
}  // namespace cohort
