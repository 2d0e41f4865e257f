// One random reduce, scan or search, held against a serial loop.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "stress/folds.hpp"
#include "stress/policies.hpp"
#include "stress/segments.hpp"
#include "stress/trial.hpp"

namespace stress {

template <bool First>
constexpr auto either(auto first, auto second) {
  return std::get<First ? 0 : 1>(std::tuple{first, second});
}

template <class Form>
inline constexpr bool is_whole = std::is_same_v<Form, whole>;

template <class Form, unsigned Options>
using reduction_policy =
    std::conditional_t<is_whole<Form> && (Options & with_columns) == 0, co::reduce_policy, co::segmented_reduce_policy>;

inline std::string describe(const char* trial, const matrix& shape, const segments& given) {
  return std::string{trial} + "\n" + std::to_string(shape.rows) + " rows, " + std::to_string(shape.columns) +
         " columns, " + std::to_string(given.ranges.size()) + (given.are_valid ? " segments" : " bad segments");
}

// A serial loop's total. Without co::init, the first item takes the identity's place.
template <class Fold>
class running {
 public:
  running(const typename Fold::input& init, bool is_given) {
    if (is_given) add(init);
  }

  void add(const typename Fold::input& value) {
    total_ = is_empty_ ? Fold::widen(value) : Fold::combine(total_, Fold::widen(value));
    is_empty_ = false;
  }

  [[nodiscard]] auto result() const { return static_cast<typename Fold::output>(total_); }

