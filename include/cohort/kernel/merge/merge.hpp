// Merges two sorted arrays. The merge path is cut into tiles, and each block merges one in shared memory.
#pragma once

#include <cohort/coop/partition_point.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/kernel/merge/cuts.hpp>
#include <cohort/kernel/merge/follow.hpp>
#include <cohort/kernel/merge/merge_path.hpp>
#include <cohort/kernel/merge/order.hpp>
#include <cohort/kernel/merge/slots.hpp>
#include <cohort/target/grid.hpp>
#include <cohort/tuning/merge.hpp>

namespace cohort::detail {

// Keys are `merging` arrays. Values are too, or `absent`.
template <class Keys, class Values, class Before>
struct merge_call {
  using default_selector = default_selector_for<merge_policy>;

  // Keys of two types share the slots as bytes. They then follow the merge to the output, as values do.
  static constexpr bool has_followers = is_given<Values> || !Keys::has_one_type;

  Keys keys;
  Values values;
  index a_items, b_items;
  index value_columns = 1;
  index* cuts = nullptr;  // for each tile and for the end, the items of `a` before it; null if tiles find their own
  Before before;

  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    problem p{.arch = arch, .input_bytes = Keys::bytes, .accumulator_bytes = Keys::bytes, .output_bytes = Keys::bytes};
    if constexpr (is_given<Values>) p.value_bytes = Values::bytes;
    return p;
  }

  // Each run may start up to a period late, and the last grain may read a grain past them.
  COHORT_ANYWHERE static constexpr size_t key_bytes(merge_policy policy) {
    return shared_step(tile_bytes(policy, Keys::bytes) + (policy.items_per_thread + 1) * size_t{Keys::bytes} + 512);
  }
  COHORT_ANYWHERE static constexpr size_t shared_bytes(merge_policy policy) {
    return key_bytes(policy) + (has_followers ? tile_bytes(policy, sizeof(source_slot)) : 0);
  }
  COHORT_ANYWHERE static constexpr size_t static_bytes(merge_policy /*policy*/) { return 512; }

  // How many items of `a` are among the first `rank` of the merge.
  template <class Group>
  COHORT_DEVICE index cut(Group group, index rank) {
    return cut_two(group, keys.a, a_items, keys.b, b_items, min_of(rank, a_items + b_items), before);
  }
};

// The slots of keys of two types.
template <class A, class B>
struct either_key : raw_bytes<max_of(sizeof(A), sizeof(B)), max_of(alignof(A), alignof(B))> {
  struct maker {
    template <class T>
    COHORT_DEVICE either_key operator()(const T& key) const {
      either_key made{};
      COHORT_COPY_BYTES(made.data, static_cast<const void*>(&key), sizeof(T));
      return made;
    }
  };
};

// How the slots hold the keys of a merge.
template <class Keys, class A = value_at<decltype(Keys::a)>, class B = value_at<decltype(Keys::b)>>
struct key_cells {
  using type = choose<is_same<A, B>, A, either_key<A, B>>;
  static_assert(sizeof(type) <= Keys::bytes, "cohort: give the input's lambda a trailing return type");
  static constexpr int period = slot_period(sizeof(type));

  template <class In>
  COHORT_DEVICE static auto from(const In& keys) {
    if constexpr (is_same<A, B>) {
      return keys;
    } else {
      return mapped<In, typename type::maker>{keys, {}};
    }
  }

  // The first slot from `least` on between which and this place items move in bulk.
  template <class Iterator>
  COHORT_DEVICE static int slot_beside(const Iterator& array, index position, int least) {
    if constexpr (is_plain_pointer<Iterator> && is_power_of_two(sizeof(type))) {
      position += static_cast<index>(target::address_of(array) / sizeof(type));
    }
    return slot_for<period>(position, least);
  }

  template <class Before>
  COHORT_DEVICE static bool compare(Before& before, const type& right, const type& left) {
    if constexpr (is_same<A, B>) {
      return before(right, left);
    } else {
      return before(from_bytes<B>(right), from_bytes<A>(left));
    }
  }
};

