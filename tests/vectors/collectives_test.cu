// The vectors that the Rust crate is also held to. The file says what each call is.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include <cohort/cohort.hpp>

namespace co = cohort;

namespace {

using item = std::int16_t;

enum class call : unsigned char {
  sum,
  minimum,
  reduce_striped,
  reduce_to_root,
  inclusive,
  inclusive_reverse_init,
  exclusive_minimum,
  exclusive_sum_init,
  exclusive_reverse_prefix,
  histogram,
  restripe,
  sort,
  sort_floats,
  sort_bits,
  sort_less,
  top_few,
  top_most,
  extrema,
  compact,
  restart,
  warp_stripe,
  scatter,
  gather,
  rotate,
  broadcast,
  shift,
  difference,
  flags,
  votes,
  histogram_sort
};

const std::map<std::string, call> calls{{"sum", call::sum},
                                        {"minimum", call::minimum},
                                        {"reduce_striped", call::reduce_striped},
                                        {"reduce_to_root", call::reduce_to_root},
                                        {"inclusive", call::inclusive},
                                        {"inclusive_reverse_init", call::inclusive_reverse_init},
                                        {"exclusive_minimum", call::exclusive_minimum},
                                        {"exclusive_sum_init", call::exclusive_sum_init},
                                        {"exclusive_reverse_prefix", call::exclusive_reverse_prefix},
                                        {"histogram", call::histogram},
                                        {"restripe", call::restripe},
                                        {"sort", call::sort},
                                        {"sort_floats", call::sort_floats},
                                        {"sort_bits", call::sort_bits},
                                        {"sort_less", call::sort_less},
                                        {"top_few", call::top_few},
                                        {"top_most", call::top_most},
                                        {"extrema", call::extrema},
                                        {"compact", call::compact},
                                        {"restart", call::restart},
                                        {"warp_stripe", call::warp_stripe},
                                        {"scatter", call::scatter},
                                        {"gather", call::gather},
                                        {"rotate", call::rotate},
                                        {"broadcast", call::broadcast},
                                        {"shift", call::shift},
                                        {"difference", call::difference},
                                        {"flags", call::flags},
                                        {"votes", call::votes},
                                        {"histogram_sort", call::histogram_sort}};

struct compose {
  __device__ item operator()(item first, item then) const {
    const int factor = (then >> 8) & 255;
    return static_cast<item>((((first >> 8) * factor) & 255) << 8 | ((first * factor + then) & 255));
  }
};

template <int N, class Layout>
__device__ co::items<item, N> as_blocked(const co::items<item, N, Layout>& x) {
  co::items<item, N> blocked{};
  for (int i = 0; i < N; ++i) blocked[i] = x[i];
  return blocked;
}

__device__ float float_of(item v) {
  const float special[]{NAN, -NAN, 0.0F, -0.0F, INFINITY};
  return (v & 15) < 5 ? special[v & 15] : static_cast<float>(v >> 12);
}

template <int N, class Group>
__device__ void run(Group group, call which, const item* in, item* out, int count) {
  const item start = 0x0305;
  const co::init init{start};
  const co::valid valid{count};
  const auto x = co::load<N>(group, in);
  const auto striped = co::load<N, co::striped>(group, in);
  const auto from_last = [&](int index, item value) {
    if (group.rank() == group.size() - 1) out[index] = value;
  };
  const auto store = [&](const auto& values) { co::store(group, out, values); };
  const auto with_aggregate = [&](const auto& scanned) {
    store(scanned.values);
    from_last(group.size() * N, scanned.aggregate);
  };
  const auto after_start = [&](item total) { return compose{}(total, start); };

  const auto each = [&](auto f) { return co::transform(x, f); };
  const auto floats = each([](item v) { return float_of(v); });
  const co::fill fill{start};

  switch (which) {
    case call::sum: return from_last(0, co::sum(group, x, valid));
    case call::minimum: return from_last(0, co::reduce(group, x, co::minimum, valid));
    case call::reduce_striped: return from_last(0, co::reduce(group, striped, compose{}, valid, init));
    case call::reduce_to_root:
      if (const auto total = co::reduce_to_root(group, x, compose{}, valid, init)) out[group.rank()] = *total;
      return;
    case call::inclusive: return store(co::inclusive_scan(group, x, compose{}, valid));
    case call::inclusive_reverse_init: return store(co::inclusive_scan(group, x, compose{}, valid, co::reverse, init));
    case call::exclusive_minimum:
      return with_aggregate(co::exclusive_scan(group, x, co::minimum, valid, co::with_aggregate));
    case call::exclusive_sum_init: return with_aggregate(co::exclusive_sum(group, x, valid, init, co::with_aggregate));
    case call::exclusive_reverse_prefix:
      return store(co::exclusive_scan(group, x, compose{}, valid, co::reverse, co::prefix{after_start}));
    case call::histogram:
      return store(co::histogram<20>(group, co::transform(striped, [](item v) { return v >> 10; }), valid));
    case call::restripe:
      return co::store(group, out, as_blocked(co::load<N, co::striped>(group, in, valid, fill)), valid);
    case call::extrema: {
      const auto tops = each([](item v) { return v >> 13; });
      from_last(0, static_cast<item>(co::argmin(group, floats, valid).index));
      from_last(1, static_cast<item>(co::argmin(group, tops, valid).index));
      return from_last(2, static_cast<item>(co::argmax(group, tops, valid).index));
    }
    case call::compact: {
      const auto kept = co::compact(group, x, each([](item v) { return v % 2 != 0; }), valid, fill);
      store(kept.values);
      return from_last(group.size() * N, static_cast<item>(kept.count));
    }
    case call::restart: {
      const co::restart_at heads{each([](item v) { return v % 4 == 0; })};
      const auto past_start = [&](item total) { return total + start; };
      return with_aggregate(
          co::exclusive_sum(group, x, valid, heads, co::reverse, co::prefix{past_start}, co::with_aggregate));
    }
    case call::warp_stripe: return store(as_blocked(co::exchange<co::warp_striped>(group, x)));
    case call::scatter: {
      co::items<int, N> ranks{};
      for (int i = 0; i < N; ++i) ranks[i] = 70 - 3 * (group.rank() * N + i);
      return store(co::scatter(group, x, ranks, valid, co::guarded, fill));
    }
    case call::gather: return store(co::gather(group, x, each([](item v) { return v >> 9; }), valid, fill));
    case call::rotate: return store(co::rotate(group, x, -100, valid));
    case call::broadcast: return store(co::broadcast(group, x, 3));
    case call::shift: return store(co::shift(group, x, start, valid));
    case call::difference: return store(co::adjacent_difference(group, x, valid, co::reverse, co::edge{start}));
    case call::flags: {
      const auto signs = each([](item v) { return v < 0; });
      auto flags =
          co::transform(co::tail_flags(group, signs, valid, co::edge{false}), [](bool f) { return f ? 2 : 0; });
      flags += co::transform(co::head_flags(group, signs, valid), [](bool f) { return f ? 1 : 0; });
      return store(flags);
    }
    case call::votes:
      from_last(0, co::any(group, each([](item v) { return v > 32100; }), valid) ? 1 : 0);
      return from_last(1, co::all(group, each([](item v) { return v > -28000; }), valid) ? 1 : 0);
    case call::histogram_sort:
      return store(co::histogram<20>(group, each([](item v) { return v >> 10; }), valid, co::algorithm::sort));
    default: return;
  }
}

template <int N, class Group>
__device__ void run_sort(Group group, call which, const item* in, item* out, int count) {
  const co::valid valid{count};
  const auto x = co::load<N>(group, in);
  const auto floats = co::transform(x, [](item v) { return float_of(v); });
  const auto store = [&](const auto& values) { co::store(group, out, values); };
  const int n = count < group.size() * N ? count : group.size() * N;

  switch (which) {
    case call::sort: return store(co::sort(group, x, valid));
    case call::sort_floats: return store(co::sort_by_key(group, floats, x, valid, co::descending).values);
    case call::sort_bits:
      return store(co::sort(group, x, valid, co::by{[](item v) { return v >> 4; }}, co::key_bits{2, 9}));
    case call::sort_less:
      return store(co::sort(group, x, [](item a, item b) { return (a & 7) < (b & 7); }, valid, co::descending));
    case call::top_few:
    case call::top_most: {
      const int k = which == call::top_few ? n / 4 : n - n / 8;
      return co::store(group, out, co::top_k_by_key(group, floats, x, k, valid).values, co::valid{k});
    }
    default: return;
  }
}

__global__ void in_warp(call which, const item* in, item* out, int count) {
  run<1>(co::this_warp(), which, in, out, count);
}

__global__ void in_block(call which, const item* in, item* out, int count) {
  run<2>(co::this_block<40>(), which, in, out, count);
}

// The sorts have kernels of their own, since a warp's scratch for all the calls adds up to more than 48 KiB.
__global__ void sort_in_warp(call which, const item* in, item* out, int count) {
  run_sort<1>(co::this_warp(), which, in, out, count);
}

__global__ void sort_in_block(call which, const item* in, item* out, int count) {
  run_sort<2>(co::this_block<40>(), which, in, out, count);
}

auto kernel_for(call which, bool warp) {
  if (which >= call::sort && which <= call::top_most) return warp ? sort_in_warp : sort_in_block;
  return warp ? in_warp : in_block;
}

std::vector<item> numbers(std::istream& words) { return {std::istream_iterator<item>{words}, {}}; }

TEST(Vectors, CollectivesGiveThem) {
  std::ifstream file{VECTORS};
  std::vector<item> input;
  int checked = 0;
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line[0] == '#') continue;
    std::istringstream words{line};
    if (input.empty()) {
      input = numbers(words);
      continue;
    }
    std::string group;
    std::string name;
    int valid = 0;
    words >> group >> name >> valid;
    auto expected = numbers(words);
    expected.resize(2 * input.size());

    const co::buffer<item> in{input};
    co::buffer<item> out{std::vector<item>(expected.size())};
    const bool warp = group == "warp";
    const call which = calls.at(name);
    co::launch({.block = warp ? 32 : 40}, kernel_for(which, warp), which, in.data(), out.data(), valid);
    EXPECT_EQ(out.to_host(), expected) << group << ' ' << name << ' ' << valid;
    ++checked;
  }
  EXPECT_GT(checked, 0);
}

}  // namespace
