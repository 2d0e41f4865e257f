// Ten times the benchmark's size: right results, and time and workspace in proportion. It needs the GPU to itself.
//
// The inputs are made on the device, such that every result has a closed form.
#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <limits>
#include <vector>

#include "support/values.hpp"

namespace {

using position = long long;

constexpr position usual_size = support::on_simulator ? 1 << 13 : 1 << 28;
constexpr int growth = 10;
// Caches favour the smaller input a little.
constexpr double most_time_growth = 1.25 * growth;

__device__ unsigned mixed(position i) {
  const auto bits = static_cast<unsigned long long>(i) * 0x9e3779b97f4a7c15U;
  return static_cast<unsigned>((bits ^ bits >> 31) * 0xbf58476d1ce4e5b9U >> 32);
}

// The sum of these from row a to row b telescopes to mixed(b) - mixed(a), in each column.
struct differences {
  position columns = 1;

  __device__ unsigned operator()(position i) const { return mixed(i + columns) - mixed(i); }
};

// The offsets of segments from 1 to 2 * mean - 1 long, which end with the rows.
struct offsets_of {
  position rows, mean;

  [[nodiscard]] __host__ __device__ position count() const { return rows / mean; }
  __device__ position operator()(position s) const {
    return s == 0 ? 0 : s == count() ? rows : s * mean + mixed(s) % mean;
  }
};

struct segment_sums {
  offsets_of offsets;
  position columns = 1;

  __device__ unsigned operator()(position i) const {
    return mixed(offsets(i / columns + 1) * columns + i % columns) -
           mixed(offsets(i / columns) * columns + i % columns);
  }
};

struct segment_of {
  offsets_of offsets;

  __device__ unsigned operator()(position i) const {
    const position s = i / offsets.mean;
    return static_cast<unsigned>(offsets(s) <= i ? s : s - 1);
  }
};

struct running_sums {
  offsets_of offsets;

  __device__ unsigned operator()(position i) const { return mixed(i + 1) - mixed(offsets(segment_of{offsets}(i))); }
};

struct peak_at {
  position peak;

  __device__ unsigned operator()(position i) const { return i == peak ? ~0U : mixed(i) / 2; }
};

// Each run of `period` items holds every number below it once.
template <class T>
struct cycle {
  position period;

  __device__ T operator()(position i) const { return static_cast<T>((i * 37 + i / period) % period); }
};

template <class T>
struct constant {
  T value;

