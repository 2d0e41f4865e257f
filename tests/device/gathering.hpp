// Random sequences of picked rows in every form of segments, and the rows that each segment then has.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <vector>

#include "device/support.hpp"
#include "stress/placed.hpp"

namespace support {

// The options that a call gets.
enum uses : unsigned { plainly = 0, by_indices = 1, by_weights = 2, by_flags = 4, in_columns = 8 };

enum class form : unsigned char { whole, offsets, fixed, bounds, grouped, ids };

template <bool Given>
auto option_if(auto option) {
  if constexpr (Given) {
    return std::tuple{option};
  } else {
    return std::tuple{};
  }
}

// Calls algorithm(arguments..., options...), where the last argument is a tuple of options.
void call_with(auto algorithm, const auto& options, auto&&... arguments) {
  std::apply([&](auto... each) { algorithm(arguments..., each...); }, options);
}

template <form Form>
struct random_segments {
  std::vector<std::vector<int>> rows;  // of each segment, in order
  int size = 1;
  co::buffer<int> first, second;

  // With `overlap`, bounds may.
  random_segments(random& source, int count, bool overlap = true) {
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    const auto gap = [&] { return between(source, 0, 1) * between(source, 0, count / 4); };
    std::vector<int> offsets = random_offsets(source, gap(), count - gap());
    if (Form == form::whole) offsets = {0, count};
    if (Form == form::fixed) {
      for (size = static_cast<int>(random_size(source, 8) + 1); count % size != 0;) --size;
      offsets.resize(count / size + 1);
      for (int s = 0; int& offset : offsets) offset = size * s++;
    }
    ranges all = ranges::between_offsets(offsets);
    if (Form == form::bounds && overlap) all = random_ranges(source, count);
    if (Form == form::bounds && !overlap) std::ranges::reverse(all.begins), std::ranges::reverse(all.ends);
    if (Form == form::grouped || Form == form::ids) std::ranges::shuffle(order, source);

    // Ids that are in no group are of both kinds.
    std::vector<int> ids(count);
    for (int& id : ids) id = source() % 2 == 0 ? -1 : static_cast<int>(all.begins.size());
    for (std::size_t s = 0; s < all.begins.size(); ++s) {
      std::sort(order.begin() + all.begins[s], order.begin() + all.ends[s]);
      for (const int row : rows.emplace_back(order.begin() + all.begins[s], order.begin() + all.ends[s]))
        ids[row] = static_cast<int>(s);
    }
    first = co::buffer{Form == form::bounds ? all.begins : Form == form::ids ? ids : offsets};
    second = co::buffer{Form == form::bounds ? all.ends : order};
  }

  [[nodiscard]] auto argument() const {
    if constexpr (Form == form::fixed) {
      return co::fixed_size{size};
    } else if constexpr (Form == form::bounds) {
      return co::bounds{first, second};
    } else if constexpr (Form == form::grouped) {
      return co::grouped{second, first};
    } else {
      return co::view{first.data(), first.size()};
    }
  }

  void reduce(const auto& values, auto out, auto op, const auto& options) const {
    if constexpr (Form == form::whole) {
      call_with(co::device::reduce, options, values, out, op);
    } else if constexpr (Form == form::ids) {
      call_with(co::device::scatter_reduce, options, values, argument(), out, op);
    } else {
      call_with(co::device::segmented_reduce, options, values, argument(), out, op);
    }
  }
};

inline int random_width(random& source) {
  const int widths[] = {1, 2, 3, 4, 6, 8, 16, 24, 33, 128, 520, 1100};
  return widths[source() % std::size(widths)];
}

template <class T, unsigned Uses>
struct random_sequence {
  int columns, heads = 1;
  int sources, rows;
  std::vector<T> values;
  stress::placed<T> placed;
  std::vector<int> indices;
  std::vector<signed char> weights;
  std::vector<unsigned char> flags;
  co::buffer<int> index_array;
  co::buffer<signed char> weight_array;
  co::buffer<unsigned char> flag_array;

  random_sequence(random& source, int most_bits)
      : columns((Uses & in_columns) != 0 ? random_width(source) : 1),
        sources(static_cast<int>(between(source, 0, 1 << most_bits) >>
                                 between(source, 0, 1) * between(source, 0, most_bits)) /
                    columns +
                1),
        rows((Uses & by_indices) != 0 ? static_cast<int>(between(source, 0, 1 << most_bits)) / columns : sources),
        values(random_values<T>(source, static_cast<std::size_t>(sources) * columns)),
        placed(source, values, source() % 2 == 0 ? alignof(T) : std::max<std::size_t>(alignof(T), 16)) {
    for (heads = static_cast<int>(between(source, 1, 9)); columns % heads != 0;) --heads;
    const auto eighths = (Uses & by_flags) != 0 ? between(source, 0, 8) : 8;
    for (int row = 0; row < rows; ++row) {
      flags.push_back(between(source, 1, 8) <= eighths ? static_cast<unsigned char>(between(source, 1, 255)) : 0);
      // An absent row's index may be any.
      indices.push_back((Uses & by_indices) == 0 ? row
                        : flags.back() == 0      ? -1
                                                 : static_cast<int>(between(source, 0, sources - 1)));
      for (int head = 0; head < heads; ++head)
        weights.push_back(static_cast<signed char>((Uses & by_weights) != 0 ? between(source, 1, 3) : 1));
    }
    index_array = co::buffer{indices}, weight_array = co::buffer{weights}, flag_array = co::buffer{flags};
  }

