// The exchanges of top-k and the sorts. Each takes the rank's own work as a function.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <cohort/device/argmin.hpp>
#include <cohort/device/sort_task.hpp>
#include <cohort/kernel/sharded/cuts.hpp>
#include <cohort/kernel/sharded/top_k.hpp>
#include <cohort/kernel/sort/ordinals.hpp>
#include <cohort/sharded/peers.hpp>

namespace cohort::detail {

// find_own() writes the rank's own top k to the two outputs.
template <class Key, class Index, class Before>
void top_k_of_shards(auto& launcher, peers& ranks, const plain_output& keys, const plain_output& indices,
                     index_format format, const Before& before, auto find_own) {
  ranks.state("k", keys.size);
  require_index_room(launcher.name(), ranks.all_rows(), format);
  launcher.for_a_while(find_own);
  if (ranks.is_alone() || keys.size == 0) return;
  const auto gathered = [&](const plain_output& own) {
    void* all = launcher.take_bytes(own.bytes() * static_cast<std::size_t>(ranks.size()));
    ranks.all_gather(launcher, own.first, all, own.bytes());
    return all;
  };
  const merge_top_k_call<Before> call{gathered(keys),
                                      gathered(indices),
                                      ranks.find_starts(launcher),
                                      keys.first,
                                      indices.first,
                                      keys.size,
                                      ranks.size(),
                                      before};
  launcher.start(thread_for_each(keys.size * ranks.size() * call.lanes()), merge_top_k_entry<Key, Index, Before>{},
                 call);
}

// What the kernels compare keys by, for each order that start_sort takes.
template <class Before>
Before comparing(const by_comparison<Before>& order) {
  return order.before;
}
template <bool Masked>
by_ordinal<Masked> comparing(const by_ordinal<Masked>& order) {
  return order;
}

// Every rank holds all proposals of a round, and their number grows with the square of the ranks.
inline constexpr int most_sorting_ranks = 2048;

// Where the ranks cut their sorted keys: rank r sends those from at(r, to) up to at(r, to + 1) to the rank `to`.
class cut_table {
 public:
  template <class Key, class Order>
  cut_table(auto& launcher, const peers& ranks, const void* sorted, std::size_t key_bytes, type_is<Key> /*key*/,
            const Order& order)
      : ranks_(ranks), borders_(ranks.size() - 1) {
    cut_search search = take_search(launcher, sorted, key_bytes);
    const std::size_t cut_bytes = sizeof(index) * static_cast<std::size_t>(borders_);
    launcher.clear(search.lows, cut_bytes);
    launcher.fill(search.highs, 0xff, cut_bytes);
    while (narrows<Key>(launcher, search, order)) ++search.round;

    const std::size_t all_bytes = cut_bytes * static_cast<std::size_t>(ranks.size());
    void* all = launcher.take_bytes(all_bytes);
    ranks.all_gather(launcher, search.lows, all, cut_bytes);
    if (launcher.rehearses()) return;
    cuts_.resize(all_bytes / sizeof(index));
    ranks.read(launcher.machine(), cuts_.data(), all, all_bytes);
    require_balance(launcher.name());
  }

  void exchange(const auto& launcher, const void* sent, void* received, std::size_t row_bytes) const {
    const int own = ranks_.rank();
    std::vector<index> received_rows{0};
    for (int from = 0; from < ranks_.size() && !launcher.rehearses(); ++from)
      received_rows.push_back(received_rows.back() + at(from, own + 1) - at(from, own));
    ranks_.all_to_all(
        launcher, sent, [&](int to) { return at(own, to); }, received,
        [&](int from) { return received_rows[static_cast<std::size_t>(from)]; }, row_bytes);
  }

 private:
  [[nodiscard]] index at(int from, int to) const {
    if (to == 0 || to > borders_) return to == 0 ? 0 : ranks_.rows_of(from);
    return cuts_[static_cast<std::size_t>(index{from} * borders_ + to - 1)];
  }

