#include "calls.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "support/data.hpp"
#include "support/shapes.hpp"

namespace co = cohort;

namespace bench::shards {
namespace {

template <class Make>
struct on_rank {
  Make make;
  std::uint64_t rank;

  __host__ __device__ auto operator()(unsigned bits) const { return make(hash(rank << 32 | bits)); }
};

struct below {
  unsigned bound;

  __host__ __device__ int operator()(unsigned bits) const { return static_cast<int>(bits % bound); }
};

struct any_bits {
  __host__ __device__ unsigned operator()(unsigned bits) const { return bits; }
};

// Each rank's items are its own.
template <class Make>
auto shard_of(const communicator& ranks, int items, Make make) {
  using T = decltype(make(0U));
  co::buffer<T> values(items);
  co::launch({.grid = std::min(items / 4096 + 1, 1024), .block = 256}, fill_hashed<T, on_rank<Make>>, values.data(),
             values.size(), on_rank<Make>{make, static_cast<std::uint64_t>(ranks.rank())});
  return values;
}

template <class... T>
std::vector<std::span<unsigned>> words_of(co::buffer<T>&... arrays) {
  return {{reinterpret_cast<unsigned*>(arrays.data()), arrays.size() * sizeof(T) / sizeof(unsigned)}...};
}

template <class Sharded, class Plain, class... Arguments>
void offer(const user& use, std::vector<std::span<unsigned>> outputs, Sharded sharded, Plain plain,
           const communicator& ranks, Arguments&&... arguments) {
  co::workspace room{nullptr, 0};
  co::buffer<char> memory(std::max(co::sharded::required_workspace(sharded, ranks, arguments..., room),
                                   ranks.size() == 1 ? co::device::required_workspace(plain, arguments..., room) : 0));
  room = {memory.data(), memory.size()};
  use({[&] { sharded(ranks, arguments..., room); }, [&] { plain(arguments..., room); }, std::move(outputs)});
}

template <class... Options>
void reduce(const communicator& ranks, int items, const user& use) {
  const auto values = shard_of(ranks, items, small_number<float>{});
  co::buffer<float> out(1);
  offer(use, words_of(out), co::sharded::reduce, co::device::reduce, ranks, values, out, co::plus, Options{}...);
}

void argmax(const communicator& ranks, int items, const user& use) {
  const auto values = shard_of(ranks, items, fraction{});
  co::buffer<long long> out(1);
  offer(use, words_of(out), co::sharded::argmax, co::device::argmax, ranks, values, out);
}

void scan(const communicator& ranks, int items, const user& use) {
  const auto values = shard_of(ranks, items, small_number<float>{});
  co::buffer<float> out(items);
  offer(use, words_of(out), co::sharded::inclusive_scan, co::device::inclusive_scan, ranks, values, out, co::plus);
}

void histogram(const communicator& ranks, int items, const user& use) {
  const auto samples = shard_of(ranks, items, below{1024});
  co::buffer<unsigned> counts(1024);
  offer(use, words_of(counts), co::sharded::histogram, co::device::histogram, ranks, samples, counts);
}

// Each shard has this shape, but a segment crosses every border.
std::vector<long long> repeated(const std::string& shape, int rows, int ranks) {
  const std::vector<int> own = make_offsets(shape, rows, {});
  std::vector<long long> offsets{0};
  for (long long rank = 0; rank < ranks; ++rank) {
    for (std::size_t i = 1; i + 1 < own.size(); ++i) offsets.push_back(rank * rows + own[i]);
  }
  offsets.push_back(1LL * ranks * rows);
  return offsets;
}

void sum_segments(const communicator& ranks, int items, const user& use, const std::vector<long long>& starts,
                  int columns, auto... options) {
  const auto values = shard_of(ranks, items, small_number<float>{});
  const co::buffer offsets{starts};
  co::buffer<float> out((starts.size() - 1) * columns);
  offer(use, words_of(out), co::sharded::segmented_reduce, co::device::segmented_reduce, ranks, values, offsets, out,
        co::plus, options...);
}

auto segments_of(const char* shape) {
  return [=](const communicator& ranks, int items, const user& use) {
    sum_segments(ranks, items, use, repeated(shape, items, ranks.size()), 1);
  };
}

void segments_of_rows(const communicator& ranks, int items, const user& use) {
  sum_segments(ranks, items, use, repeated("uniform_4096", items / 64, ranks.size()), 64, co::columns{64});
}

void few_segments(const communicator& ranks, int items, const user& use) {
  constexpr long long count = 1001;
  std::vector<long long> offsets;
  for (long long i = 0; i <= count; ++i) offsets.push_back(i * items * ranks.size() / count);
  sum_segments(ranks, items, use, offsets, 1);
}

template <unsigned Groups>
void scatter(const communicator& ranks, int items, const user& use) {
  const auto values = shard_of(ranks, items, small_number<float>{});
  const auto ids = shard_of(ranks, items, below{Groups});
  co::buffer<float> out(Groups);
  offer(use, words_of(out), co::sharded::scatter_reduce, co::device::scatter_reduce, ranks, values, ids, out, co::plus);
}

void top_k(const communicator& ranks, int items, const user& use) {
  const auto keys = shard_of(ranks, items, fraction{});
  co::buffer<float> out(100);
  co::buffer<long long> indices(100);
  offer(use, words_of(out, indices), co::sharded::top_k, co::device::top_k, ranks, keys, 100, out, indices);
}

void sort(const communicator& ranks, int items, const user& use) {
  const auto keys = shard_of(ranks, items, any_bits{});
  co::buffer<unsigned> out(items);
  offer(use, words_of(out), co::sharded::sort, co::device::sort, ranks, keys, out);
}

void sort_by_key(const communicator& ranks, int items, const user& use) {
  const auto keys = shard_of(ranks, items, any_bits{});
  const auto values = shard_of(ranks, items, fraction{});
  co::buffer<unsigned> keys_out(items);
  co::buffer<float> values_out(items);
  offer(use, words_of(keys_out, values_out), co::sharded::sort_by_key, co::device::sort_by_key, ranks, keys, values,
        keys_out, values_out);
}

}  // namespace

const std::vector<call_case>& all_calls() {
  static const std::vector<call_case> calls{
      {"reduce", growth::none, reduce<>},
      {"reduce_reproducible", growth::none, reduce<decltype(co::reproducible)>},
      {"argmax", growth::none, argmax},
      {"inclusive_scan", growth::none, scan},
      {"histogram/1024_bins", growth::none, histogram},
      {"segmented_reduce/1001_segments", growth::none, few_segments},
      {"segmented_reduce/uniform_16", growth::huge_result, segments_of("uniform_16")},
      {"segmented_reduce/uniform_4096", growth::result, segments_of("uniform_4096")},
      {"segmented_reduce/uniform_4096/64_columns", growth::result, segments_of_rows},
      {"scatter_reduce/1024_groups", growth::none, scatter<1024>},
      {"scatter_reduce/2^20_groups", growth::none, scatter<1 << 20>},
      {"top_k/100", growth::none, top_k},
      {"sort", growth::all_items, sort},
      {"sort_by_key", growth::all_items, sort_by_key}};
  return calls;
}

}  // namespace bench::shards