// The counts add up to the tile's even if the inputs are out of order.
template <int Tile, class Group, class Call>
COHORT_DEVICE merge_tile find_merge_tile(Group group, Call& call) {
  const index start = index{target::block_index()} * Tile;
  const index* cuts = call.cuts;
  if (cuts == nullptr) {
    cuts = share_two_cuts(group, [&](int side) { return call.cut(warp{}, start + side * Tile); });
  } else {
    target::wait_for_previous_kernel();
    cuts += target::block_index();
  }
  const index a_first = cuts[0];
  const index count = min_of(call.a_items + call.b_items - start, index{Tile});
  const auto a_count = static_cast<int>(clamp(cuts[1] - a_first, index{0}, count));
  return {a_first, start - a_first, {0, a_count}, {0, static_cast<int>(count) - a_count}};
}

// Gives the tile's runs their slots. Each warp brings an equal share of the two.
template <int N, class Cells, class Group, class Keys>
COHORT_DEVICE void fetch_keys(Group group, const Keys& keys, merge_tile& tile, slots<typename Cells::type> to) {
  tile.a.first = Cells::slot_beside(keys.a, tile.a_first, 0);
  tile.b.first = Cells::slot_beside(keys.b, tile.b_first, tile.a.first + tile.a.count);
  const target::bulk_loads loads;
  const auto fetch = [&](const auto& from, index first, slot_run run, int share) {
    const int begin = max_of(share, 0);
    const int count = min_of(share + warp::size() * N, run.count) - begin;
    if (count > 0) to.fetch(loads, Cells::from(from + (first + begin)), run.first + begin, count);
  };
  fetch(keys.a, tile.a_first, tile.a, warp_start<N, Group>());
  fetch(keys.b, tile.b_first, tile.b, warp_start<N, Group>() - tile.a.count);
  loads.wait();
  group.sync();
}

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    merge_kernel(launch_stamp stamp, Call call) {
  using Cells = key_cells<decltype(call.keys)>;
  using Key = typename Cells::type;
  constexpr auto policy = policy_of<Selector, Call>;
  constexpr int n = policy.items_per_thread;
  const auto group = checked_block<Selector, Call>(stamp);
  using Group = bare<decltype(group)>;
  const slots<Key> keys{dynamic_shared<unsigned char>()};
  source_slot* sources = dynamic_shared<source_slot>() + Call::key_bytes(policy) / sizeof(source_slot);

  merge_tile tile = find_merge_tile<Group::size() * n>(group, call);
  if constexpr (is_given<decltype(call.values)>) prefetch_followers(group, call.values, tile, call.value_columns);
  fetch_keys<n, Cells>(group, call.keys, tile, keys);

  const int first = group.rank() * n;
  const auto before = [&](const Key& right, const Key& left) { return Cells::compare(call.before, right, left); };
  auto grain = blank<items<Key, n>>();
  if (first < tile.count()) {
    grain = merge_grain<n>(keys, tile.a, tile.b, first, before, [&](int i, int slot) {
      if constexpr (Call::has_followers) sources[first + i] = static_cast<source_slot>(slot);
    });
  }
  group.sync();

  // Each warp writes its own grains.
  const int own = warp_start<n, Group>();
  const slot_run share{own, min_of(tile.count() - own, warp::size() * n)};
  if constexpr (decltype(call.keys)::has_one_type) {
    const int shift = Cells::slot_beside(call.keys.out, tile.start(), 0);
    keys.write_grain(shift + first, grain);
    const target::bulk_stores stores;
    if (share.count > 0) keys.flush(stores, call.keys.out + (tile.start() + own), shift + own, share.count);
    if constexpr (is_given<decltype(call.values)>) follow_rows(call.values, call.value_columns, tile, sources, share);
    stores.wait();
  } else {
    follow(call.keys, tile, sources, share);
    if constexpr (is_given<decltype(call.values)>) follow_rows(call.values, call.value_columns, tile, sources, share);
  }
}

template <class Selector, class Call>
struct merge_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &merge_kernel<Selector, Call>; }
};

// A thread finds each cut.
template <class Call>
__global__ void __launch_bounds__(cut_threads) cut_merge_kernel(index tiles, int tile_items, Call call) {
  target::assume_flat_block();
  target::let_next_kernel_start();
  const index tile = index{target::block_index()} * cut_threads + block<cut_threads>::rank();
  if (tile <= tiles) call.cuts[tile] = call.cut(thread{}, tile * tile_items);
}

template <class Call>
struct cut_merge_entry {
  static constexpr auto kernel() { return &cut_merge_kernel<Call>; }
};

}  // namespace cohort::detail
