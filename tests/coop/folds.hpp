// Holds any reduce or scan, in any group and with any options, against a serial loop on seeded data.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <type_traits>
#include <vector>

#include "support/groups.hpp"
#include "support/layouts.hpp"
#include "support/values.hpp"

namespace folds {

// A call is a combination of these bits.
enum form : unsigned {
  reduce = 0,
  to_root = 1U << 0,
  inclusive = 1U << 1,
  exclusive = 1U << 2,
  valid = 1U << 3,
  init = 1U << 4,
  prefix = 1U << 5,
  reverse = 1U << 6,
  aggregate = 1U << 7,
  restart = 1U << 8,
  striped = 1U << 9,
  warp_striped = 1U << 10,
};

// Composes affine maps, and counts the operands that are not items. A real map's factor is odd; padding's is even.
struct wary_compose {
  int* faults = nullptr;

  __host__ __device__ support::affine operator()(support::affine first, support::affine then) const {
#if defined(__CUDA_ARCH__) || defined(COHORT_SIMULATOR)
    if ((first.a & then.a & 1) == 0 && faults != nullptr) atomicAdd(faults, 1);
#endif
    return support::compose{}(first, then);
  }
};

// One launch makes a call for each count, with no barrier between them. Arrays run over calls, threads, then items.
template <class T, class R>
struct arrays {
  const int* counts;
  const T* items;
  const bool* heads;
  R* scanned;
  R* totals;
  int* marks;  // whether the thread has the root's result, or how often it called the prefix function
  co::scratch<> grid_scratch;
  int calls, threads;
};

template <bool Given, class Option>
struct maybe {
  Option option;
};

template <bool Given, class Option>
__device__ maybe<Given, Option> when(Option option) {
  return {option};
}

// Calls f with the options that are given.
template <class F>
__device__ auto with(F f) {
  return f();
}
template <class F, bool Given, class Option, class... Rest>
__device__ auto with(F f, [[maybe_unused]] maybe<Given, Option> first, Rest... rest) {
  if constexpr (Given) {
    return with([&](auto... others) { return f(first.option, others...); }, rest...);
  } else {
    return with(f, rest...);
  }
}

template <class Group, unsigned Form, int N, class T, class R, class Op>
__global__ void __launch_bounds__(1024) kernel(arrays<T, R> io, Op op, R start) {
  const Group group = support::group_kind<Group>::make();
  using tile =
      co::items<T, N,
                std::conditional_t<(Form & striped) != 0, co::striped,
                                   std::conditional_t<(Form & warp_striped) != 0, co::warp_striped, co::blocked>>>;
  R carry = start;
  for (int call = 0; call < io.calls; ++call) {
    const int thread = call * io.threads + support::thread_in_launch();
    const tile x = reinterpret_cast<const tile*>(io.items)[thread];
    int mark = 0;
    auto chain = [&](R total) {
      const R before = carry;
      carry = op(carry, total);
      ++mark;
      return before;
    };
    const auto result = with(
        [&](auto... options) {
          if constexpr (Form & inclusive) {
            return co::inclusive_scan(group, x, op, options...);
          } else if constexpr (Form & exclusive) {
            return co::exclusive_scan(group, x, op, options...);
          } else if constexpr (Form & to_root) {
            return co::reduce_to_root(group, x, op, options...);
          } else {
            return co::reduce(group, x, op, options...);
          }
        },
        when < (Form & valid) != 0 > (co::valid{io.counts[call]}), when < (Form & init) != 0 > (co::init{start}),
        when < (Form & prefix) != 0 > (co::prefix{chain}), when < (Form & reverse) != 0 > (co::reverse),
        when < (Form & aggregate) != 0 > (co::with_aggregate),
        when < (Form & restart) != 0 > (co::restart_at{reinterpret_cast<const co::items<bool, N>*>(io.heads)[thread]}),
        when<!std::is_same_v<T, R>>(co::accumulate<R>), when<std::is_same_v<Group, co::grid>>(io.grid_scratch));

    auto* scanned = reinterpret_cast<co::items<R, N>*>(io.scanned) + thread;
    if constexpr (Form & aggregate) {
      *scanned = result.values;
      io.totals[thread] = result.aggregate;
    } else if constexpr (Form & (inclusive | exclusive)) {
      *scanned = result;
    } else if constexpr (Form & to_root) {
      mark = result ? 1 : 0;
      if (result) io.totals[thread] = *result;
    } else {
      io.totals[thread] = result;
    }
    io.marks[thread] = mark;
  }
}

// What the serial loop gives for one call in one group. A result that is missing is unspecified.
template <class A>
struct outcome {
  std::vector<std::optional<A>> scanned;
  std::optional<A> total;
};

template <class A, class Op>
outcome<A> serially(unsigned form, const std::vector<A>& x, const std::vector<bool>& heads, int count, Op op,
                    std::optional<A> first_seed, std::optional<A> later_seed, std::optional<A> identity) {
  const auto append = [&](const std::optional<A>& earlier, const A& later) -> A {
    return earlier ? static_cast<A>(op(*earlier, later)) : later;
  };
  outcome<A> result{{x.begin(), x.end()}, {}};
  std::optional<A> running = first_seed;
  for (int step = 0; step < count; ++step) {
    const int i = form & reverse ? count - 1 - step : step;
    if ((form & restart) && heads[i]) running = later_seed, result.total.reset();
    const auto before = running ? running : identity;
    running = append(running, x[i]);
    result.total = append(result.total, x[i]);
    result.scanned[i] = form & exclusive ? before : running;
  }
  if (!(form & (inclusive | exclusive))) result.total = running;
  if (!result.total) result.total = identity;
  return result;
}

// Counts at both ends of the tile, beyond them, and in between.
inline std::vector<int> counts_to_try(support::random& source, unsigned form, int tile) {
  if (!(form & valid)) return {tile, tile};
  const auto any = [&](int most) { return static_cast<int>(support::between(source, 1, most)); };
  return {any(tile),
          -3,
          tile + 5,
          1,
          any(tile),
          tile - 1,
          any(std::min(tile, 70)),
          std::min(tile, 32 * any(tile / 32 + 1))};
}

// The host's side of a check, which depends on the types alone.
template <class T, class R, class Op>
struct checker {
  // The serial loop holds 16-bit floats in float, as the built-in operators do.
  using A = std::conditional_t<std::is_class_v<R> && std::is_convertible_v<R, float>, float, R>;

