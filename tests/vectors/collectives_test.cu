// The vectors that the Rust crate is also held to. The file says what each call is.
#include <gtest/gtest.h>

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
  restripe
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
                                        {"restripe", call::restripe}};

struct compose {
  __device__ item operator()(item first, item then) const {
    const int factor = (then >> 8) & 255;
    return static_cast<item>((((first >> 8) * factor) & 255) << 8 | ((first * factor + then) & 255));
  }
};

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
    case call::restripe: {
      const auto loaded = co::load<N, co::striped>(group, in, valid, co::fill{start});
      co::items<item, N> blocked{};
      for (int i = 0; i < N; ++i) blocked[i] = loaded[i];
      return co::store(group, out, blocked, valid);
    }
  }
}

__global__ void in_warp(call which, const item* in, item* out, int count) {
  run<1>(co::this_warp(), which, in, out, count);
}

__global__ void in_block(call which, const item* in, item* out, int count) {
  run<2>(co::this_block<40>(), which, in, out, count);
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
    co::launch({.block = warp ? 32 : 40}, warp ? in_warp : in_block, calls.at(name), in.data(), out.data(), valid);
    EXPECT_EQ(out.to_host(), expected) << group << ' ' << name << ' ' << valid;
    ++checked;
  }
  EXPECT_GT(checked, 0);
}

}  // namespace