  [[nodiscard]] cut_search take_search(auto& launcher, const void* sorted, std::size_t key_bytes) const {
    // Four samples at least halve every window in a round. More save rounds, while the messages are small.
    constexpr int cheap_proposals = 1 << 12;
    cut_search search{sorted, ranks_.find_starts(launcher), ranks_.rank(), ranks_.size(),
                      std::max(cheap_proposals / (ranks_.size() * borders_), 4)};
    search.keys_at = round_up(search.proposals_each() * index{sizeof(index)}, index{128});
    search.message_bytes =
        round_up(search.keys_at + search.proposals_each() * static_cast<index>(key_bytes), index{128});
    launcher.take(search.lows, borders_);
    launcher.take(search.highs, borders_);
    launcher.take(search.own_message, search.message_bytes);
    launcher.take(search.messages, search.message_bytes * ranks_.size());
    launcher.take(search.own_counts, search.proposals());
    launcher.take(search.counts, search.proposals() + 1);
    launcher.clear(search.own_message, static_cast<std::size_t>(search.message_bytes));
    return search;
  }

  // One round. Gives whether any window still had keys.
  template <class Key, class Order>
  [[nodiscard]] bool narrows(const auto& launcher, const cut_search& search, const Order& order) const {
    const std::size_t count_bytes = sizeof(index) * static_cast<std::size_t>(search.proposals());
    launcher.clear(search.counts, count_bytes + sizeof(index));
    launcher.start(thread_for_each(search.proposals_each()), propose_cuts_entry<Key>{}, search);
    ranks_.all_gather(launcher, search.own_message, search.messages, static_cast<std::size_t>(search.message_bytes));
    launcher.start(thread_for_each(search.proposals()), count_cuts_entry<Key, Order>{}, search, order);
    ranks_.all_reduce(launcher, search.counts, count_bytes, sizeof(index));
    launcher.start(thread_for_each(search.proposals()), narrow_cuts_entry<>{}, search);
    index had_keys = 0;
    if (!launcher.rehearses())
      ranks_.read(launcher.machine(), &had_keys, search.counts + search.proposals(), sizeof had_keys);
    return had_keys != 0;
  }

  void require_balance(std::string_view where) const {
    for (int to = 0; to < ranks_.size(); ++to) {
      index rows = 0;
      bool rises = true;
      for (int from = 0; from < ranks_.size(); ++from) {
        rows += at(from, to + 1) - at(from, to);
        rises = rises && at(from, to) <= at(from, to + 1);
      }
      if (!rises || rows != ranks_.rows_of(to))
        fail(where, "the comparator is no strict weak order, or differs between the ranks");
    }
  }

  const peers& ranks_;
  int borders_;
  std::vector<index> cuts_;
};

// A rank's keys, and its values or else null.
struct pair_memory {
  void* keys;
  void* values;
};

struct sorted_shard {
  index rows;
  std::size_t key_bytes, value_bytes;  // of a row
};

// sort_own(from, to) sorts within the rank. Where either is null, it takes the caller's own arrays. So those are
// written last, and an exchange that fails leaves them as they were.
template <class Key, class Order>
void sort_shards(auto& launcher, const peers& ranks, const sorted_shard& shard, const Order& order, auto sort_own) {
  checked_size(ranks.size(), launcher.name(), "the number of ranks of a sort", 1, most_sorting_ranks);
  if (ranks.is_alone() || launcher.rehearses()) launcher.for_a_while([&] { sort_own(nullptr, nullptr); });
  if (ranks.is_alone()) return;
  const auto rows = static_cast<std::size_t>(shard.rows);
  const pair_memory sorted{launcher.take_bytes(rows * shard.key_bytes), launcher.take_bytes(rows * shard.value_bytes)};
  launcher.for_a_while([&] { sort_own(nullptr, &sorted); });

  const cut_table cuts{launcher, ranks, sorted.keys, shard.key_bytes, type_is<Key>{}, order};
  const pair_memory received{launcher.take_bytes(rows * shard.key_bytes),
                             launcher.take_bytes(rows * shard.value_bytes)};
  cuts.exchange(launcher, sorted.keys, received.keys, shard.key_bytes);
  if (shard.value_bytes > 0) cuts.exchange(launcher, sorted.values, received.values, shard.value_bytes);

  // The runs lie in the order of their ranks, so a stable sort merges them.
  sort_own(&received, nullptr);
}

}  // namespace cohort::detail