  unsigned form;
  int n;
  Op op;
  std::optional<A> identity;
  void (*launched)(arrays<T, R>, Op, R);

  void run(const support::launch& shape, const std::vector<support::members>& groups, std::size_t scratch_bytes) const {
    support::random source{form * 4099U + static_cast<unsigned>(shape.threads())};
    const auto counts = counts_to_try(source, form, groups[0].size * n);
    const int calls = static_cast<int>(counts.size());
    const std::size_t threads = counts.size() * shape.threads();
    const R start = support::random_value<R>(source);
    auto items = support::random_values<T>(source, threads * n);
    std::vector<bool> heads;
    while (heads.size() < items.size())
      heads.push_back(source() % (heads.size() * 2 / items.size() == 0 ? 90 : 4) == 0);

    const auto for_each_tile = [&](auto visit) {
      for (const auto group : groups) {
        for (int call = 0; call < calls; ++call) {
          visit(call, call * shape.threads() + group.first, group.size, std::clamp(counts[call], 0, group.size * n));
        }
      }
    };
    const auto place = [&](int first, int size, int i) {
      using enum support::layout;
      return first * n + support::holder_of(form & folds::striped        ? striped
                                            : form & folds::warp_striped ? warp_striped
                                                                         : blocked,
                                            n, size, i);
    };

    const co::buffer<int> faults{std::vector{0}};
    Op device_op = op;
    if constexpr (std::is_same_v<Op, wary_compose>) {
      device_op.faults = const_cast<int*>(faults.data());
      for_each_tile([&](int /*call*/, int first, int size, int count) {
        for (int i = count; i < size * n; ++i) --items[place(first, size, i)].a;
      });
    }

    const co::buffer<int> device_counts{counts};
    const co::buffer<T> device_items{items};
    const co::buffer<bool> device_heads{heads};
    co::buffer<R> device_scanned(items.size());
    co::buffer<R> device_totals(threads);
    co::buffer<int> device_marks(threads);
    co::buffer<char> scratch(scratch_bytes);
    co::launch(shape.config(), launched,
               arrays<T, R>{device_counts.data(),
                            device_items.data(),
                            device_heads.data(),
                            device_scanned.data(),
                            device_totals.data(),
                            device_marks.data(),
                            {scratch.data(), scratch.size()},
                            calls,
                            shape.threads()},
               device_op, start);
    const auto scanned = device_scanned.to_host();
    const auto totals = device_totals.to_host();
    const auto marks = device_marks.to_host();

    const auto agrees = [](const R& found, const std::optional<A>& right) {
      return !right || found == static_cast<R>(*right);
    };
    const auto given = form & init ? std::optional<A>{static_cast<A>(start)} : std::nullopt;
    A carry = static_cast<A>(start);
    for_each_tile([&](int call, int first, int size, int count) {
      if (call == 0) carry = static_cast<A>(start);
      std::vector<A> x;
      x.reserve(size * n);
      for (int i = 0; i < size * n; ++i) x.push_back(static_cast<A>(items[place(first, size, i)]));
      const auto right = serially<A>(form, x, {heads.begin() + first * n, heads.begin() + (first + size) * n}, count,
                                     op, form & prefix ? carry : given, given, identity);
      const bool chains = (form & prefix) && count > 0;
      if (chains) carry = static_cast<A>(op(carry, *right.total));

      const bool scans = form & (inclusive | exclusive);
      for (int rank = 0; rank < size && !testing::Test::HasFailure(); ++rank) {
        bool all_right = marks[first + rank] == (rank == 0 && (chains || (form & to_root)) ? 1 : 0);
        if (scans ? (form & aggregate) != 0 : rank == 0 || !(form & to_root)) {
          all_right = all_right && agrees(totals[first + rank], right.total);
        }
        for (int i = rank * n; scans && i < (rank + 1) * n; ++i) {
          all_right = all_right && agrees(scanned[first * n + i], right.scanned[i]);
        }
        if (!all_right) ADD_FAILURE() << "wrong at rank " << rank << " of " << size << " with " << count << " items";
      }
    });
    EXPECT_EQ(faults.to_host()[0], 0) << "the operator saw padding";
  }
};

// Checks the call Form on N items of type T a thread, with results of type R.
template <class Group, unsigned Form, int N, class T = support::affine, class R = T, class Op = wary_compose>
void check(Op op = {}, std::optional<typename checker<T, R, Op>::A> identity = {}) {
  const checker<T, R, Op> host{Form, N, op, identity, kernel<Group, Form, N, T, R, Op>};
  for (const auto& shape : support::group_kind<Group>::launches()) {
    const testing::ScopedTrace trace{__PRETTY_FUNCTION__, __LINE__, shape.name()};
    const auto need = (Form & restart) != 0
                          ? co::required_scratch<co::grid, R>(co::inclusive_scan, shape.blocks(), co::restart_at{true})
                          : co::required_scratch<co::grid, R>(co::reduce, shape.blocks());
    host.run(shape, support::group_kind<Group>::in(shape), need.bytes);
  }
}

}  // namespace folds