  __device__ T operator()(position /*i*/) const { return value; }
};

constexpr int blocks = support::on_simulator ? 2 : 4096, threads = 256;

template <class T, class F>
__global__ void write_each(T* items, position count, F f) {
  for (position i = blockIdx.x * threads + threadIdx.x; i < count; i += blocks * threads) items[i] = f(i);
}

template <class T, class F>
__global__ void count_wrong(const T* items, position count, F f, unsigned long long* wrong) {
  unsigned long long own = 0;
  for (position i = blockIdx.x * threads + threadIdx.x; i < count; i += blocks * threads) own += items[i] != f(i);
  if (own > 0) atomicAdd(wrong, own);
}

template <class T, class F>
co::buffer<T> made(position count, F f) {
  co::buffer<T> items(count);
  co::launch({.grid = blocks, .block = threads}, write_each<T, F>, items.data(), count, f);
  return items;
}

template <class T = unsigned>
co::buffer<T> output(position count) {
  return made<T>(count, constant<T>{77});
}

struct cost {
  double seconds;
  std::size_t workspace_bytes;
};

// The least time of a few calls, after which each item i of `out` must be expected(i).
template <class T, class F, class Algorithm, class... Arguments>
cost measure(const co::buffer<T>& out, F expected, Algorithm algorithm, Arguments&&... arguments) {
  co::buffer<char> memory(co::device::required_workspace(algorithm, arguments...));
  cost least{std::numeric_limits<double>::infinity(), memory.size()};
  for (int round = 0; round < (support::on_simulator ? 1 : 5); ++round) {
    co::synchronize();
    const auto start = std::chrono::steady_clock::now();
    algorithm(arguments..., co::workspace{memory.data(), memory.size()});
    co::synchronize();
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    least.seconds = std::min(least.seconds, time.count());
  }
  co::buffer wrong{std::vector{0ULL}};
  co::launch({.grid = blocks, .block = threads}, count_wrong<T, F>, out.data(), static_cast<position>(out.size()),
             expected, wrong.data());
  EXPECT_EQ(wrong.to_host()[0], 0U) << "wrong items among " << out.size();
  return least;
}

template <class Run>
void expect_proportion(const char* name, Run run, double most_growth = most_time_growth) {
  SCOPED_TRACE(name);
  const cost usual = run(usual_size);
  const cost large = run(growth * usual_size);
  const double more_workspace = static_cast<double>(std::max<std::size_t>(large.workspace_bytes, 1)) /
                                static_cast<double>(std::max<std::size_t>(usual.workspace_bytes, 1));
  std::printf("%-28s time %7.3f -> %7.3f ms, x%5.2f   workspace %9zu -> %10zu bytes, x%5.2f\n", name,
              1e3 * usual.seconds, 1e3 * large.seconds, large.seconds / usual.seconds, usual.workspace_bytes,
              large.workspace_bytes, more_workspace);
  // On the simulator the inputs are too small for either to tell.
  if (support::on_simulator) return;
  EXPECT_LE(large.seconds / usual.seconds, most_growth);
  EXPECT_LE(more_workspace, 1.01 * growth);
}

template <class... Options>
cost sum_segments(offsets_of shape, position columns, Options... options) {
  const auto values = made<unsigned>(shape.rows * columns, differences{columns});
  const auto offsets = made<position>(shape.count() + 1, shape);
  auto out = output(shape.count() * columns);
  return measure(out, segment_sums{shape, columns}, co::device::segmented_reduce, values, offsets, out, co::plus,
                 options...);
}

TEST(TenTimesTheSize, Reductions) {
  expect_proportion("reduce", [](position n) {
    const auto values = made<unsigned>(n, differences{});
    auto out = output(1);
    return measure(out, segment_sums{{n, n}}, co::device::reduce, values, out, co::plus);
  });
  expect_proportion("reproducible reduce", [](position n) {
    const auto values = made<float>(n, cycle<float>{4});
    auto out = output<float>(1);
    return measure(out, constant<float>{1.5F * static_cast<float>(n)}, co::device::reduce, values, out, co::plus,
                   co::reproducible);
  });
  expect_proportion("argmax", [](position n) {
    const auto values = made<unsigned>(n, peak_at{n - 3});
    auto out = output<position>(1);
    return measure(out, constant<position>{n - 3}, co::device::argmax, values, out);
  });
}

TEST(TenTimesTheSize, SegmentedReductions) {
  expect_proportion("segments of about 4", [](position n) { return sum_segments({n, 4}, 1); });
  expect_proportion("segments of about 1024", [](position n) { return sum_segments({n, 1024}, 1); });
  expect_proportion("eight segments", [](position n) { return sum_segments({n, n / 8}, 1); });
  expect_proportion("4 columns", [](position n) { return sum_segments({n / 4, 32}, 4, co::columns{4}); });
  expect_proportion("64 columns", [](position n) { return sum_segments({n / 64, 32}, 64, co::columns{64}); });
  expect_proportion("bounds", [](position n) {
    const offsets_of shape{n, 32};
    const auto values = made<unsigned>(n, differences{});
    const auto offsets = made<position>(shape.count() + 1, shape);
    auto out = output(shape.count());
    const co::bounds sides{co::view{offsets.data(), out.size()}, co::view{offsets.data() + 1, out.size()}};
    return measure(out, segment_sums{shape}, co::device::segmented_reduce, values, sides, out, co::plus);
  });
}

TEST(TenTimesTheSize, Scans) {
  expect_proportion("scan", [](position n) {
    const auto values = made<unsigned>(n, differences{});
    auto out = output(n);
    return measure(out, running_sums{{n, n}}, co::device::inclusive_scan, values, out, co::plus);
  });
  expect_proportion("segmented scan", [](position n) {
    const offsets_of shape{n, 32};
    const auto values = made<unsigned>(n, differences{});
    const auto offsets = made<position>(shape.count() + 1, shape);
    auto out = output(n);
    return measure(out, running_sums{shape}, co::device::segmented_inclusive_scan, values, offsets, out, co::plus);
  });
}

cost count_evenly(position n, position bins) {
  const auto samples = made<int>(n, cycle<int>{bins});
  auto counts = output(bins);
  return measure(counts, constant<unsigned>{static_cast<unsigned>(n / bins)}, co::device::histogram, samples, counts);
}

TEST(TenTimesTheSize, Histograms) {
  expect_proportion("histogram, few bins", [](position n) { return count_evenly(n, 256); });
  expect_proportion("histogram, many bins", [](position n) { return count_evenly(n, usual_size / 256); });
}

// first + step * (i / repeats)
struct steps {
  position first = 0, step = 1, repeats = 1;

  __device__ unsigned operator()(position i) const { return static_cast<unsigned>(first + step * (i / repeats)); }
};

// Each number below n once, where n has no prime factor but 2 and 5.
struct shuffled {
  position n;

  __device__ unsigned operator()(position i) const { return static_cast<unsigned>(i * 2654435761 % n); }
};

// Item i of each segment, counted from its end, is its begin plus i.
struct reversed_segments {
  offsets_of offsets;