  [[nodiscard]] auto options(auto... more) const {
    return std::tuple_cat(option_if < (Uses & by_indices) != 0 > (co::indices{index_array}),
                          option_if < (Uses & by_weights) != 0 > (co::weights{weight_array}),
                          option_if < (Uses & by_flags) != 0 > (co::where{flag_array}),
                          option_if < (Uses & in_columns) != 0 > (co::columns{columns}), std::tuple{more...});
  }

  struct term {
    T value;
    int weight, row;
  };

  // Those of the rows that are present.
  [[nodiscard]] std::vector<term> terms(const std::vector<int>& segment, int column) const {
    std::vector<term> found;
    for (const int row : segment) {
      if (flags[row] == 0) continue;
      found.push_back({values[static_cast<std::size_t>(indices[row]) * columns + column],
                       weights[row * heads + column / (columns / heads)], row});
    }
    return found;
  }

  // What serial(terms) gives for each column of each segment.
  [[nodiscard]] auto results(const auto& segments, auto serial) const {
    std::vector<decltype(serial(std::vector<term>{}))> found;
    for (const std::vector<int>& segment : segments.rows) {
      for (int column = 0; column < columns; ++column) found.push_back(serial(terms(segment, column)));
    }
    return found;
  }
};

inline testing::AssertionResult says(const std::string& message, const char* part) {
  return testing::IsSubstring("part", "message", part, message);
}

// Equal infinities are near, and so are two NaNs.
template <class T>
testing::AssertionResult near(const std::vector<T>& found, const std::vector<double>& expected, double tolerance) {
  if (found.size() != expected.size()) return testing::AssertionFailure() << "the sizes differ";
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto got = static_cast<double>(found[i]);
    const double wanted = expected[i];
    if (got == wanted || (std::isnan(got) && std::isnan(wanted))) continue;
    if (std::isfinite(wanted) && std::abs(got - wanted) <= tolerance * (1 + std::abs(wanted))) continue;
    return testing::AssertionFailure() << "item " << i << " of " << found.size() << " is " << got << ", not " << wanted;
  }
  return testing::AssertionSuccess();
}

// Reduces random sequences, and holds the results against what serial(terms) gives. If that is a double, they need
// only be near it.
template <form Form, unsigned Uses, class T, class Out>
void reduces(auto op, auto serial, auto... more) {
  for (int seed = 0; seed < seeds(is_slow ? 14 : 40); ++seed) {
    random source(seed);
    random_sequence<T, Uses> sequence{source, is_slow ? 15 : 18};
    const random_segments<Form> segments{source, sequence.rows};
    const auto expected = sequence.results(segments, serial);
    stress::placed out{source, random_values<Out>(source, expected.size())};
    segments.reduce(sequence.placed.view(), out.view(), op, sequence.options(co::checked, more...));
    if constexpr (std::is_same_v<decltype(expected), const std::vector<double>>) {
      ASSERT_TRUE(near(out.to_host(), expected, sizeof(Out) == 8 ? 1e-12 : 1e-5)) << "seed " << seed;
    } else {
      ASSERT_TRUE(same(out.to_host(), expected)) << "seed " << seed;
    }
  }
}

template <class Sum>
auto serial_sum(Sum if_empty = 0) {
  return [=](const auto& terms) {
    Sum sum = 0;
    for (const auto& [value, weight, row] : terms) sum += static_cast<Sum>(value) * static_cast<Sum>(weight);
    return terms.empty() ? if_empty : sum;
  };
}

template <class T>
auto serial_fold(auto op, T if_empty) {
  return [=](const auto& terms) {
    T total = terms.empty() ? if_empty : terms[0].value;
    for (std::size_t i = 1; i < terms.size(); ++i) total = op(total, terms[i].value);
    return total;
  };
}

inline constexpr auto serial_mean = [](const auto& terms) {
  double weights = 0;
  for (const auto& term : terms) weights += term.weight;
  return serial_sum<double>()(terms) / weights;
};

inline auto serial_variance(double ddof) {
  return [=](const auto& terms) {
    const double centre = serial_mean(terms);
    double squares = 0;
    for (const auto& term : terms) squares += std::pow(static_cast<double>(term.value) - centre, 2);
    return terms.empty() ? std::nan("") : squares / std::max(static_cast<double>(terms.size()) - ddof, 0.0);
  };
}

inline constexpr auto serial_logsumexp = [](const auto& terms) {
  double sum = 0;
  for (const auto& term : terms) sum += std::exp(static_cast<double>(term.value));
  return std::log(sum);
};

}  // namespace support