 private:
  typename Fold::serial total_ = Fold::identity();
  bool is_empty_ = true;
};

// run(placing) makes the call on fresh arrays, and gives its output. Both runs place the arrays alike, since the
// grouping of a float sum follows the input's alignment.
template <class Fold, class Run>
void compare(random& source, const segments& given, const std::vector<typename Fold::output>& expected, Run run) {
  const random placing{source()};
  const auto found = run(placing);
  if (!given.are_valid) return;
  if constexpr (Fold::rounds) {
    for (std::size_t i = 0; i < found.size(); ++i) ASSERT_NEAR(found[i], expected[i], expected[i] / 1000) << i;
    EXPECT_TRUE(support::same(run(placing), found)) << "in a second run";
  } else {
    EXPECT_TRUE(support::same(found, expected));
  }
}

template <class Fold, class Form, unsigned Options, int Policy>
void try_reduce(random& source) {
  using Out = typename Fold::output;
  matrix shape{source, sizeof(Out), (Options & with_columns) != 0};
  Form given{source, shape, true};
  SCOPED_TRACE(describe(__PRETTY_FUNCTION__, shape, given));
  const auto values = draw_values<Fold>(source, shape.size());
  const auto init = Fold::draw(source);
  const running<Fold> start{init, (Options & with_init) != 0};

  std::vector<Out> expected;
  for (const auto [begin, end] : given.ranges) {
    for (int64_t column = 0; column < shape.columns; ++column) {
      auto total = start;
      for (int64_t row = begin; row < end; ++row) total.add(values[row * shape.columns + column]);
      expected.push_back(total.result());
    }
  }

  compare<Fold>(source, given, expected, [&](random placing) {
    placed in{placing, values};
    placed out{placing, std::vector(expected.size(), support::random_value<Out>(source))};
    call(source, given.are_valid, either<is_whole<Form>>(co::device::reduce, co::device::segmented_reduce),
         std::tuple_cat(std::tuple{in.view()}, given.arguments(), std::tuple{out.view(), Fold::op}, Fold::options(),
                        option_if < (Options & with_init) != 0 > (co::init{init}),
                        option_if < (Options & with_columns) != 0 > (co::columns{shape.columns}),
                        tuning<reduction_policy<Form, Options>, Policy>()));
    return out.to_host();
  });
}

template <class Fold, class Form, unsigned Options, int Policy>
void try_scan(random& source) {
  using Out = typename Fold::output;
  constexpr bool is_exclusive = (Options & exclusive) != 0;
  constexpr bool may_be_in_place = std::is_same_v<typename Fold::input, Out>;
  matrix shape{source, sizeof(Out), (Options & with_columns) != 0};
  Form given{source, shape, false};
  SCOPED_TRACE(describe(__PRETTY_FUNCTION__, shape, given));
  const auto values = draw_values<Fold>(source, shape.size());
  const auto init = Fold::draw(source);
  const running<Fold> start{init, (Options & with_init) != 0};
  const bool in_place = may_be_in_place && source() % 2 == 0;

  std::vector<Out> before(values.size(), static_cast<Out>(Fold::widen(Fold::draw(source))));
  if constexpr (may_be_in_place) {
    if (in_place) before = values;
  }
  auto expected = before;
  for (const auto [begin, end] : given.ranges) {
    for (int64_t column = 0; column < shape.columns; ++column) {
      auto total = start;
      for (int64_t step = 0; step < end - begin; ++step) {
        const int64_t at = ((Options & reversed) != 0 ? end - 1 - step : begin + step) * shape.columns + column;
        if (is_exclusive) expected[at] = total.result();
        total.add(values[at]);
        if (!is_exclusive) expected[at] = total.result();
      }
    }
  }

  namespace device = co::device;
  const auto algorithm =
      either<is_whole<Form>>(either<is_exclusive>(device::exclusive_scan, device::inclusive_scan),
                             either<is_exclusive>(device::segmented_exclusive_scan, device::segmented_inclusive_scan));
  compare<Fold>(source, given, expected, [&](random placing) {
    placed in{placing, values};
    placed out{placing, before};
    auto from = in.view();
    if constexpr (may_be_in_place) {
      if (in_place) from = out.view();
    }
    call(source, given.are_valid, algorithm,
         std::tuple_cat(std::tuple{from}, given.arguments(), std::tuple{out.view(), Fold::op}, Fold::options(),
                        option_if < (Options & with_init) != 0 > (co::init{init}),
                        option_if < (Options & with_columns) != 0 > (co::columns{shape.columns}),
                        option_if < (Options & reversed) != 0 > (co::reverse), tuning<co::scan_policy, Policy>()));
    return out.to_host();
  });
}

// Few distinct values make ties, and many make the best one rare.
template <class T>
std::vector<T> draw_contenders(random& source, int64_t count) {
  const int64_t spread = support::random_size(source, 22);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(between(source, -spread, spread));
  if constexpr (std::is_floating_point_v<T>) {
    using limits = std::numeric_limits<T>;
    for (auto odd = count > 0 && source() % 2 == 0 ? support::random_size(source, 8) : 0; odd > 0; --odd) {
      const T chosen = std::array{limits::quiet_NaN(), limits::infinity(), -limits::infinity()}[source() % 3];
      values[source() % count] = chosen;
    }
  }
  return values;
}

template <class T, class Index, class Form, unsigned Options, int Policy>
void try_search(random& source) {
  constexpr bool is_greatest = (Options & greatest) != 0;
  matrix shape{source, std::max(sizeof(T), sizeof(Index)), (Options & with_columns) != 0};
  Form given{source, shape, true};
  SCOPED_TRACE(describe(__PRETTY_FUNCTION__, shape, given));
  const auto values = draw_contenders<T>(source, shape.size());
  const auto beats = [](T a, T b) { return !std::isnan(b) && (std::isnan(a) || (is_greatest ? a > b : a < b)); };

  std::vector<Index> expected;
  for (const auto [begin, end] : given.ranges) {
    for (int64_t column = 0; column < shape.columns; ++column) {
      const auto at = [&](int64_t row) { return values[row * shape.columns + column]; };
      int64_t best = -1;
      for (int64_t row = begin; row < end; ++row) best = best < 0 || beats(at(row), at(best)) ? row : best;
      expected.push_back(static_cast<Index>(best));
    }
  }

  namespace device = co::device;
  placed in{source, values};
  placed out{source, std::vector<Index>(expected.size(), static_cast<Index>(-2))};
  call(source, given.are_valid,
       either<is_whole<Form>>(either<is_greatest>(device::argmax, device::argmin),
                              either<is_greatest>(device::segmented_argmax, device::segmented_argmin)),
       std::tuple_cat(std::tuple{in.view()}, given.arguments(), std::tuple{out.view()},
                      option_if < (Options & with_columns) != 0 > (co::columns{shape.columns}),
                      tuning<reduction_policy<Form, Options>, Policy>()));
  const auto found = out.to_host();
  if (!given.are_valid) return;
  EXPECT_TRUE(support::same(found, expected));
}

}  // namespace stress