  __device__ unsigned operator()(position i) const {
    const position s = segment_of{offsets}(i);
    return static_cast<unsigned>(offsets(s) + offsets(s + 1) - 1 - i);
  }
};

struct lesser {
  __device__ bool operator()(unsigned a, unsigned b) const { return a < b; }
};

// A sort of the larger size takes one more pass.
TEST(TenTimesTheSize, Sorts) {
  constexpr double with_another_pass = 1.6 * growth;
  const auto sort = [](position n, auto... less) {
    const auto keys = made<unsigned>(n, shuffled{n});
    auto out = output(n);
    return measure(out, steps{}, co::device::sort, keys, out, less...);
  };
  expect_proportion("sort", sort, with_another_pass);
  expect_proportion("sort by a comparator", [&](position n) { return sort(n, lesser{}); }, with_another_pass);
  const auto sort_pairs = [](position n) {
    const auto keys = made<unsigned>(n / 2, shuffled{n / 2});
    const auto values = made<unsigned>(n / 2, shuffled{n / 2});
    auto keys_out = output(n / 2), out = output(n / 2);
    return measure(out, steps{}, co::device::sort_by_key, keys, values, keys_out, out);
  };
  expect_proportion("sort by key", sort_pairs, with_another_pass);
  expect_proportion("segmented sort", [](position n) {
    const offsets_of shape{n, 1024};
    const auto keys = made<unsigned>(n, reversed_segments{shape});
    auto out = output(n);
    return measure(out, steps{}, co::device::segmented_sort, keys, made<position>(shape.count() + 1, shape), out);
  });
}

TEST(TenTimesTheSize, MergesSearchesAndTopK) {
  expect_proportion("merge", [](position n) {
    auto out = output(n);
    return measure(out, steps{}, co::device::merge, made<unsigned>(n / 2, steps{0, 2}),
                   made<unsigned>(n / 2, steps{1, 2}), out);
  });
  expect_proportion("search", [](position n) {
    constexpr position among = usual_size / 256;
    auto out = output(n / 4);
    return measure(out, cycle<unsigned>{among}, co::device::lower_bound, made<unsigned>(among, steps{}),
                   made<unsigned>(n / 4, cycle<unsigned>{among}), out);
  });
  for (const position k : {position{64}, usual_size / 2048}) {
    expect_proportion("top-k", [k](position n) {
      auto out = output(k);
      auto indices = output<position>(k);
      return measure(out, steps{n - 1, -1}, co::device::top_k, made<unsigned>(n, shuffled{n}), k, out, indices);
    });
  }
}

struct is_fourth {
  __device__ bool operator()(unsigned i) const { return i % 4 == 0; }
};

// The order of n items whose ids count up to `groups` again and again.
struct transposed {
  position n, groups;

  __device__ unsigned operator()(position i) const {
    return static_cast<unsigned>(i % (n / groups) * groups + i / (n / groups));
  }
};

struct remainders {
  position divisor;

  __device__ unsigned operator()(position i) const { return static_cast<unsigned>(i % divisor); }
};

TEST(TenTimesTheSize, SelectionAndGrouping) {
  expect_proportion("select", [](position n) {
    auto out = output(n / 4), count = output(1);
    return measure(out, steps{0, 4}, co::device::select, made<unsigned>(n, steps{}), is_fourth{}, out, count);
  });
  expect_proportion("reduce by key", [](position n) {
    auto keys_out = output(n / 32), out = output(n / 32), count = output(1);
    return measure(out, constant<unsigned>{64}, co::device::reduce_by_key, made<unsigned>(n, steps{0, 1, 32}),
                   made<unsigned>(n, constant<unsigned>{2}), keys_out, out, count, co::plus);
  });
  expect_proportion("group by", [](position n) {
    constexpr position groups = 1024;
    auto order = output(n / 2), offsets = output(groups + 1);
    return measure(order, transposed{n / 2, groups}, co::device::group_by, made<unsigned>(n / 2, remainders{groups}),
                   order, offsets);
  });
}

TEST(TenTimesTheSize, RaggedRows) {
  expect_proportion("gathered sum", [](position n) {
    const auto places = made<unsigned>(n, steps{});
    return sum_segments({n, 32}, 1, co::indices{places});
  });
  expect_proportion("scatter", [](position n) {
    constexpr position groups = 256;
    auto out = output(groups);
    return measure(out, constant<unsigned>{static_cast<unsigned>(n / groups)}, co::device::scatter_reduce,
                   made<unsigned>(n, constant<unsigned>{1}), made<int>(n, cycle<int>{groups}), out, co::plus);
  });
  expect_proportion("segment ids", [](position n) {
    const offsets_of shape{n, 32};
    auto out = output(n);
    return measure(out, segment_of{shape}, co::device::segment_ids, made<position>(shape.count() + 1, shape), out);
  });
  expect_proportion("softmax", [](position n) {
    auto out = output<float>(n);
    return measure(out, constant<float>{1.0F / 32}, co::device::segmented_softmax, made<float>(n, constant<float>{3}),
                   co::fixed_size{32}, out);
  });
}

}  // namespace
